//! The table of layouts, and their proof on the device: every alias, and samples of the other
//! sizes and of custom alignments.

use alinea::cuda::Gpu;
use alinea::layout::{Description, GpuLayout, Kind, SourceError};
use alinea::{AlignTo, DMat4, DVec3, Mat3, Mat4, Matrix, Quat, Vec3, Vec4, Vector};
use anyhow::{Context, Result};

use crate::device::Device;
use crate::report::Table;

/// One type, and the calls that prove it.
pub struct Entry {
    /// The type in Rust.
    pub name: &'static str,
    layout: &'static Description,
    /// Compiles the kernel of the proof, which needs no GPU.
    pub compile: fn() -> Result<String, SourceError>,
    verify: fn(&Gpu) -> Result<(), SourceError>,
}

impl Entry {
    fn of<T: GpuLayout>(name: &'static str) -> Self {
        Self {
            name,
            layout: T::LAYOUT,
            compile: Gpu::layout_ptx::<T>,
            verify: Gpu::verify_layout::<T>,
        }
    }

    /// No rules take `bool`, `isize` or `usize`, so a vector of them is proved as one of integers.
    fn like<T, Integers: GpuLayout>(name: &'static str) -> Self {
        const { assert!(size_of::<T>() == size_of::<Integers>()) };
        const { assert!(align_of::<T>() == align_of::<Integers>()) };
        Self::of::<Integers>(name)
    }

    fn column_stride(&self) -> Option<usize> {
        let mut layout = self.layout;
        if let Kind::AlignTo(value) = layout.kind {
            layout = value;
        }
        let Kind::Repeat { element, .. } = layout.kind else { return None };
        matches!(element.kind, Kind::Repeat { .. }).then_some(element.size)
    }
}

macro_rules! catalog {
    ([$($Alias:ident)+] [$($Unportable:ident as $Integers:ident),+] [$($Other:ty),+]) => {
        vec![
            $(
                Entry::of::<alinea::$Alias>(stringify!($Alias)),
                Entry::of::<alinea::aligned::$Alias>(concat!("Aligned", stringify!($Alias))),
            )+
            $(
                Entry::like::<alinea::$Unportable, alinea::$Integers>(stringify!($Unportable)),
                Entry::like::<alinea::aligned::$Unportable, alinea::aligned::$Integers>(
                    concat!("Aligned", stringify!($Unportable)),
                ),
            )+
            $(Entry::of::<$Other>(stringify!($Other)),)+
        ]
    };
}

/// Returns every type, in the table's order.
pub fn entries() -> Vec<Entry> {
    catalog!(
        [
            Vec2 Vec3 Vec4 Quat Affine2 Affine3
            Mat2 Mat2x3 Mat2x4 Mat3x2 Mat3 Mat3x4 Mat4x2 Mat4x3 Mat4
            DVec2 DVec3 DVec4 DQuat DAffine2 DAffine3
            DMat2 DMat2x3 DMat2x4 DMat3x2 DMat3 DMat3x4 DMat4x2 DMat4x3 DMat4
            I8Vec2 I8Vec3 I8Vec4 U8Vec2 U8Vec3 U8Vec4
            I16Vec2 I16Vec3 I16Vec4 U16Vec2 U16Vec3 U16Vec4
            IVec2 IVec3 IVec4 IMat2 IMat3 IMat4 UVec2 UVec3 UVec4 UMat2 UMat3 UMat4
            I64Vec2 I64Vec3 I64Vec4 U64Vec2 U64Vec3 U64Vec4
        ]
        [
            ISizeVec2 as I64Vec2, ISizeVec3 as I64Vec3, ISizeVec4 as I64Vec4,
            USizeVec2 as U64Vec2, USizeVec3 as U64Vec3, USizeVec4 as U64Vec4,
            BVec2 as U8Vec2, BVec3 as U8Vec3, BVec4 as U8Vec4
        ]
        [
            Vector<f64, 6>, Vector<f64, 9>, Matrix<f64, 6, 6>, Matrix<f64, 9, 9>,
            AlignTo<Vec3, 8>, AlignTo<Vec3, 16>, AlignTo<Vec4, 8>, AlignTo<Quat, 16>,
            AlignTo<Mat3, 16>, AlignTo<Mat4, 8>, AlignTo<Mat4, 64>,
            AlignTo<DVec3, 32>, AlignTo<DMat4, 128>
        ]
    )
}

/// Prints each type's layout. With a device, fails unless the device agrees on every type.
pub fn run(device: Option<&Device>) -> Result<()> {
    let entries = entries();
    let mut table = Table::new(["Rust", "size", "alignment", "column stride", "CUDA C++"]);
    for entry in &entries {
        table.push([
            entry.name.into(),
            entry.layout.size.to_string(),
            entry.layout.align.to_string(),
            entry.column_stride().map(|stride| stride.to_string()).unwrap_or_default(),
            entry.layout.cuda_name()?,
        ]);
    }
    println!("Layouts, in bytes\n\n{table}");

    if let Some(device) = device {
        for entry in &entries {
            (entry.verify)(&device.gpu).context(entry.name)?;
        }
        let (name, count) = (&device.name, entries.len());
        println!("{name} agrees on all {count} types: size, alignment, offsets, marked values.\n");
    }
    Ok(())
}

//! Verifying a layout on a GPU.

use std::path::Path;
use std::process::Command;

use alinea::cuda::{Error, Gpu};
use alinea::layout::{GpuLayout, Rules, SourceError};
use alinea::*;

use super::{Particle, has_nvrtc, structs};

structs! {
    Inner { r#class: u8, wide: AlignedDVec4, long: AlignedI64Vec3, bytes: [I8Vec3; 2] }
    #[repr(align(128))]
    Mixed {
        tag: u16,
        #[gpu_layout(padding)] _pad: [u8; 5],
        inner: [[Inner; 2]; 5],
        pair: AlignedVec2,
        pose: AlignedDAffine3,
        covariance: Matrix<f32, 9, 9>,
        wrapped: [AlignTo<Mat3, 64>; 2],
        frustum: geometry::Frustum,
    }
}

/// Calls a function that is generic over a `GpuLayout`, with each type.
macro_rules! for_each_type {
    ($($function:ident)::+($($argument:expr)?)) => {[
        $($function)::+::<Particle>($($argument)?),
        $($function)::+::<Mixed>($($argument)?),
        $($function)::+::<[Vec3; 1000]>($($argument)?),
        $($function)::+::<u8>($($argument)?),
        #[cfg(feature = "half")]
        $($function)::+::<[AlignedF16Vec2; 2]>($($argument)?),
    ]};
}

#[test]
fn the_device_reads_what_rust_wrote() {
    let gpu = match Gpu::new(0) {
        Ok(gpu) => gpu,
        Err(error) => return support::skip_gpu(error),
    };
    if has_nvrtc() {
        for_each_type!(Gpu::verify_layout(&gpu)).into_iter().for_each(Result::unwrap);
    }
}

#[test]
fn the_oldest_driver_takes_the_kernels_for_a_v100() {
    if !has_nvrtc() {
        return;
    }
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("layout.ptx");
    for ptx in for_each_type!(Gpu::layout_ptx()) {
        std::fs::write(&file, ptx.unwrap()).unwrap();
        let mut ptxas = Command::new("ptxas-12.0");
        ptxas.args(["--gpu-name=sm_70", "--warning-as-error", "--output-file"]);
        match ptxas.arg(file.with_extension("cubin")).arg(&file).output() {
            Ok(ran) => assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr)),
            Err(error) => return support::skip(&format!("ptxas-12.0 did not start: {error}")),
        }
    }
}

#[test]
fn a_wrong_size_or_alignment_does_not_compile() {
    use alinea::layout::Description;

    struct Claims<const SIZE: usize, const ALIGN: usize>;

    impl<const SIZE: usize, const ALIGN: usize> GpuLayout for Claims<SIZE, ALIGN> {
        const LAYOUT: &Description =
            &Description { size: SIZE, align: ALIGN, ..*AlignedVec4::LAYOUT };
    }

    if has_nvrtc() {
        Gpu::layout_ptx::<Claims<16, 16>>().unwrap();
        for wrong in [Gpu::layout_ptx::<Claims<32, 16>>(), Gpu::layout_ptx::<Claims<16, 8>>()] {
            assert!(wrong.unwrap_err().to_string().contains("differs from Rust"));
        }
    }
}

#[test]
fn a_simulated_gpu_proves_nothing() {
    let refusal = SourceError::Unavailable(Error::Simulated.to_string());
    assert_eq!(Gpu::simulated().verify_layout::<Particle>(), Err(refusal));
}

#[test]
fn a_mismatch_never_reaches_the_device() {
    structs!(
        #[repr(packed)]
        Shifted { tag: u8, value: f32 }
    );
    let mismatch = Shifted::check(Rules::Cuda).unwrap_err();
    assert_eq!(Gpu::simulated().verify_layout::<Shifted>(), Err(mismatch.into()));
}

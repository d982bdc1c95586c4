//! The kinds of struct that the derive takes, and the table.

use core::marker::PhantomData;

use alinea::layout::{GpuLayout, Layout, Rules};
use alinea::*;

use super::structs;

#[test]
fn generic_structs_are_judged_for_each_use() {
    #[derive(GpuLayout)]
    #[repr(C)]
    struct Trail<'a, T: Float, L: Layout<T, 3>, const N: usize = 2>
    where
        L: Copy,
    {
        points: [Vector<T, 3, L>; N],
        owner: PhantomData<&'a T>,
    }
    const _: () = <Trail<f32, Aligned>>::LAYOUT.assert(Rules::Wgsl);
    assert!(<Trail<f32, Packed>>::check(Rules::Wgsl).is_err());
    assert_eq!(
        <Trail<f64, Aligned, 5>>::declaration(Rules::Std430).unwrap(),
        "struct Trail {\n    dvec3 points[5];\n};\n"
    );
}

#[test]
fn a_transparent_struct_is_its_field() {
    #[derive(GpuLayout)]
    #[repr(transparent)]
    struct Kilograms(f32);
    assert_eq!(Kilograms::LAYOUT, f32::LAYOUT);
}

#[test]
fn the_crate_may_be_renamed() {
    use alinea as math;

    #[derive(GpuLayout)]
    #[repr(align(16), C)]
    #[gpu_layout(crate = math, std140)]
    struct Time(f32);
    assert_eq!((Time::LAYOUT.size, Time::LAYOUT.align), (16, 16));
}

#[test]
fn a_layout_prints_as_a_table() {
    structs! {
        Light { color: AlignedVec3, power: f32 }
        Scene {
            count: u32,
            #[gpu_layout(padding)] _pad: u32,
            lights: [Light; 2],
            normals: AlignedMat3,
            state: Vector<f32, 6>,
        }
    }
    let table = "\
Scene: 160 bytes, aligned to 16
offset   size  padding  field
     0      4        0  count: u32
     4      4        4  _pad (padding)
     8      8        8  (padding)
    16     64       32  lights: [Light; 2], stride 32
    16     16        4    color: AlignedVec3
    32      4        0    power: f32
    36     12       12    (padding)
    80     48       12  normals: AlignedMat3, stride 16
   128     24        0  state: Vector<f32, 6>
   152      8        8  (padding)";
    assert_eq!(Scene::LAYOUT.to_string(), table);
}

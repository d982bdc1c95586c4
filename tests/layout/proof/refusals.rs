//! What no declaration can express is refused by name.

use alinea::layout::Rules::*;
use alinea::layout::{GpuLayout, MAX_DEPTH, Problem, Rules, ScalarType};
use alinea::*;

use super::structs;

fn message<T: GpuLayout>(rules: Rules) -> String {
    assert_eq!(T::declaration(rules).err(), T::check(rules).err());
    T::check(rules).unwrap_err().to_string()
}

#[test]
fn bool_and_usize_are_refused_everywhere() {
    structs! {
        Flags { count: u32, visible: [BVec4; 2] }
        Counted { count: usize }
    }
    for rules in Rules::ALL {
        assert_eq!(Flags::check(rules).unwrap_err().problem(), Problem::Scalar(ScalarType::Bool));
        assert_eq!(
            Counted::check(rules).unwrap_err().problem(),
            Problem::Scalar(ScalarType::Usize)
        );
    }
    assert_eq!(
        message::<Flags>(Cuda),
        "`Flags.visible` holds `bool`, which has no portable bytes in CUDA; use u32"
    );
    assert_eq!(
        message::<Counted>(Cuda),
        "`Counted.count` holds `usize`, which has no portable bytes in CUDA; use u32"
    );
}

#[test]
fn a_missing_scalar_comes_before_any_offset() {
    structs!(Orbit { a: Vec3, b: Vec3, position: DVec3 });
    assert_eq!(
        message::<Orbit>(Wgsl),
        "`Orbit.position` holds `f64`, which does not exist in WGSL; use f32"
    );
    assert_eq!(
        message::<U8Vec4>(Wgsl),
        "`U8Vec4` holds `u8`, which does not exist in WGSL; use u32"
    );
}

#[test]
fn nothing_may_be_empty() {
    structs! {
        Nothing {}
        OnlyPadding { #[gpu_layout(padding)] _pad: u32 }
        Tail { count: u32, items: [f32; 0] }
    }
    for rules in Rules::ALL {
        for check in [Nothing::check, OnlyPadding::check, Tail::check, Vector::<f32, 0>::check] {
            assert_eq!(check(rules).unwrap_err().problem(), Problem::Empty);
        }
    }
    assert_eq!(
        message::<Tail>(Std430),
        "`Tail.items` is empty, which cannot be declared in std430; remove it"
    );
}

#[test]
fn depth_and_size_have_limits() {
    #[derive(GpuLayout)]
    #[repr(C)]
    struct In<T>(T);
    type Four<T> = In<In<In<In<T>>>>;
    type Deepest<T> = Four<Four<Four<Four<T>>>>;
    assert_eq!(MAX_DEPTH, 16);
    // The compiler evaluates this, within its own limit on the depth of calls.
    const _: () = <Deepest<f32>>::LAYOUT.assert(Std430);
    assert_eq!(<Deepest<[f32; 1]>>::check(Std430).unwrap_err().problem(), Problem::TooDeep);

    // The work does not grow with the length of an array.
    const _: () = <[Vec4; 100_000_000]>::LAYOUT.assert(Std140);
    assert_eq!(<[u8; 1 << 31]>::check(Cuda).unwrap_err().problem(), Problem::TooLarge);
}

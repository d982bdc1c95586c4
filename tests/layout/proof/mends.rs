//! Each message, and that the change it names does mend the struct.

use alinea::layout::Rules::*;
use alinea::layout::{GpuLayout, Problem, Rules};
use alinea::*;

use super::structs;

#[track_caller]
fn assert_mends<Before: GpuLayout, After: GpuLayout>(rules: Rules, message: &str) {
    assert_eq!(Before::check(rules).unwrap_err().to_string(), message);
    assert_eq!(After::check(rules), Ok(()));
}

#[test]
fn columns_are_checked_where_offsets_and_size_agree() {
    structs! {
        Rock { inertia: Mat3, spin: AlignedVec4 }
        Mended { inertia: AlignedMat3, spin: AlignedVec4 }
    }
    assert_eq!(size_of::<Rock>(), size_of::<Mended>());
    assert_eq!(core::mem::offset_of!(Rock, spin), core::mem::offset_of!(Mended, spin));
    let message =
        "`Rock.inertia` has columns 12 bytes apart in Rust, but 16 in WGSL; use AlignedMat3";
    assert_mends::<Rock, Mended>(Wgsl, message);

    let mismatch = Rock::check(Std430).unwrap_err();
    assert_eq!(mismatch.path().to_string(), "Rock.inertia");
    assert_eq!(mismatch.problem(), Problem::ColumnStride { rust: 12, gpu: 16 });
    assert_eq!(mismatch.rules(), Std430);
}

#[test]
fn a_mat2_differs_between_std140_and_wgsl() {
    assert_eq!(Mat2::check(Wgsl), Ok(()));
    assert_mends::<AlignedMat2, Mat2x4>(
        Std140,
        "`AlignedMat2` has columns 8 bytes apart in Rust, but 16 in std140; use Mat2x4",
    );
    assert_mends::<Affine2, Mat3x4>(
        Std140,
        "`Affine2` has columns 8 bytes apart in Rust, but 16 in std140; use Mat3x4",
    );
}

#[test]
fn a_uniform_holds_no_matrix_that_opengl_misreads() {
    structs! {
        Sprite { tint: Vec4, warps: [Mat2; 2] }
        Mended { tint: Vec4, warps: [Mat2x4; 2] }
    }
    assert_mends::<Sprite, Mended>(
        WgslUniform,
        "`Sprite.warps[0]` has columns 8 bytes apart in Rust, but 16 in wgpu's OpenGL back end; \
         use Mat2x4",
    );
}

#[cfg(feature = "half")]
#[test]
fn a_uniform_holds_no_halves_that_direct3d_misreads() {
    use half::f16;
    structs! {
        Colors { first: F16Vec3, second: AlignedF16Vec3 }
        Shifted { first: AlignedF16Vec3, second: AlignedF16Vec3 }
        Mended { first: F16Vec3, _pad: f16, second: AlignedF16Vec3 }
    }
    assert_eq!((Colors::check(Wgsl), Shifted::check(Wgsl)), (Ok(()), Ok(())));
    assert!(Colors::check(WgslUniform).is_err());
    assert_mends::<Shifted, Mended>(
        WgslUniform,
        "`Shifted.second` is at offset 8 in Rust, but 6 in wgpu's Direct3D back end; \
         add an unmarked `f16` in the gap before `second`",
    );
    assert_mends::<Matrix<f16, 4, 4>, Mat4>(
        WgslUniform,
        "`Matrix<f16, 4, 4>` has columns 8 bytes apart in Rust, but 16 in wgpu's Direct3D back end; \
         use Mat4",
    );
}

#[test]
fn a_field_too_early_needs_padding_before_it() {
    structs! {
        Ray { origin: Vec3, direction: Vec3, length: f32 }
        Mended { origin: Vec3, _pad: f32, direction: Vec3, length: f32 }
    }
    assert_mends::<Ray, Mended>(
        Std430,
        "`Ray.direction` is at offset 12 in Rust, but 16 in std430; \
         add 4 bytes of padding before `direction`",
    );
}

#[test]
fn a_field_too_late_needs_its_padding_declared() {
    structs! {
        Lamp { power: f32, color: AlignedVec4 }
        Mended { power: f32, _pad: [f32; 3], color: AlignedVec4 }
    }
    assert_mends::<Lamp, Mended>(
        Scalar,
        "`Lamp.color` is at offset 16 in Rust, but 4 in the scalar layout; \
         add 12 bytes of padding before `color`",
    );
}

#[test]
fn a_shader_packs_a_scalar_into_the_fourth_lane() {
    structs! {
        Rock { position: AlignedVec3, mass: f32 }
        Wrapped { position: AlignTo<Vec3, 16>, mass: f32 }
        Mended { position: Vec3, mass: f32 }
    }
    assert_mends::<Rock, Mended>(
        Wgsl,
        "`Rock.mass` is at offset 16 in Rust, but 12 in WGSL; \
         use Vec3 in place of AlignedVec3 for `position`",
    );
    assert_mends::<Wrapped, Mended>(
        Wgsl,
        "`Wrapped.mass` is at offset 16 in Rust, but 12 in WGSL; \
         use Vec3 in place of AlignTo<Vec3, 16> for `position`",
    );
}

#[test]
fn the_stride_of_the_whole_struct_counts() {
    structs! {
        Point { position: Vec3 }
        Time { seconds: f32 }
        Mended { position: Vec3, _pad: u32 }
        MendedTime { seconds: f32, #[gpu_layout(padding)] _pad: [u8; 12] }
    }
    assert_mends::<Point, Mended>(
        Wgsl,
        "`Point` has an array stride of 12 bytes in Rust, but 16 in WGSL; \
         add 4 bytes of padding at the end of Point",
    );
    assert_mends::<Time, MendedTime>(
        WgslUniform,
        "`Time` has an array stride of 4 bytes in Rust, but 16 in a WGSL uniform; \
         add 12 bytes of padding at the end of Time",
    );
}

#[test]
fn array_strides_count() {
    assert_mends::<[Vec3; 2], [AlignedVec3; 2]>(
        Std430,
        "`[Vec3; 2]` has elements 12 bytes apart in Rust, but 16 in std430; \
         use AlignedVec3 in place of Vec3",
    );
    assert_mends::<[u32; 8], [UVec4; 2]>(
        Std140,
        "`[u32; 8]` has elements 4 bytes apart in Rust, but 16 in std140; \
         use elements of 16 bytes, such as UVec4",
    );
    // GLSL widens the stride, so a wrapper can follow it. WGSL refuses the array instead.
    assert_eq!(<[AlignTo<Vec2, 16>; 2]>::check(Std140), Ok(()));
    assert!(<[AlignTo<Vec2, 16>; 2]>::check(WgslUniform).is_err());
}

#[test]
fn an_array_of_padding_is_a_field_until_it_is_marked() {
    structs! {
        Frame { time: f32, _pad: [f32; 3], color: Vec4 }
        Mended { time: f32, #[gpu_layout(padding)] _pad: [f32; 3], color: Vec4 }
    }
    assert_eq!(Frame::check(Std430), Ok(()));
    assert_mends::<Frame, Mended>(
        Std140,
        "`Frame._pad` is at offset 4 in Rust, but 16 in std140; add 12 bytes of padding before \
         `_pad`, or mark `_pad` with `#[gpu_layout(padding)]` if it is padding",
    );
    assert_eq!(Rules::ALL.map(Mended::check), [Ok(()); 6]);
}

#[test]
fn the_path_goes_through_structs_and_arrays() {
    structs! {
        Light { power: f32, color: Vec3 }
        Scene { view: Mat4, lights: [[Light; 2]; 3] }
        MendedLight { power: f32, _pad: [u32; 3], color: AlignedVec3 }
        Mended { view: Mat4, lights: [[MendedLight; 2]; 3] }
    }
    assert_mends::<Scene, Mended>(
        Wgsl,
        "`Scene.lights[0][0].color` is at offset 68 in Rust, but 80 in WGSL; \
         add 12 bytes of padding before `color`",
    );
}

#[test]
fn a_nested_struct_of_another_size_is_mended_inside() {
    structs! {
        Range { near: f32, far: f32 }
        Camera { range: Range, center: Vec2 }
        MendedRange { near: f32, far: f32, _pad: Vec2 }
        Mended { range: MendedRange, center: Vec2, _pad: Vec2 }
    }
    for (rules, name) in [(Std140, "std140"), (WgslUniform, "a WGSL uniform")] {
        let message = format!(
            "`Camera.center` is at offset 8 in Rust, but 16 in {name}; \
             add 8 bytes of padding at the end of Range"
        );
        assert_mends::<Camera, Mended>(rules, &message);
    }
}

#[test]
fn the_scalar_layout_reuses_the_end_of_a_struct() {
    structs! {
        Sample { time: f64, value: f32 }
        Log { samples: [Sample; 2], count: u32, _pad: u32 }
        MendedSample { time: f64, value: f32, _pad: u32 }
        Mended { samples: [MendedSample; 2], count: u32, _pad: u32 }
    }
    assert_mends::<Log, Mended>(
        Scalar,
        "`Log.count` is at offset 32 in Rust, but 28 in the scalar layout; \
         add 4 bytes of padding at the end of Sample",
    );
}

#[test]
fn cuda_has_no_twin_for_a_packed_struct() {
    structs! {
        #[repr(packed)] Shifted { tag: u8, value: f32 }
        #[repr(packed)] Loose { value: f32 }
        #[repr(align(64))] Mended { tag: u8, value: f32 }
    }
    assert_mends::<Shifted, Mended>(
        Cuda,
        "`Shifted.value` is at offset 1 in Rust, but 4 in CUDA; remove `repr(packed)`",
    );
    assert_mends::<Loose, Mended>(
        Cuda,
        "`Loose` is aligned to 1 byte in Rust, but 4 in CUDA; remove `repr(packed)`",
    );
}

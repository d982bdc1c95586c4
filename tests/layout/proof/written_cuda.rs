//! Hand-written CUDA C++, through NVRTC.

use alinea::layout::{GpuLayout, Rules, SourceError};
use alinea::*;

use super::{Particle, has_nvrtc, structs};

/// Checks a particle whose `inertia` has the type `M`.
fn with_matrix(matrix: &str) -> Result<(), String> {
    let particle = "struct P { float3 position; float mass; float4 orientation; M inertia; };";
    Particle::check_cuda(&format!("{matrix}\n{particle}"), "P").map_err(|error| error.to_string())
}

#[track_caller]
fn error<T: GpuLayout>(members: &str) -> String {
    T::check_cuda(&format!("struct S {{ {members} }};"), "S").unwrap_err().to_string()
}

#[test]
fn a_matrix_may_be_written_in_many_ways() {
    if !has_nvrtc() {
        return;
    }
    for matrix in [
        "typedef float4 M[3];",
        "typedef float M[12];",
        "typedef float M[3][4];",
        "struct M { float4 x, y, z; };",
        "struct M { float m[3][4]; };",
        "struct alignas(16) V { float x, y, z; }; struct M { V columns[3]; };",
        "class V { public: __device__ V(); float x, y, z, w; };
         class M { V c[3]; public: __device__ V& operator[](int); };",
    ] {
        assert_eq!(with_matrix(matrix), Ok(()), "{matrix}");
    }
}

#[test]
fn packed_columns_are_caught_in_a_struct_of_the_right_size() {
    if !has_nvrtc() {
        return;
    }
    let message =
        "`Particle.inertia` has columns 16 bytes apart in Rust, but 12 in the source; use Mat3";
    for matrix in [
        "typedef float3 M[3];",
        "struct alignas(16) M { float3 columns[3]; };",
        "struct M { float3 columns[3]; float pad[3]; };",
        "struct alignas(16) M { float m[3][3]; };",
    ] {
        assert_eq!(with_matrix(matrix), Err(message.into()), "{matrix}");
    }
}

#[test]
fn every_twin_passes_as_hand_written() {
    structs! {
        Inner { r#class: u8, wide: AlignedDVec4, long: AlignedI64Vec3, bytes: [I8Vec3; 2] }
        All {
            inner: [[Inner; 2]; 3],
            pairs: [AlignedVec2; 3],
            quats: [Quat; 2],
            turns: [Mat3; 2],
            pose: AlignedDAffine3,
            state: Vector<f64, 6>,
            covariance: Matrix<f32, 9, 9>,
            line: AlignTo<Mat3, 64>,
            wrapped: [AlignTo<Vec3, 32>; 2],
        }
    }
    if has_nvrtc() {
        // Twice, as two declarations in one file would have the twins.
        let source = AlignedDVec4::declaration(Rules::Cuda).unwrap()
            + &All::declaration(Rules::Cuda).unwrap();
        assert_eq!(All::check_cuda(&source, "All"), Ok(()));
    }
}

#[cfg(feature = "half")]
#[test]
fn halves_pass_as_hand_written() {
    structs!(Vertex { uv: AlignedF16Vec2, normal: F16Vec3, color: AlignedF16Vec4 });
    if has_nvrtc() {
        assert_eq!(
            Vertex::check_cuda(&Vertex::declaration(Rules::Cuda).unwrap(), "Vertex"),
            Ok(())
        );
    }
}

#[test]
fn pointers_enums_and_templates_pass() {
    structs!(Job { data: u64, mode: u32, scale: f32 });
    let source = "namespace app {
        enum class Mode : unsigned { Fast };
        template <class T, int> struct Job { const T* data; Mode mode; const T scale; };
    }";
    if has_nvrtc() {
        assert_eq!(Job::check_cuda(source, "app::Job<float, 2>"), Ok(()));
    }
}

#[test]
fn differences_are_named() {
    if !has_nvrtc() {
        return;
    }
    structs! {
        Sprite { layer: u32, position: Vec2 }
        Tint { color: Vec4 }
    }
    assert_eq!(
        error::<Sprite>("unsigned layer; float2 position;"),
        "`Sprite.position` is at offset 4 in Rust, but 8 in the source; \
         give both the same order of fields, or add 4 bytes of padding before `position` in Rust"
    );
    assert_eq!(
        error::<Sprite>("int layer; float position[2];"),
        "`Sprite.layer` is u32 in Rust, but i32 in the source"
    );
    assert_eq!(
        error::<Tint>("float3 color; float alpha;"),
        "`Tint.color` is Vec4 in Rust, but 3 x f32 in the source"
    );
    assert_eq!(
        error::<Tint>("float4 color;"),
        "`Tint` is aligned to 4 bytes in Rust, but 16 in the source; add `#[repr(align(16))]`"
    );
    assert!(error::<Tint>("float color[4]; float more;").contains("16 bytes in Rust, but 20"));
    assert!(error::<Tint>("float4 colour;").contains("no member \"color\""));
}

#[test]
fn bad_input_is_refused() {
    let invalid = |source, name| match Particle::check_cuda(source, name) {
        Err(SourceError::Invalid(message)) => message,
        other => panic!("{other:?}"),
    };
    assert_eq!(invalid("", "P; int x"), "\"P; int x\" is not the name of a type");
    assert_eq!(invalid("\0", "P"), "the source holds a NUL character");
    if has_nvrtc() {
        assert!(invalid("\nstruct P { vec3 position; };", "P").contains("source.cu(2): error"));
    }
}

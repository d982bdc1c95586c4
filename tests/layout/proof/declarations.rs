//! The text of declarations. That compilers take it is tested in `../compilers`.

use alinea::layout::{GpuLayout, Rules};
use alinea::*;

use super::{Particle, structs};

#[test]
fn the_particle_in_each_language() {
    let wgsl = "\
struct Particle {
    position: vec3<f32>,
    mass: f32,
    orientation: vec4<f32>,
    inertia: mat3x3<f32>,
}
";
    assert_eq!(Particle::declaration(Rules::Wgsl).unwrap(), wgsl);

    let glsl = "\
struct Particle {
    vec3 position;
    float mass;
    vec4 orientation;
    mat3x3 inertia;
};
";
    assert_eq!(Particle::declaration(Rules::Std430).unwrap(), glsl);

    let cuda = r#"
struct alignas(16) Particle {
    float3 position;
    float mass;
    float4 orientation;
    alinea_AlignedMat3 inertia;
};
static_assert(sizeof(Particle) == 80, "differs from Rust");
static_assert(alignof(Particle) == 16, "differs from Rust");
static_assert(alinea_offsetof(Particle, position) == 0, "differs from Rust");
static_assert(alinea_offsetof(Particle, mass) == 12, "differs from Rust");
static_assert(alinea_offsetof(Particle, orientation) == 16, "differs from Rust");
static_assert(alinea_offsetof(Particle, inertia) == 32, "differs from Rust");
"#;
    let declared = Particle::declaration(Rules::Cuda).unwrap();
    assert!(declared.ends_with(cuda), "{declared}");
}

#[test]
fn names_are_made_valid_and_distinct() {
    structs!(Names { r#type: u32, type_: u32, r#loop: u32, größe: u32, __hidden: u32 });
    assert_eq!(
        Names::declaration(Rules::Wgsl).unwrap(),
        "struct Names {\n    type_2: u32,\n    type_: u32,\n    loop_: u32,\n    \
         gru00f6u00dfe: u32,\n    _hidden: u32,\n}\n"
    );
}

#[test]
fn structs_of_one_name_are_numbered() {
    #[derive(GpuLayout)]
    #[repr(C)]
    struct Pair<T>(T, T);
    assert_eq!(
        <Pair<Pair<f32>>>::declaration(Rules::Wgsl).unwrap(),
        "struct Pair_2 {\n    _0: f32,\n    _1: f32,\n}\n\n\
         struct Pair {\n    _0: Pair_2,\n    _1: Pair_2,\n}\n"
    );
}

#[test]
fn marked_padding_becomes_words() {
    structs!(Frame {
        time: f32,
        #[gpu_layout(padding)]
        _pad: [u8; 12],
        color: Vec4
    });
    assert_eq!(
        Frame::declaration(Rules::Std140).unwrap(),
        "struct Frame {\n    float time;\n    uint _pad_0;\n    uint _pad_1;\n    uint _pad_2;\n    \
         vec4 color;\n};\n"
    );
}

#[test]
fn shapes_that_shaders_lack_become_arrays() {
    structs!(Joint { turn: AlignedIMat2, state: Vector<f32, 6>, pose: AlignedAffine3 });
    let mended = Joint::declaration(Rules::Wgsl).unwrap();
    let members = "turn: array<vec2<i32>, 2>,\n    state: array<f32, 6>,\n    pose: mat4x3<f32>,";
    assert!(mended.contains(members), "{mended}");
}

#[test]
fn geometry_is_declared_by_its_fields() {
    use alinea::geometry::{Aabb, Frustum};
    assert_eq!(
        <Frustum>::declaration(Rules::WgslUniform).unwrap(),
        "struct Plane {\n    normal: vec3<f32>,\n    offset: f32,\n}\n\n\
         struct Frustum {\n    planes: array<Plane, 6>,\n}\n"
    );
    assert_eq!(DualQuat::check(Rules::Std140), Ok(()));
    assert_eq!(<Aabb>::check(Rules::Std430).unwrap_err().path().to_string(), "Aabb.max");
}

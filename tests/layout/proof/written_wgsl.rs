//! Hand-written WGSL.

use alinea::layout::{GpuLayout, Rules, SourceError};
use alinea::*;

use super::{Particle, structs};

#[track_caller]
fn error<T: GpuLayout>(members: &str) -> String {
    T::check_wgsl(&format!("struct S {{ {members} }}"), "S").unwrap_err().to_string()
}

#[test]
fn other_spellings_of_the_same_layout_pass() {
    let shader = "
        alias Quat = vec4f;
        struct Rock { position: vec3f, mass: f32, orientation: Quat, inertia: array<vec4f, 3> }
        @group(0) @binding(0) var<storage, read_write> bodies: array<Rock>;
        @compute @workgroup_size(1) fn main() { bodies[0].mass = 1.0; }";
    assert_eq!(Particle::check_wgsl(shader, "Rock"), Ok(()));
    assert_eq!(
        Particle::check_wgsl(&Particle::declaration(Rules::Wgsl).unwrap(), "Particle"),
        Ok(())
    );

    structs! {
        Cell { r#type: u32, position: AlignedVec3, mass: f32 }
        Grid { count: u32, _pad: [u8; 12], view: [[f32; 4]; 4], cells: [Cell; 8] }
    }
    let shader = "
        struct Cell { type_: u32, position: vec4f, mass: f32, pad: u32 }
        struct Grid { count: atomic<u32>, view: mat4x4f, cells: array<Cell> }";
    assert_eq!(Grid::check_wgsl(shader, "Grid"), Ok(()));
}

#[test]
fn numbers_that_differ_are_named() {
    structs! {
        Rock { inertia: Mat3, spin: AlignedVec4 }
        Range { near: f32, far: f32 }
        Path { points: [Vec3; 4] }
    }
    assert_eq!(
        error::<Rock>("inertia: mat3x3f, spin: vec4f"),
        "`Rock.inertia` has columns 12 bytes apart in Rust, but 16 in the source; use AlignedMat3"
    );
    assert_eq!(
        error::<Range>("far: f32, near: f32"),
        "`Range.near` is at offset 0 in Rust, but 4 in the source; \
         give both the same order of fields, or add 4 bytes of padding before `near` in Rust"
    );
    assert_eq!(
        error::<Range>("near: f32, @size(12) far: f32"),
        "`Range` has an array stride of 8 bytes in Rust, but 16 in the source; \
         add 8 bytes of padding at the end in Rust"
    );
    assert_eq!(
        error::<Path>("points: array<vec3f, 4>"),
        "`Path.points` has elements 12 bytes apart in Rust, but 16 in the source; \
         add 4 bytes of padding to each element in Rust"
    );
}

#[test]
fn fields_that_differ_are_named() {
    structs! {
        Point { position: AlignedVec3 }
        Weights { values: [f32; 4] }
    }
    let point = "`Point.position` is AlignedVec3 in Rust, but";
    assert_eq!(error::<Point>("position: vec3u"), format!("{point} 3 x u32 in the source"));
    assert_eq!(
        error::<Point>("@size(16) position: vec2f"),
        format!("{point} 2 x f32 in the source")
    );
    assert_eq!(error::<Point>("place: vec3f"), format!("{point} missing in the source"));
    assert_eq!(
        error::<Point>("position: vec3f, radius: f32"),
        "`Point.radius` is missing in Rust, but f32 in the source"
    );
    assert_eq!(
        error::<Weights>("values: array<f32, 5>"),
        "`Weights.values` is [f32; 4] in Rust, but 5 x f32 in the source"
    );
}

#[test]
fn opengl_ignores_the_attributes_that_move_a_member() {
    structs! {
        Star { position: AlignedVec3, mass: f32 }
        #[repr(align(16))] Clock { time: f32 }
        Frame { index: u32, clock: Clock }
    }
    let mend = "in wgpu's OpenGL back end; \
        fill the gap with members, since it ignores `@size` and `@align`";
    for members in ["@size(16) position: vec3f, mass: f32", "position: vec3f, @align(16) mass: f32"]
    {
        assert_eq!(
            error::<Star>(members),
            format!("`Star.mass` is at offset 16 in Rust, but 12 {mend}")
        );
    }
    assert_eq!(
        error::<Clock>("@size(16) time: f32"),
        format!("`Clock` has an array stride of 16 bytes in Rust, but 4 {mend}")
    );

    // These ask for what std140 does anyway.
    let shader = "
        struct Clock { @size(16) time: f32 }
        struct Frame { index: u32, @align(16) clock: Clock }
        @group(0) @binding(0) var<uniform> frame: Frame;";
    assert_eq!(Frame::check_wgsl(shader, "Frame"), Ok(()));
    assert!(Frame::check_wgsl(&shader.replace("uniform", "storage"), "Frame").is_err());
}

#[test]
fn a_matrix_of_two_rows_fails_only_in_a_uniform() {
    structs!(Warp { matrix: Mat2 });
    let shader = "
        struct Warp { matrix: mat2x2f }
        struct All { warps: array<Warp, 2> }
        @group(0) @binding(0) var<storage> all_warps: All;";
    assert_eq!(Warp::check_wgsl(shader, "Warp"), Ok(()));
    assert_eq!(
        Warp::check_wgsl(&shader.replace("storage", "uniform"), "Warp").unwrap_err().to_string(),
        "`Warp.matrix` has columns 8 bytes apart in Rust, but 16 in wgpu's OpenGL back end; \
         use Mat2x4"
    );
}

#[test]
fn bad_source_gives_the_compilers_message() {
    assert!(
        error::<Particle>("mass: float").contains("no definition in scope for identifier: `float`")
    );
    let missing = SourceError::Invalid("the source has no struct `Particle`".into());
    assert_eq!(Particle::check_wgsl("", "Particle"), Err(missing));
}

//! Structs as vertex buffers.

use alinea::layout::{GpuLayout, Rules, VertexFormat};
use alinea::{
    Affine3, AlignedVec3, DVec2, I16Vec2, Mat4, U8Vec2, U8Vec3, U8Vec4, U16Vec4, Vec3, Vec4,
};

#[derive(GpuLayout)]
#[repr(C)]
#[gpu_layout(vertex)]
#[allow(dead_code)]
struct Skinned {
    position: Vec3,
    #[gpu_layout(normalized)]
    normal: I16Vec2,
    joints: U16Vec4,
    #[gpu_layout(normalized)]
    filter: U8Vec4,
    #[gpu_layout(padding)]
    _pad: [u8; 4],
    tangent: AlignedVec3,
    bone: [[f32; 2]; 2],
}

#[test]
fn each_attribute_has_its_format_offset_and_location() {
    use VertexFormat::*;
    let attributes = Skinned::vertex_attributes().unwrap();
    let formats = [Float32x3, Snorm16x2, Uint16x4, Unorm8x4, Float32x3, Float32x2, Float32x2];
    assert!(attributes.iter().map(|attribute| attribute.format).eq(formats));
    assert!(attributes.iter().map(|attribute| attribute.offset).eq([0, 12, 16, 24, 32, 48, 56]));
    assert!(attributes.iter().map(|attribute| attribute.shader_location).eq(0..7));
    assert_eq!(Rules::Vertex.stride(Skinned::LAYOUT), 64);
    assert!(Rules::Vertex.offsets(Skinned::LAYOUT).eq([0, 12, 16, 24, 28, 32, 48]));
    assert_eq!(Affine3::vertex_attributes().unwrap()[3].offset, 36);
}

#[test]
fn the_declaration_is_what_a_vertex_shader_takes() {
    let members = [
        "position: vec3<f32>",
        "normal: vec2<f32>",
        "joints: vec4<u32>",
        "filter_: vec4<f32>",
        "tangent: vec3<f32>",
        "bone_0: vec2<f32>",
        "bone_1: vec2<f32>",
    ];
    let lines: String = members
        .iter()
        .enumerate()
        .map(|(i, member)| format!("    @location({i}) {member},\n"))
        .collect();
    assert_eq!(
        Skinned::declaration(Rules::Vertex).unwrap(),
        format!("struct Skinned {{\n{lines}}}\n")
    );
}

#[test]
fn a_refusal_names_the_field_and_the_remedy() {
    macro_rules! refused {
        ($({ $($fields:tt)+ } $message:literal)+) => {$({
            #[derive(GpuLayout)]
            #[repr(C)]
            #[allow(dead_code)]
            struct V { $($fields)+ }
            assert_eq!(V::check(Rules::Vertex).unwrap_err().to_string(), $message);
        })+};
    }
    refused! {
        { color: U8Vec3 } "`V.color` has a length that no vertex format has; use fields of 1, 2 or 4 numbers, or of 3 that have 32 bits"
        { at: DVec2 } "`V.at` holds `f64`, which does not exist in a vertex buffer; use f32"
        { #[gpu_layout(normalized)] color: Vec4 } "`V.color` is marked `normalized`, but holds no integers of 8 or 16 bits; remove the mark"
        { uv: U8Vec2, color: U8Vec4 } "`V.color` is at offset 2 in Rust, but 4 in a vertex buffer; add 2 bytes of padding before `color`"
        { color: U8Vec4, uv: U8Vec2 } "`V` has an array stride of 6 bytes in Rust, but 8 in a vertex buffer; add 2 bytes of padding at the end of V"
        { bones: [Mat4; 4], last: f32 } "`V.last` does not fit in 16 attributes; move some fields to a storage buffer"
        { at: f32, #[gpu_layout(padding)] rest: [f32; 512] } "`V` is larger than 2048 bytes; move some fields to a storage buffer"
    }
}

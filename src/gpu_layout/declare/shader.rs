//! Declarations in WGSL and GLSL.

use std::collections::BTreeSet;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::names::{Member, Names};
use crate::gpu_layout::description::Shape;
use crate::gpu_layout::{Description, Kind, Mismatch, Rules, ScalarType};

/// Returns the paragraphs of the WGSL text.
#[inline]
pub(super) fn declare_wgsl(names: &Names) -> Vec<String> {
    let directives = scalars(names).filter(|&scalar| scalar == ScalarType::F16);
    declare(names, directives.map(|_| "enable f16;\n".into()).collect(), "}", |member| {
        let ty = match member.filler {
            Some(_) => "u32".into(),
            None => wgsl_type(names, member.field.description),
        };
        format!("{}: {ty},", member.name)
    })
}

/// Returns the paragraphs of the GLSL text, which belongs after `#version`.
/// Declares each struct in WGSL as what a vertex shader takes: one member for each attribute.
#[inline]
pub(super) fn declare_vertex_inputs(
    names: &Names,
    types: &[&'static Description],
) -> Result<Vec<String>, Mismatch> {
    let mut paragraphs = Vec::new();
    for description in names.structs.iter().filter(|description| types.contains(description)) {
        let attributes = description.vertex_attributes()?;
        let wanted = attributes.iter().map(|attribute| {
            let mut of_field = attributes.iter().filter(|other| other.field == attribute.field);
            let (count, position) =
                (of_field.clone().count(), of_field.position(|other| other == attribute));
            position
                .filter(|_| count > 1)
                .map_or(attribute.field.into(), |k| format!("{}_{k}", attribute.field))
        });
        let lines =
            attributes.iter().zip(names.of_members(wanted.collect())).map(|(attribute, name)| {
                let (scalar, count, normalized) = attribute.format.parts();
                let read = match scalar {
                    _ if normalized || scalar.is_float() => "f32",
                    ScalarType::I8 | ScalarType::I16 | ScalarType::I32 => "i32",
                    _ => "u32",
                };
                let ty = if count == 1 { read.into() } else { format!("vec{count}<{read}>") };
                format!("    @location({}) {name}: {ty},\n", attribute.shader_location)
            });
        paragraphs.push(format!(
            "struct {} {{\n{}}}\n",
            names.of_struct(description),
            lines.collect::<String>()
        ));
    }
    Ok(paragraphs)
}

#[inline]
pub(super) fn declare_glsl(names: &Names) -> Vec<String> {
    let of_layout = (names.rules == Rules::Scalar).then_some("scalar_block_layout");
    let extensions = scalars(names).flat_map(glsl_extensions).copied().chain(of_layout);
    let directives = extensions.map(|name| format!("#extension GL_EXT_{name} : require\n"));
    declare(names, directives.collect(), "};", |member| {
        let (ty, lengths) = match member.filler {
            Some(_) => ("uint".into(), String::new()),
            None => glsl_type(names, member.field.description),
        };
        format!("{ty} {}{lengths};", member.name)
    })
}

#[inline]
fn declare(
    names: &Names,
    directives: BTreeSet<String>,
    close: &str,
    line: impl Fn(&Member) -> String,
) -> Vec<String> {
    let structs = names.structs.iter().map(|description| {
        let members = names.members(description);
        let lines: String =
            members.iter().map(|member| format!("    {}\n", line(member))).collect();
        format!("struct {} {{\n{lines}{close}\n", names.of_struct(description))
    });
    let head: String = directives.into_iter().collect();
    [head].into_iter().filter(|head| !head.is_empty()).chain(structs).collect()
}

#[inline]
fn scalars(names: &Names) -> impl Iterator<Item = ScalarType> {
    let fields = names.structs.iter().flat_map(|description| description.fields());
    fields.filter(|field| !field.padding).filter_map(|field| field.description.scalar())
}

/// Returns `vec3` or `mat4x3`, which both languages spell alike.
#[inline]
fn stem(shape: Shape) -> String {
    match shape.has_columns() {
        true => format!("mat{}x{}", shape.columns, shape.rows),
        false => format!("vec{}", shape.rows),
    }
}

#[inline]
fn wgsl_type(names: &Names, description: &Description) -> String {
    match (description.kind, description.shape()) {
        (_, Some(shape)) if shape.is_built_in() => {
            format!("{}<{}>", stem(shape), shape.scalar.name())
        }
        (Kind::Scalar(scalar), _) => scalar.name().to_string(),
        (Kind::Repeat { element, len, .. }, _) => {
            format!("array<{}, {len}>", wgsl_type(names, element))
        }
        (Kind::AlignTo(value), _) => wgsl_type(names, value),
        (Kind::Struct { .. }, _) => names.of_struct(description).to_string(),
    }
}

/// Returns what stands before a member's name, and the array lengths that follow it.
#[inline]
fn glsl_type(names: &Names, description: &Description) -> (String, String) {
    let ty = match (description.kind, description.shape()) {
        (_, Some(shape)) if shape.is_built_in() => {
            shape.scalar.prefix().to_lowercase() + &stem(shape)
        }
        (Kind::Scalar(scalar), _) => glsl_scalar(scalar).to_string(),
        (Kind::Repeat { element, len, .. }, _) => {
            let (ty, lengths) = glsl_type(names, element);
            return (ty, format!("[{len}]{lengths}"));
        }
        (Kind::AlignTo(value), _) => return glsl_type(names, value),
        (Kind::Struct { .. }, _) => names.of_struct(description).to_string(),
    };
    (ty, String::new())
}

#[inline]
fn glsl_scalar(scalar: ScalarType) -> &'static str {
    use ScalarType::*;
    match scalar {
        F16 => "float16_t",
        F32 => "float",
        F64 => "double",
        I8 => "int8_t",
        I16 => "int16_t",
        I32 => "int",
        I64 => "int64_t",
        U8 => "uint8_t",
        U16 => "uint16_t",
        U32 => "uint",
        U64 => "uint64_t",
        Isize | Usize | Bool => unreachable!("`check` refuses it"),
    }
}

#[inline]
fn glsl_extensions(scalar: ScalarType) -> &'static [&'static str] {
    use ScalarType::*;
    match scalar {
        F16 => &["shader_16bit_storage", "shader_explicit_arithmetic_types_float16"],
        I16 | U16 => &["shader_16bit_storage", "shader_explicit_arithmetic_types_int16"],
        I8 | U8 => &["shader_8bit_storage", "shader_explicit_arithmetic_types_int8"],
        I64 | U64 => &["shader_explicit_arithmetic_types_int64"],
        _ => &[],
    }
}

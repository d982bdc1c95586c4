//! Declarations in CUDA C++.

use std::collections::HashSet;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, vec};

use super::names::Names;
use crate::gpu_layout::description::Shape;
use crate::gpu_layout::text::Text;
use crate::gpu_layout::{Description, Kind, Mismatch, Rules, ScalarType};

/// NVRTC finds `__half` only where it is given the toolkit's headers.
const HALF: &str = "\
#if __has_include(<cuda_fp16.h>)
#include <cuda_fp16.h>
typedef __half alinea_half;
typedef __half2 alinea_half2;
#else
struct alinea_half { typedef void alinea_is_half; unsigned short bits; };
struct alignas(4) alinea_half2 { alinea_half x, y; };
#endif
";

/// NVRTC has no `offsetof`, and only its latest versions have the built-in.
const OFFSETOF: &str = "\
#ifndef alinea_offsetof
#ifdef __CUDACC_RTC__
#define alinea_offsetof(type, member) __INTADDR__(&((type*)0)->member)
#else
#define alinea_offsetof(type, member) __builtin_offsetof(type, member)
#endif
#endif
";

/// Returns the paragraphs of the text: the twins of alinea's types, then the user's structs.
#[inline]
pub(super) fn declare(names: &Names, types: &[&'static Description]) -> Vec<String> {
    let mut twins = Twins::new(names);
    for description in types {
        twins.type_of(description);
    }
    twins.finish()
}

impl Description {
    /// Returns what CUDA C++ calls this type: a built-in such as `float3`, or a name from its
    /// [declaration](crate::layout::GpuLayout::declaration).
    ///
    /// ```
    /// use alinea::layout::GpuLayout;
    ///
    /// assert_eq!(<[alinea::Vec3; 2]>::LAYOUT.cuda_name().unwrap(), "float3[2]");
    /// ```
    ///
    /// # Errors
    /// Those of [`check`](Self::check) under [`Rules::Cuda`].
    #[inline]
    pub fn cuda_name(&'static self) -> Result<String, Mismatch> {
        self.check(Rules::Cuda)?;
        let (ty, lengths) = Twins::new(&Names::new(Rules::Cuda, &[self])).type_of(self);
        Ok(ty + &lengths)
    }
}

/// Declares one type, which need not be a struct, under the name `alias`.
#[cfg(feature = "cuda")]
#[inline]
pub(crate) fn declare_as(names: &Names, description: &Description, alias: &str) -> String {
    let mut twins = Twins::new(names);
    let (ty, lengths) = twins.type_of(description);
    let typedef = format!("typedef {ty} {alias}{lengths};\n");
    twins.finish().concat() + &typedef + &assert_extent(alias, description)
}

/// Returns what selects part `index` of a vector, matrix or array in its twin.
#[cfg(feature = "cuda")]
#[inline]
pub(crate) fn selector(sequence: &Description, index: usize) -> String {
    match sequence.shape() {
        None => format!("[{index}]"),
        Some(shape) if shape.has_columns() => format!(".columns[{index}]"),
        Some(shape) if shape.is_small() => format!(".{}", &"xyzw"[index..=index]),
        Some(_) => format!(".elements[{index}]"),
    }
}

/// Names types, and declares the twins of alinea's as they come up.
struct Twins<'a> {
    names: &'a Names,
    declared: HashSet<String>,
    paragraphs: Vec<String>,
}

impl<'a> Twins<'a> {
    #[inline]
    fn new(names: &'a Names) -> Self {
        Self { names, declared: HashSet::new(), paragraphs: vec![OFFSETOF.into()] }
    }

    #[inline]
    fn finish(mut self) -> Vec<String> {
        let structs = self.names.structs.iter().map(|of| self.declare_struct(of)).collect();
        [self.paragraphs, structs].concat()
    }

    #[inline]
    fn declare_struct(&mut self, description: &Description) -> String {
        let name = self.names.of_struct(description);
        let (mut lines, mut assertions) = (String::new(), assert_extent(name, description));
        for member in self.names.members(description) {
            let (ty, lengths) = match member.filler {
                Some(bytes) => ("unsigned char".into(), format!("[{bytes}]")),
                None => self.type_of(member.field.description),
            };
            lines += &format!("    {ty} {}{lengths};\n", member.name);
            if member.filler.is_none() {
                let offset = format!("alinea_offsetof({name}, {})", member.name);
                assertions += &assertion(&offset, member.field.offset);
            }
        }
        format!("struct alignas({}) {name} {{\n{lines}}};\n{assertions}", description.align)
    }

    /// Returns what stands before a member's name, and the array lengths that follow it.
    #[inline]
    fn type_of(&mut self, description: &Description) -> (String, String) {
        let ty = match (description.kind, description.shape()) {
            (Kind::Scalar(scalar), _) => self.scalar(scalar).to_string(),
            (Kind::Struct { .. }, _) => self.names.of_struct(description).to_string(),
            (Kind::Repeat { element, len, .. }, None) => {
                let (ty, lengths) = self.type_of(element);
                return (ty, format!("[{len}]{lengths}"));
            }
            (Kind::Repeat { element, .. }, Some(shape)) => {
                let (element, _) = self.type_of(element);
                self.built_in(shape).unwrap_or_else(|| {
                    self.twin(description, &format!("{element} {};", twin_members(shape)))
                })
            }
            (Kind::AlignTo(value), _) => {
                let (value, _) = self.type_of(value);
                self.twin(description, &format!("{value} value;"))
            }
        };
        (ty, String::new())
    }

    #[inline]
    fn scalar(&mut self, scalar: ScalarType) -> &'static str {
        if scalar == ScalarType::F16 {
            self.once("alinea_half", HALF);
        }
        spellings(scalar).0
    }

    /// Returns CUDA's own vector type of the same size and alignment, if it has one.
    #[inline]
    fn built_in(&mut self, shape: Shape) -> Option<String> {
        let (scalar, stem) = spellings(shape.scalar);
        let exists = match (shape.rows, shape.aligned) {
            (2, true) => true,
            (3, false) | (4, true) => shape.scalar != ScalarType::F16,
            _ => false,
        };
        if !exists || shape.has_columns() {
            return None;
        }
        if shape.column_size(false) < 32 {
            return Some(format!("{stem}{}", shape.rows));
        }
        // `double4` is aligned to 16 bytes only, and `double4_32a` came with CUDA 13.
        let name = format!("{stem}4_32a");
        let before_13 = format!(
            "#if __CUDACC_VER_MAJOR__ < 13 && CUDART_VERSION < 13000\n\
             struct alignas(32) {name} {{ {scalar} x, y, z, w; }};\n#endif\n"
        );
        self.once(&format!("alinea_{name}"), &before_13);
        Some(name)
    }

    /// Declares a struct that is named after the Rust type, such as `alinea_AlignedMat3`.
    #[inline]
    fn twin(&mut self, description: &Description, members: &str) -> String {
        let mut rust = Text::new();
        let words = rust.rust_type(description).as_str().split(['<', '>', ',', ' ']);
        let name = words
            .filter(|word| !word.is_empty())
            .fold("alinea".into(), |name, word| format!("{name}_{word}"));
        let body = format!("struct alignas({}) {name} {{ {members} }};\n", description.align);
        self.once(&name, &(body + &assert_extent(&name, description)));
        name
    }

    /// Adds `text` behind a guard, so that separate declarations can share a source file.
    #[inline]
    fn once(&mut self, name: &str, text: &str) {
        if self.declared.insert(name.into()) {
            let guard = format!("{name}_declared");
            self.paragraphs.push(format!("#ifndef {guard}\n#define {guard}\n{text}#endif\n"));
        }
    }
}

#[inline]
fn twin_members(shape: Shape) -> String {
    match (shape.rows, shape.aligned) {
        _ if shape.has_columns() => format!("columns[{}]", shape.columns),
        (2, _) => "x, y".into(),
        (3, false) => "x, y, z".into(),
        (3, true) => "x, y, z, padding".into(),
        (4, _) => "x, y, z, w".into(),
        (len, _) => format!("elements[{len}]"),
    }
}

/// Returns the name of a scalar, and the stem of the names of its vectors.
#[inline]
fn spellings(scalar: ScalarType) -> (&'static str, &'static str) {
    use ScalarType::*;
    match scalar {
        F16 => ("alinea_half", "alinea_half"),
        F32 => ("float", "float"),
        F64 => ("double", "double"),
        I8 => ("signed char", "char"),
        I16 => ("short", "short"),
        I32 => ("int", "int"),
        I64 => ("long long", "longlong"),
        U8 => ("unsigned char", "uchar"),
        U16 => ("unsigned short", "ushort"),
        U32 => ("unsigned int", "uint"),
        U64 => ("unsigned long long", "ulonglong"),
        Isize | Usize | Bool => unreachable!("`check` refuses it"),
    }
}

#[inline]
fn assert_extent(name: &str, description: &Description) -> String {
    assertion(&format!("sizeof({name})"), description.size)
        + &assertion(&format!("alignof({name})"), description.align)
}

#[inline]
fn assertion(expression: &str, in_rust: usize) -> String {
    format!("static_assert({expression} == {in_rust}, \"differs from Rust\");\n")
}

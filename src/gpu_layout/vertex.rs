//! A struct as the attributes of a vertex buffer, within WebGPU's rules and default limits.

use core::ops::Deref;

use super::description::{Description, Kind, ScalarType};
use super::mismatch::Mismatch;
use super::path::Path;
use super::problem::{MAX_ATTRIBUTES, MAX_STRIDE, Problem};
use super::rules::Rules;

macro_rules! formats {
    ($($scalar:ident $normalized:literal: $($Format:ident $count:literal)+;)+) => {
        /// How a shader reads one attribute. Each variant has the name of wgpu's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum VertexFormat { $($($Format,)+)+ }

        impl VertexFormat {
            const fn of(scalar: ScalarType, count: usize, normalized: bool) -> Option<Self> {
                match (scalar, normalized, count) {
                    $($((ScalarType::$scalar, $normalized, $count) => Some(Self::$Format),)+)+
                    _ => None,
                }
            }

            /// Returns the stored number, how many there are, and whether they are normalized.
            #[cfg(feature = "std")]
            pub(super) const fn parts(self) -> (ScalarType, usize, bool) {
                match self { $($(Self::$Format => (ScalarType::$scalar, $count, $normalized),)+)+ }
            }
        }

        /// Converts a format to the variant of the same name in the caller's `wgpu`.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __wgpu_format {
            ($format:expr, $Theirs:ty) => {
                match $format {
                    $($($crate::layout::VertexFormat::$Format => <$Theirs>::$Format,)+)+
                    #[allow(unreachable_patterns)]
                    _ => ::core::unreachable!(),
                }
            };
        }
    };
}
formats! {
    U8 false: Uint8 1 Uint8x2 2 Uint8x4 4;
    I8 false: Sint8 1 Sint8x2 2 Sint8x4 4;
    U8 true: Unorm8 1 Unorm8x2 2 Unorm8x4 4;
    I8 true: Snorm8 1 Snorm8x2 2 Snorm8x4 4;
    U16 false: Uint16 1 Uint16x2 2 Uint16x4 4;
    I16 false: Sint16 1 Sint16x2 2 Sint16x4 4;
    U16 true: Unorm16 1 Unorm16x2 2 Unorm16x4 4;
    I16 true: Snorm16 1 Snorm16x2 2 Snorm16x4 4;
    F16 false: Float16 1 Float16x2 2 Float16x4 4;
    F32 false: Float32 1 Float32x2 2 Float32x3 3 Float32x4 4;
    U32 false: Uint32 1 Uint32x2 2 Uint32x3 3 Uint32x4 4;
    I32 false: Sint32 1 Sint32x2 2 Sint32x3 3 Sint32x4 4;
}

/// One input of a vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexAttribute {
    /// The field of the vertex that holds it. A matrix, an array or a struct may hold several.
    pub field: &'static str,
    /// How the shader reads it.
    pub format: VertexFormat,
    /// Bytes from the start of the vertex.
    pub offset: u64,
    /// Its position among the attributes.
    pub shader_location: u32,
}

/// The attributes of a vertex, in order. It is a slice of them.
#[derive(Clone, Copy, Debug)]
pub struct VertexAttributes {
    all: [VertexAttribute; MAX_ATTRIBUTES],
    len: usize,
}

/// A part of a vertex.
#[derive(Clone, Copy)]
struct Part {
    description: &'static Description,
    path: Path,
    field: &'static str,
    offset: usize,
    normalized: bool,
}

impl Part {
    const fn fail(&self, problem: Problem) -> Result<(), Mismatch> {
        Err(Mismatch::new(self.path, Rules::Vertex, problem))
    }
}

impl VertexAttributes {
    /// Borrows them, in a constant too.
    #[must_use]
    pub const fn as_slice(&self) -> &[VertexAttribute] {
        self.all.split_at(self.len).0
    }

    const fn add_all(&mut self, part: Part) -> Result<(), Mismatch> {
        let (kind, mut index) = (part.description.unwrapped().kind, 0);
        let count = match kind {
            Kind::Scalar(scalar) => return self.add(part, scalar, 1),
            Kind::Repeat {
                element: &Description { kind: Kind::Scalar(scalar), .. }, len, ..
            } => {
                return self.add(part, scalar, len);
            }
            Kind::Repeat { len, .. } => len,
            _ => part.description.fields().len(),
        };
        while index < count {
            let mut inner = part;
            if let Kind::Repeat { element, .. } = kind {
                (inner.description, inner.path) = (element, part.path.then(0));
                inner.offset += index * element.size;
                index += 1;
            } else {
                let field = part.description.fields()[index];
                (inner.description, inner.path) = (field.description, part.path.then(index));
                inner.offset += field.offset;
                inner.normalized |= field.normalized;
                inner.field = if part.field.is_empty() { field.name } else { part.field };
                index += 1;
                if field.padding {
                    continue;
                }
            }
            if let Err(mismatch) = self.add_all(inner) {
                return Err(mismatch);
            }
        }
        Ok(())
    }

    const fn add(&mut self, part: Part, scalar: ScalarType, count: usize) -> Result<(), Mismatch> {
        let Part { field, offset, normalized, .. } = part;
        let Some(format) = VertexFormat::of(scalar, count, normalized) else {
            let can_be_normalized = VertexFormat::of(scalar, 1, normalized).is_some();
            return part.fail(if can_be_normalized {
                Problem::NoFormat
            } else {
                Problem::NotNormalizable
            });
        };
        let step = if scalar.size() * count < 4 { scalar.size() * count } else { 4 };
        if !offset.is_multiple_of(step) {
            return part.fail(Problem::Offset { rust: offset, gpu: offset.next_multiple_of(step) });
        } else if self.len == MAX_ATTRIBUTES {
            return part.fail(Problem::TooManyAttributes);
        }
        self.all[self.len] = VertexAttribute {
            field,
            format,
            offset: offset as u64,
            shader_location: self.len as u32,
        };
        self.len += 1;
        Ok(())
    }
}

impl Deref for VertexAttributes {
    type Target = [VertexAttribute];

    fn deref(&self) -> &[VertexAttribute] {
        self.as_slice()
    }
}

impl Description {
    /// Like `vertex_attributes`, for a type that the rules admit.
    pub(super) const fn attributes(&'static self) -> Result<VertexAttributes, Mismatch> {
        let blank = VertexAttribute {
            field: "",
            format: VertexFormat::Uint8,
            offset: 0,
            shader_location: 0,
        };
        let mut attributes = VertexAttributes { all: [blank; _], len: 0 };
        let whole = Part {
            description: self,
            path: Path::new(self),
            field: "",
            offset: 0,
            normalized: false,
        };
        let verdict = match (attributes.add_all(whole), self.size) {
            (Err(mismatch), _) => Err(mismatch),
            (_, size) if size > MAX_STRIDE => whole.fail(Problem::TooWide),
            (_, rust) if !rust.is_multiple_of(4) => {
                whole.fail(Problem::Size { rust, gpu: rust.next_multiple_of(4) })
            }
            _ => Ok(()),
        };
        match verdict {
            Ok(()) => Ok(attributes),
            Err(mismatch) => Err(mismatch),
        }
    }
}

/// Gives the attributes of a [`GpuLayout`](crate::layout::GpuLayout) type as a constant array of
/// `wgpu::VertexAttribute`, for the `wgpu` that is in scope. It fails the build unless `Rules::Vertex` holds.
///
/// A second argument is the first location, as a buffer of instances needs.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_attributes {
    ($Vertex:ty) => {
        $crate::layout::wgpu_attributes!($Vertex, 0)
    };
    ($Vertex:ty, $first_location:expr) => {
        const {
            const OURS: &[$crate::layout::VertexAttribute] = const {
                let layout = <$Vertex as $crate::layout::GpuLayout>::LAYOUT;
                layout.assert($crate::layout::Rules::Vertex);
                &match layout.vertex_attributes() {
                    Ok(attributes) => attributes,
                    Err(_) => ::core::unreachable!(),
                }
            }
            .as_slice();
            let blank = wgpu::VertexAttribute {
                format: wgpu::VertexFormat::Float32,
                offset: 0,
                shader_location: 0,
            };
            let (mut theirs, mut index) = ([blank; OURS.len()], 0);
            while index < OURS.len() {
                theirs[index] = wgpu::VertexAttribute {
                    format: $crate::__wgpu_format!(OURS[index].format, wgpu::VertexFormat),
                    offset: OURS[index].offset,
                    shader_location: $first_location + OURS[index].shader_location,
                };
                index += 1;
            }
            theirs
        }
    };
}

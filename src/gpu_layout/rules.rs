//! Where each language puts things.

use super::description::{Description, Field, Kind, ScalarType, Sequence};

/// A GPU language's way to lay out a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// CUDA C++. Each type has a twin of equal alignment: the built-in one where that exists.
    Cuda,
    /// WGSL's storage address space.
    Wgsl,
    /// WGSL's uniform address space: the same offsets, but arrays, their elements and nested
    /// structs must lie on multiples of 16 bytes. It also refuses what a back end of wgpu misreads,
    /// such as an `f32` matrix of two rows.
    WgslUniform,
    /// GLSL's `std140`, which rounds array elements, matrix columns and structs up to 16 bytes.
    Std140,
    /// GLSL's `std430`.
    Std430,
    /// GLSL's `scalar`, from `GL_EXT_scalar_block_layout`: everything is aligned as its scalars.
    Scalar,
    /// The attributes of a vertex buffer, as WebGPU takes them. Fields stay where Rust puts them, and may
    /// hold numbers of 8 or 16 bits.
    Vertex,
}

/// What `std140` rounds to, and WGSL's uniform address space demands.
pub(super) const UNIFORM_ALIGN: usize = 16;

/// A type's size and alignment under some rules. The size need not be a multiple of the alignment.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: usize,
    pub align: usize,
}

impl Rules {
    /// The six that lay out a struct: all but `Vertex`.
    pub const ALL: [Self; 6] =
        [Self::Cuda, Self::Wgsl, Self::WgslUniform, Self::Std140, Self::Std430, Self::Scalar];

    /// Returns the distance between the elements of an array of this type, under these rules.
    pub const fn stride(self, description: &Description) -> usize {
        self.as_element(self.extent(description)).size
    }

    /// Returns the offset of each field of a struct under these rules, whether or not Rust agrees.
    pub fn offsets(self, description: &Description) -> impl Iterator<Item = usize> {
        let mut cursor = Cursor::new(self);
        description.fields().iter().map(move |field| cursor.place(field).offset)
    }

    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Cuda => "CUDA",
            Self::Wgsl => "WGSL",
            Self::WgslUniform => "a WGSL uniform",
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "the scalar layout",
            Self::Vertex => "a vertex buffer",
        }
    }

    pub(super) const fn has_scalar(self, scalar: ScalarType) -> bool {
        use ScalarType::*;
        match scalar {
            Bool | Isize | Usize => false,
            F16 | F32 | I32 | U32 => true,
            I8 | I16 | U8 | U16 => !matches!(self, Self::Wgsl | Self::WgslUniform),
            F64 | I64 | U64 => !matches!(self, Self::Wgsl | Self::WgslUniform | Self::Vertex),
        }
    }

    pub(super) const fn extent(self, description: &Description) -> Extent {
        let as_in_rust = Extent { size: description.size, align: description.align };
        match (self, description.kind) {
            (_, Kind::Scalar(scalar)) => Extent { size: scalar.size(), align: scalar.size() },
            (Self::Vertex, _) => as_in_rust,
            (_, Kind::Struct { fields, .. }) => self.struct_extent(fields, description.align),
            (_, Kind::Repeat { sequence: Sequence::Array, element, len }) => {
                self.array_extent(element, len)
            }
            (Self::Cuda, _) => as_in_rust,
            (_, Kind::AlignTo(value)) => self.extent(value),
            (_, Kind::Repeat { element, len, .. }) => match description.shape() {
                Some(vector) if vector.is_built_in() && !vector.has_columns() => {
                    let scalar = matches!(self, Self::Scalar);
                    let align = if scalar { element.size } else { vector.column_size(true) };
                    Extent { size: vector.column_size(false), align }
                }
                _ => self.array_extent(element, len),
            },
        }
    }

    /// Rounds an extent up as an array does with its elements.
    const fn as_element(self, Extent { size, align }: Extent) -> Extent {
        let align = if matches!(self, Self::Std140) { max(align, UNIFORM_ALIGN) } else { align };
        Extent { size: round_up(size, align), align }
    }

    const fn array_extent(self, element: &Description, len: usize) -> Extent {
        let alone = self.extent(element);
        let Extent { size: stride, align } = self.as_element(alone);
        // The scalar layout lets the next field into the padding of the last element.
        let unused = if matches!(self, Self::Scalar) { stride - alone.size } else { 0 };
        Extent { size: stride.saturating_mul(len).saturating_sub(unused), align }
    }

    const fn struct_extent(self, fields: &[Field], rust_align: usize) -> Extent {
        let mut cursor = Cursor::new(self);
        let mut index = 0;
        while index < fields.len() {
            cursor.place(&fields[index]);
            index += 1;
        }
        let Cursor { end: size, align, .. } = cursor;
        match self {
            // Likewise into the padding at the end of a struct.
            Self::Scalar => Extent { size, align },
            // The twin of a `repr(align)` struct has `alignas`.
            Self::Cuda => self.as_element(Extent { size, align: max(align, rust_align) }),
            _ => self.as_element(Extent { size, align }),
        }
    }
}

/// Lays out a struct's fields, one after the other.
pub(super) struct Cursor {
    rules: Rules,
    end: usize,
    align: usize,
}

/// Where a field lies under some rules.
pub(super) struct Placement {
    pub offset: usize,
    pub size: usize,
}

impl Cursor {
    pub const fn new(rules: Rules) -> Self {
        Self { rules, end: 0, align: 1 }
    }

    /// Places the next field. Marked padding becomes as much filler as reaches its end in Rust:
    /// bytes in CUDA, and 32-bit words in shaders, where no smaller type is always at hand.
    pub const fn place(&mut self, field: &Field) -> Placement {
        if let Rules::Vertex = self.rules {
            return Placement { offset: field.offset, size: field.description.size };
        }
        let Extent { size, align } = if field.padding {
            let unit = if matches!(self.rules, Rules::Cuda) { 1 } else { 4 };
            let room = field.end().saturating_sub(round_up(self.end, unit));
            Extent { size: room - room % unit, align: if room < unit { 1 } else { unit } }
        } else {
            self.rules.extent(field.description)
        };
        let offset = round_up(self.end, align);
        self.end = offset.saturating_add(size);
        self.align = max(self.align, align);
        Placement { offset, size }
    }
}

pub(super) const fn round_up(bytes: usize, align: usize) -> usize {
    bytes.div_ceil(align).saturating_mul(align)
}

pub(super) const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

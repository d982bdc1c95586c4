//! What Rust does with a type: its size, its alignment and its parts.

/// The layout of a type in Rust. `Display` prints a table of offsets and padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Description {
    /// `size_of`, which is also the stride in a Rust array.
    pub size: usize,
    /// `align_of`.
    pub align: usize,
    /// What the type is made of.
    pub kind: Kind,
}

/// What a type is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// One number.
    Scalar(ScalarType),
    /// Equal parts, one after the other from offset 0.
    Repeat {
        /// What the parts make up.
        sequence: Sequence,
        /// One part: an array's element, a vector's scalar, or a column.
        element: &'static Description,
        /// How many there are.
        len: usize,
    },
    /// A value at offset 0 of a wrapper with its own alignment.
    AlignTo(&'static Description),
    /// A `repr(C)` struct.
    Struct {
        /// Its name, without module or parameters.
        name: &'static str,
        /// Its fields, in order.
        fields: &'static [Field],
    },
}

/// The types that repeat one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sequence {
    /// An array of anything.
    Array,
    /// A vector of scalars.
    Vector,
    /// A quaternion, which a GPU holds as a 4-vector.
    Quaternion,
    /// A matrix of columns.
    Matrix,
    /// An affine transform, which a GPU holds as a matrix whose last column is the translation.
    Affine,
}

/// One field of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// Its name without `r#`, or its position in a tuple struct.
    pub name: &'static str,
    /// Bytes from the start of the struct.
    pub offset: usize,
    /// Its type.
    pub description: &'static Description,
    /// Whether it is marked `#[gpu_layout(padding)]`.
    pub padding: bool,
    /// Whether it is marked `#[gpu_layout(normalized)]`: a vertex shader reads its integers as fractions.
    pub normalized: bool,
}

impl Field {
    /// Returns the offset just past the field.
    pub(super) const fn end(&self) -> usize {
        self.offset + self.description.size
    }
}

macro_rules! scalar_types {
    ($($Variant:ident $name:literal $prefix:literal $size:expr;)+) => {
        /// The type of one number.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ScalarType {
            $(#[doc = concat!("`", $name, "`.")] $Variant,)+
        }

        impl ScalarType {
            /// Returns the name in Rust.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$Variant => $name,)+ }
            }

            /// Returns the size in bytes.
            pub const fn size(self) -> usize {
                match self { $(Self::$Variant => $size,)+ }
            }

            /// Returns what stands before `Vec3` in the name of an alias.
            pub(super) const fn prefix(self) -> &'static str {
                match self { $(Self::$Variant => $prefix,)+ }
            }
        }
    };
}
scalar_types! {
    F16 "f16" "F16" 2;
    F32 "f32" "" 4;
    F64 "f64" "D" 8;
    I8 "i8" "I8" 1;
    I16 "i16" "I16" 2;
    I32 "i32" "I" 4;
    I64 "i64" "I64" 8;
    Isize "isize" "ISize" size_of::<isize>();
    U8 "u8" "U8" 1;
    U16 "u16" "U16" 2;
    U32 "u32" "U" 4;
    U64 "u64" "U64" 8;
    Usize "usize" "USize" size_of::<usize>();
    Bool "bool" "B" 1;
}

impl ScalarType {
    pub(super) const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}

impl Description {
    /// Describes `T`, given what it is made of.
    pub const fn of<T>(kind: Kind) -> Self {
        Self { size: size_of::<T>(), align: align_of::<T>(), kind }
    }

    /// Returns the value inside an `AlignTo`, or any other type as it is.
    pub(super) const fn unwrapped(&self) -> &Self {
        match self.kind {
            Kind::AlignTo(value) => value.unwrapped(),
            _ => self,
        }
    }

    /// Returns the fields of a struct, and none for any other type.
    pub const fn fields(&self) -> &'static [Field] {
        match self.kind {
            Kind::Struct { fields, .. } => fields,
            _ => &[],
        }
    }

    /// Returns the one scalar that the type is made of, unless a struct comes between.
    pub(super) const fn scalar(&self) -> Option<ScalarType> {
        match self.kind {
            Kind::Scalar(scalar) => Some(scalar),
            Kind::Repeat { element, .. } | Kind::AlignTo(element) => element.scalar(),
            Kind::Struct { .. } => None,
        }
    }

    /// Returns the shape of a vector, quaternion, matrix or affine transform.
    pub(super) const fn shape(&self) -> Option<Shape> {
        let Kind::Repeat { sequence, element, len } = self.kind else { return None };
        match (sequence, element.kind) {
            (Sequence::Vector | Sequence::Quaternion, Kind::Scalar(scalar)) => {
                let aligned = self.align > element.align;
                Some(Shape { sequence, scalar, columns: 1, rows: len, aligned })
            }
            (Sequence::Matrix | Sequence::Affine, _) => match element.shape() {
                Some(column) => Some(Shape { sequence, columns: len, ..column }),
                None => None,
            },
            _ => None,
        }
    }
}

/// The parameters of a vector, quaternion, matrix or affine transform.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub sequence: Sequence,
    pub scalar: ScalarType,
    pub columns: usize,
    pub rows: usize,
    pub aligned: bool,
}

impl Shape {
    pub const fn has_columns(self) -> bool {
        matches!(self.sequence, Sequence::Matrix | Sequence::Affine)
    }

    /// Tests whether each dimension is 2, 3 or 4.
    pub const fn is_small(self) -> bool {
        matches!(self.rows, 2..=4) && (!self.has_columns() || matches!(self.columns, 2..=4))
    }

    /// Tests whether shading languages have such a type. They hold any other as an array.
    pub const fn is_built_in(self) -> bool {
        self.is_small() && (!self.has_columns() || self.scalar.is_float())
    }

    /// Returns the size of one column in the packed or the aligned layout.
    pub const fn column_size(self, aligned: bool) -> usize {
        self.scalar.size() * if aligned { self.rows.next_power_of_two() } else { self.rows }
    }
}

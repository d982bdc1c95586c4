//! The CUDA C++ type that matches each Rust type, and the assertions that hold the two together.
#![allow(unsafe_code)]

use alinea::layout::{Layout, Stored};
use alinea::{Affine, AlignTo, Alignable, Matrix, Quaternion, Vector};
use bytemuck::{NoUninit, Zeroable};

/// The C++ templates that [`Twin::cuda_type`] names.
pub const CUDA_TYPES: &str = include_str!("../cuda/types.cuh");

/// A scalar that CUDA has too.
pub trait Element: Stored + NoUninit + Zeroable {
    /// Its name in C++.
    const CUDA: &str;
    /// How the names of CUDA's own vectors of it begin, if there are any.
    const BUILT_IN: Option<&str>;

    /// Returns a value that differs from that of the neighbouring `n`.
    fn mark(n: usize) -> Self;
}

macro_rules! elements {
    ($($T:ty: $cuda:literal $built_in:literal),+) => {$(
        impl Element for $T {
            const CUDA: &str = $cuda;
            const BUILT_IN: Option<&str> = Some($built_in);

            fn mark(n: usize) -> Self {
                // An odd factor keeps marks distinct, and sets bits in every byte.
                (n as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) as $T
            }
        }
    )+};
}
elements!(
    f32: "float" "float", f64: "double" "double",
    i8: "signed char" "char", u8: "unsigned char" "uchar",
    i16: "short" "short", u16: "unsigned short" "ushort",
    i32: "int" "int", u32: "unsigned" "uint",
    i64: "long long" "longlong", u64: "unsigned long long" "ulonglong",
    isize: "long long" "longlong", usize: "unsigned long long" "ulonglong"
);

impl Element for bool {
    const CUDA: &str = "bool";
    const BUILT_IN: Option<&str> = None;

    fn mark(n: usize) -> Self {
        n.is_multiple_of(2)
    }
}

/// A type of alinea's, seen as columns of elements.
///
/// # Safety
///
/// Every byte of a value belongs to a field.
pub unsafe trait Twin: Copy + Zeroable {
    /// The type of the elements.
    type Element: Element;
    /// The number of columns: 1 for a vector.
    const COLUMNS: usize;
    /// The number of elements in a column.
    const ROWS: usize;

    /// Returns the C++ type: one of CUDA's own where one matches, or else one of [`CUDA_TYPES`].
    fn cuda_type() -> String;

    /// Returns how C++ names an element, such as `columns[1].z`.
    fn cuda_field(column: usize, row: usize) -> String;

    /// Borrows an element through the type's public interface.
    fn element(&mut self, column: usize, row: usize) -> &mut Self::Element;
}

/// Returns the column and row of each element, going down each column in turn.
pub fn places<V: Twin>() -> impl Iterator<Item = (usize, usize)> {
    (0..V::COLUMNS * V::ROWS).map(|k| (k / V::ROWS, k % V::ROWS))
}

/// Returns how many bytes into a value Rust keeps an element.
pub fn offset<V: Twin>(column: usize, row: usize) -> usize {
    let mut value = V::zeroed();
    let start = (&raw const value).addr();
    std::ptr::from_mut(value.element(column, row)).addr() - start
}

/// Views values as their bytes, which `bytemuck` cannot do for vectors of `bool`.
pub fn bytes_of<V: Twin>(values: &[V]) -> &[u8] {
    // SAFETY: a `Twin` has no gaps, so all of these bytes are initialized.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// Returns C++ that names `cuda_type` as `name`, and compiles only if it has the given size and
/// alignment and each field its offset.
pub fn declaration(
    name: &str,
    cuda_type: &str,
    (size, alignment): (usize, usize),
    offsets: &[(String, usize)],
) -> String {
    let mut facts =
        vec![(format!("sizeof({name})"), size), (format!("alignof({name})"), alignment)];
    for (field, offset) in offsets {
        facts.push((format!("OFFSET({name}, {field})"), *offset));
    }
    let assertions = facts.iter().map(|(fact, number)| {
        format!("static_assert({fact} == {number}, \"{fact} is {number} in Rust\");\n")
    });
    format!("using {name} = {cuda_type};\n{}", assertions.collect::<String>())
}

// SAFETY: alinea makes all padding a real field, in this type and those below.
unsafe impl<T: Element, const N: usize, L: Layout<T, N>> Twin for Vector<T, N, L> {
    type Element = T;
    const COLUMNS: usize = 1;
    const ROWS: usize = N;

    fn cuda_type() -> String {
        match (T::BUILT_IN, N, L::IS_ALIGNED) {
            (Some(stem), 4, true) if size_of::<T>() == 8 => format!("{stem}4_32a"),
            (Some(stem), 2 | 4, true) | (Some(stem), 3, false) => format!("{stem}{N}"),
            (_, 3, true) => format!("Padded<{}>", T::CUDA),
            (_, _, true) => format!("Aligned<{}, {N}>", T::CUDA),
            (_, _, false) => format!("Vector<{}, {N}>", T::CUDA),
        }
    }

    fn cuda_field(_: usize, row: usize) -> String {
        if N <= 4 { ["x", "y", "z", "w"][row].into() } else { format!("elements[{row}]") }
    }

    fn element(&mut self, _: usize, row: usize) -> &mut T {
        &mut self[row]
    }
}

// SAFETY: as for a vector.
unsafe impl<T: Element, L: Layout<T, 4>> Twin for Quaternion<T, L> {
    type Element = T;
    const COLUMNS: usize = 1;
    const ROWS: usize = 4;

    fn cuda_type() -> String {
        Vector::<T, 4, L>::cuda_type()
    }

    fn cuda_field(column: usize, row: usize) -> String {
        Vector::<T, 4, L>::cuda_field(column, row)
    }

    fn element(&mut self, _: usize, row: usize) -> &mut T {
        &mut self[row]
    }
}

/// Implements [`Twin`] for a type that C++ sees as `$columns` vectors of `$R`.
macro_rules! as_columns {
    ([$($size:ident)+] $Type:ty = $columns:expr, $R:ident; |$value:ident, $c:ident| $column:expr) => {
        // SAFETY: as for a vector.
        unsafe impl<T: Element, $(const $size: usize,)+ L: Layout<T, $R>> Twin for $Type {
            type Element = T;
            const COLUMNS: usize = $columns;
            const ROWS: usize = $R;

            fn cuda_type() -> String {
                format!("Matrix<{}, {}>", Vector::<T, $R, L>::cuda_type(), Self::COLUMNS)
            }

            fn cuda_field(column: usize, row: usize) -> String {
                format!("columns[{column}].{}", Vector::<T, $R, L>::cuda_field(0, row))
            }

            fn element(&mut self, $c: usize, row: usize) -> &mut T {
                let $value = self;
                $column.element(0, row)
            }
        }
    };
}
as_columns!([C R] Matrix<T, C, R, L> = C, R; |m, c| m.col_mut(c));
as_columns!(
    [N] Affine<T, N, L> = N + 1, N;
    |a, c| if c < N { a.matrix.col_mut(c) } else { &mut a.translation }
);

// SAFETY: as for a vector.
unsafe impl<V: Twin + Alignable<BYTES>, const BYTES: usize> Twin for AlignTo<V, BYTES> {
    type Element = V::Element;
    const COLUMNS: usize = V::COLUMNS;
    const ROWS: usize = V::ROWS;

    fn cuda_type() -> String {
        format!("AlignTo<{}, {BYTES}>", V::cuda_type())
    }

    fn cuda_field(column: usize, row: usize) -> String {
        format!("value.{}", V::cuda_field(column, row))
    }

    fn element(&mut self, column: usize, row: usize) -> &mut V::Element {
        V::element(self, column, row)
    }
}

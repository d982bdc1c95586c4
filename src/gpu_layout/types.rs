//! `GpuLayout` for numbers, arrays and alinea's types.

use core::mem::offset_of;

use super::description::{Description, Field, Kind, ScalarType, Sequence};
use super::proof::GpuLayout;
use crate::layout::Layout;
use crate::number::Scalar;
use crate::records::*;
use crate::{Affine, AlignTo, Alignable, DualQuaternion, Matrix, Quaternion, Vector};

macro_rules! scalars {
    ($($T:ty: $Variant:ident),+) => {$(
        impl GpuLayout for $T {
            const LAYOUT: &'static Description =
                &Description::of::<Self>(Kind::Scalar(ScalarType::$Variant));
        }
    )+};
}
scalars!(f32: F32, f64: F64, i8: I8, i16: I16, i32: I32, i64: I64);
scalars!(u8: U8, u16: U16, u32: U32, u64: U64);
#[cfg(feature = "half")]
scalars!(half::f16: F16);
// No rules take these. They have a layout so that the refusal can name the field.
scalars!(bool: Bool, isize: Isize, usize: Usize);

/// Describes `Whole` as `len` values of `Part`.
const fn repeat<Whole, Part: GpuLayout>(sequence: Sequence, len: usize) -> Description {
    Description::of::<Whole>(Kind::Repeat { sequence, element: Part::LAYOUT, len })
}

impl<T: GpuLayout, const N: usize> GpuLayout for [T; N] {
    const LAYOUT: &'static Description = &repeat::<Self, T>(Sequence::Array, N);
}

macro_rules! sequences {
    ($($Type:ident<$($size:ident),*> with $R:tt rows: $Sequence:ident of $len:expr, $Part:ty;)+) => {$(
        impl<T: Scalar + GpuLayout, $(const $size: usize,)* L: Layout<T, $R>> GpuLayout
            for $Type<T, $($size,)* L>
        {
            const LAYOUT: &'static Description =
                &repeat::<Self, $Part>(Sequence::$Sequence, $len);
        }
    )+};
}
sequences! {
    Vector<N> with N rows: Vector of N, T;
    Quaternion<> with 4 rows: Quaternion of 4, T;
    Matrix<C, R> with R rows: Matrix of C, Vector<T, R, L>;
    Affine<N> with N rows: Affine of N + 1, Vector<T, N, L>;
}

impl<V: Alignable<BYTES> + GpuLayout, const BYTES: usize> GpuLayout for AlignTo<V, BYTES> {
    const LAYOUT: &'static Description = &Description::of::<Self>(Kind::AlignTo(V::LAYOUT));
}

/// Returns the layout of the field that `select` borrows.
const fn layout_of<S, F: GpuLayout>(_select: fn(&S) -> &F) -> &'static Description {
    F::LAYOUT
}

/// Does what the derive would, which is an optional feature.
macro_rules! as_a_struct {
    ($Record:ident [$($N:ident)?] $($field:ident)+) => {
        as_a_struct!([$(const $N: usize)?] $Record<$($N)?> $($field)+);
    };
    ([$($generics:tt)*] $Name:ident<$($argument:ident)?> $($field:ident)+) => {
        impl<T: Scalar + GpuLayout, $($generics)*> GpuLayout for $Name<T, $($argument)?> {
            const LAYOUT: &'static Description = &Description {
                size: size_of::<Self>(),
                align: align_of::<Self>(),
                kind: Kind::Struct {
                    name: stringify!($Name),
                    fields: &[$(Field {
                        name: stringify!($field),
                        offset: offset_of!(Self, $field),
                        description: layout_of(|whole: &Self| &whole.$field),
                        padding: false,
                        normalized: false,
                    }),+],
                },
            };
        }
    };
}
for_each_record!(as_a_struct);
as_a_struct!([L: Layout<T, 4>] DualQuaternion<L> real dual);

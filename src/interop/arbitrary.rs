//! Values for fuzzing: each number is whatever `arbitrary` makes of its bytes, NaN included.

use arbitrary::{Arbitrary, Result, Unstructured, size_hint};

use crate::layout::Layout;
use crate::number::Scalar;
use crate::records::*;
use crate::{Affine, DualQuaternion, Matrix, Quaternion, Vector};

/// Builds a type from arbitrary values of its parts.
macro_rules! from_parts {
    ($([$($generics:tt)*] $Type:ty, |$parts:pat_param| $build:expr, of $Parts:ty;)+) => {$(
        impl<'a, T: Scalar + Arbitrary<'a>, $($generics)*> Arbitrary<'a> for $Type {
            fn arbitrary(bytes: &mut Unstructured<'a>) -> Result<Self> {
                <$Parts>::arbitrary(bytes).map(|$parts| $build)
            }

            fn size_hint(depth: usize) -> (usize, Option<usize>) {
                <$Parts>::size_hint(depth)
            }
        }
    )+};
}
from_parts! {
    [const N: usize, L: Layout<T, N>] Vector<T, N, L>, |elements| Self::from_array(elements), of [T; N];
    [L: Layout<T, 4>] Quaternion<T, L>, |xyzw| Self::from_array(xyzw), of [T; 4];
    [const C: usize, const R: usize, L: Layout<T, R>] Matrix<T, C, R, L>,
        |columns| Self::from_cols_array_2d(&columns), of [[T; R]; C];
    [const N: usize, L: Layout<T, N>] Affine<T, N, L>,
        |(matrix, translation)| Self { matrix, translation }, of (Matrix<T, N, N, L>, Vector<T, N, L>);
    [L: Layout<T, 4>] DualQuaternion<T, L>, |[real, dual]| Self { real, dual }, of [Quaternion<T, L>; 2];
}

fn size_of_field<'a, R, F: Arbitrary<'a>>(
    _select: fn(R) -> F,
    depth: usize,
) -> (usize, Option<usize>) {
    F::size_hint(depth)
}

macro_rules! field_by_field {
    ($Record:ident [$($N:ident)?] $($field:ident)+) => {
        impl<'a, T: Scalar + Arbitrary<'a> $(, const $N: usize)?> Arbitrary<'a> for $Record<T $(, $N)?> {
            fn arbitrary(bytes: &mut Unstructured<'a>) -> Result<Self> {
                Ok(Self { $($field: bytes.arbitrary()?),+ })
            }

            fn size_hint(depth: usize) -> (usize, Option<usize>) {
                size_hint::and_all(&[$(size_of_field(|record: Self| record.$field, depth)),+])
            }
        }
    };
}
for_each_record!(field_by_field);

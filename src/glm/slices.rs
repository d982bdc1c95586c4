//! Values from slices, and pointers to values.

use crate::layout::Layout;
use crate::number::Scalar;
use crate::{Matrix, Quaternion, Vector};

pub use self::{make_mat2x2 as make_mat2, make_mat3x3 as make_mat3, make_mat4x4 as make_mat4};

macro_rules! from_slices {
    ($from:ident $order:literal: $($name:ident $Type:ty),+) => {$(
        #[doc = concat!("Reads the first elements of `slice`", $order, ". Panics if it is too short.")]
        #[inline(always)]
        #[must_use]
        #[track_caller]
        pub const fn $name<T: Scalar>(slice: &[T]) -> $Type {
            <$Type>::$from(slice)
        }
    )+};
}
from_slices! {
    from_slice "":
    make_vec1 Vector<T, 1>, make_vec2 Vector<T, 2>, make_vec3 Vector<T, 3>, make_vec4 Vector<T, 4>
}
from_slices!(from_slice ", as x, y, z, w": make_quat Quaternion<T>);
from_slices! {
    from_cols_slice ", column by column":
    make_mat2x2 Matrix<T, 2, 2>, make_mat2x3 Matrix<T, 2, 3>, make_mat2x4 Matrix<T, 2, 4>,
    make_mat3x2 Matrix<T, 3, 2>, make_mat3x3 Matrix<T, 3, 3>, make_mat3x4 Matrix<T, 3, 4>,
    make_mat4x2 Matrix<T, 4, 2>, make_mat4x3 Matrix<T, 4, 3>, make_mat4x4 Matrix<T, 4, 4>
}

/// A vector, matrix or quaternion, which starts with its first scalar `T`.
pub trait StartsWith<T> {}

impl<T: Scalar, const N: usize, L: Layout<T, N>> StartsWith<T> for Vector<T, N, L> {}
impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> StartsWith<T>
    for Matrix<T, C, R, L>
{
}
impl<T: Scalar, L: Layout<T, 4>> StartsWith<T> for Quaternion<T, L> {}

/// Returns the address of the first scalar, for C functions such as `glUniformMatrix4fv`.
///
/// The rest follow column by column; an aligned column of three is padded to four.
#[inline(always)]
#[must_use]
pub const fn value_ptr<T, V: StartsWith<T>>(value: &V) -> *const T {
    core::ptr::from_ref(value).cast()
}

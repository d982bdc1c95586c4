//! Methods that spell out an operator.

use crate::layout::{Layout, SmallLayout, Takes};
use crate::number::{Mask, Number, Real, Splat};
use crate::{Affine, Matrix, Quaternion, Vector};

macro_rules! square_matrices {
    ($($N:literal: $by_vector:ident [$($transposed:ident)+] [$($name:ident $operator:tt)+];)+) => {$(
        impl<T: Number, L: Layout<T, $N>> Matrix<T, $N, $N, L> {
            /// The same as `self * vector`.
            #[inline(always)]
            #[must_use]
            pub fn $by_vector<M: Layout<T, $N>>(&self, vector: Vector<T, $N, M>) -> Vector<T, $N, M>
            where
                Self: Takes<M>,
            {
                (*self * vector.to_layout::<L>()).to_layout()
            }

            $(
                /// The same as `vector * self`: the transpose times `vector`.
                #[inline(always)]
                #[must_use]
                pub fn $transposed<M: Layout<T, $N>>(&self, vector: Vector<T, $N, M>) -> Vector<T, $N, M>
                where
                    Self: Takes<M>,
                {
                    (vector.to_layout::<L>() * *self).to_layout()
                }
            )+

            $(
                #[doc = concat!("The same as `self ", stringify!($operator), " other`.")]
                #[inline(always)]
                #[must_use]
                pub fn $name(&self, other: &Self) -> Self {
                    *self $operator *other
                }
            )+
        }
    )+};
}
square_matrices! {
    2: mul_vec2 [transpose_mul_vec2 mul_transpose_vec2] [mul_mat2 * add_mat2 + sub_mat2 -];
    3: mul_vec3 [transpose_mul_vec3 mul_transpose_vec3] [mul_mat3 * add_mat3 + sub_mat3 -];
    4: mul_vec4 [transpose_mul_vec4 mul_transpose_vec4] [mul_mat4 * add_mat4 + sub_mat4 -];
}

impl<T: Number, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// The same as `self * scalar`.
    #[inline(always)]
    #[must_use]
    pub fn mul_scalar(&self, scalar: impl Splat<T>) -> Self {
        *self * scalar.into_lanes()
    }

    /// The same as `self / scalar`.
    #[inline(always)]
    #[must_use]
    pub fn div_scalar(&self, scalar: impl Splat<T>) -> Self {
        *self / scalar.into_lanes()
    }
}

impl<T: Real, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the inverse, or all zeros where [`try_inverse`](Self::try_inverse) gives `None`.
    #[inline(always)]
    #[must_use]
    pub fn inverse_or_zero(&self) -> Self {
        let (inverse, exists) = self.checked_inverse();
        exists.select(inverse, Self::ZERO)
    }
}

impl<T: Real, L: SmallLayout<T>> Quaternion<T, L> {
    /// Returns the rotation of a transform with no scale, shear or mirror.
    #[inline(always)]
    #[must_use]
    pub fn from_affine3(transform: &Affine<T, 3, L>) -> Self {
        Self::from_mat3(&transform.matrix)
    }
}

//! Products with vectors and matrices.

use super::{Matrix, build_matrix};
use crate::layout::{Layout, Takes};
use crate::number::Number;
use crate::number::quad::is_caller_optimized;
use crate::vector::{Vector, for_each_index};

impl<T: Number, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Returns `self * weights`, taking 1 for each weight that is missing at the end.
    #[inline(always)]
    pub(crate) fn combine<const K: usize>(&self, weights: [T; K]) -> Vector<T, R, L> {
        self.weighted_sum(&Vector::<T, K>::from_array(weights))
    }

    /// [`combine`](Self::combine), for weights that are a vector and may be in a register.
    ///
    /// Terms are added in neighbouring pairs first, which shortens the chain of dependent additions.
    #[cfg_attr(optimized, inline(always))]
    #[allow(clippy::assign_op_pattern, reason = "`+=` costs an unoptimized build two more copies")]
    pub(crate) fn weighted_sum<const K: usize, M: Layout<T, K>>(
        &self,
        weights: &Vector<T, K, M>,
    ) -> Vector<T, R, L> {
        const { assert!(C > 0, "a product needs at least one column") };
        if const { R == 3 && Vector::<T, R, L>::FILLS_REGISTER } && is_caller_optimized::<T>() {
            let padded: Matrix<T, C, 4> = build_matrix!(|c| self.columns[c].padded());
            return padded.weighted_sum(weights).unpadded();
        }
        let mut terms = self.columns;
        if const { K == 3 && C == 3 && Vector::<T, R, L>::FILLS_REGISTER }
            && is_caller_optimized::<T>()
        {
            // The same products. In this order the compiler keeps shuffles, products and sums
            // apart, and they wait less for the pipes that they share.
            let mut spread = [Vector::<T, R, L>::ZERO; K];
            for_each_index!(c < K => spread[K - 1 - c] = Vector::splat(weights.lane(K - 1 - c)));
            for_each_index!(c < K => terms[K - 1 - c] = terms[K - 1 - c] * spread[K - 1 - c]);
        } else {
            for_each_index!(c < K => terms[c] = terms[c] * weights.lane(c));
        }
        let mut total = if const { C > 1 } { terms[0] + terms[1] } else { terms[0] };
        let mut c = 2;
        while c < C {
            total = total + if c + 1 < C { terms[c] + terms[c + 1] } else { terms[c] };
            c += 2;
        }
        total
    }

    #[inline(always)]
    pub(super) fn product<const K: usize>(&self, other: &Matrix<T, K, C, L>) -> Matrix<T, K, R, L>
    where
        L: Layout<T, C>,
    {
        // Packed columns too are worth a register here, since each is used three times.
        if const { R == 3 && C == 3 && Vector::<T, 4>::FILLS_REGISTER }
            && is_caller_optimized::<T>()
        {
            let padded: Matrix<T, C, 4> = build_matrix!(|c| self.columns[c].padded());
            return build_matrix!(|k| padded.weighted_sum(&other.columns[k]).unpadded());
        }
        build_matrix!(|k| self.weighted_sum(&other.columns[k]))
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns `self * from_diagonal(scale)`: each column times its element of `scale`.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn mul_diagonal_scale<M: Layout<T, N>>(&self, scale: Vector<T, N, M>) -> Self
    where
        Self: Takes<M>,
    {
        let scale = scale.to_layout::<L>();
        build_matrix!(|c| self.columns[c] * scale.lane(c))
    }
}

impl<T: Number, const R: usize, L: Layout<T, R>> Vector<T, R, L> {
    /// Returns the matrix whose column `c` is `self * row[c]`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec2(1, 2).outer_product(ivec2(3, 4)), imat2(ivec2(3, 6), ivec2(4, 8)));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("outerProduct", "tensor_product"))]
    pub fn outer_product<const C: usize>(self, row: Vector<T, C, L>) -> Matrix<T, C, R, L>
    where
        L: Layout<T, C>,
    {
        build_matrix!(|c| self * row[c])
    }
}

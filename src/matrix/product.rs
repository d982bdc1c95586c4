//! Products with vectors and matrices.

use super::{Matrix, build_matrix};
use crate::layout::Layout;
use crate::number::Number;
use crate::number::quad::Lanewise;
use crate::vector::Vector;

/// Adds up the columns, each times its weight. Columns beyond the `K` weights count once.
///
/// Terms are added in neighbouring pairs first, which shortens the chain of dependent additions.
#[inline(always)]
fn weighted_sum<T: Copy, V: Lanewise<T>, const C: usize, const K: usize>(
    mut terms: [V; C],
    weights: [T; K],
) -> V {
    const { assert!(C > 0, "a product needs at least one column") };
    let mut c = 0;
    while c < K {
        terms[c] = terms[c].mul(V::splat(weights[c]));
        c += 1;
    }
    let mut total = if C > 1 { terms[0].add(terms[1]) } else { terms[0] };
    c = 2;
    while c < C {
        total = total.add(if c + 1 < C { terms[c].add(terms[c + 1]) } else { terms[c] });
        c += 2;
    }
    total
}

impl<T: Number, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Returns `self * weights`, taking 1 for each weight that is missing at the end.
    #[inline(always)]
    pub(crate) fn combine<const K: usize>(&self, weights: [T; K]) -> Vector<T, R, L> {
        if const { Vector::<T, R, L>::FILLS_REGISTER } {
            let (mut quads, mut c) = ([T::Quad::splat(T::ZERO); C], 0);
            while c < C {
                quads[c] = self.columns[c].to_quad();
                c += 1;
            }
            Vector::from_quad(weighted_sum(quads, weights))
        } else {
            Vector::from_array(weighted_sum(self.to_cols_array_2d(), weights))
        }
    }

    #[inline(always)]
    pub(super) fn product<const K: usize>(&self, other: &Matrix<T, K, C, L>) -> Matrix<T, K, R, L>
    where
        L: Layout<T, C>,
    {
        build_matrix!(|k| self.combine(other.columns[k].to_array()))
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns `self * from_diagonal(scale)`: each column times its element of `scale`.
    #[inline(always)]
    #[must_use]
    pub fn mul_diagonal_scale(&self, scale: Vector<T, N, L>) -> Self {
        build_matrix!(|c| self.columns[c] * scale[c])
    }
}

//! A weighted sum of a table's rows, on plain values.

use crate::batch::Numeric;
use crate::batch::element::Slots;
use crate::fuse::table::add_term;
use crate::number::{Int, Scalar};
use crate::{Layout, Vector};

/// Blends rows of a table. A [`formula`](crate::formula) has this method with no import.
///
/// ```
/// use alinea::batch::WeightedSum;
/// use alinea::{uvec2, vec2};
///
/// assert_eq!([1.0, 2.0, 4.0].weighted_sum(uvec2(0, 2), vec2(0.5, 0.25)), 1.5);
/// ```
pub trait WeightedSum<E: Numeric> {
    /// Returns `self[indices[0]] * weights[0] + self[indices[1]] * weights[1] + ..`, added in that order.
    ///
    /// On lanes it has the bits of that expression, and is several times as fast for matrices.
    /// An index out of range fails as it does in `self[index]`.
    fn weighted_sum<I: Int, const K: usize, L: Layout<I, K>, M: Layout<E::Scalar, K>>(
        &self,
        indices: Vector<I, K, L>,
        weights: Vector<E::Scalar, K, M>,
    ) -> E;
}

impl<E: Numeric> WeightedSum<E> for [E] {
    #[inline]
    #[track_caller]
    fn weighted_sum<I: Int, const K: usize, L: Layout<I, K>, M: Layout<E::Scalar, K>>(
        &self,
        indices: Vector<I, K, L>,
        weights: Vector<E::Scalar, K, M>,
    ) -> E {
        let rows: [&E; K] = core::array::from_fn(|k| &self[indices[k].convert::<usize>()]);
        E::from_scalars(|c| {
            (0..K).fold(Scalar::ZERO, |total, k| add_term(k, total, rows[k].scalar(c), weights[k]))
        })
    }
}

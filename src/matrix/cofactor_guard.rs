//! Telling whether cofactors are as good as pivoting, up to 4x4.
//!
//! Their error is ε times the determinant's terms. The condition number accounts for cancellation
//! in the last sum, of elements times cofactors, but not for any within the cofactors themselves.
//! That happens where three columns are nearly parallel.

use super::{Matrix, build_matrix};
use crate::layout::Layout;
use crate::number::exponent::{midrange_limit, two_to_the};
use crate::number::quad::Quad;
use crate::number::{FloatFormat, Mask, Real};
use crate::vector::{Vector, build_vector};

/// What the cofactors are for. Only an inverse needs the matrix to be clearly regular.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Determinant,
    Inverse,
}

/// The share of its terms above which a determinant is clearly not zero.
#[inline(always)]
fn clear_share<T: Real>() -> T {
    T::from_f64(const { two_to_the(7 - T::Element::FRACTION_BITS as i32) })
}

/// Added to a squared length, this makes a bound too large where products could underflow.
#[inline(always)]
fn column_floor<T: Real>() -> T {
    T::from_f64(const { two_to_the(-2 * (T::Element::MAX_EXPONENT / 9)) })
}

impl<T: Real, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// A quick test, which transforms and most other matrices pass. Among millions of matrices with
    /// nearly parallel columns, none that passed it erred by over 2.5ε times its condition number.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn suits_cofactors(&self, determinant: T, wanted: Wanted) -> T::Mask {
        if N <= 2 && wanted == Wanted::Determinant {
            return determinant.is_finite();
        }
        let squared = determinant * determinant;
        if const { N != 2 && N != 3 } {
            return self.has_few_terms(squared, wanted);
        }
        // The product of the rows' lengths bounds the terms too, and takes no transposition.
        let first = self[0] * self[0];
        let leading = if const { N == 3 } { first + self[1] * self[1] } else { first };
        let rows = leading + (self[N - 1] * self[N - 1] + column_floor::<T>());
        rows.element_product().cmplt(squared * T::from_f64(32.0 * 32.0)).keep_or_mend(
            T::Mask::TRUE,
            #[inline(always)]
            || self.has_few_terms(squared, wanted),
        )
    }

    /// Tests that the terms are not much larger than the determinant, whose square is given.
    #[cfg_attr(optimized, inline(always))]
    fn has_few_terms(&self, squared: T, wanted: Wanted) -> T::Mask {
        let bound = self.squared_terms_bound();
        bound.cmplt(squared * T::from_f64(64.0 * 64.0)).branch(
            #[inline(always)]
            || T::Mask::TRUE,
            #[inline(always)]
            || {
                let cofactors = self.adjugate_fast()[N - 1];
                let last_sum = (self.rows()[N - 1] * cofactors).length_squared();
                let sound = bound.cmplt(last_sum * T::from_f64(12.0 * 12.0));
                let share = clear_share::<T>() * clear_share::<T>() * T::from_f64(4.0);
                if wanted == Wanted::Inverse {
                    sound & (bound * share).cmplt(squared)
                } else {
                    sound
                }
            },
        )
    }

    /// Returns the square of a bound on the determinant's terms, to within a small factor. It is
    /// infinite if any product of elements could overflow, and too large if one could underflow.
    ///
    /// The last row stays apart from the others, so that a translation does not count.
    #[inline(always)]
    fn squared_terms_bound(&self) -> T {
        let row_floor = T::from_f64(const { two_to_the(-T::Element::MAX_EXPONENT / 3) });
        let rows = self.rows();
        let mut columns = Vector::<T, N, L>::splat(column_floor::<T>());
        for r in 0..N - 1 {
            columns += rows[r] * rows[r];
        }
        let others: Vector<T, N, L> = if const { N == 4 } {
            let [a, b, c] = super::cofactor::other_columns(columns.as_quad::<T::Quad>());
            Vector::from_quad(a.mul(b).mul(c))
        } else {
            let mut others = Vector::ONE;
            for step in 1..N {
                let next: Vector<T, N, L> = build_vector!(|c| columns[(c + step) % N]);
                others *= next;
            }
            others
        };
        others.dot(rows[N - 1] * rows[N - 1] + row_floor)
    }
}

impl<T: Real, const N: usize> Matrix<T, N, N> {
    /// The full test, which no scaling of rows or columns changes while they stay in range.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn has_sound_cofactors(&self, determinant: T, wanted: Wanted) -> T::Mask {
        let (terms, limit) = (self.determinant_terms(), midrange_limit::<T>());
        let last_sums = self.trace_terms(&self.adjugate_fast());
        let sound = terms.cmple(last_sums * T::from_f64(4.0))
            & (terms * limit * limit * limit).cmpgt(T::ONE);
        let settled = match wanted {
            Wanted::Determinant => sound,
            Wanted::Inverse => sound & determinant.abs().cmpgt(terms * clear_share::<T>()),
        };
        // With a zero in each term, the determinant is exactly zero and the inverse not finite.
        let zeros: Matrix<T::Mask, N, N> = build_matrix!(|c| self[c].cmpeq(T::ZERO));
        let pattern: Self = build_matrix!(|c| Vector::select(zeros[c], Vector::ZERO, Vector::ONE));
        let no_terms = pattern.determinant_terms().cmpeq(T::ZERO);
        // Between these bounds no term of a cofactor leaves the range.
        let floor = T::from_f64(const { two_to_the(-T::Element::MAX_EXPONENT / 3) });
        let in_range: Vector<T::Mask, N> = build_vector!(|c| {
            ((self[c].abs().cmpgt(floor) | zeros[c]) & self[c].abs().cmplt(limit)).all()
        });
        (settled | no_terms) & in_range.all()
    }

    /// Returns the sum of the magnitudes of the determinant's terms.
    #[cfg_attr(optimized, inline(always))]
    fn determinant_terms(&self) -> T {
        // Indexed by a set of rows: the sum for those rows and as many leading columns.
        let mut sums = [T::ZERO; 16];
        sums[0] = T::ONE;
        for rows in 1..1_usize << N {
            let column = self[rows.count_ones() as usize - 1];
            for row in 0..N {
                if rows >> row & 1 == 1 {
                    let term = column[row].abs() * sums[rows ^ (1 << row)];
                    sums[rows] += term;
                }
            }
        }
        sums[(1 << N) - 1]
    }
}

//! Gauss-Jordan elimination, for large matrices and for those that cofactors get wrong.
//!
//! Each loop here has one body, which works on the first column and then moves it to the back.
//! Written out, the steps would make a GPU kernel `N` times as long.

use super::{Matrix, build_matrix};
use crate::number::exponent::{is_midrange, two_to_the};
use crate::number::precise::{is_recorded_as_calls, shared};
use crate::number::{Blend, FloatFormat, Mask, Real, Signed, repeat_while};
use crate::vector::{Vector, build_vector};

/// Applies `step` to `state`, `N` times.
#[cfg_attr(optimized, inline(always))]
fn repeat<V: Blend, const N: usize>(state: &mut V, step: impl Fn(&mut V)) {
    if const { V::Mask::IS_RECORDED } {
        return repeat_recorded(N as u32, state, step);
    }
    for _ in 0..N {
        step(state);
    }
}

fn repeat_recorded<V: Blend>(count: u32, state: &mut V, step: impl Fn(&mut V)) {
    let advance = |mut state| {
        step(&mut state);
        state
    };
    *state = repeat_while(count, *state, |_| V::Mask::TRUE, advance);
}

#[cfg_attr(optimized, inline(always))]
fn divided<T: Signed, const N: usize>(row: Vector<T, N>, pivot: T) -> Vector<T, N> {
    shared::<T, _, _>(
        (row, pivot),
        #[inline(always)]
        |(row, pivot)| row / pivot,
    )
}

#[cfg_attr(optimized, inline(always))]
fn reduced<T: Signed, const N: usize>(
    row: Vector<T, N>,
    pivot_row: Vector<T, N>,
    factor: T,
) -> Vector<T, N> {
    shared::<T, _, _>(
        (row, pivot_row, factor),
        #[inline(always)]
        |(row, pivot_row, factor)| row - pivot_row * factor,
    )
}

/// Drops the first item, and appends `last`.
#[inline(always)]
fn shift<V: Copy, const N: usize>(items: &mut [V; N], last: V) {
    for i in 1..N {
        items[i - 1] = items[i];
    }
    items[N - 1] = last;
}

impl<T: Signed, const N: usize> Matrix<T, N, N> {
    /// Returns the inverse and the determinant. A pivot of zero leaves them not finite.
    ///
    /// Each pivot is the element of its column whose product with its row's weight is largest.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn eliminate(&self, weights: Vector<T, N>) -> (Self, T) {
        let mut progress = self.first_progress(&weights);
        repeat::<_, N>(
            &mut progress,
            #[inline(always)]
            |progress| {
                Self::bring_pivot_forward(progress);
                Self::clear_first_column(progress);
            },
        );
        Self::outcome(&progress)
    }

    // As functions, these two keep their copies off an unoptimized build's stack meanwhile.
    #[cfg_attr(optimized, inline(always))]
    fn first_progress(&self, weights: &Vector<T, N>) -> Progress<T, N> {
        (self.transpose(), Self::IDENTITY, *weights, T::ONE)
    }

    #[cfg_attr(optimized, inline(always))]
    fn outcome((_, solved, _, determinant): &Progress<T, N>) -> (Self, T) {
        (solved.transpose(), *determinant)
    }

    #[cfg_attr(optimized, inline(always))]
    fn bring_pivot_forward((rows, solved, weights, determinant): &mut Progress<T, N>) {
        let mut best = rows[0][0].abs() * weights[0];
        for r in 1..N {
            let merit = rows[r][0].abs() * weights[r];
            let better = merit.cmpgt(best);
            (rows[0], rows[r]) = better.select((rows[r], rows[0]), (rows[0], rows[r]));
            (solved[0], solved[r]) = better.select((solved[r], solved[0]), (solved[0], solved[r]));
            (best, weights[0], weights[r], *determinant) = better.select(
                (merit, weights[r], weights[0], -*determinant),
                (best, weights[0], weights[r], *determinant),
            );
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn clear_first_column((rows, solved, weights, determinant): &mut Progress<T, N>) {
        let pivot = rows[0][0];
        let (mut pivot_row, pivot_solved) = (divided(rows[0], pivot), divided(solved[0], pivot));
        shift(pivot_row.as_mut_array(), T::ZERO);
        for r in 1..N {
            let (mut row, factor) = (rows[r], rows[r][0]);
            shift(row.as_mut_array(), T::ZERO);
            rows[r - 1] = reduced(row, pivot_row, factor);
            solved[r - 1] = reduced(solved[r], pivot_solved, factor);
        }
        (rows[N - 1], solved[N - 1]) = (pivot_row, pivot_solved);
        // With no weight, the row is not chosen again.
        shift(weights.as_mut_array(), T::ZERO);
        *determinant *= pivot;
    }

    /// Returns `self * vector`, as [`shared`] would.
    #[cfg_attr(optimized, inline(always))]
    fn shared_product(&self, vector: &Vector<T, N>) -> Vector<T, N> {
        if const { !is_recorded_as_calls::<T>() } {
            return self.weighted_sum(vector);
        }
        T::Mask::subroutine(
            (*self, *vector),
            #[inline(always)]
            |(matrix, vector)| matrix.weighted_sum(&vector),
        )
    }

    /// Returns `self * other`, in code for one column.
    #[cfg_attr(optimized, inline(always))]
    fn times(&self, mut other: Self) -> Self {
        repeat::<_, N>(
            &mut other,
            #[inline(always)]
            |other| {
                let column = self.shared_product(&other[0]);
                shift(&mut other.columns, column);
            },
        );
        other
    }

    /// Returns what `self * inverse` lacks of the identity.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn residual(&self, inverse: Self) -> Self {
        self.times(inverse).short_of_identity()
    }

    #[cfg_attr(optimized, inline(always))]
    fn short_of_identity(&self) -> Self {
        let mut residual = -*self;
        for i in 0..N {
            residual[i][i] += T::ONE;
        }
        residual
    }

    /// Returns what Newton's method adds to `inverse`, which squares the residual.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn correction(&self, inverse: Self) -> Self {
        inverse.times(self.residual(inverse))
    }

    /// Returns the `x` with `self * x == right`, from an `inverse` that has half its digits.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn solve_by(&self, inverse: &Self, right: Vector<T, N>) -> Vector<T, N> {
        // Refining mends the small elements of the solution, which the first pass can lose.
        let mut solution = inverse.shared_product(&right);
        repeat::<_, 2>(
            &mut solution,
            #[inline(always)]
            |solution| {
                *solution += inverse.shared_product(&(right - self.shared_product(solution)))
            },
        );
        solution
    }

    /// Returns the sum of the magnitudes of the terms in the trace of `self * other`.
    ///
    /// With the inverse, this is how much the determinant magnifies the elements' relative errors.
    /// No scaling of rows or columns changes it.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn trace_terms(&self, other: &Self) -> T {
        let terms = {
            #[inline(always)]
            |(column, row): (Vector<T, N>, Vector<T, N>)| column.abs().dot(row.abs())
        };
        let sums: Vector<T, N> =
            build_vector!(|c| shared::<T, _, _>((self[c], other.row(c)), terms));
        sums.element_sum()
    }

    /// Returns the sum of magnitudes in each column.
    #[cfg_attr(optimized, inline(always))]
    fn column_norms(&self) -> Vector<T, N> {
        let magnitudes: Self = build_matrix!(|r| self.row(r).abs());
        magnitudes.combine([])
    }
}

/// The rows that are left of the matrix, those that become the inverse, the rows' weights, and the
/// product of the pivots.
type Progress<T, const N: usize> = (Matrix<T, N, N>, Matrix<T, N, N>, Vector<T, N>, T);

impl<T: Real, const N: usize> Matrix<T, N, N> {
    /// Returns the inverse and the determinant in the matrix's own precision, and whether that was
    /// enough: the matrix is of ordinary size, and its condition number costs at most half the digits.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn ordinary_inverse(&self) -> (Self, T, T::Mask) {
        let (inverse, determinant) = self.eliminate(Vector::ONE);
        let (norms, inverse_norms) = (self.column_norms(), inverse.column_norms());
        let limit = T::from_f64(const { two_to_the(T::Element::FRACTION_BITS as i32 / 2) });
        // Unlike a maximum, `all` does not overlook NaN.
        let well_conditioned = (inverse_norms * norms.max_element()).cmplt(limit).all();
        (inverse, determinant, well_conditioned & is_midrange(norms.element_sum()))
    }
}

//! Finding the scale of each row of a matrix, whatever the scales of its columns.
//!
//! Each repeated step is a subroutine, which a GPU compiles once.

use super::{Matrix, build_matrix};
use crate::number::exponent::exponent;
use crate::number::{Mask, Real, repeat_while};
use crate::vector::{Vector, build_vector};

/// Returns an exponent for each row. With these taken off, and others off the columns, the largest
/// element of each row and each column is near 1.
#[cfg_attr(optimized, inline(always))]
pub fn row_exponents<T: Real, const N: usize>(matrix: &Matrix<T, N, N>) -> Vector<T, N> {
    let exponents: Matrix<T, N, N> = build_matrix!(|c| exponents_of(matrix[c]));
    // Many scalings put the largest elements near 1, and where there are zeros some of them leave
    // a regular matrix nearly singular. The best gives the largest determinant.
    let by_rows: Vector<T, N> = build_vector!(|r| exponents.row(r).max_element());
    let mut best = tighten(exponents, Vector::ZERO);
    for guess in [by_rows, mean_row_exponents(exponents, by_rows)] {
        let other = tighten(exponents, guess);
        let better = (other.0 + other.1).element_sum().cmplt((best.0 + best.1).element_sum());
        best = better.select(other, best);
    }
    best.1
}

#[cfg_attr(optimized, inline(always))]
fn exponents_of<T: Real, const N: usize>(column: Vector<T, N>) -> Vector<T, N> {
    T::Mask::subroutine(
        column,
        #[inline(always)]
        |column| {
            build_vector!(|r| column[r].cmpeq(T::ZERO).select(of_zero::<T>(), exponent(column[r])))
        },
    )
}

/// The exponent that a zero counts as: below every other, and exact in sums.
#[inline(always)]
fn of_zero<T: Real>() -> T {
    T::from_f64(-65536.0)
}

/// Returns the exponents of the columns and of the rows, starting from a guess at the rows'.
#[cfg_attr(optimized, inline(always))]
fn tighten<T: Real, const N: usize>(
    exponents: Matrix<T, N, N>,
    guess: Vector<T, N>,
) -> (Vector<T, N>, Vector<T, N>) {
    T::Mask::subroutine(
        (exponents, guess),
        #[inline(always)]
        |(exponents, guess)| {
            let columns: Vector<T, N> = build_vector!(|c| (exponents[c] - guess).max_element());
            (columns, build_vector!(|r| (exponents.row(r) - columns).max_element()))
        },
    )
}

/// Returns the rows' exponents that bring the elements that are not zero nearest to 1, by least
/// squares, as in Curtis and Reid, "On the Automatic Scaling of Matrices" (1972).
#[cfg_attr(optimized, inline(always))]
fn mean_row_exponents<T: Real, const N: usize>(
    exponents: Matrix<T, N, N>,
    start: Vector<T, N>,
) -> Vector<T, N> {
    let (rows, _) = repeat_while(
        256,
        (start, T::INFINITY),
        #[inline(always)]
        |(_, change)| change.cmpgt(T::from_f64(0.125)),
        #[inline(always)]
        |(rows, _)| {
            let columns = build_vector!(|c| mean_excess(exponents[c], rows));
            let next: Vector<T, N> = build_vector!(|r| mean_excess(exponents.row(r), columns));
            (next, (next - rows).abs().max_element())
        },
    );
    build_vector!(|r| rows[r].round_ties_even())
}

/// Returns the mean of `exponents - taken` over the elements that are not zero.
#[cfg_attr(optimized, inline(always))]
fn mean_excess<T: Real, const N: usize>(exponents: Vector<T, N>, taken: Vector<T, N>) -> T {
    T::Mask::subroutine(
        (exponents, taken),
        #[inline(always)]
        |(exponents, taken)| {
            let counted =
                Vector::<T, N>::select(exponents.cmpgt(of_zero::<T>()), Vector::ONE, Vector::ZERO);
            counted.dot(exponents - taken) / counted.element_sum().max(T::ONE)
        },
    )
}

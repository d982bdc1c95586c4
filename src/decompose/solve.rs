//! Linear systems.

use crate::layout::{Layout, Packed};
use crate::matrix::Matrix;
use crate::matrix::precise::Eliminated;
use crate::number::exponent::is_midrange;
use crate::number::{Float, Mask, Real};
use crate::vector::Vector;

impl<T: Real, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the `x` with `self * x == right`, by elimination with pivoting and two rounds of
    /// refinement. Rows and columns may have any scale, and the relative error is within 4ε times
    /// the condition number.
    ///
    /// Every element is NaN where [`try_solve`](Self::try_solve) gives `None`.
    ///
    /// ```
    /// use alinea::{Mat2, vec2};
    ///
    /// let matrix = Mat2::from_rows(vec2(0.0, 2.0), vec2(4.0, 1.0));
    /// assert_eq!(matrix.solve(vec2(6.0, 7.0)), vec2(1.0, 3.0));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn solve(&self, right: Vector<T, N, L>) -> Vector<T, N, L> {
        self.checked_solve(right).0
    }

    /// Returns [`solve`](Self::solve), and whether the solution exists:
    /// [`try_solve`](Self::try_solve) for lanes.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_solve(&self, right: Vector<T, N, L>) -> (Vector<T, N, L>, T::Mask) {
        let (matrix, right) = (self.to_layout::<Packed>(), right.to_layout::<Packed>());
        let (solution, exists) = T::Mask::outlined(
            #[inline(always)]
            move || solve(matrix, right),
        );
        (solution.to_layout(), exists)
    }
}

impl<T: Float, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the `x` with `self * x == right`, or `None` if the matrix is singular to within
    /// rounding, an element is not finite, or the solution is out of range.
    #[inline(always)]
    #[must_use]
    pub fn try_solve(&self, right: Vector<T, N, L>) -> Option<Vector<T, N, L>> {
        let (solution, exists) = self.checked_solve(right);
        exists.then_some(solution)
    }
}

#[cfg_attr(optimized, inline(always))]
fn solve<T: Real, const N: usize>(
    matrix: Matrix<T, N, N>,
    right: Vector<T, N>,
) -> (Vector<T, N>, T::Mask) {
    // No pivot's size tells reliably whether a matrix is singular; its inverse does.
    let (inverse, _, enough) = matrix.ordinary_inverse();
    let in_range = is_midrange(right.extent()) | right.extent().cmpeq(T::ZERO);
    let (solution, regular) = (enough & in_range).keep_or(
        (matrix.solve_by(&inverse, right), T::Mask::TRUE),
        #[inline(always)]
        || Eliminated::new(&matrix).solve(right),
    );
    let exists = regular & solution.is_finite();
    (exists.select(solution, Vector::NAN), exists)
}

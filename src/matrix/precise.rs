//! The last resort of `inverse`, `determinant` and `solve`: elimination in [`Precise`] numbers,
//! checked against the matrix itself.

use super::balance::row_exponents;
use super::{Matrix, build_matrix};
use crate::layout::Layout;
use crate::number::exponent::{power_of_two, two_to_the};
use crate::number::precise::{Fractional, Precise, shared};
use crate::number::{FloatFormat, Mask, Number, Real, Scalar, repeat_while};
use crate::vector::{Vector, build_vector};

type Square<T, const N: usize> = Matrix<Precise<T>, N, N>;
/// An inverse; the determinant; the square of the share of either that may be wrong; and the sensitivity.
type Attempt<T, const N: usize> = (Square<T, N>, Precise<T>, T, T);

impl<T: Real, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn precise(&self) -> Matrix<Precise<T>, C, R> {
        build_matrix!(|c| self[c].precise())
    }
}

/// A matrix that has been through elimination.
pub struct Eliminated<T: Real, const N: usize> {
    matrix: Square<T, N>,
    inverse: Square<T, N>,
    determinant: Precise<T>,
    /// How much the determinant magnifies the elements' relative errors.
    sensitivity: T,
    /// Whether the inverse is one. If not, the matrix is singular or not finite.
    verified: T::Mask,
}

// The long steps are outlined. An unoptimized caller then holds the temporaries of only one at a time.
impl<T: Real, const N: usize> Eliminated<T, N> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(original: &Matrix<T, N, N>) -> Self {
        T::Mask::outlined(
            #[inline(always)]
            || Self::best_attempt(original),
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn best_attempt(original: &Matrix<T, N, N>) -> Self {
        let matrix: Square<T, N> = original.precise();
        let ample = T::epsilon() * T::epsilon() * T::from_f64(const { two_to_the(-10) });
        // Plain pivoting is right for any matrix that is well conditioned as it stands. Balancing
        // can spoil such a one, but rescues those whose rows differ widely in scale.
        let ((inverse, determinant, doubt, sensitivity), _) = repeat_while(
            2,
            ((Matrix::ZERO, Scalar::ZERO, T::INFINITY, T::ZERO), T::Mask::TRUE),
            #[inline(always)]
            |((_, _, doubt, _), _)| doubt.cmpgt(ample),
            #[inline(always)]
            |(best, is_first)| {
                let weights = is_first.branch(
                    #[inline(always)]
                    || Vector::ONE,
                    #[inline(always)]
                    || balancing_weights(original),
                );
                less_doubtful(&attempt::<T, N>(&matrix, weights), &best)
            },
        );
        let verified = doubt.cmplt(T::from_f64(const { two_to_the(-16) }));
        Self { matrix, inverse, determinant, sensitivity, verified }
    }

    /// Returns the determinant: zero for a singular matrix.
    #[inline(always)]
    pub fn determinant(&self) -> T {
        self.verified.select(self.determinant.cast_into(), T::ZERO)
    }

    /// Returns the inverse, and whether the matrix is regular.
    #[cfg_attr(optimized, inline(always))]
    pub fn inverse(&self) -> (Matrix<T, N, N>, T::Mask) {
        let (inverse, regular) = self.refined();
        (build_matrix!(|c| inverse[c].converted()), regular)
    }

    /// Returns the `x` with `matrix * x == right`, and whether the matrix is regular.
    #[cfg_attr(optimized, inline(always))]
    pub fn solve(&self, right: Vector<T, N>) -> (Vector<T, N>, T::Mask) {
        let (inverse, regular) = self.refined();
        (self.matrix.solve_by(&inverse, right.precise()).converted(), regular)
    }

    /// Returns an inverse whose small elements are right too, and whether the matrix is regular:
    /// rounding its elements cannot have moved the determinant away from zero.
    #[cfg_attr(optimized, inline(always))]
    fn refined(&self) -> (Square<T, N>, T::Mask) {
        let regular = self.verified & (self.sensitivity * T::roundoff()).cmplt(T::ONE);
        // Each iteration takes a mantissa or more off the noise in an element that should be zero.
        let (inverse, _) = repeat_while(
            if size_of::<T::Element>() == size_of::<f32>() { 8 } else { 20 },
            (self.inverse, regular),
            #[inline(always)]
            |(_, moving)| moving,
            #[inline(always)]
            |(inverse, _)| {
                let step = T::Mask::outlined(
                    #[inline(always)]
                    || self.matrix.correction(inverse),
                );
                corrected::<T, N>(&inverse, &step)
            },
        );
        (inverse, regular)
    }
}

/// Returns the state after an attempt. As a function, it keeps its copies off an unoptimized
/// build's stack while the attempt runs.
#[cfg_attr(optimized, inline(always))]
fn less_doubtful<T: Real, const N: usize>(
    next: &Attempt<T, N>,
    best: &Attempt<T, N>,
) -> (Attempt<T, N>, T::Mask) {
    (next.2.cmplt(best.2).select(*next, *best), T::Mask::FALSE)
}

/// Adds a correction, and tests whether it reached the upper half of any element's digits in `T`.
#[cfg_attr(optimized, inline(always))]
fn corrected<T: Real, const N: usize>(
    inverse: &Square<T, N>,
    step: &Square<T, N>,
) -> (Square<T, N>, T::Mask) {
    let (mut inverse, mut moving) = (*inverse, T::Mask::FALSE);
    for c in 0..N {
        let (column, has_moved) = shared::<Precise<T>, _, _>(
            (inverse[c], step[c]),
            #[inline(always)]
            |(column, step)| corrected_column::<T, N>(column, step),
        );
        (inverse[c], moving) = (column, moving | has_moved);
    }
    (inverse, moving)
}

#[cfg_attr(optimized, inline(always))]
fn corrected_column<T: Real, const N: usize>(
    column: Vector<Precise<T>, N>,
    step: Vector<Precise<T>, N>,
) -> (Vector<Precise<T>, N>, T::Mask) {
    let column = column + step;
    let share = T::from_f64(const { two_to_the(-(T::Element::FRACTION_BITS as i32) / 2 - 3) });
    let [element, step]: [Vector<T, N>; 2] = [column.converted(), step.converted()];
    // Noise may be out of range on its way down.
    (column, !step.abs().cmple((element.abs() * share).min(T::MAX)).all())
}

#[cfg_attr(optimized, inline(always))]
fn attempt<T: Real, const N: usize>(
    matrix: &Square<T, N>,
    weights: Vector<Precise<T>, N>,
) -> Attempt<T, N> {
    let (inverse, determinant) = T::Mask::outlined(
        #[inline(always)]
        || matrix.eliminate(weights),
    );
    let (doubt, sensitivity) = T::Mask::outlined(
        #[inline(always)]
        || doubt_and_sensitivity::<T, N>(matrix, &inverse),
    );
    (inverse, determinant, doubt, sensitivity)
}

#[cfg_attr(optimized, inline(always))]
fn doubt_and_sensitivity<T: Real, const N: usize>(
    matrix: &Square<T, N>,
    inverse: &Square<T, N>,
) -> (T, T) {
    // The residual of a singular matrix has the eigenvalue 1, unless its own rounding hides that.
    let (residual, sensitivity) = (matrix.residual(*inverse), matrix.trace_terms(inverse));
    let hidden = sensitivity * Fractional::roundoff();
    ((residual.trace_terms(&residual) + hidden * hidden).cast_into(), sensitivity.cast_into())
}

#[cfg_attr(optimized, inline(always))]
fn balancing_weights<T: Real, const N: usize>(matrix: &Matrix<T, N, N>) -> Vector<Precise<T>, N> {
    let exponents = row_exponents(matrix);
    build_vector!(|r| T::Mask::subroutine(
        exponents[r],
        #[inline(always)]
        |exponent| weight_of(exponent)
    ))
}

#[cfg_attr(optimized, inline(always))]
fn weight_of<T: Real>(exponent: T) -> Precise<T> {
    let reach = T::from_i64(T::Element::MAX_EXPONENT.into());
    // A weight may be out of the range of `T`, and its fourth root is not.
    let power = (-exponent).clamp(-reach * T::from_f64(3.5), reach * T::from_f64(3.5));
    let quarter = (power * T::from_f64(0.25)).floor();
    let root: Precise<T> = power_of_two(quarter).cast_into();
    let rest: Precise<T> = power_of_two(power - quarter * T::from_f64(4.0)).cast_into();
    (root * root) * (root * root) * rest
}

//! Singular value and polar decomposition.

use super::jacobi::{MOST_SWEEPS, Pair, leveled, sort_columns};
use super::qr::rotation_and_triangle;
use crate::layout::{Layout, Packed};
use crate::matrix::Matrix;
use crate::number::{Mask, Real, repeat_while};
use crate::vector::{Vector, build_vector};

impl<T: Real, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns `(u, values, v)` such that `self` is `u * from_diagonal(values) * v.transpose()`.
    ///
    /// The values descend and none is negative; each is right to a few ulp of the largest. `u` is
    /// orthogonal and `v` is a rotation, whatever the rank and the scale. An element that is not
    /// finite gives NaN throughout.
    ///
    /// ```
    /// # use alinea::*;
    /// let m = mat2(vec2(1.0, 0.0), vec2(0.5, 1.0));
    /// let (u, sigma, v) = m.svd();
    /// assert!((u * Mat2::from_diagonal(sigma) * v.transpose()).abs_diff_eq(m, 1e-6));
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn svd(&self) -> (Self, Vector<T, N, L>, Self) {
        let (mut u, values, v) = self.signed_svd();
        u[N - 1] *= values[N - 1].cmplt(T::ZERO).select(T::NEG_ONE, T::ONE);
        (u, values.abs(), v)
    }

    /// Like [`svd`](Self::svd), but `u` is a rotation too: the last value is negative if `self`
    /// mirrors. Simulations of elastic bodies use this form.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn signed_svd(&self) -> (Self, Vector<T, N, L>, Self) {
        let matrix = self.to_layout::<Packed>();
        let (u, values, v) = T::Mask::outlined(
            #[inline(always)]
            move || signed_svd(matrix),
        );
        (u.to_layout(), values.to_layout(), v.to_layout())
    }

    /// Returns the rotation nearest to `self`, and the symmetric stretch such that `self` is
    /// `rotation * stretch`.
    ///
    /// If `self` mirrors, the stretch does so, along its weakest direction. A singular matrix
    /// still gives a rotation. An element that is not finite gives NaN throughout.
    ///
    /// ```
    /// # use alinea::*;
    /// let (rotation, stretch) = (Mat2::from_angle(0.3) * 2.0).polar();
    /// assert!(rotation.abs_diff_eq(Mat2::from_angle(0.3), 1e-6));
    /// assert!(stretch.abs_diff_eq(Mat2::IDENTITY * 2.0, 1e-6));
    /// ```
    #[doc(alias = "polar_decomposition")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn polar(&self) -> (Self, Self) {
        let matrix = self.to_layout::<Packed>();
        let (rotation, stretch) = T::Mask::outlined(
            #[inline(always)]
            move || polar(&matrix),
        );
        (rotation.to_layout(), stretch.to_layout())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn polar<T: Real, const N: usize>(
    original: &Matrix<T, N, N>,
) -> (Matrix<T, N, N>, Matrix<T, N, N>) {
    // A singular value may overflow although no element of the stretch does.
    let (matrix, level) = leveled(*original);
    let (u, values, v) = matrix.signed_svd();
    let (mut rotation, mut stretch) = (Matrix::<T, N, N>::ZERO, Matrix::<T, N, N>::ZERO);
    for c in 0..N {
        rotation[c] = u * v.row(c);
        stretch[c] = v * (values * v.row(c)) * level;
        for r in 0..c {
            stretch[c][r] = stretch[r][c];
        }
    }
    (rotation, stretch)
}

type Factors<T, const N: usize> = (Matrix<T, N, N>, Vector<T, N>, Matrix<T, N, N>);

/// Hestenes's method: turn the columns until they are at right angles. It never forms the product
/// with the transpose, which would lose half the digits of the small values.
#[cfg_attr(not(debug_assertions), inline(always))]
fn signed_svd<T: Real, const N: usize>(original: Matrix<T, N, N>) -> Factors<T, N> {
    let (matrix, level) = leveled(original);
    let (columns, v, _) = repeat_while(
        MOST_SWEEPS,
        (matrix, Matrix::IDENTITY, T::Mask::TRUE),
        #[inline(always)]
        |(_, _, unsettled)| unsettled,
        #[inline(always)]
        |(columns, v, _)| sweep(columns, v),
    );
    // Measuring against `v` takes out the drift in length that the turns gave to both.
    let v_lengths: Vector<T, N> = build_vector!(|c| v[c].length_fast());
    let mut negated: Vector<T, N> = build_vector!(|c| -columns[c].length() / v_lengths[c]);
    let mut sorted = [columns, v.mul_diagonal_scale(v_lengths.recip())];
    sort_columns(&mut negated, &mut sorted);
    let (u, triangle) = rotation_and_triangle(sorted[0]);
    let mut values = -negated * level;
    values[N - 1] *= triangle[N - 1][N - 1].cmplt(T::ZERO).select(T::NEG_ONE, T::ONE);
    original.is_finite().select((u, values, sorted[1]), (Matrix::NAN, Vector::NAN, Matrix::NAN))
}

/// Turns each pair of columns once, and says whether another sweep is needed.
#[cfg_attr(not(debug_assertions), inline(always))]
fn sweep<T: Real, const N: usize>(
    mut columns: Matrix<T, N, N>,
    mut v: Matrix<T, N, N>,
) -> (Matrix<T, N, N>, Matrix<T, N, N>, T::Mask) {
    let mut unsettled = T::Mask::FALSE;
    for p in 0..N {
        for q in p + 1..N {
            let (a, b) = (columns[p], columns[q]);
            let pair = Pair { first: a.dot(a), second: b.dot(b), coupling: a.dot(b) };
            let (sin, cos, _) = pair.decoupling_turn();
            columns.turn_columns(p, q, sin, cos);
            v.turn_columns(p, q, sin, cos);
            // A dot product's own rounding must not keep the loop going.
            let damped = Pair { coupling: pair.coupling * T::from_f64(0.25), ..pair };
            unsettled = unsettled | damped.is_coupled();
        }
    }
    (columns, v, unsettled)
}

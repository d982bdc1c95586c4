//! Singular value and polar decomposition.

use super::jacobi::{MOST_SWEEPS, Pair, finest, is_graded, leveled, lifted, sin_cos, sort_columns};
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
    /// Columns may differ in length by any factor: the small values lose no digits to that.
    ///
    /// ```
    /// # use alinea::*;
    /// let m = mat2(vec2(1.0, 0.0), vec2(0.5, 1.0));
    /// let (u, sigma, v) = m.svd();
    /// assert!((u * Mat2::from_diagonal(sigma) * v.transpose()).abs_diff_eq(m, 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn svd(&self) -> (Self, Vector<T, N, L>, Self) {
        let (mut u, values, v) = self.signed_svd();
        u[N - 1] *= values[N - 1].cmplt(T::ZERO).select(T::NEG_ONE, T::ONE);
        (u, values.abs(), v)
    }

    /// Like [`svd`](Self::svd), but `u` is a rotation too: the last value is negative if `self`
    /// mirrors. Simulations of elastic bodies use this form.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn signed_svd(&self) -> (Self, Vector<T, N, L>, Self) {
        let ((u, values, v), level) = scaled_svd(&self.to_layout::<Packed>());
        (u.to_layout(), (values * level).to_layout(), v.to_layout())
    }

    /// Returns the rotation nearest to `self`, and the symmetric stretch such that `self` is
    /// `rotation * stretch`.
    ///
    /// If `self` mirrors, the stretch does so, along its weakest direction. A singular matrix
    /// still gives a rotation, and columns may differ in length by any factor. An element that is
    /// not finite gives NaN throughout.
    ///
    /// ```
    /// # use alinea::*;
    /// let (rotation, stretch) = (Mat2::from_angle(0.3) * 2.0).polar();
    /// assert!(rotation.abs_diff_eq(Mat2::from_angle(0.3), 1e-6));
    /// assert!(stretch.abs_diff_eq(Mat2::IDENTITY * 2.0, 1e-6));
    /// ```
    #[doc(alias = "polar_decomposition")]
    #[cfg_attr(optimized, inline(always))]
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

#[cfg_attr(optimized, inline(always))]
fn polar<T: Real, const N: usize>(
    original: &Matrix<T, N, N>,
) -> (Matrix<T, N, N>, Matrix<T, N, N>) {
    // A singular value may overflow although no element of the stretch does.
    let ((u, values, v), level) = scaled_svd(original);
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

/// Returns the signed decomposition, with its values in units of the power of two beside it.
#[cfg_attr(optimized, inline(always))]
fn scaled_svd<T: Real, const N: usize>(matrix: &Matrix<T, N, N>) -> (Factors<T, N>, T) {
    T::Mask::outlined(
        #[inline(always)]
        move || {
            let (turned, level) = one_sided_jacobi(matrix);
            (factors(&turned, matrix.is_finite()), level)
        },
    )
}

/// A matrix with its columns turned to right angles, and the rotation that did that.
type Turned<T, const N: usize> = (Matrix<T, N, N>, Matrix<T, N, N>);

/// Hestenes's method: turn the columns until they are at right angles. It never forms the product
/// with the transpose, which would lose half the digits of the small values.
#[cfg_attr(optimized, inline(always))]
fn one_sided_jacobi<T: Real, const N: usize>(original: &Matrix<T, N, N>) -> (Turned<T, N>, T) {
    let (matrix, level) = leveled(*original);
    let turned = orthogonalize(
        &matrix,
        #[inline(always)]
        |a, b| Turn::of_leveled(a, b),
    );
    let squares = build_vector!(|c| turned.0[c].length_squared());
    let original = *original;
    (!is_graded(&original, level, squares)).keep_or(
        (turned, level),
        #[inline(always)]
        move || graded_jacobi(&original, level),
    )
}

/// [`one_sided_jacobi`] for columns whose products would underflow.
#[cfg_attr(optimized, inline(always))]
fn graded_jacobi<T: Real, const N: usize>(
    original: &Matrix<T, N, N>,
    level: T,
) -> (Turned<T, N>, T) {
    let (matrix, level) = lifted(original, level);
    // The noise that a singular matrix leaves would shrink for ever.
    let noise = finest(&matrix) * T::epsilon();
    let turned = orthogonalize(
        &matrix,
        #[inline(always)]
        move |a, b| Turn::of_graded(a, b, noise),
    );
    (turned, level)
}

#[cfg_attr(optimized, inline(always))]
fn factors<T: Real, const N: usize>(
    (columns, v): &Turned<T, N>,
    is_finite: T::Mask,
) -> Factors<T, N> {
    // Measuring against `v` takes out the drift in length that the turns gave to both.
    let v_lengths: Vector<T, N> = build_vector!(|c| v[c].length_fast());
    let mut negated: Vector<T, N> = build_vector!(|c| -columns[c].length() / v_lengths[c]);
    let mut sorted = [*columns, v.mul_diagonal_scale(v_lengths.recip())];
    sort_columns(&mut negated, &mut sorted);
    let (u, triangle) = rotation_and_triangle(sorted[0]);
    let mut values = -negated;
    values[N - 1] *= triangle[N - 1][N - 1].cmplt(T::ZERO).select(T::NEG_ONE, T::ONE);
    is_finite.select((u, values, sorted[1]), (Matrix::NAN, Vector::NAN, Matrix::NAN))
}

/// Sweeps over the pairs of columns until no `turn` matters.
#[cfg_attr(optimized, inline(always))]
fn orthogonalize<T: Real, const N: usize>(
    matrix: &Matrix<T, N, N>,
    turn: impl Fn(Vector<T, N>, Vector<T, N>) -> Turn<T, N>,
) -> Turned<T, N> {
    let (columns, v, _) = repeat_while(
        MOST_SWEEPS,
        (*matrix, Matrix::IDENTITY, T::Mask::TRUE),
        #[inline(always)]
        |(_, _, unsettled)| unsettled,
        #[inline(always)]
        |(mut columns, mut v, _): (Matrix<T, N, N>, Matrix<T, N, N>, _)| {
            let mut unsettled = T::Mask::FALSE;
            for p in 0..N {
                for q in p + 1..N {
                    let Turn { turned, sin, cos, mattered } = turn(columns[p], columns[q]);
                    [columns[p], columns[q]] = turned;
                    v.turn_columns(p, q, sin, cos);
                    unsettled = unsettled | mattered;
                }
            }
            (columns, v, unsettled)
        },
    );
    (columns, v)
}

/// The plane rotation that puts two columns at a right angle.
struct Turn<T: Real, const N: usize> {
    turned: [Vector<T, N>; 2],
    sin: T,
    cos: T,
    /// Whether another sweep is needed.
    mattered: T::Mask,
}

impl<T: Real, const N: usize> Turn<T, N> {
    #[cfg_attr(optimized, inline(always))]
    fn of_leveled(a: Vector<T, N>, b: Vector<T, N>) -> Self {
        let (pair, mattered) = products(a, b);
        let (sin, cos) = sin_cos(pair.is_coupled().select(pair.tangent(), T::ZERO));
        Self { turned: [a * cos + b * sin, b * cos - a * sin], sin, cos, mattered }
    }

    /// Takes columns of any lengths, and leaves them alone if one is no longer than `noise`.
    #[cfg_attr(optimized, inline(always))]
    fn of_graded(a: Vector<T, N>, b: Vector<T, N>, noise: T) -> Self {
        let ((a_leveled, a_level), (b_leveled, b_level)) = (with_level(a), with_level(b));
        let levels = Vector::<T, 2>::new(a_level, b_level);
        let (pair, mattered) = products(a_leveled, b_leveled);
        let [p, q] = levels.leveled().to_array();
        let true_pair = Pair {
            first: pair.first * (p * p),
            second: pair.second * (q * q),
            coupling: pair.coupling * (p * q),
        };
        // The tangent is this times `p * q`. It may underflow, and still move the shorter column.
        let is_signal = levels.min_element_fast().cmpgt(noise);
        let share = (is_signal & pair.is_coupled())
            .select((pair.coupling + pair.coupling) / true_pair.divisor(), T::ZERO);
        let (sin, cos) = sin_cos(share * (p * q));
        let turned = [
            mixed(a_leveled, b_leveled, share * (q * q), cos) * a_level,
            mixed(b_leveled, a_leveled, -share * (p * p), cos) * b_level,
        ];
        Self { turned, sin, cos, mattered: mattered & is_signal }
    }
}

/// Returns the dot products of two columns, and whether they are clearly not at a right angle.
#[cfg_attr(optimized, inline(always))]
fn products<T: Real, const N: usize>(a: Vector<T, N>, b: Vector<T, N>) -> (Pair<T>, T::Mask) {
    let pair = Pair { first: a.dot(a), second: b.dot(b), coupling: a.dot(b) };
    // A dot product's own rounding must not keep the loop going.
    (pair, Pair { coupling: pair.coupling * T::from_f64(0.25), ..pair }.is_coupled())
}

// These two keep their temporaries out of an unoptimized caller's stack frame.
#[cfg_attr(optimized, inline(always))]
fn with_level<T: Real, const N: usize>(column: Vector<T, N>) -> (Vector<T, N>, T) {
    let level = column.level();
    (column / level, level)
}

#[cfg_attr(optimized, inline(always))]
fn mixed<T: Real, const N: usize>(
    own: Vector<T, N>,
    other: Vector<T, N>,
    share: T,
    cos: T,
) -> Vector<T, N> {
    (own + other * share) * cos
}

//! What the eigenvalue and the singular value decomposition share: Jacobi's plane rotations.

use crate::matrix::Matrix;
use crate::number::elementary::precision::SignBit;
use crate::number::exponent::two_to_the;
use crate::number::{FloatFormat, Mask, Real};
use crate::vector::{Vector, build_vector};

/// Far more than any matrix needs: convergence is quadratic, and takes about five.
pub const MOST_SWEEPS: u32 = 40;

/// Returns `matrix` with its largest magnitude from 1 to 2, and the power of two that undoes that.
#[cfg_attr(optimized, inline(always))]
pub fn leveled<T: Real, const N: usize>(matrix: Matrix<T, N, N>) -> (Matrix<T, N, N>, T) {
    let largest: Vector<T, N> = build_vector!(|c| matrix[c].abs().max_element());
    let level = largest.level();
    (matrix / level, level)
}

/// Like [`leveled`], whose `level` it takes, but near the top of the range: no element underflows.
#[cfg_attr(optimized, inline(always))]
pub fn lifted<T: Real, const N: usize>(matrix: &Matrix<T, N, N>, level: T) -> (Matrix<T, N, N>, T) {
    let drop = T::from_f64(const { two_to_the(7 - T::Element::MAX_EXPONENT) });
    let level = (level * drop).max(T::splat(T::Element::MIN_POSITIVE));
    (*matrix / level, level)
}

/// Returns the least magnitude among the elements that are not zero.
#[cfg_attr(optimized, inline(always))]
pub fn finest<T: Real, const N: usize>(matrix: &Matrix<T, N, N>) -> T {
    let mut least = Vector::<T, N>::INFINITY;
    for c in 0..N {
        least = Vector::select(matrix[c].cmpeq(T::ZERO), least, matrix[c].abs().min_fast(least));
    }
    least.min_element_fast()
}

/// Tests whether underflow may have stopped the sweeps over a leveled matrix too soon, given the
/// `diagonal` of the pairs that they left. Among elements of like size, so small a value is noise.
#[inline(always)]
pub fn is_graded<T: Real, const N: usize>(
    original: &Matrix<T, N, N>,
    level: T,
    diagonal: Vector<T, N>,
) -> T::Mask {
    let resolved = T::splat(T::Element::MIN_POSITIVE).sqrt() / T::epsilon();
    diagonal.abs().min_element_fast().cmplt(resolved)
        & (finest(original) * T::from_f64(256.0)).cmplt(level)
}

/// The symmetric 2x2 matrix `[first, coupling; coupling, second]`, cut from a larger one.
#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub first: T,
    pub second: T,
    pub coupling: T,
}

impl<T: Real> Pair<T> {
    /// Tests whether the coupling in a leveled matrix is more than rounding noise. NaN is not.
    #[inline(always)]
    pub fn is_coupled(self) -> T::Mask {
        let noise = (self.first * self.second).abs() * (T::epsilon() * T::epsilon());
        (self.coupling * self.coupling).cmpgt(noise + T::splat(T::Element::MIN_POSITIVE))
    }

    /// [`is_coupled`](Self::is_coupled), with no square that could leave the range.
    #[inline(always)]
    pub fn is_coupled_at_any_scale(self) -> T::Mask {
        self.coupling.abs().cmpgt(self.first.abs().sqrt() * self.second.abs().sqrt() * T::epsilon())
    }

    /// Returns the pair with its largest magnitude from 1 to 2, which needs the same turn.
    #[inline(always)]
    pub fn leveled(self) -> Self {
        let [first, second, coupling] =
            Vector::<T, 3>::new(self.first, self.second, self.coupling).leveled().to_array();
        Self { first, second, coupling }
    }

    /// Returns the tangent of the smallest turn, from the first axis towards the second, that
    /// removes the coupling.
    #[inline(always)]
    pub fn tangent(self) -> T {
        (self.coupling + self.coupling) / self.divisor()
    }

    /// Returns what [`tangent`](Self::tangent) divides twice the coupling by.
    #[inline(always)]
    pub fn divisor(self) -> T {
        let (gap, twice) = (self.first - self.second, self.coupling + self.coupling);
        gap + (gap * gap + twice * twice).sqrt().with_sign_bit(gap)
    }
}

/// Returns the sine and the cosine of the turn with this tangent.
#[inline(always)]
pub fn sin_cos<T: Real>(tan: T) -> (T, T) {
    let secant = (T::ONE + tan * tan).sqrt();
    (tan / secant, secant.recip())
}

/// Sorts `keys` in ascending order, and the columns of each matrix with them.
///
/// Each exchange negates one column, so a rotation stays a rotation.
#[cfg_attr(optimized, inline(always))]
pub fn sort_columns<T: Real, const N: usize, const K: usize>(
    keys: &mut Vector<T, N>,
    matrices: &mut [Matrix<T, N, N>; K],
) {
    for p in 0..N {
        for q in p + 1..N {
            let exchange = keys[q].cmplt(keys[p]);
            (keys[p], keys[q]) = exchange.select((keys[q], keys[p]), (keys[p], keys[q]));
            for m in &mut *matrices {
                (m[p], m[q]) = exchange.select((m[q], -m[p]), (m[p], m[q]));
            }
        }
    }
}

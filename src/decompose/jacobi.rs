//! What the eigenvalue and the singular value decomposition share: Jacobi's plane rotations.

use crate::matrix::Matrix;
use crate::number::elementary::precision::SignBit;
use crate::number::{FloatFormat, Mask, Real};
use crate::vector::{Vector, build_vector};

/// Far more than any matrix needs: convergence is quadratic, and takes about five.
pub const MOST_SWEEPS: u32 = 40;

/// Returns `matrix` with its largest magnitude from 1 to 2, and the power of two that undoes that.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn leveled<T: Real, const N: usize>(matrix: Matrix<T, N, N>) -> (Matrix<T, N, N>, T) {
    let largest: Vector<T, N> = build_vector!(|c| matrix[c].abs().max_element());
    let level = largest.level();
    (matrix / level, level)
}

/// The symmetric 2x2 matrix `[first, coupling; coupling, second]`, cut from a leveled one.
#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub first: T,
    pub second: T,
    pub coupling: T,
}

impl<T: Real> Pair<T> {
    /// Tests whether the coupling is more than rounding noise. NaN is not.
    #[inline(always)]
    pub fn is_coupled(self) -> T::Mask {
        let noise = (self.first * self.second).abs() * (T::epsilon() * T::epsilon());
        (self.coupling * self.coupling).cmpgt(noise + T::splat(T::Element::MIN_POSITIVE))
    }

    /// Returns the sine, cosine and tangent of the smallest turn, from the first axis towards the
    /// second, that removes the coupling.
    #[inline(always)]
    pub fn decoupling_turn(self) -> (T, T, T) {
        let (gap, twice) = (self.first - self.second, self.coupling + self.coupling);
        let spread = (gap * gap + twice * twice).sqrt().with_sign_bit(gap);
        let tan = self.is_coupled().select(twice / (gap + spread), T::ZERO);
        let secant = (T::ONE + tan * tan).sqrt();
        (tan / secant, secant.recip(), tan)
    }
}

/// Sorts `keys` in ascending order, and the columns of each matrix with them.
///
/// Each exchange negates one column, so a rotation stays a rotation.
#[cfg_attr(not(debug_assertions), inline(always))]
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

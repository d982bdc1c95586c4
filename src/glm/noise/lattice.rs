//! Hashing a lattice point, and its gradient's share of the noise.

use crate::number::Real;

/// The number of hash values, and so the period of the lattice.
pub const HASHES: f64 = 289.0;

/// Brings a cell's coordinate into the range in which hashing is exact.
#[inline(always)]
pub fn wrap<T: Real>(cell: T) -> T {
    cell.modulo(T::from_f64(HASHES))
}

/// Stirs one more wrapped coordinate into `hash`.
#[inline(always)]
pub fn stir<T: Real>(hash: T, coordinate: T) -> T {
    let x = hash + coordinate;
    let product = (x * T::from_f64(34.0) + T::ONE) * x;
    product - (product * T::from_f64(1.0 / HASHES)).floor() * T::from_f64(HASHES)
}

/// Returns one of 41 points on a diamond, given the hash divided by 41.
#[inline(always)]
pub fn diamond_gradient<T: Real>(turns: T) -> [T; 4] {
    let half = T::from_f64(0.5);
    let along = turns.fract_gl() * T::from_f64(2.0) - T::ONE;
    [along - (along + half).floor(), along.abs() - half, T::ZERO, T::ZERO]
}

/// Returns the height at `offset` of the slope `gradient`, scaled to about unit length.
#[inline(always)]
pub fn slope<T: Real, const N: usize>(gradient: [T; 4], offset: [T; N]) -> T {
    const { assert!(2 <= N && N <= 4, "noise has two, three or four dimensions") };
    let (mut height, mut square, mut i) = (T::ZERO, T::ZERO, 0);
    while i < N {
        height += gradient[i] * offset[i];
        square += gradient[i] * gradient[i];
        i += 1;
    }
    // The tangent of 1/√x near the gradients' usual length.
    height * (T::from_f64(1.792_842_914_001_59) - T::from_f64(0.853_734_720_953_14) * square)
}

//! Gradient noise in two to four dimensions, with the values that GLM gives.
//!
//! The method is that of McEwan, Sheets, Gustavson and Richardson, "Efficient computational noise
//! in GLSL": a polynomial hashes each lattice point, so no table is needed.

mod lattice;
mod perlin;
mod simplex;

use crate::Vector;
use crate::layout::Layout;
use crate::number::Real;
use crate::vector::Operand;

/// Returns classic Perlin noise in 2, 3 or 4 dimensions, from about -1 to 1, as GLM does.
///
/// It is zero at whole coordinates and repeats every 289. A point that is not finite gives NaN.
#[inline(always)]
#[must_use]
pub fn perlin<T: Real, const N: usize, L: Layout<T, N>>(point: Vector<T, N, L>) -> T {
    perlin::perlin(point.to_array(), None)
}

/// Returns [`perlin`] noise that repeats every `period`, which should be whole.
///
/// An infinite period adds no repetition, and zero gives NaN.
#[inline(always)]
#[must_use]
pub fn perlin_periodic<T: Real, const N: usize, L: Layout<T, N>>(
    point: Vector<T, N, L>,
    period: impl Operand<Vector<T, N, L>>,
) -> T {
    perlin::perlin(point.to_array(), Some(period.into_vector().to_array()))
}

/// Returns simplex noise in 2, 3 or 4 dimensions, from about -1 to 1, as GLM does.
///
/// In 3D `f64`, GLM's gradients and so these take it as far as ±4.3.
/// Coordinates may have any size. A point that is not finite gives NaN.
#[inline(always)]
#[must_use]
pub fn simplex<T: Real, const N: usize, L: Layout<T, N>>(point: Vector<T, N, L>) -> T {
    simplex::simplex(point.to_array())
}

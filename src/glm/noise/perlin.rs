//! Classic Perlin noise: a blend of slopes at the corners of a cube.

use super::lattice::{diamond_gradient, slope, stir, wrap};
use crate::number::{Mask, Real};

/// Moves a coordinate of a gradient half a unit across zero, if the gradient points down.
#[inline(always)]
fn fold<T: Real>(coordinate: T, height: T) -> T {
    let shift = coordinate.cmplt(T::ZERO).select(T::from_f64(0.5), T::from_f64(-0.5));
    coordinate + height.cmpgt(T::ZERO).select(T::ZERO, shift)
}

/// Some gradients have a height of zero, so rounding decides whether they fold. GLM rounds its
/// plain 3D noise differently from the rest.
#[inline(always)]
fn seventh<T: Real, const N: usize>(x: T, periodic: bool) -> T {
    if N == 3 && !periodic { x * T::from_f64(1.0 / 7.0) } else { x / T::from_f64(7.0) }
}

#[cfg_attr(optimized, inline(always))]
fn gradient<T: Real, const N: usize>(hash: T, periodic: bool) -> [T; 4] {
    if N == 2 {
        return diamond_gradient(hash / T::from_f64(41.0));
    }
    let half = T::from_f64(0.5);
    let first = seventh::<T, N>(hash, periodic);
    let second = seventh::<T, N>(first.floor(), periodic);
    let y = second.fract_gl() - half;
    if N == 3 {
        let x = first.fract_gl();
        let z = half - x - y.abs();
        [fold(x, z), fold(y, z), z, T::ZERO]
    } else {
        let x = first.fract_gl() - half;
        let z = (second.floor() / T::from_f64(6.0)).fract_gl() - half;
        let w = T::from_f64(0.75) - x.abs() - y.abs() - z.abs();
        [fold(x, w), fold(y, w), z, w]
    }
}

/// Wraps a cell into `period`, and then into the range of the hash.
#[cfg_attr(optimized, inline(always))]
fn wrap_twice<T: Real>(cell: T, period: T) -> T {
    period.abs().cmplt(T::epsilon().recip()).keep_or(
        wrap(cell.modulo(period)),
        #[inline(always)]
        move || {
            // Adding so long a period to the remainder would round.
            let rest = cell % period;
            let is_opposite = (rest * period).cmplt(T::ZERO) & period.is_finite();
            wrap(wrap(rest) + wrap(is_opposite.select(period, T::ZERO)))
        },
    )
}

#[inline(always)]
pub fn perlin<T: Real, const N: usize>(point: [T; N], period: Option<[T; N]>) -> T {
    T::Mask::outlined(
        #[inline(always)]
        move || {
            // For each axis, the cell's two sides: their wrapped coordinates and the way from them.
            let (mut sides, mut offsets) = ([[T::ZERO; 2]; N], [[T::ZERO; 2]; N]);
            for axis in 0..N {
                let (cell, fraction) = (point[axis].floor(), point[axis].fract_gl());
                offsets[axis] = [fraction, fraction - T::ONE];
                sides[axis] = match period {
                    Some(period) => {
                        [wrap_twice(cell, period[axis]), wrap_twice(cell + T::ONE, period[axis])]
                    }
                    None => [wrap(cell), wrap(cell) + T::ONE],
                };
            }

            let mut heights = [T::ZERO; 16];
            let mut corner = 0;
            while corner < 1 << N {
                let (mut hash, mut offset) = (T::ZERO, point);
                for axis in 0..N {
                    hash = stir(hash, sides[axis][corner >> axis & 1]);
                    offset[axis] = offsets[axis][corner >> axis & 1];
                }
                heights[corner] = slope(gradient::<T, N>(hash, period.is_some()), offset);
                corner += 1;
            }

            let mut axis = 0;
            while axis < N {
                let t = offsets[axis][0];
                let fade = t
                    * t
                    * t
                    * (t * (t * T::from_f64(6.0) - T::from_f64(15.0)) + T::from_f64(10.0));
                for pair in 0..1 << (N - 1 - axis) {
                    let (low, high) = (heights[2 * pair], heights[2 * pair + 1]);
                    heights[pair] = low + (high - low) * fade;
                }
                axis += 1;
            }
            heights[0] * T::from_f64(if N == 2 { 2.3 } else { 2.2 })
        },
    )
}

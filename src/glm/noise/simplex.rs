//! Simplex noise: a sum of fading slopes at the corners of a triangle or its higher kin.

use super::lattice::{HASHES, diamond_gradient, slope, stir, wrap};
use crate::number::elementary::precision::within;
use crate::number::{Mask, Real};

/// For 2, 3 and 4 dimensions: the skew `(√(N + 1) - 1) / N` and its inverse, to GLM's digits; the
/// square of a corner's reach; and the gain.
const SHAPES: [[f64; 4]; 3] = [
    [0.366_025_403_784_439, 0.211_324_865_405_187, 0.5, 130.0],
    [1.0 / 3.0, 1.0 / 6.0, 0.6, 42.0],
    [0.309_016_994_374_947_45, 0.138_196_601_125_011, 0.6, 49.0],
];

/// Returns one of 49 points on an octahedron.
#[inline(always)]
fn octahedron_gradient<T: Real>(hash: T) -> [T; 4] {
    // GLM's twelve digits: in `f64` they choose other gradients than 1/7 would.
    let (seventh, two) = (T::from_f64(0.142_857_142_857), T::from_f64(2.0));
    let index = hash - T::from_f64(49.0) * (hash * seventh * seventh).floor();
    let row = (index * seventh).floor();
    let (spacing, start) = (seventh * two, seventh / two - T::ONE);
    let (x, y) = (row * spacing + start, (index - T::from_f64(7.0) * row) * spacing + start);
    let z = T::ONE - x.abs() - y.abs();
    let folded = (x - (x.floor() * two + T::ONE), y - (y.floor() * two + T::ONE));
    let (x, y) = z.cmpgt(T::ZERO).select((x, y), folded);
    [x, y, z, T::ZERO]
}

/// Turns one digit of `hash` into a coordinate from -1 to -1/7.
#[inline(always)]
fn digit<T: Real>(hash: T, place: f64) -> T {
    let digit = ((hash * T::from_f64(1.0 / place)).fract_gl() * T::from_f64(7.0)).floor();
    digit * T::from_f64(1.0 / 7.0) - T::ONE
}

/// Returns one of 294 points on the octahedron's four-dimensional kin.
#[inline(always)]
fn orthoplex_gradient<T: Real>(hash: T) -> [T; 4] {
    let [x, y, z] = [digit(hash, 294.0), digit(hash, 49.0), digit(hash, 7.0)];
    let w = T::from_f64(1.5) + (x + y + z);
    let shift = w.cmplt(T::ZERO).select(T::ONE, T::ZERO);
    [x + shift, y + shift, z + shift, w]
}

#[cfg_attr(optimized, inline(always))]
fn gradient<T: Real, const N: usize>(hash: T) -> [T; 4] {
    match N {
        2 => diamond_gradient(hash * T::from_f64(1.0 / 41.0)),
        3 => octahedron_gradient(hash),
        _ => orthoplex_gradient(hash),
    }
}

#[inline(always)]
fn scaled_sum<T: Real, const N: usize>(terms: [T; N], scale: f64) -> T {
    // In pairs, as GLM adds: far from the origin the order shows in the noise.
    let (mut pairs, mut i) = ([T::ZERO; 2], 0);
    while i < N {
        pairs[i / 2] += terms[i] * T::from_f64(scale);
        i += 1;
    }
    pairs[0] + pairs[1]
}

/// Brings back the coordinates that are too large to have a fraction, which skewing would round
/// into nonsense or overflow. It moves them by whole periods of the 3D noise. In 2D and 4D no
/// period lies along an axis, but such a coordinate's own rounding spans a cell.
///
/// The mask tells where nothing moved.
#[inline(always)]
fn within_reach<T: Real, const N: usize>(point: [T; N]) -> ([T; N], T::Mask) {
    let (limit, mut all_near) = (T::epsilon().recip(), T::Mask::TRUE);
    for coordinate in point {
        all_near = all_near & coordinate.abs().cmplt(limit);
    }
    let near = all_near.keep_or(
        point,
        #[inline(always)]
        move || {
            let mut near = point;
            for x in &mut near {
                *x = x.abs().cmplt(limit).select(*x, *x % T::from_f64(3.0 * HASHES));
            }
            near
        },
    );
    (near, all_near)
}

#[inline(always)]
pub fn simplex<T: Real, const N: usize>(point: [T; N]) -> T {
    T::Mask::outlined(
        #[inline(always)]
        move || {
            let (point, is_near) = within_reach(point);
            // Skewing space makes a cube of N! simplices.
            let [skew, unskew, reach, gain] = SHAPES[N - 2];
            let (mut cell, mut inside) = (point, point);
            let skewed = scaled_sum(point, skew);
            for axis in 0..N {
                cell[axis] = (point[axis] + skewed).floor();
            }
            let unskewed = scaled_sum(cell, unskew);
            for axis in 0..N {
                inside[axis] = point[axis] - cell[axis] + unskewed;
                cell[axis] = wrap(cell[axis]);
            }

            // The path through the corners steps along the axes in falling order of `inside`.
            let mut turn = [T::ZERO; N];
            for axis in 0..N {
                for later in axis + 1..N {
                    let overtakes = inside[later].cmpgt(inside[axis]).select(T::ONE, T::ZERO);
                    turn[axis] += overtakes;
                    turn[later] += T::ONE - overtakes;
                }
            }

            let mut sum = T::ZERO;
            for corner in 0..N + 1 {
                let (mut hash, mut offset, mut square) = (T::ZERO, inside, T::ZERO);
                let mut axis = N;
                while axis > 0 {
                    axis -= 1;
                    let step = turn[axis].cmplt(T::from_f64(corner as f64)).select(T::ONE, T::ZERO);
                    hash = stir(hash, cell[axis] + step);
                    offset[axis] = inside[axis] - step + T::from_f64(corner as f64 * unskew);
                    square += offset[axis] * offset[axis];
                }
                let weight = (T::from_f64(reach) - square).max(T::ZERO);
                sum +=
                    (weight * weight) * (weight * weight) * slope(gradient::<T, N>(hash), offset);
            }
            // Far out, GLM has no overshoot that this would have to match.
            within(sum * T::from_f64(gain), is_near.select(T::INFINITY, T::ONE))
        },
    )
}

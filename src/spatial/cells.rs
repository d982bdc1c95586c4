//! Which bucket a point falls in, and which buckets hold its neighbours.
//!
//! Space is cut into cells a little wider than the radius. A cell's bucket is `x + a * y + b * z`,
//! modulo the number of buckets. So three cells along x are three buckets in a row, and the cells
//! around any one lie at the same offsets from it. Cells that share a bucket are far apart, and the
//! test of the distance tells them apart.
//!
//! One cell in several hundred is twice as wide. Were all alike, a lattice whose spacing is many cells
//! could have a power of two in its step, and would then use only that share of the buckets.

use crate::batch::Error;
use crate::number::elementary::precision::{halves, leading_digits, nearest_whole, ordered_sum};
use crate::number::{Float, Integer, Mask, Number, Real};
use crate::vector::{Vector, for_each_index};

/// With fewer, the rows around a cell might come within [`SPAN`] of each other.
const FEWEST_BUCKETS: usize = 1024;
/// Points whose buckets are at most this far apart may search as one packet.
pub const SPAN: u32 = 16;
/// The share of cells along each axis that join their neighbour. These are irrational, so that no
/// round spacing keeps in step with them, and unrelated, so that no diagonal does.
const JOINED: [f64; 3] = [
    (core::f64::consts::GOLDEN_RATIO - 1.0) / 512.0,
    (core::f64::consts::E - 2.0) / 512.0,
    (core::f64::consts::SQRT_2 - 1.0) / 512.0,
];

/// The cells in one unit of length, and the square of the radius.
pub type Reach<T> = Vector<T, 2>;
/// `a`, `b` and the last bucket, whose bits are all ones.
pub type Buckets<U> = Vector<U, 3>;

pub fn reach<T: Float>(radius: T) -> Result<Reach<T>, Error> {
    let square = radius * radius;
    if !(radius > T::ZERO && square >= T::MIN_POSITIVE && square <= T::MAX) {
        return Err(Error::Radius { bits: radius.convert::<f64>().to_bits() });
    }
    // The margin covers the rounding of a distance, and few digits keep products exact.
    Ok(Vector::from_array([leading_digits(T::from_f64(0.999) / radius, 11), square]))
}

/// Returns two to four buckets for each point.
pub fn buckets(points: usize) -> Buckets<u32> {
    let count = (2 * points).clamp(FEWEST_BUCKETS, 1 << 29).next_power_of_two();
    // No small multiples of the plastic number's powers come near a whole number, so the cells of
    // a line, a sheet or a block seldom share a bucket.
    let step = |fraction: f64| (fraction * count as f64) as u32 | 1;
    Vector::from_array([
        step(0.754_877_666_246_692_8),
        step(0.569_840_290_998_053_3),
        count as u32 - 1,
    ])
}

/// Returns `floor(x * scale)` less the cells that are joined on the way there, modulo 2^32. The floor
/// is exact: a rounded product could put two neighbours two cells apart.
#[inline(always)]
fn cell<T: Real, U: Integer<Mask = T::Mask>>(x: T, scale: T, axis: usize) -> U {
    let (upper, lower) = halves(x);
    let (product, lost) = ordered_sum(upper * scale, lower * scale);
    let whole = product.floor();
    let rest = whole.cmpeq(product).branch(
        #[inline(always)]
        || lost.floor(),
        #[inline(always)]
        || T::ZERO,
    );
    // This depends on the floor alone, and grows by at most 1 where that does.
    let (joined, _) = nearest_whole((whole + rest) * T::from_f64(JOINED[axis]));
    let exact = whole.cast_into::<T::Int>().wrapping_add((rest - joined).cast_into());
    // From here on floats are further apart than the radius, so any function of `x` will do.
    let is_near = (product.abs() * T::epsilon()).cmplt(T::from_f64(8.0));
    is_near.branch(
        #[inline(always)]
        || exact.cast_into(),
        // One round leaves the low bits of a round number's hash zero.
        #[inline(always)]
        || mix::<T>(mix::<T>(x.to_bits() ^ T::Bits::from_i64(axis as i64))).cast_into(),
    )
}

/// One round of a multiply-xorshift hash.
#[inline(always)]
fn mix<T: Real>(bits: T::Bits) -> T::Bits {
    let product = bits.wrapping_mul(T::Bits::from_i64(0x2545_f491_4f6c_dd1d));
    product ^ product.shr_by(4 * size_of::<T::Element>() as u32)
}

#[inline(always)]
pub fn bucket<T: Real, U: Integer<Mask = T::Mask>, const N: usize>(
    point: Vector<T, N>,
    reach: Reach<T>,
    buckets: Buckets<U>,
) -> U {
    let mut bucket: U = cell(point[0], reach[0], 0);
    for_each_index!(axis < N => if axis > 0 {
        let cell = cell(point[axis], reach[0], axis);
        bucket = bucket.wrapping_add(buckets[axis - 1].wrapping_mul(cell));
    });
    bucket & buckets[2]
}

/// The rows of three cells that lie around a cell.
pub const fn rows(dimensions: usize) -> u32 {
    3_u32.pow(dimensions as u32 - 1)
}

/// Returns the positions at which the points of one row around the buckets `first..=last` start and
/// end. They count on past the `len` points where the row wraps around.
#[inline(always)]
pub fn row_range<U: Integer, const N: usize>(
    row: U,
    [first, last]: [U; 2],
    buckets: Buckets<U>,
    len: U,
    start_of: impl Fn(U) -> U,
) -> [U; 2] {
    let three = U::from_i64(3);
    // This is `row / 3`, and quick on lanes too.
    let z = if N == 3 { (row * U::from_i64(11)).shr_by(5) } else { U::ZERO };
    let mut offset = buckets[0].wrapping_mul((row - three * z).wrapping_sub(U::ONE));
    if N == 3 {
        offset = offset.wrapping_add(buckets[1].wrapping_mul(z.wrapping_sub(U::ONE)));
    }
    let from = first.wrapping_add(offset).wrapping_sub(U::ONE) & buckets[2];
    let to = from + (last - first) + three;
    [start_of(from), start_of(to & buckets[2]) + (len & sign_mask(buckets[2].wrapping_sub(to)))]
}

/// Brings a position of [`row_range`] below `len`.
#[inline(always)]
pub fn wrapped<U: Integer>(position: U, len: U) -> U {
    let beyond = position.wrapping_sub(len);
    beyond.wrapping_add(len & sign_mask(beyond))
}

/// Returns the highest bit in every bit. Unlike a selection, this stays one number's arithmetic
/// where the lanes are uniform.
#[inline(always)]
fn sign_mask<U: Integer>(number: U) -> U {
    U::ZERO.wrapping_sub(number.shr_by(31))
}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use super::*;

    #[test]
    fn the_rows_of_a_packet_never_overlap() {
        for power in 0..30 {
            let buckets = buckets(1 << power);
            let run = |row| row_range::<u32, 3>(row, [0, SPAN], buckets, 0, |bucket| bucket)[0];
            for (a, b) in (0..9).flat_map(|a| (0..9).map(move |b| (a, b))).filter(|(a, b)| a != b) {
                assert!(run(a).wrapping_sub(run(b)) & buckets[2] >= SPAN + 3, "2^{power} points");
            }
        }
    }

    #[test]
    fn cells_of_lines_sheets_and_blocks_seldom_share_a_bucket() {
        for power in (6..=18).step_by(6) {
            let buckets = buckets(1 << power);
            for axes in 1_u32..8 {
                let bits = power / axes.count_ones();
                let mut counts = vec![0_usize; buckets[2] as usize + 1];
                for mut number in 0..1_u32 << power {
                    let point = crate::Vec3::from_fn(|axis| {
                        let width = bits * (axes >> axis & 1);
                        let coordinate = number % (1 << width);
                        number >>= width;
                        coordinate as f32
                    });
                    counts[bucket(point, crate::Vec2::ONE, buckets) as usize] += 1;
                }
                let met: usize = counts.iter().map(|count| count * count).sum();
                assert!(met <= 3 << power, "{met} for 2^{power} points along the axes {axes:03b}");
            }
        }
    }

    /// Returns the mean number of points that a search around one of `points` looks at.
    fn candidates<T: Float, const N: usize>(points: &[Vector<T, N>], radius: T) -> usize {
        let (reach, buckets) = (reach(radius).unwrap(), buckets(points.len()));
        let keys: Vec<u32> = points.iter().map(|&point| bucket(point, reach, buckets)).collect();
        let mut sorted = keys.clone();
        sorted.sort_unstable();
        let start_of = |bucket| sorted.partition_point(|&key| key < bucket) as u32;
        let around = |&key: &u32| -> usize {
            let run =
                |row| row_range::<u32, N>(row, [key; 2], buckets, keys.len() as u32, start_of);
            (0..rows(N)).map(run).map(|[start, end]| (end - start) as usize).sum()
        };
        let sample = keys.iter().step_by((keys.len() / 100) | 1);
        sample.clone().map(around).sum::<usize>() / sample.len()
    }

    /// Checks `len` points, whose whole coordinates `place` gives, at radii down to the least.
    fn assert_spread<T: Float, const N: usize>(len: usize, place: fn(usize, usize) -> usize) {
        let least = T::MIN_POSITIVE.sqrt().convert::<f64>();
        let decimal = (3..20).chain([30, 150]).map(|power| 10_f64.powi(-power));
        // With these the cells in one unit are a power of two.
        let binary = (8..64).step_by(5).map(|power| 0.999 * 0.5_f64.powi(power));
        let radii = decimal.chain(binary).filter(|&radius| radius > least).chain([least]);
        for (spacing, offset) in [(1.0, 0.0), (0.1, -0.7), (0.25, 1000.0), (3072.0, -65_536.0)] {
            let coordinate = |i, axis| T::from_f64(offset + spacing * place(i, axis) as f64);
            let points: Vec<Vector<T, N>> =
                (0..len).map(|i| Vector::from_fn(|axis| coordinate(i, axis))).collect();
            for radius in radii.clone() {
                // Random points meet up to 15 in three dimensions.
                let met = candidates(&points, T::from_f64(radius));
                assert!(met <= 48, "{met} of {len}, {spacing} apart, within {radius:e}");
            }
        }
    }

    fn assert_lattices_spread<T: Float>() {
        assert_spread::<T, 3>(1 << 12, |i, axis| i >> (4 * axis) & 15);
        assert_spread::<T, 3>(1 << 10, |i, axis| [i % 32, 0, i / 32][axis]);
        assert_spread::<T, 2>(1 << 12, |i, axis| i >> (6 * axis) & 63);
        assert_spread::<T, 2>(1 << 10, |i, axis| i * axis);
        assert_spread::<T, 2>(1 << 12, |i, _| i);
    }

    #[test]
    fn a_search_in_a_lattice_meets_few_points_however_small_the_radius() {
        assert_lattices_spread::<f32>();
        assert_lattices_spread::<f64>();
    }

    #[test]
    fn cells_rise_in_steps_of_one_across_those_that_are_joined() {
        for (axis, first) in [(0, -3000.0), (1, 0.0), (2, 16_000_000.0_f32)] {
            let cell = |i: u16| cell::<f32, u32>(first + f32::from(i), 1.0, axis);
            let steps: Vec<u32> = (0..6000).map(|i| cell(i + 1).wrapping_sub(cell(i))).collect();
            assert!(steps.iter().all(|&step| step <= 1));
            assert!((4..=9).contains(&steps.iter().filter(|&&step| step == 0).count()));
        }
    }
}

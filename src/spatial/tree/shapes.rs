//! The shapes of a tree, on any device: their bounds, and their places along a Z-order curve.
//!
//! A shape has `K` corners: one for a point, two for a box and three for a triangle. Each is padded to four
//! numbers, which one instruction loads.

use super::probe::Beside;
use crate::geometry::Aabb;
use crate::number::{Integer, Mask, Number, Real, unrolled};
use crate::vector::Vector;

pub type Corner<R> = Vector<R, 4>;
pub type Bounds<R> = Aabb<R, 4>;

/// The bits of a [`curve_key`].
pub const KEY_BITS: u32 = 31;
const CELLS: u32 = 1 << 10;

/// Returns whether an element of the input can go into a tree. A box may be empty or endless.
#[inline(always)]
pub fn is_valid<R: Real, const V: usize>(given: [Corner<R>; V]) -> R::Mask {
    if V == 2 { !(given[0].is_nan() | given[V - 1].is_nan()) } else { given[0].is_finite() }
}

#[inline(always)]
pub fn bounds<R: Real, const K: usize>(corners: [Corner<R>; K]) -> Bounds<R> {
    let (first, last) = (corners[0], corners[K - 1]);
    match K {
        2 => first.cmple(last).all().select(Aabb::new(first, last), Aabb::EMPTY),
        _ => joined(Aabb::new(first, first), joined(point(corners[K / 2]), point(last))),
    }
}

#[inline(always)]
pub fn point<R: Real>(corner: Corner<R>) -> Bounds<R> {
    Aabb::new(corner, corner)
}

/// Like `Aabb::union`, where the only empty box is `EMPTY`.
#[inline(always)]
pub fn joined<R: Real>(a: Bounds<R>, b: Bounds<R>) -> Bounds<R> {
    Aabb::new(a.min.min_fast(b.min), a.max.max_fast(b.max))
}

/// Returns half of a box's centre, so that no difference of two overflows. It is finite for any box.
#[inline(always)]
pub fn half_centre<R: Real>(Aabb { min, max }: Bounds<R>) -> Corner<R> {
    let quarter = R::from_f64(0.25);
    min.clamp_fast(R::MIN, R::MAX) * quarter + max.clamp_fast(R::MIN, R::MAX) * quarter
}

/// Returns where a shape lies on a Z-order curve through `frame`, which holds the [`half_centre`]s.
///
/// Shapes that are large for the frame come after all others, whose boxes they would swell.
#[inline(always)]
pub fn curve_key<R: Real>(shape: Bounds<R>, frame: Bounds<R>) -> Beside<R, u32> {
    let width = (frame.max - frame.min).max_element_fast();
    let cell = (half_centre(shape) - frame.min) / width * R::from_i64(CELLS.into());
    let is_large = (shape.max - shape.min).max_element_fast().cmpgt(width);
    let number = |bits: u32| Beside::<R, u32>::from_i64(bits.into());
    let mut key = is_large.select(number(1 << (KEY_BITS - 1)), number(0));
    unrolled!(few axis in 0..3 => {
        let mut bits = cell[axis].cast_into::<Beside<R, u32>>().min_fast(number(CELLS - 1));
        for (shift, comb) in [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
            bits = (bits | bits.shl_by(shift)) & number(comb);
        }
        key = key | bits.shl_by(axis as u32);
    });
    key
}

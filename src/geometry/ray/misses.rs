//! Quick tests for a sure miss, with no division, which a GPU makes before a ray's full test.
//!
//! Each has a margin that is several times the full test's tolerance, and is false for numbers out of
//! its range. So they change no result.

use super::Ray;
use super::face::underflow;
use crate::geometry::{Aabb, Sphere, Triangle};
use crate::number::exponent::{is_midrange, midrange_limit};
use crate::number::precise::Fractional;
use crate::number::{Blend, FloatFormat, Mask, Real};
use crate::vector::Vector;

/// Returns what `test` does. Most warps skip it, while on a CPU the branch would cost more than it saves.
#[inline(always)]
pub fn unless_missed<M: Mask, V: Blend<Mask = M>>(
    is_missed: impl Fn() -> M,
    miss: V,
    test: impl Fn() -> V,
) -> V {
    if const { M::IS_RECORDED } { is_missed().branch(|| miss, test) } else { test() }
}

fn margin<T: Real>(terms: usize) -> T {
    T::roundoff() * T::from_f64(32.0 * terms as f64)
}

impl<T: Real, const N: usize> Ray<T, N> {
    /// Tests the quadratic's discriminant.
    pub(super) fn surely_misses_sphere(self, Sphere { center, radius }: Sphere<T, N>) -> T::Mask {
        let offset = center - self.origin;
        let (far, wide) = (offset.length_squared(), radius * radius);
        // An overflow makes this NaN.
        let outside = (far - wide) - ((far + wide) * margin(N) + underflow());
        let along = offset.dot(self.direction);
        is_midrange(self.direction.extent())
            & (along * along).cmplt(outside * self.direction.length_squared())
    }

    /// Tests the slabs with reciprocals, which a loop over boxes computes once.
    pub(super) fn surely_misses_aabb(self, Aabb { min, max }: Aabb<T, N>) -> T::Mask {
        let Self { origin, direction } = self;
        let (tiny, inverse) = (T::splat(T::Element::MIN_POSITIVE), direction.recip());
        let has_inverse = (direction.cmpeq(T::ZERO) | direction.abs().cmpge(tiny)).all();
        let in_range = has_inverse & is_midrange(direction.extent()) & self.starts_near_zero();
        let backwards = direction.is_negative_mask();
        // Within a face this is NaN, which can only hide a miss.
        let enter = ((Vector::select(backwards, max, min) - origin) * inverse).max_element_fast();
        let exit = ((Vector::select(backwards, min, max) - origin) * inverse).min_element_fast();
        in_range & enter.max_fast(T::ZERO).cmpgt(exit * (T::ONE + margin(1)) + tiny)
    }
}

impl<T: Real> Ray<T, 3> {
    /// Tests whether the weight of the second corner lies outside 0 to 1.
    pub(super) fn surely_misses_triangle(self, Triangle { a, b, c }: Triangle<T>) -> T::Mask {
        let (ab, ac, offset) = (b - a, c - a, self.origin - a);
        let across = self.direction.cross(ac);
        let (whole, part) = (ab.dot(across), offset.dot(across));
        let (size, speed) = (ab.extent() + ac.extent(), self.direction.extent());
        let reach = size + offset.extent();
        let error = reach * size * (speed * margin(3)) + underflow();
        let in_range = reach.cmplt(midrange_limit::<T>()) & speed.cmplt(midrange_limit::<T>());
        in_range & (part + part - whole).abs().cmpgt(whole.abs() + error)
    }
}

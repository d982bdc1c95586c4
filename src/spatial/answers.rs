//! What the queries of a mesh give.

use super::tree::probe::{Beside, Found, Point};
use crate::batch::lift::Lift;
use crate::geometry::Triangle;
use crate::number::exponent::power_below;
use crate::number::{Backend, Blend, Float, Lanes, Mask, Real, visit_fields};
use crate::{Element, Vector};

/// Where a ray meets a [`Mesh`](super::Mesh).
#[derive(Clone, Copy, Debug)]
pub struct Hit<T: Real = f32> {
    /// The point is `ray.at(t)`.
    pub t: T,
    /// The triangle's index, a `u32`.
    pub triangle: Beside<T, u32>,
    /// The triangle itself, which gives a `normal`.
    pub face: Triangle<T>,
    /// The weights of its three corners at that point.
    pub weights: Vector<T, 3>,
}

/// The point of a [`Mesh`](super::Mesh) that is nearest to another.
#[derive(Clone, Copy, Debug)]
pub struct Closest<T: Real = f32> {
    /// The point on the mesh.
    pub point: Vector<T, 3>,
    /// How far away it is.
    pub distance: T,
    /// The triangle's index, a `u32`.
    pub triangle: Beside<T, u32>,
    /// The triangle itself, which gives a `normal`.
    pub face: Triangle<T>,
    /// The weights of its three corners at that point. None is negative, even with no area.
    pub weights: Vector<T, 3>,
}

impl<T: Real> Hit<T> {
    #[inline(always)]
    pub(super) fn of(found: Found<T>, [a, b, c]: [Point<T>; 3]) -> Self {
        Self {
            t: found.cost,
            triangle: found.index,
            face: Triangle { a, b, c },
            weights: found.detail,
        }
    }
}

impl<T: Real> Closest<T> {
    #[inline(always)]
    pub(super) fn of(found: Found<T>, [a, b, c]: [Point<T>; 3]) -> Self {
        let (point, face) = (found.detail, Triangle { a, b, c });
        let weights = weights_within(face, point);
        Self { point, distance: found.cost.sqrt(), triangle: found.index, face, weights }
    }
}

/// Returns the weights of a point that lies on the triangle, but for rounding. Unlike `barycentric`'s, none is
/// negative, and they give the point back even on a sliver, or with no area.
#[cfg_attr(optimized, inline(always))]
fn weights_within<T: Real>(Triangle { a, b, c }: Triangle<T>, point: Point<T>) -> Vector<T, 3> {
    let half = T::from_f64(0.5);
    let (to_a, to_c, to_point) =
        (a * half - b * half, c * half - b * half, point * half - b * half);
    let unit = power_below(to_a.extent().max_fast(to_c.extent()));
    let (Triangle { a, b, c }, cycle) =
        Triangle::new(to_a / unit, Vector::ZERO, to_c / unit).widest_first();
    let (apex, base, offset) = (a - b, c - b, to_point / unit - b);
    // The base is the longest edge, which is longer than a half unless it is nothing.
    let step = base / base.length_squared().max_fast(T::from_f64(0.25));
    let (foot, along) = (apex.dot(step), offset.dot(step));
    // A second step takes out what rounding has left along the base.
    let rough = apex - base * foot;
    let height = rough - base * rough.dot(step);
    // A sliver's height is mostly noise, and the apex must not draw the point from its place along the base.
    let slack = (point.extent() / unit + T::from_f64(4.0)) * T::epsilon();
    let most = ((along + slack) / foot.abs())
        .min_fast(((T::ONE - along + slack) / (T::ONE - foot).abs()).min_fast(T::ONE));
    let at_a =
        (offset.dot(height) / apex.dot(height)).max_fast(T::ZERO).min_fast(most.max_fast(T::ZERO));
    let at_c = (along - foot * at_a).max_fast(T::ZERO).min_fast(T::ONE - at_a);
    cycle.undo([at_a, T::ONE - at_a - at_c, at_c]).into()
}

/// Returns the distance to what was found, which is negative inside.
#[inline(always)]
pub(super) fn signed_distance<T: Real>(point: Point<T>, found: Found<T>, is_inside: T::Mask) -> T {
    let distance = found.exists().select(found.cost.sqrt(), T::INFINITY);
    // From zero, this keeps the distance of a point on the surface +0.
    point.is_nan().select(T::NAN, is_inside.select(T::ZERO - distance, distance))
}

macro_rules! answers {
    ($($Answer:ident: $($field:ident)+;)+) => {$(
        impl<T: Real> Blend for $Answer<T> {
            type Mask = T::Mask;

            const BLANK: Self = Self { $($field: Blend::BLANK),+ };

            #[inline(always)]
            fn blend(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
                Self { $($field: Blend::blend(mask, if_true.$field, if_false.$field)),+ }
            }

            visit_fields!($($field)+);
        }

        impl<T: Float> Lift for $Answer<T> {
            type In<B: Backend> = $Answer<Lanes<T, B>>;

            #[inline(always)]
            fn lifted<B: Backend>(&self) -> Self::In<B> {
                $Answer { $($field: self.$field.in_every_lane::<B>()),+ }
            }
        }

        impl<T: Float> PartialEq for $Answer<T> {
            fn eq(&self, other: &Self) -> bool {
                $(self.$field == other.$field)&&+
            }
        }
    )+};
}
answers! {
    Hit: t triangle face weights;
    Closest: point distance triangle face weights;
}

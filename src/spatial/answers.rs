//! What the queries of a mesh give.

use super::tree::probe::{Beside, Found, Point};
use crate::batch::lift::Lift;
use crate::geometry::Triangle;
use crate::number::{Backend, Blend, Float, Lanes, Mask, Real, visit_fields};
use crate::{Element, Vector};

/// Where a ray meets a [`Mesh`](super::Mesh).
#[derive(Clone, Copy, Debug)]
pub struct Hit<T: Real = f32> {
    /// The point is `ray.at(t)`.
    pub t: T,
    /// The triangle's index, a `u32`.
    pub triangle: Beside<T, u32>,
    /// The weights of the triangle's three corners at that point.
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
    /// The weights of the triangle's three corners at that point. None is negative, even with no area.
    pub weights: Vector<T, 3>,
}

impl<T: Real> Hit<T> {
    #[inline(always)]
    pub(super) fn of(found: Found<T>) -> Self {
        Self { t: found.cost, triangle: found.index, weights: found.detail }
    }
}

impl<T: Real> Closest<T> {
    #[inline(always)]
    pub(super) fn of(found: Found<T>, [a, b, c]: [Point<T>; 3]) -> Self {
        let weights = Triangle { a, b, c }.weights_within(found.detail);
        Self { point: found.detail, distance: found.cost.sqrt(), triangle: found.index, weights }
    }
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
    Hit: t triangle weights;
    Closest: point distance triangle weights;
}

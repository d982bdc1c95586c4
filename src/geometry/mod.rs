//! Shapes, and the queries between them: ray casts, closest points, overlap and culling.
//!
//! Each shape is a `repr(C)` struct of packed vectors, over `f32` unless it says otherwise. Shapes
//! are closed, so touching counts as meeting.
//!
//! ```
//! use alinea::geometry::{Ray, Sphere};
//! use alinea::{Vec3, vec3};
//!
//! let ray = Ray::new(Vec3::ZERO, Vec3::X);
//! let ball = Sphere::new(vec3(5.0, 0.0, 0.0), 2.0);
//! assert_eq!(ray.try_intersect_sphere(ball), Some((3.0, 7.0)));
//! ```

mod aabb;
mod arc_length;
mod cubic;
mod frustum;
mod plane;
mod ray;
mod segment;
mod sphere;
mod triangle;

pub use aabb::Aabb;
pub use cubic::Cubic;
pub use frustum::Frustum;
pub use plane::Plane;
pub use ray::Ray;
pub use segment::Segment;
pub use sphere::Sphere;
pub use triangle::Triangle;

/// Calls `$then!(Shape [N] fields)` for each shape; `[N]` is empty for those of three dimensions.
macro_rules! for_each_shape {
    ($then:ident $(, $extra:tt)?) => {
        $then!(Aabb [N] min max $(; $extra)?);
        $then!(Cubic [N] controls $(; $extra)?);
        $then!(Frustum [] planes $(; $extra)?);
        $then!(Plane [] normal offset $(; $extra)?);
        $then!(Ray [N] origin direction $(; $extra)?);
        $then!(Segment [N] start end $(; $extra)?);
        $then!(Sphere [N] center radius $(; $extra)?);
        $then!(Triangle [] a b c $(; $extra)?);
    };
}
pub(crate) use for_each_shape;

use crate::number::{Blend, Scalar};

macro_rules! blend_fields {
    ($Shape:ident [$($N:ident)?] $($field:ident)+) => {
        impl<T: Scalar $(, const $N: usize)?> Blend for $Shape<T $(, $N)?> {
            type Mask = T::Mask;

            #[inline(always)]
            fn blend(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
                Self { $($field: Blend::blend(mask, if_true.$field, if_false.$field)),+ }
            }
        }
    };
}
for_each_shape!(blend_fields);

//! Shapes, and the queries between them: ray casts, closest points, overlap and culling.
//!
//! Each shape is a `repr(C)` struct of packed vectors, over `f32` unless it says otherwise. Shapes
//! are closed, so touching counts as meeting. For octahedral normals, see [`Vector::to_octahedral`](crate::Vector::to_octahedral).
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
mod capsule;
mod cubic;
mod frustum;
mod obb;
mod octahedral;
mod plane;
mod ray;
mod segment;
mod sphere;
mod triangle;

pub use aabb::Aabb;
pub use capsule::Capsule;
pub use cubic::Cubic;
pub use frustum::Frustum;
pub use obb::Obb;
pub use plane::Plane;
pub use ray::Ray;
pub use segment::Segment;
pub use sphere::Sphere;
pub use triangle::Triangle;

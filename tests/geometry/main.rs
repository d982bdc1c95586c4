//! Rays, shapes and curves.

mod reference;
mod samples;

mod aabb;
mod arc_length;
mod batches;
mod cubic;
mod frustum;
mod obb_and_capsule;
mod octahedral;
mod plane_and_sphere;
mod ray;
mod ray_accuracy;
mod segment;
mod triangle;

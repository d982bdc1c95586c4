//! Affine transforms, and matrices used as transforms.

mod affine;
mod dual_quaternion;
mod flat;
mod space;

pub use affine::{Affine, Parts2, Parts3};
pub use dual_quaternion::{DDualQuat, DualQuat, DualQuaternion};

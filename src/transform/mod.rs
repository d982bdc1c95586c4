//! Affine transforms, and matrices used as transforms.

mod affine;
mod plane;
mod space;

pub use affine::{Affine, Parts2, Parts3};

//! The free functions and type names of GLSL and GLM, in snake case.
//!
//! ```
//! use alinea::glm::{self, vec3, vec4};
//!
//! let model = glm::translate(glm::identity(), vec3(0.0, 0.0, -4.0));
//! let clip: vec4 = glm::perspective(glm::radians(90.0), 1.0, 1.0, 4.0) * model * vec4::W;
//! assert!(glm::distance(clip, vec4(0.0, 0.0, 4.0, 4.0)) < 1e-6);
//!
//! assert_eq!(glm::clamp(vec3(-1.0, 0.5, 2.0), 0.0, 1.0), vec3(0.0, 0.5, 1.0));
//! assert_eq!(glm::clamp(7, 0, 3), 3);
//! ```
//!
//! A function that takes [`Components`] works on a scalar, or on each element of a vector of any
//! size and layout; an [`Argument`] beside it is the same type or one scalar. All but the random
//! functions work on lanes too.
//!
//! A name with no suffix means GLM's default: right-handed, with depth from -1 to 1. What GLM
//! writes through a reference comes back in a tuple. `docs/porting-glm.md` lists the differences.
//!
//! A NaN's sign and payload differ between processors. They reach no number here, except through
//! the raw casts [`float_bits_to_int`], [`float_bits_to_uint`] and [`unpack_double2x32`].

mod bit_field;
mod bits;
mod clip_space;
mod color;
mod common;
mod components;
mod constants;
mod elementary;
mod geometric;
mod integer;
mod matrix;
mod noise;
mod packing;
mod quaternion;
#[cfg(any(feature = "rand", feature = "rand-010"))]
mod random;
mod reciprocal;
mod relational;
mod slices;
mod transform;
mod types;
mod ulp;

pub use bit_field::*;
pub use bits::morton::{Coordinate, PairCode};
pub use bits::{IntLike, RealLike};
pub use clip_space::*;
pub use color::*;
pub use common::*;
pub use components::{Argument, Components, Retype};
pub use constants::*;
pub use elementary::*;
pub use geometric::*;
pub use integer::*;
pub use matrix::*;
pub use noise::*;
pub use packing::*;
pub use quaternion::*;
#[cfg(any(feature = "rand", feature = "rand-010"))]
pub use random::*;
pub use relational::*;
pub use slices::*;
pub use transform::*;
pub use types::*;

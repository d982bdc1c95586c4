//! The numbers that formulas are written over.
//!
//! A function generic over [`Real`] runs unchanged on one `f32` or `f64`, on SIMD [`Lanes`], and
//! on a GPU, and gives the same bits on each. It cannot use `if` on a value, because the elements
//! in a set of lanes may disagree: comparisons give a [`Mask`], which selects or branches.
//!
//! ```
//! use alinea::number::{Mask, Real};
//!
//! #[inline(always)]
//! fn leaky<T: Real>(x: T) -> T {
//!     x.cmplt(T::ZERO).select(x * T::from_f64(0.25), x)
//! }
//! assert_eq!(leaky(-2.0_f32), -0.5);
//! ```
//!
//! | trait | adds | implemented by |
//! | --- | --- | --- |
//! | [`Scalar`] | can be a vector's element | everything below |
//! | [`Mask`] | logic, selection, branches and loops | `bool`, [`LaneMask`] |
//! | [`Number`] | arithmetic, comparisons, casts | floats, integers, their lanes |
//! | [`Signed`] | negation | floats, signed integers, their lanes |
//! | [`Integer`] | bit operations, remainder | integers, their lanes |
//! | [`Real`] | roots, rounding, elementary functions | floats, their lanes |
//! | [`Primitive`], [`Int`], [`Float`] | `PartialOrd`, bytes, constants | single values only |

mod arithmetic;
pub(crate) mod blend;
mod counterpart;
pub(crate) mod cycle;
pub(crate) mod elementary;
pub(crate) mod exponent;
mod extended;
mod float;
mod int;
pub(crate) mod interpolate;
pub(crate) mod lanes;
mod mask;
pub(crate) mod operation;
mod plain;
pub(crate) mod precise;
pub(crate) mod precondition;
mod primitive;
pub(crate) mod quad;
mod real;
mod rounding;
mod scalar;
mod unroll;

pub use arithmetic::{Integer, Number, Signed};
pub use blend::Blend;
pub use counterpart::{Counterparts, SignedOf, UnsignedOf};
pub use float::{Float, FloatFormat};
pub use int::Int;
pub use lanes::{Backend, LaneMask, Lanes, Portable};
pub use mask::{Mask, repeat_while};
pub use primitive::{Cast, Kind, Primitive};
pub use quad::single_value_instructions;
pub use real::Real;
pub use scalar::{Scalar, Splat};

pub(crate) use blend::{Visitor, visit_fields};
pub(crate) use lanes::control::{Likelihood, Plan};
pub(crate) use lanes::value::Value;
pub(crate) use plain::plain;
pub(crate) use scalar::Sealed;
pub(crate) use unroll::unrolled;

//! What a formula's ordinary Rust means on lanes.
//!
//! The macros rewrite each construct into calls to this module. A plain type becomes its form
//! [`In`] lanes. Every statement runs [`On`] a mask of the lanes that have reached it: an assignment
//! changes only those, and an arm or a loop narrows the mask. A back end's [`Flow`] either skips
//! what no lane needs, or records real branches for a GPU.
#![allow(missing_docs, reason = "only the macros use what is public here")]
#![allow(clippy::wrong_self_convention, reason = "the names are those of `std`")]

mod call;
mod compare;
mod constant;
mod control;
mod convert;
mod floats;
mod flow;
mod index;
mod integers;
mod lend;
mod lift;
mod maybe;
mod method;
mod plain;
mod scatter;
mod tries;
mod value;
mod weighted;

pub(crate) use control::On;
pub(crate) use flow::{Flow, Party, Rounds, Site, Slot, Variables};
pub(crate) use index::{Access, Indexed};
pub(crate) use lend::Lend;
pub(crate) use method::Pending;
pub(crate) use value::Value;
pub use weighted::WeightedSum;

/// What the macros expand to. None of this is for calling by hand.
pub mod expansion {
    pub use super::call::{Twin, fallback, made_like, unused};
    pub use super::compare::{Compare, Order, Shift};
    pub use super::constant::{Argument, as_wanted};
    pub use super::control::{On, truth};
    pub use super::convert::{Numeric, nth, position, rounds};
    pub use super::flow::{Flow, Rounds};
    pub use super::index::{Access, Indexed, Local, Part};
    pub use super::lend::{Lent, Nameable};
    pub use super::lift::{In, Lift, Same};
    pub use super::maybe::Maybe;
    pub use super::method::{Pending, Returned};
    pub use super::plain::Functions;
    pub use super::value::Value;
    pub use crate::batch::Error;
    pub use crate::batch::message::Template;
    pub use crate::fuse::scatter::Adder;
    pub use crate::number::Number;
    pub use crate::{
        __as_written as as_written, __in_lanes as in_lanes, Matrix, Quaternion, Vector,
    };

    /// The traits whose methods a formula's plain form calls.
    pub mod plain {
        pub use crate::formula::plain::{Resolve as _, Wrap as _};
        pub use crate::formula::weighted::WeightedSum as _;
        pub use crate::number::Real as _;
    }

    /// The traits whose methods its form on lanes calls.
    pub mod lanes {
        pub use super::plain::*;
        pub use crate::formula::call::Refuse as _;
        pub use crate::formula::constant::{Argument as _, Rows as _, Slice as _, Whole as _};
        pub use crate::formula::floats::FloatMethods as _;
        pub use crate::formula::index::{Indexed as _, IndexedMut as _};
        pub use crate::formula::integers::{IntegerMethods as _, IntegerVectorMethods as _};
        pub use crate::formula::lift::Lift as _;
        pub use crate::formula::method::Finish as _;
        pub use crate::formula::tries::Then as _;
        pub use crate::formula::tries::traits::*;
        pub use crate::number::{Integer as _, Mask as _, Number as _, Signed as _};
    }
}

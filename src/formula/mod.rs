//! What a formula's ordinary Rust means on lanes.
//!
//! The macros rewrite each construct into calls to this module. A plain type becomes its form
//! [`In`](lift::In) lanes. Every statement runs [`On`] a mask of the lanes that have reached it: an
//! assignment changes only those, and an arm or a loop narrows the mask. The back end either
//! skips what no lane needs, or records real branches for a GPU.
//!
//! Where a meaning depends on a type, several methods share a name and rustc chooses one. It tries an
//! inherent method first, even for a type that it does not know yet, then a trait's that takes `self`,
//! and last a trait's that takes `&self`.
#![allow(missing_docs, reason = "only the macros use what is public here")]
#![allow(clippy::wrong_self_convention, reason = "the names are those of `std`")]

pub mod adaptors;
pub mod argument;
mod array;
pub mod backend;
pub mod borrow;
pub mod borrowed;
pub mod callee;
mod compare;
pub mod constant;
pub mod control;
pub mod convert;
pub mod cursor;
pub mod divide;
mod floats;
mod foreign;
mod held;
pub mod held_table;
pub mod hiding;
pub mod hiding_iterators;
mod hints;
pub mod index;
mod integers;
pub mod lend;
pub mod lift;
pub mod lookup;
mod maybe;
pub mod operator;
pub mod ordering;
pub mod overrides;
mod own_methods;
pub mod plain;
mod random;
mod range;
pub mod refused;
pub mod returned;
pub mod scatter;
pub mod search;
pub mod sequence;
mod shown;
pub mod stages;
mod table;
mod tries;
pub mod unlift;
mod weighted;
pub mod witness;
pub mod work;

pub(crate) use crate::fuse::On;
pub(crate) use crate::fuse::fault::Site;
pub(crate) use backend::{FormulaBackend, Packet, Subscript, Uniformity};
pub(crate) use control::Caller;
pub(crate) use cursor::{Cursor, Iteration, LoopBody};
#[allow(unused_imports, reason = "a build may have no GPU")]
pub(crate) use foreign::involves;
pub(crate) use held::Owned;
pub(crate) use index::{Access, Indexed, Slice};
pub(crate) use lend::Lend;
pub(crate) use maybe::Maybe;
pub(crate) use stages::Stream;
pub use weighted::WeightedSum;
pub(crate) use work::{Finished, Pending};

/// What the macros expand to. None of this is for calling by hand.
pub mod expansion {
    pub use alinea_macros::method_name;

    pub use super::argument::{Wanted, expected};
    pub use super::array::{Array, Local, inline_len};
    pub use super::backend::{FormulaBackend, Uniformity};
    pub use super::borrow::{Guard, Probe, owned};
    pub use super::callee::{LoweredFn, Once, Unused, fallback, functions, site};
    pub use super::compare::{Compare, Order, Peel, Shift};
    pub use super::control::{Caller, ClosureMask, truth};
    pub use super::convert::{Numeric, position};
    pub use super::cursor::LoopBody;
    pub use super::divide::Operands;
    pub use super::foreign::Twin;
    pub use super::held::Held;
    pub use super::held_table::{Brackets, NoRows, Rows};
    pub use super::hiding::{self, Has, Name};
    pub use super::hiding_iterators::traits as iterator_tests;
    pub use super::index::{Access, Indexed, Part, Slice};
    pub use super::lend::{Lend, Lent, Nameable};
    pub use super::lift::{In, Same, assert_lifted, narrow_discriminant};
    pub use super::maybe::Maybe;
    pub use super::operator::Operator;
    pub use super::own_methods::{METHODS, is_own_method};
    pub use super::plain::{Choice, Exact};
    pub use super::range::Range;
    pub use super::returned::demand;
    pub use super::scatter::{Kind, Passed, Takes};
    pub use super::shown::{Shown, Text};
    pub use super::table::Summand;
    pub use super::unlift::{ByPath, Direct, Unlift};
    pub use super::witness::{Masked, Witness, unreachable};
    pub use super::work::{Calling, Finished, Pending};
    pub use crate::batch::Element;
    pub use crate::batch::Error;
    pub use crate::batch::lift::Lift;
    pub use crate::batch::message::Template;
    pub use crate::fuse::On;
    pub use crate::fuse::reduce::{Max, Min, Sum};
    pub use crate::fuse::scatter::{Adder, Set, Unknown};
    pub use crate::number::Lanes;
    pub use crate::number::lanes::control::Plan;
    pub use crate::number::lanes::value::Value;
    pub use crate::{
        __as_written as as_written, __in_lanes as in_lanes, __without_twin as without_twin,
    };

    /// What stands in the signatures of the above.
    pub mod signatures {
        pub use crate::formula::{
            adaptors, argument, backend, borrow, borrowed, callee, constant, control, convert,
            cursor, divide, held_table, index, lend, lift, lookup, operator, ordering, overrides,
            plain, refused, returned, scatter, search, sequence, stages, unlift, witness, work,
        };
    }

    /// The traits whose methods a formula's plain form calls.
    pub mod plain {
        pub use crate::formula::plain::{Adapt as _, Keep as _, Resolve as _, Wrap as _};
        pub use crate::formula::weighted::WeightedSum as _;
        pub use crate::number::Real as _;
    }

    /// The traits whose methods its form on lanes calls.
    pub mod lanes {
        pub use crate::formula::adaptors::Adaptors as _;
        pub use crate::formula::argument::traits::*;
        pub use crate::formula::array::ArrayMethods as _;
        pub use crate::formula::borrow::traits::*;
        pub use crate::formula::borrowed::traits::*;
        pub use crate::formula::callee::{CallGeneric as _, Refuse as _};
        pub use crate::formula::constant::traits::*;
        pub use crate::formula::cursor::Cursor as _;
        pub use crate::formula::floats::FloatMethods as _;
        pub use crate::formula::foreign::SeeOther as _;
        pub use crate::formula::held_table::traits::*;
        pub use crate::formula::index::{Indexed as _, IndexedMut as _};
        pub use crate::formula::integers::{
            FallibleMethods as _, IntegerMethods as _, IntegerVectorMethods as _,
        };
        pub use crate::formula::lookup::Lookups as _;
        pub use crate::formula::maybe::Then as _;
        pub use crate::formula::operator::traits::*;
        pub use crate::formula::ordering::traits::*;
        pub use crate::formula::overrides::traits::*;
        pub use crate::formula::refused::traits::*;
        pub use crate::formula::returned::{FinishOther as _, FinishPlain as _, FinishWork as _};
        pub use crate::formula::search::Searches as _;
        pub use crate::formula::sequence::{
            Iter as _, Iterate as _, IterateStd as _, Sequences as _,
        };
        pub use crate::formula::shown::{ShowNothing as _, ShowReferent as _};
        pub use crate::formula::stages::traits::*;
        pub use crate::formula::table::NoAddend as _;
        pub use crate::formula::tries::traits::*;
        pub use crate::number::{Integer as _, Mask as _, Number as _, Real as _, Signed as _};
    }
}

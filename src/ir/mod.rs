//! The programs that a GPU runs: what one element does, as nested regions in SSA form.
//!
//! The tracer records a [`Program`], the [`passes`] rewrite it, and a driver prints it. Nothing here
//! knows which kind of GPU that is. `Display` gives a dump.

pub(crate) mod analysis;
mod arithmetic;
mod binding;
mod builder;
mod dump;
mod failure;
pub(crate) mod passes;
mod program;
mod types;
mod value;
mod verify;

pub(crate) use arithmetic::Arithmetic;
pub(crate) use binding::{
    Addressing, Binding, Extent, StoredComponent, WIDEST_ACCESS, alignment_of,
};
pub(crate) use builder::{Builder, Renaming};
pub(crate) use failure::{Failure, Report};
pub(crate) use program::{
    Array, Function, Input, Op, Output, Program, Reduction, Region, Statement, Subgroup,
};
pub(crate) use types::{Type, from_bits, to_bits, with_number};
pub(crate) use value::{Value, Values};

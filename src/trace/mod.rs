//! The back end that computes nothing, and records what a body does as an [`ir::Program`](crate::ir::Program).

mod array;
mod branch;
mod call;
pub(crate) mod element;
mod fill;
mod formula;
mod looping;
mod pending;
mod recording;
pub(crate) mod scatter;
mod spill;
mod symbol;
mod table;
mod tracer;
mod value_array;
mod variables;
pub(crate) mod word;

pub(crate) use recording::{Session, Source, input, record};
pub(crate) use symbol::Symbol;
pub use symbol::{Traced, Tracer};
pub use table::TracedEntries;

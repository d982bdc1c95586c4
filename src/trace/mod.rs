//! From a body to a program: recording it, simplifying it, and evaluating it on the CPU.
//!
//! Nothing here knows what kind of device will run the program.

pub(crate) mod element;
mod evaluate;
mod fills;
mod flow;
mod looping;
mod overwritten;
mod program;
mod recording;
mod report;
mod simplify;
mod tracer;
mod types;
mod variables;

pub(crate) use evaluate::{Memory, evaluate};
pub(crate) use program::{
    Addressing, Buffer, FIRST, Id, LEN, Node, Op, Program, Puts, StoredComponent, TOTALS,
};
pub(crate) use recording::{NodeRef, Session, Source, record};
pub(crate) use report::Report;
pub(crate) use tracer::Symbol;
pub use tracer::{Traced, Tracer};
pub(crate) use types::{Type, to_bits};

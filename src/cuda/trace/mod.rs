//! From a body to a program: recording it, simplifying it, and evaluating it on the CPU.

mod evaluate;
mod program;
mod recording;
mod simplify;
mod tracer;
mod types;

pub(super) use evaluate::evaluate;
pub(super) use program::{Id, LEN, Layout, Node, Op, Program, Slot, TOTALS};
pub(super) use recording::{Handle, Session, Source, record};
pub(super) use tracer::Symbol;
pub use tracer::{Traced, Tracer};
pub(super) use types::{Type, to_bits};

//! A call with `add`, `set`, `min` or `max` operands on a GPU. Each takes one of the tracer's `Route`s.
//!
//! Only additions whose order matters are logged: each one's index and term, in the order of the plain loop.
//! The log is sorted by index, and then each element's segment is added up; `order` has two shortcuts. If a loop
//! adds, a first run of the kernel, without its stores, counts each element's additions.

mod known;
mod logged;
mod operand;
mod order;
mod plan;
mod run;

pub(super) use run::run;

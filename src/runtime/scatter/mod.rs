//! A call with `add` operands on a GPU.
//!
//! The kernel logs each addition's index and term, in the order of the plain loop. The log is sorted by
//! index, and then each element's segment is added up. If a loop adds, a first run of the kernel,
//! without its stores, counts each element's additions.

mod operand;
mod plan;
mod run;

pub(super) use run::run;

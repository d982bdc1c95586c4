//! All that running on a GPU needs, whichever [`Driver`] serves it.
//!
//! A call binds its operands (`call`, `operand`), finds its kernel (`kernel`) and queues that (`queue`,
//! `watchdog`). `journal` and `status` track failures. Reductions, scans, compaction, sorting and scatters are
//! built on those, with memory from `scratch`.

mod call;
pub(crate) mod copy;
mod driver;
mod gpu;
pub(crate) mod journal;
mod kernel;
pub(crate) mod operand;
mod place;
mod pool;
mod queue;
mod reduce;
pub(crate) mod run;
pub(crate) mod scan;
mod scatter;
pub(crate) mod scratch;
pub(crate) mod sort;
mod sorted;
mod status;
mod sums;
mod watchdog;

pub(crate) use call::{Call, Declarations};
pub(crate) use driver::{
    Awaited, Bound, Buffer, Capabilities, Compiled, Driver, FAILURE_SLOTS, Fence, Launch,
    Resources, SegmentSums, SortJob, lock,
};
pub(crate) use gpu::Runtime;
pub use kernel::Kernel;
pub(crate) use operand::GpuOperand;
pub(crate) use place::{GpuMemory, GpuPlace, OnGpu};
pub(crate) use reduce::GpuValue;
pub(crate) use scratch::Temporary;

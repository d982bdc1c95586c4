//! What one kind of GPU supplies: memory, a compiler, launches, waits and a sort.

use core::any::Any;
use core::fmt::Debug;
use core::future::ready;
use core::ops::Range;
use core::pin::Pin;
use std::boxed::Box;
use std::string::String;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::vec::Vec;

use crate::batch::view::zeroed_vec;
use crate::fuse::error::Error;
use crate::ir::{Binding, Extent, Program, Report};

/// If a driver can wait, the launches that can fail and have not been asked about are never more than this.
pub const FAILURE_SLOTS: usize = 4096;

pub type Awaited<T> = Pin<Box<dyn Future<Output = Result<T, Error>> + Send>>;

/// No lock of the runtime or a driver guards data that a panic can leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One GPU, with one queue on which copies and launches run in order.
///
/// It is given only buffers and kernels that it made itself.
pub trait Driver: Any + Debug + Send + Sync {
    fn name(&self) -> Result<String, Error>;
    fn capabilities(&self) -> Capabilities;

    /// Returns zeroed memory that starts on a cache line. Dropping it is safe while launches use it.
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Buffer>, Error>;
    /// Returns the bytes that are left, if it can tell.
    fn free_memory(&self) -> Option<usize>;
    /// Waits for the work so far, and copies bytes from this offset on.
    fn read(&self, buffer: &dyn Buffer, offset: usize, target: &mut [u8]) -> Result<(), Error>;
    /// Starts to copy a buffer's first bytes, as the work so far leaves them. It may wait.
    fn fetch(&self, buffer: &dyn Buffer, bytes: usize) -> Result<Awaited<Vec<u8>>, Error> {
        let mut target = zeroed_vec(bytes)?;
        self.read(buffer, 0, &mut target)?;
        Ok(Box::pin(ready(Ok(target))))
    }
    /// `source` is free again on return.
    fn write(&self, buffer: &dyn Buffer, offset: usize, source: &[u8]) -> Result<(), Error>;

    /// Takes a program that has been verified and simplified.
    fn compile(&self, program: &Program) -> Result<Compiled, Error>;
    fn launch(&self, kernel: &Compiled, launch: &Launch<'_>) -> Result<(), Error>;
    /// Starts the launches so far, which a watchdog would otherwise time as one.
    fn submit(&self) {}
    /// Returns the lowest failure that finished launches have left in a slot, and clears that.
    fn take_failure(&self, slot: usize) -> Result<Option<Report>, Error>;

    fn fence(&self) -> Result<Box<dyn Fence>, Error>;
    /// Waits for the queue.
    fn wait(&self) -> Result<(), Error>;
    /// Waits for the queue, and for any others that the driver's own users have made.
    fn wait_for_all(&self) -> Result<(), Error> {
        self.wait()
    }
    /// Like [`wait_for_all`](Self::wait_for_all), but need not block.
    fn finished(&self) -> Result<Awaited<()>, Error> {
        Ok(Box::pin(ready(self.wait_for_all())))
    }

    /// Returns the `u32`s of state that a sort of up to so many keys needs.
    fn sort_state_len(&self, keys: usize) -> usize;
    /// Queues a stable sort, and returns which of the two buffers then has the sorted keys.
    fn sort(&self, job: &SortJob<'_>) -> Result<usize, Error>;
    /// Queues this, if the driver has a faster way than a program with a thread for each element.
    fn add_segments(&self, _: &SegmentSums<'_>) -> Option<Result<(), Error>> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Capabilities {
    /// If a display's watchdog ends long launches: the threads that run at once.
    pub watched_threads: Option<usize>,
    /// The scratch memory that a scatter-add keeps to, by taking some elements at a time.
    pub scatter_bytes: usize,
    /// Whether a reduction's kernel can merge its own blocks' totals.
    pub merges_totals: bool,
    /// False in a browser.
    pub can_wait: bool,
}

/// A piece of a GPU's memory.
pub trait Buffer: Any + Send + Sync {
    /// Returns the number from which views count their bytes. It need be no real address.
    fn address(&self) -> usize;
    fn bytes(&self) -> usize;
    /// Whether other code may write it at any time.
    fn is_lent(&self) -> bool {
        false
    }
    /// For a driver with more queues than one: has a `queue` of its own wait for the latest use. With
    /// `is_done`, the queue's work so far becomes that use.
    fn order(&self, _queue: &dyn Any, _is_done: bool) {}
}

/// A point in the queue.
pub trait Fence: Send {
    /// Moves it behind the launches so far.
    fn place(&self) -> Result<(), Error>;
    fn is_passed(&self) -> bool;
    fn wait(&self) -> Result<(), Error>;
}

/// A kernel, as its driver describes it.
pub struct Compiled {
    /// Whatever the driver needs to launch it.
    pub code: Box<dyn Any + Send + Sync>,
    pub source: String,
    /// A launch of some elements starts at a multiple of this, and a reduction leaves a total for each so many.
    pub elements_per_block: usize,
    pub resources: Resources,
    /// The tables in which the entries that an element puts must follow those of the one before.
    pub coalesced: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Resources {
    pub threads_per_block: usize,
    pub shared_bytes: usize,
    pub registers: Option<usize>,
    pub local_bytes: Option<usize>,
}

/// The elements that a binding stands for in one launch. The default has none.
#[derive(Clone, Copy, Default)]
pub struct Bound<'a> {
    pub buffer: Option<&'a dyn Buffer>,
    pub extent: Extent,
    /// Equal only while the buffer is the same, and has not been written. `None` if that cannot be told.
    pub version: Option<u64>,
}

impl Bound<'_> {
    pub fn address(&self) -> usize {
        self.buffer.map_or(0, Buffer::address) + self.extent.offset
    }

    /// Tests whether elements that lie as `binding` says stay within the buffer.
    pub fn fits(&self, binding: &Binding) -> bool {
        binding.end_of(self.extent) <= self.buffer.map_or(0, Buffer::bytes)
    }
}

pub struct Launch<'a> {
    /// The start is a multiple of 32. Each binding that is no table has these elements.
    pub elements: Range<usize>,
    pub bound: &'a [Bound<'a>],
    pub uniforms: &'a [u64],
    /// For a reduction: a row of totals for each block, counted from element 0. Each has the low bits of a `u64`.
    pub totals: Bound<'a>,
    /// Where a kernel that can fail reports. Each call has the next number.
    pub failure_slot: usize,
}

/// Sorting `u32` keys, and their positions with them.
pub struct SortJob<'a> {
    /// The keys, and as many spare numbers.
    pub keys: [Bound<'a>; 2],
    /// The place for the sorted positions, and as many spare numbers.
    pub positions: [Bound<'a>; 2],
    pub state: Bound<'a>,
    /// No key has more bits.
    pub key_bits: u32,
    /// The keys lie in so many rows of equal length. Equal ones keep their order column by column.
    pub rows: usize,
}

/// Adding to each element its segment of sorted terms, in order.
pub struct SegmentSums<'a> {
    /// The elements; where each one's segment starts, and the last ends; the terms' positions in the
    /// sorted order; and the terms.
    pub bound: [Bound<'a>; 4],
    pub bindings: [Binding; 4],
}

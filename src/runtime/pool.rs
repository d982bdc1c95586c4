//! The buffers that a GPU keeps between the calls that borrow them.
//!
//! They are used on one queue only, so one can be lent again as soon as its kernels are queued.

use std::boxed::Box;
use std::sync::Mutex;
use std::vec::Vec;

use super::driver::{Buffer, lock};
use crate::batch;
use crate::fuse::error::Error;

/// The bytes that stay with a GPU between calls, at most.
const MOST_KEPT: usize = 2 << 30;
/// No smaller buffer is lent.
pub const FEWEST_BYTES: usize = 1 << 12;

/// What is not in use, oldest first.
#[derive(Default)]
pub struct Pool(Mutex<Vec<Box<dyn Buffer>>>);

impl Pool {
    /// Lends a buffer for `len` items of `size` bytes, with no particular contents.
    pub fn lend(
        &self,
        (len, size): (usize, usize),
        allocate: impl FnOnce(usize) -> Result<Box<dyn Buffer>, Error>,
    ) -> Result<Box<dyn Buffer>, Error> {
        let needed = len.checked_mul(size).filter(|&bytes| bytes < usize::MAX / 4);
        let needed = needed.ok_or(batch::Error::Overflow)?.max(FEWEST_BYTES);
        // A need that creeps up then allocates only now and then.
        let bytes = needed.next_multiple_of(needed.next_power_of_two() / 16);
        let mut kept = lock(&self.0);
        let fitting = (0..kept.len()).filter(|&at| (needed..2 * bytes).contains(&kept[at].bytes()));
        let found = fitting.min_by_key(|&at| kept[at].bytes()).map(|at| kept.remove(at));
        drop(kept);
        found.map_or_else(|| allocate(bytes), Ok)
    }

    pub fn take_back(&self, buffer: Box<dyn Buffer>) {
        let (mut kept, mut total) = (lock(&self.0), 0);
        kept.push(buffer);
        let too_old = kept.iter().rposition(|buffer| {
            total += buffer.bytes();
            total > MOST_KEPT
        });
        kept.drain(..too_old.map_or(0, |at| at + 1));
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

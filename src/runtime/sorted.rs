//! The sorted logs that a GPU keeps, for calls that log the same indices again.

use std::boxed::Box;
use std::sync::Mutex;
use std::vec::Vec;

use super::driver::{Buffer, lock};

const MOST_CALLS: usize = 64;
const MOST_BYTES: usize = 1 << 29;

/// A log's order, and where each index starts in it.
pub type Sorted = [Box<dyn Buffer>; 2];

/// The signatures of recent calls, oldest first. One that has come only once has no sort.
#[derive(Default)]
pub struct KnownSorts(Mutex<Vec<(Vec<u64>, Option<Sorted>)>>);

impl KnownSorts {
    /// Removes what is known of a signature.
    pub fn take(&self, signature: &[u64]) -> Option<Option<Sorted>> {
        let mut all = lock(&self.0);
        let found = all.iter().rposition(|(known, _)| known == signature)?;
        Some(all.remove(found).1)
    }

    pub fn keep(&self, signature: Vec<u64>, sorted: Option<Sorted>) {
        let (mut all, mut bytes, mut calls) = (lock(&self.0), 0, 0);
        all.push((signature, sorted));
        let too_old = all.iter().rposition(|(_, sorted)| {
            bytes += sorted.iter().flatten().map(|buffer| buffer.bytes()).sum::<usize>();
            calls += 1;
            bytes > MOST_BYTES || calls > MOST_CALLS
        });
        all.drain(..too_old.map_or(0, |at| at + 1));
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

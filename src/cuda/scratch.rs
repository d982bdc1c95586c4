//! Memory that a call needs for a while, and that its GPU keeps for the next.
//!
//! It is only ever used on the default stream, so it can be lent again as soon as its kernels are queued.

use core::marker::PhantomData;
use std::sync::Mutex;
use std::vec::Vec;

use cudarc::driver::CudaStream;
use std::sync::Arc;

use super::Error;
use super::driver::{Allocation, lock};
use crate::batch;
use crate::batch::element::LINE;

/// The bytes that stay with a GPU between calls, at most.
const MOST_KEPT: usize = 2 << 30;

pub enum Memory {
    Simulated(Vec<u8>),
    Real(Allocation),
}

impl Memory {
    fn bytes(&self) -> usize {
        match self {
            Self::Simulated(bytes) => bytes.len() - LINE,
            Self::Real(allocation) => allocation.bytes,
        }
    }

    /// It starts on a cache line.
    pub fn address(&mut self) -> usize {
        match self {
            Self::Simulated(bytes) => bytes.as_mut_ptr().expose_provenance().next_multiple_of(LINE),
            Self::Real(allocation) => allocation.address,
        }
    }
}

/// What is not in use, oldest first.
#[derive(Default)]
pub struct Pool(Mutex<Vec<Memory>>);

impl Pool {
    /// Lends room for `len` elements of no particular value.
    pub fn lend<E>(
        &self,
        stream: Option<&Arc<CudaStream>>,
        len: usize,
    ) -> Result<Scratch<'_, E>, Error> {
        let needed = len.checked_mul(size_of::<E>()).filter(|&bytes| bytes < usize::MAX / 4);
        // A need that creeps up then allocates only now and then.
        let needed = needed.ok_or(batch::Error::Overflow)?.max(4096);
        let bytes = needed.next_multiple_of(needed.next_power_of_two() / 16);
        let mut kept = lock(&self.0);
        let fitting = (0..kept.len()).filter(|&at| (needed..2 * bytes).contains(&kept[at].bytes()));
        let allocate = || match stream {
            Some(stream) => Allocation::zeros(stream, bytes).map(Memory::Real),
            None => bytemuck::try_zeroed_vec(bytes + LINE)
                .map(Memory::Simulated)
                .or(Err(Error::OutOfMemory { bytes })),
        };
        let memory = match fitting.min_by_key(|&at| kept[at].bytes()) {
            Some(at) => kept.remove(at),
            None => allocate().or_else(|_| {
                kept.clear();
                allocate()
            })?,
        };
        Ok(Scratch { pool: self, memory: Some(memory), element: PhantomData })
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

pub struct Scratch<'a, E> {
    pool: &'a Pool,
    pub(super) memory: Option<Memory>,
    element: PhantomData<E>,
}

impl<E> Drop for Scratch<'_, E> {
    fn drop(&mut self) {
        let mut kept = lock(&self.pool.0);
        kept.extend(self.memory.take());
        let mut total = 0;
        let too_old = kept.iter().rposition(|memory| {
            total += memory.bytes();
            total > MOST_KEPT
        });
        kept.drain(..too_old.map_or(0, |at| at + 1));
    }
}

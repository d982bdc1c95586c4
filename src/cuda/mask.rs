//! One bit an element, on a GPU.

use super::{DeviceBatch, Error, Gpu, Upload};
use crate::batch::{Aos, BitMask};
use crate::fuse;

/// A [`BitMask`] on a GPU, which `fuse!` reads and writes.
#[derive(Debug)]
pub struct DeviceMask {
    /// The bits from `len` on are clear.
    pub(super) words: DeviceBatch<u64, Aos>,
    len: usize,
}

impl Gpu {
    /// Allocates `len` clear bits. It is an error if the memory cannot be had.
    pub fn zero_mask(&self, len: usize) -> Result<DeviceMask, Error> {
        Ok(DeviceMask { words: self.zeros(len.div_ceil(64))?, len })
    }
}

impl Upload for BitMask {
    type OnDevice = DeviceMask;

    fn upload_to(&self, gpu: &Gpu) -> Result<DeviceMask, Error> {
        Ok(DeviceMask { words: gpu.upload(self.words())?, len: self.len() })
    }
}

impl DeviceMask {
    /// Returns the number of bits.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Tests for having no bits at all.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Waits for the kernels so far, and counts the set bits on the GPU.
    pub fn count_ones(&self) -> Result<usize, Error> {
        Ok(fuse! { sum |word = self.words| word.bit_count() }? as usize)
    }

    /// Waits for the kernels so far, and copies the bits to the CPU.
    pub fn download(&self) -> Result<BitMask, Error> {
        Ok(BitMask::from_words(self.words.to_vec()?, self.len))
    }
}

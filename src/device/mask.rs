//! One bit an element, on a device.
//!
//! `inline` leaves the copying loop to the programs that use it, and out of every build of alinea.

use super::dispatch::on;
use super::{Device, DeviceBatch, Error, Upload};
use crate::batch::{Aos, BitMask};

/// A [`BitMask`] on a device, which `fuse!` reads and writes.
#[derive(Debug)]
pub struct DeviceMask {
    /// The bits from `len` on are clear.
    pub(super) words: DeviceBatch<u64, Aos>,
    len: usize,
}

impl Device {
    /// Allocates `len` clear bits. It is an error if the memory cannot be had.
    #[inline]
    pub fn zero_mask(&self, len: usize) -> Result<DeviceMask, Error> {
        Ok(DeviceMask { words: self.zeros(len.div_ceil(64))?, len })
    }
}

impl Upload for BitMask {
    type OnDevice = DeviceMask;

    #[inline]
    fn upload_to(&self, device: &Device) -> Result<DeviceMask, Error> {
        Ok(DeviceMask { words: device.upload(self.words())?, len: self.len() })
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

    /// Waits for the kernels so far, and counts the set bits on the device.
    #[inline]
    pub fn count_ones(&self) -> Result<usize, Error> {
        on!(self.words.device(), count_ones(self.words.view()))
    }

    /// Waits for the kernels so far, and copies the bits to the CPU.
    #[inline]
    pub fn download(&self) -> Result<BitMask, Error> {
        Ok(BitMask::from_words(self.words.to_vec()?, self.len))
    }
}

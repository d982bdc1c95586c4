//! A range of integers that says on which device a call runs.

use super::Device;
use super::memory::OnDevice;
use crate::cpu::index::Indices;
use crate::cpu::operand::Unbranded;
use crate::cpu::shuffle::Shuffles;
use crate::fuse::operand::{Suits, becomes_operand, operand};
use crate::fuse::range::Counting;
use crate::number::{Int, Lanes};

/// What [`Device::range`] gives: an operand of [`fuse!`](crate::fuse!) that takes no memory.
#[derive(Clone, Copy, Debug)]
pub struct DeviceRange<'a, I> {
    #[allow(dead_code, reason = "a build may have no GPU")]
    pub(super) device: &'a Device,
    pub(super) numbers: Counting<I>,
}

impl Device {
    /// Places `a..b` or `a..=b` on this device, for a call that has no batch to say where it runs.
    ///
    /// ```
    /// use alinea::{device::Device, fuse};
    ///
    /// let device = Device::best();
    /// assert_eq!(fuse!(sum |i = device.range(1..=100_u64)| i * i)?, 338_350);
    /// # Ok::<(), alinea::device::Error>(())
    /// ```
    #[must_use]
    pub fn range<I: Int>(&self, range: impl Into<Counting<I>>) -> DeviceRange<'_, I> {
        DeviceRange { device: self, numbers: range.into() }
    }
}

operand!(['a, I: Int] DeviceRange<'a, I>, in OnDevice<'a>, as Lanes<I, B>, |range| Suits::Exactly(range.numbers.len));
becomes_operand!([I: Int] Read |range: DeviceRange<'_, I>| -> DeviceRange<'a, I> { *range });

impl<N: Int> Unbranded for DeviceRange<'_, N> {
    #[inline(always)]
    fn value<I: Shuffles, X: Indices>(&self, at: X) -> Lanes<N, I> {
        self.numbers.value::<I, X>(at)
    }
}

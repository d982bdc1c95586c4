//! Elements on a device: the batch that owns them, views of them, and copying their bytes.
#![allow(unsafe_code)]

use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use core::slice;
use std::vec::Vec;

use super::{Device, Error, GpuMemory, OnGpu};
use crate::batch::element::{Anatomy, LINE};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::view::{Host, Place, settle};
use crate::batch::{
    self, Arrangement, BLOCK, Batch, Element, Padding, Soa, Storage, Strides, View, ViewMut,
};

/// Zeroed memory of the CPU, which starts on a cache line.
pub(crate) struct HostMemory(#[expect(dead_code, reason = "reached by its address")] Vec<u8>);

impl HostMemory {
    /// Also returns its address.
    pub(crate) fn zeros(bytes: usize) -> Result<(Self, usize), Error> {
        let mut buffer: Vec<u8> =
            bytemuck::try_zeroed_vec(bytes + LINE).or(Err(Error::OutOfMemory { bytes }))?;
        let address = buffer.as_mut_ptr().expose_provenance().next_multiple_of(LINE);
        Ok((Self(buffer), address))
    }
}

pub(crate) enum Memory {
    Cpu(#[expect(dead_code, reason = "reached by its address")] HostMemory),
    Gpu(GpuMemory),
}

/// The [`Place`] of a view whose elements are on a [`Device`]. Write [`DeviceView`] for such a view.
#[derive(Clone, Copy)]
pub struct OnDevice<'a> {
    pub(crate) device: &'a Device,
    /// `None` on the CPU.
    pub(crate) gpu: Option<OnGpu<'a>>,
}

impl Place for OnDevice<'_> {
    type Error = Error;
}

/// Part or all of a [`DeviceBatch`], or a borrowed `CudaSlice`. It is an operand of `fuse!`.
pub type DeviceView<'a, E, S = Soa> = View<'a, E, S, OnDevice<'a>>;

/// A [`DeviceView`] that can be written.
pub type DeviceViewMut<'a, E, S = Soa> = ViewMut<'a, E, S, OnDevice<'a>>;

/// A growable list of elements on a device, laid out as a [`Batch`] of that capacity and padding is.
///
/// It is an operand of [`fuse!`](crate::fuse!). Dropping it is safe while kernels still use it.
pub struct DeviceBatch<E, S = Soa> {
    pub(crate) memory: Memory,
    device: Device,
    span: Span<E, S>,
    capacity: usize,
    padding: Padding,
}

/// Returns the span of `len` elements at an address in the CPU's memory.
pub(crate) fn span_at<E: Element, S: Storage>(
    address: usize,
    len: usize,
    strides: Strides,
) -> Span<E, S> {
    Span::new(with_exposed_provenance_mut(address), len, strides)
}

impl Device {
    /// Allocates `len` elements that are all zero. It is an error if the memory cannot be had.
    pub fn zeros<E: Element, S: Storage>(&self, len: usize) -> Result<DeviceBatch<E, S>, Error> {
        self.zeros_with_padding(len, Padding::default())
    }

    /// Like [`zeros`](Self::zeros), with a choice of padding.
    pub fn zeros_with_padding<E: Element, S: Storage>(
        &self,
        len: usize,
        padding: Padding,
    ) -> Result<DeviceBatch<E, S>, Error> {
        let (strides, bytes) = Strides::plan::<E, S>(len, padding)?;
        let (memory, span) = match &self.runtime {
            Some(runtime) => {
                let (memory, span) = GpuMemory::zeros(runtime, bytes, len, strides)?;
                (Memory::Gpu(memory), span)
            }
            None => {
                let (memory, address) = HostMemory::zeros(bytes)?;
                (Memory::Cpu(memory), span_at(address, len, strides))
            }
        };
        Ok(DeviceBatch { memory, device: self.clone(), span, capacity: len, padding })
    }
}

impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Returns the number of elements.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.span.len()
    }

    /// Tests for having no elements.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns how many elements fit before the batch must move.
    #[must_use]
    pub const fn capacity(&self) -> usize {
        self.capacity
    }

    /// New elements have no particular value. Panics past the capacity.
    pub(crate) fn set_len(&mut self, len: usize) {
        assert!(len <= self.capacity);
        self.span = Span::new(self.span.base(), len, self.strides());
    }

    /// Returns where each component lies. Growing may change it.
    #[must_use]
    pub const fn strides(&self) -> Strides {
        self.span.strides()
    }

    /// Returns the padding that the batch was made with.
    #[must_use]
    pub const fn padding(&self) -> Padding {
        self.padding
    }

    /// Borrows the device that holds the elements.
    #[must_use]
    pub const fn device(&self) -> &Device {
        &self.device
    }

    /// Borrows the elements.
    #[must_use]
    pub fn view(&self) -> DeviceView<'_, E, S> {
        let gpu = match (&self.memory, &self.device.runtime) {
            (Memory::Gpu(memory), Some(runtime)) => Some(memory.place(runtime)),
            _ => None,
        };
        // SAFETY: the span lies in the allocation, which is borrowed.
        unsafe { View::from_span(self.span, OnDevice { device: &self.device, gpu }) }
    }

    /// Borrows the elements mutably.
    #[must_use]
    pub fn view_mut(&mut self) -> DeviceViewMut<'_, E, S> {
        let gpu = match (&mut self.memory, &self.device.runtime) {
            (Memory::Gpu(memory), Some(runtime)) => Some(memory.place_mut(runtime)),
            _ => None,
        };
        // SAFETY: as in `view`; the borrow is exclusive, and planned strides never overlap.
        unsafe { ViewMut::from_span(self.span, OnDevice { device: &self.device, gpu }) }
    }
}

#[allow(dead_code, reason = "a build may have no GPU")]
impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Returns a batch on the CPU with the bytes of a GPU's. Panics unless it has as many.
    pub(super) fn from_bytes(bytes: &[u8], len: usize, padding: Padding) -> Result<Self, Error> {
        assert_eq!(Strides::plan::<E, S>(len, padding)?.1, bytes.len());
        let batch = Device::cpu().zeros_with_padding::<E, S>(len, padding)?;
        // SAFETY: the new allocation has that many bytes, and a device's batch takes any bits.
        unsafe { batch.span.base().copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(batch)
    }
}

#[allow(dead_code, reason = "a build may have no GPU")]
impl<'a> OnDevice<'a> {
    /// Views the start of a GPU's buffer that other code owns. Its address and its size are given.
    pub(crate) fn view_of<E: Element, S: Storage>(
        self,
        (address, available): (usize, usize),
        len: usize,
    ) -> Result<DeviceViewMut<'a, E, S>, Error> {
        assert!(self.gpu.is_some());
        let (strides, needed) = Strides::plan::<E, S>(len, Padding::NONE)?;
        if available < needed {
            return Err(batch::Error::OutOfBounds { needed, available }.into());
        }
        // SAFETY: the span lies in a GPU's buffer, which is borrowed, and which only its driver reaches.
        Ok(unsafe { ViewMut::from_span(span_at(address, len, strides), self) })
    }
}

/// Bytes that lie in one piece on both sides, and belong to no element outside the spans.
struct Run {
    device: usize,
    host: *mut u8,
    bytes: usize,
}

/// Cuts two spans into runs. Gives `None` if they do not line up.
fn runs<E: Element, S: Storage, T: Storage>(
    device: Span<E, S>,
    host: Span<E, T>,
) -> Option<Result<Vec<Run>, Error>> {
    (S::ARRANGED == T::ARRANGED && device.len() == host.len()).then_some(())?;
    let len = device.len();
    let (in_one, in_columns) = match S::ARRANGED {
        Arranged::Soa => (0, 0..len),
        Arranged::Blocked => {
            let starts = [device.positions().0, host.positions().0];
            let own_their_blocks = !device.is_field() && !host.is_field();
            (own_their_blocks && starts == [0, 0] && device.strides() == host.strides())
                .then_some(())?;
            (len / BLOCK * host.strides().block, len - len % BLOCK..len)
        }
        _ => (len * size_of::<E>(), 0..0),
    };
    let mut runs = Vec::new();
    if let Err(refusal) = crate::batch::owned::reserve_for(&mut runs, 1 + E::COMPONENTS) {
        return Some(Err(refusal.into()));
    }
    runs.push(Run { device: device.base().addr(), host: host.base(), bytes: in_one });
    E::for_each_component(|c| {
        let (start, bytes) = (in_columns.start, in_columns.len() * c.size);
        runs.push(Run {
            device: device.address_of(start, c).addr(),
            host: host.address_of(start, c),
            bytes,
        });
    });
    runs.retain(|run| run.bytes > 0);
    Some(Ok(runs))
}

impl<E: Element, S: Storage> DeviceView<'_, E, S> {
    /// Waits for the kernels so far, copies the elements over `target` if the two line up, and tells
    /// whether they do.
    pub(crate) fn copy_out<T: Storage>(&self, target: ViewMut<'_, E, T>) -> Result<bool, Error> {
        let Some(runs) = runs(self.span(), target.span()) else { return Ok(false) };
        let copied = runs?.into_iter().try_for_each(|Run { device, host, bytes }| {
            // SAFETY: each run lies within both views, and the target is borrowed mutably.
            unsafe {
                if E::HAS_UNIONS {
                    host.write_bytes(0, bytes);
                }
                match self.place().gpu {
                    Some(gpu) => gpu.read(device, slice::from_raw_parts_mut(host, bytes)),
                    None => {
                        host.copy_from(with_exposed_provenance(device), bytes);
                        Ok(())
                    }
                }
            }
        });
        if E::HAS_CHOICES && T::ARRANGED == Arranged::Aos {
            // The target may be a plain slice, and a kernel that failed may have left any bits.
            for element in (0..target.len()).map(|index| target.span().address(index)) {
                // SAFETY: it is an element of the target, whose bytes have all been written.
                unsafe { settle::<E>(element, element) }
            }
        }
        copied.map(|()| true)
    }

    /// Like [`copy_out`](Self::copy_out), and it is an error if the elements are spoiled.
    pub(super) fn read_into<T: Storage>(&self, target: ViewMut<'_, E, T>) -> Result<bool, Error> {
        let is_copied = self.copy_out(target)?;
        self.place().gpu.filter(|_| is_copied).map_or(Ok(()), |gpu| gpu.check(self.span()))?;
        Ok(is_copied)
    }
}

impl<E: Element, S: Storage> DeviceViewMut<'_, E, S> {
    /// Copies `source` over the elements if the two line up, and tells whether they do.
    pub(super) fn write_from(&mut self, source: View<'_, E, S>) -> Result<bool, Error> {
        // The gaps of the caller's structs may be uninitialized, and those of a new batch are zero.
        let copy = (E::HAS_GAPS && S::ARRANGED == Arranged::Aos).then(|| source.try_to_batch());
        let copy = copy.transpose()?;
        let source = copy.as_ref().map_or(source, Batch::view);
        let Some(runs) = runs(self.span(), source.span()) else { return Ok(false) };
        for Run { device, host, bytes } in runs? {
            // SAFETY: each run lies within both views, and this one is borrowed mutably.
            unsafe {
                match self.place().gpu {
                    Some(gpu) => gpu.write(device, slice::from_raw_parts(host, bytes))?,
                    None => host.copy_to(with_exposed_provenance_mut(device), bytes),
                }
            }
        }
        self.place().gpu.map_or(Ok(()), |gpu| gpu.mark_unspoiled(self.span()))?;
        Ok(true)
    }
}

impl<'a, E: Element, S: Storage> View<'a, E, S> {
    /// Returns the same view on the device that is the CPU.
    pub(super) fn into_device(self) -> DeviceView<'a, E, S> {
        static CPU: Device = Device::cpu();
        let place = OnDevice { device: &CPU, gpu: None };
        // SAFETY: the borrow moves, and that device's memory is the CPU's.
        unsafe { View::from_span(self.span(), place) }
    }
}

macro_rules! either_view {
    ($($View:ident)+) => {$(
        impl<'a, 'd, E: Element, S: Arrangement> $View<'a, E, S, OnDevice<'d>> {
            /// Returns the same view as a plain one. Panics unless the device is the CPU.
            #[inline(always)]
            pub(crate) fn into_host(self) -> $View<'a, E, S> {
                assert!(self.place().device.is_cpu());
                // SAFETY: the borrow moves, and that device's memory is the CPU's.
                unsafe { $View::from_span(self.span(), Host) }
            }

            /// Returns the same view for a kernel alone. Panics if the device is the CPU.
            #[allow(dead_code, reason = "a build may have no GPU")]
            pub(crate) fn into_gpu(self) -> $View<'a, E, S, OnGpu<'d>> {
                let place = self.place().gpu.expect("the view is on a GPU");
                // SAFETY: the borrow moves, and the memory is the same.
                unsafe { $View::from_span(self.span(), place) }
            }
        }
    )+};
}
either_view!(View ViewMut);

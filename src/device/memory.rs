//! Elements on a device: the batch that owns them, views of them, and copying their bytes.
#![allow(unsafe_code)]

use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use std::vec::Vec;

#[cfg(feature = "cuda")]
use {
    crate::cuda::driver::{self, Exclusive, Ordered, address_of, in_order},
    crate::cuda::journal::Journal,
    crate::cuda::place::OnGpu,
    crate::cuda::status::{Part, Status},
    bytemuck::Pod,
    cudarc::driver::{CudaSlice, result},
    std::sync::Arc,
};

use super::{Device, Error};
use crate::batch::element::{Anatomy, LINE};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::view::{Host, Place};
use crate::batch::{
    Arrangement, BLOCK, Batch, Element, Padding, Soa, Storage, Strides, View, ViewMut,
};

/// Zeroed memory of a device, which starts on a cache line.
pub(super) struct Allocation {
    pub address: usize,
    #[cfg_attr(not(feature = "cuda"), expect(dead_code, reason = "reached by its address"))]
    pub owner: Owner,
}

pub(super) enum Owner {
    /// A simulated GPU's memory is here too.
    Cpu(#[expect(dead_code, reason = "reached by its address")] Vec<u8>),
    #[cfg(feature = "cuda")]
    Gpu(driver::Allocation),
}

impl Allocation {
    #[cfg_attr(not(feature = "cuda"), expect(unused_variables))]
    pub fn zeros(device: &Device, bytes: usize) -> Result<Self, Error> {
        #[cfg(feature = "cuda")]
        if let Ok(stream) = device.stream() {
            let memory = driver::Allocation::zeros(stream, bytes).or_else(|_| {
                device.card.iter().for_each(|card| card.scratch.clear());
                driver::Allocation::zeros(stream, bytes)
            })?;
            return Ok(Self { address: memory.address, owner: Owner::Gpu(memory) });
        }
        let mut buffer: Vec<u8> =
            bytemuck::try_zeroed_vec(bytes + LINE).or(Err(Error::OutOfMemory { bytes }))?;
        Ok(Self {
            address: buffer.as_mut_ptr().expose_provenance().next_multiple_of(LINE),
            owner: Owner::Cpu(buffer),
        })
    }
}

/// The memory of a device that holds a view's elements, each scalar on its own size.
#[derive(Clone, Copy)]
pub struct OnDevice<'a> {
    pub(super) device: &'a Device,
    #[cfg(feature = "cuda")]
    pub(super) memory: &'a dyn Ordered,
    /// `None` for memory that is not a batch's.
    #[cfg(feature = "cuda")]
    status: Option<&'a Status>,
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
    #[cfg_attr(not(feature = "cuda"), expect(dead_code, reason = "reached by its address"))]
    pub(super) allocation: Allocation,
    device: Device,
    span: Span<E, S>,
    capacity: usize,
    padding: Padding,
    #[cfg(feature = "cuda")]
    status: Status,
}

/// Returns the span of `len` elements at an address on a device, or in pinned memory.
pub(super) fn span_at<E: Element, S: Storage>(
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
        let allocation = Allocation::zeros(self, bytes)?;
        let span = span_at(allocation.address, len, strides);
        Ok(DeviceBatch {
            allocation,
            device: self.clone(),
            span,
            capacity: len,
            padding,
            #[cfg(feature = "cuda")]
            status: Status::new(span),
        })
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
        // SAFETY: the span lies in the allocation, which is borrowed.
        unsafe { View::from_span(self.span, self.place()) }
    }

    /// Borrows the elements mutably.
    #[must_use]
    pub fn view_mut(&mut self) -> DeviceViewMut<'_, E, S> {
        // SAFETY: as in `view`; the borrow is exclusive, and planned strides never overlap.
        unsafe { ViewMut::from_span(self.span, self.place()) }
    }

    fn place(&self) -> OnDevice<'_> {
        OnDevice {
            device: &self.device,
            #[cfg(feature = "cuda")]
            memory: match &self.allocation.owner {
                Owner::Gpu(memory) => memory,
                Owner::Cpu(_) => &(),
            },
            #[cfg(feature = "cuda")]
            status: Some(&self.status),
        }
    }
}

#[cfg(feature = "cuda")]
impl Device {
    /// Views the start of a cudarc slice as `len` elements, stored with [`Padding::NONE`].
    ///
    /// It is an error if the slice is too short, or is not of this GPU's [`context`](Self::context).
    pub fn borrow<'a, E: Element, S: Storage>(
        &'a self,
        slice: &'a CudaSlice<impl Pod>,
        len: usize,
    ) -> Result<DeviceView<'a, E, S>, Error> {
        let span = self.span_in(slice, len)?;
        let place = OnDevice { device: self, memory: slice, status: None };
        // SAFETY: the span lies in the slice, which is borrowed.
        Ok(unsafe { View::from_span(span, place) })
    }

    /// Like [`borrow`](Self::borrow), for writing too.
    ///
    /// A slice cannot remember that it is spoiled. So a call that writes to it waits if it can fail,
    /// or if its inputs may be spoiled, and returns that error itself.
    pub fn borrow_mut<'a, E: Element, S: Storage>(
        &'a self,
        slice: &'a mut CudaSlice<impl Pod>,
        len: usize,
    ) -> Result<DeviceViewMut<'a, E, S>, Error> {
        let span = self.span_in(slice, len)?;
        let place = OnDevice { device: self, memory: Exclusive::from_mut(slice), status: None };
        // SAFETY: the span lies in the slice, which is borrowed mutably.
        Ok(unsafe { ViewMut::from_span(span, place) })
    }

    fn span_in<E: Element, S: Storage, T>(
        &self,
        slice: &CudaSlice<T>,
        len: usize,
    ) -> Result<Span<E, S>, Error> {
        if !Arc::ptr_eq(slice.context(), self.context()?) {
            return Err(Error::TwoDevices);
        }
        let (strides, needed) = Strides::plan::<E, S>(len, Padding::NONE)?;
        match slice.num_bytes() {
            available if available < needed => {
                Err(crate::batch::Error::OutOfBounds { needed, available }.into())
            }
            _ => Ok(span_at(address_of(slice), len, strides)),
        }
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

impl<'a> OnDevice<'a> {
    #[cfg(feature = "cuda")]
    pub(super) fn gpu_memory(self) -> Option<OnGpu<'a>> {
        Some(OnGpu { card: self.device.card.as_deref()?, memory: self.memory, status: self.status })
    }

    /// Waits for the kernels so far, and copies each run to the CPU's memory.
    ///
    /// # Safety
    /// The runs must be readable here, and writable there.
    unsafe fn read(self, runs: &[Run]) -> Result<(), Error> {
        #[cfg(feature = "cuda")]
        if let Ok(stream) = self.device.stream() {
            // SAFETY: the caller vouches for both sides.
            let read = |run: &Run| unsafe {
                let target = core::slice::from_raw_parts_mut(run.host, run.bytes);
                result::memcpy_dtoh_sync(target, run.device as u64)
            };
            return in_order(stream, [self.memory], || Ok(runs.iter().try_for_each(read)?));
        }
        for run in runs {
            // SAFETY: as above, and any other device's memory is the CPU's.
            unsafe { run.host.copy_from(with_exposed_provenance(run.device), run.bytes) }
        }
        Ok(())
    }

    /// Copies each run from the CPU's memory, which is free again on return.
    ///
    /// # Safety
    /// The runs must be writable here, and readable there.
    unsafe fn write(self, runs: &[Run]) -> Result<(), Error> {
        #[cfg(feature = "cuda")]
        if let Ok(stream) = self.device.stream() {
            // SAFETY: the caller vouches for both sides.
            let write = |run: &Run| unsafe {
                let source = core::slice::from_raw_parts(run.host, run.bytes);
                result::memcpy_htod_sync(run.device as u64, source)
            };
            return in_order(stream, [self.memory], || Ok(runs.iter().try_for_each(write)?));
        }
        for run in runs {
            // SAFETY: as above, and any other device's memory is the CPU's.
            unsafe { run.host.copy_to(with_exposed_provenance_mut(run.device), run.bytes) }
        }
        Ok(())
    }
}

impl<E: Element, S: Storage> DeviceView<'_, E, S> {
    /// Gives `None` where nothing can be spoiled: on the CPU, and in memory that other code owns.
    #[cfg(feature = "cuda")]
    pub(super) fn status(&self) -> Option<(&Journal, Part<'_>)> {
        let OnGpu { card, status, .. } = self.place().gpu_memory()?;
        Some((&card.journal, status?.part(self.span())))
    }

    /// Copies the elements over `target` if the two line up, and tells whether they do.
    pub(super) fn copy_out<T: Storage>(&self, target: ViewMut<'_, E, T>) -> Result<bool, Error> {
        let Some(runs) = runs(self.span(), target.span()) else { return Ok(false) };
        // SAFETY: each run lies within both views, and the target is borrowed mutably.
        unsafe { self.place().read(&runs?) }?;
        Ok(true)
    }

    /// Like [`copy_out`](Self::copy_out), and it is an error if the elements are spoiled.
    pub(super) fn read_into<T: Storage>(&self, target: ViewMut<'_, E, T>) -> Result<bool, Error> {
        let is_copied = self.copy_out(target)?;
        #[cfg(feature = "cuda")]
        if let Some((journal, part)) = self.status().filter(|_| is_copied) {
            journal.check(&part.dependencies())?;
        }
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
        // SAFETY: each run lies within both views, and this one is borrowed mutably.
        unsafe { self.place().write(&runs?) }?;
        #[cfg(feature = "cuda")]
        if let Some((journal, part)) = self.view().status() {
            part.set(None, journal)?;
        }
        Ok(true)
    }
}

impl<'a, E: Element, S: Storage> View<'a, E, S> {
    /// Returns the same view on the device that is the CPU.
    pub(super) fn into_device(self) -> DeviceView<'a, E, S> {
        static CPU: Device = Device::cpu();
        let place = OnDevice {
            device: &CPU,
            #[cfg(feature = "cuda")]
            memory: &(),
            #[cfg(feature = "cuda")]
            status: None,
        };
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

            /// Returns the same view for a kernel alone. Gives `None` if the device is the CPU.
            #[cfg(feature = "cuda")]
            pub(crate) fn into_gpu(self) -> Option<$View<'a, E, S, OnGpu<'d>>> {
                // SAFETY: the borrow moves, and the memory is the same.
                Some(unsafe { $View::from_span(self.span(), self.place().gpu_memory()?) })
            }
        }
    )+};
}
either_view!(View ViewMut);

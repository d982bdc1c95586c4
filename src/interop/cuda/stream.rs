//! Memory that cudarc holds: pinned batches, which copies reach beside kernels, and borrowed slices.
#![allow(unsafe_code)]

use core::fmt::{self, Debug, Formatter};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use cudarc::driver::{CudaSlice, CudaStream, HostSlice, PinnedHostSlice, result};

use super::Gpu;
use crate::batch::error::equal_lengths;
use crate::batch::span::Span;
use crate::batch::view::Host;
use crate::batch::{Arrangement, Element, Padding, Soa, Storage, Strides, View, ViewMut};
use crate::device::memory::{HostMemory, span_at};
use crate::device::{Device, DeviceBatch, DeviceView, DeviceViewMut, Error, Upload};
use crate::drivers::cuda::ffi::{Exclusive, allocation_error, in_order};
use crate::runtime::journal::{Dependencies, Outcome};
use crate::runtime::lock;

/// A fixed number of elements in the CPU's memory, which a [`Stream`] can copy on its own.
///
/// Reaching the elements, or dropping the batch, first waits for any copy that uses it. A download
/// of a spoiled batch spoils this one, until another download or [`copy_from`](Self::copy_from).
pub struct PinnedBatch<E, S = Soa> {
    pages: Pages,
    gpu: Gpu,
    span: Span<E, S>,
    padding: Padding,
    /// What the latest download into it depends on.
    outcome: Option<Arc<Outcome>>,
}

enum Pages {
    /// cudarc keeps the event of the latest copy with it, and each copy waits for the one before.
    Pinned(Mutex<PinnedHostSlice<u8>>),
    Plain(#[expect(dead_code, reason = "reached by its address")] HostMemory),
}

/// A queue of copies that run while kernels do. Dropping it waits for them.
///
/// A copy starts once the earlier kernels and copies that use its batches are done, and later ones
/// that use them wait for it, on the GPU. Work on other batches overlaps with it.
pub struct Stream {
    gpu: Gpu,
    /// `None` if the GPU is simulated.
    queue: Option<Arc<CudaStream>>,
    /// What its copies since the last `synchronize` depend on.
    outcome: Mutex<Option<Arc<Outcome>>>,
}

impl Gpu {
    /// Makes a stream for copies. One for each direction lets both run at once.
    pub fn new_stream(&self) -> Result<Stream, Error> {
        let queue = self.context().ok().map(|context| context.new_stream()).transpose()?;
        Ok(Stream { gpu: self.clone(), queue, outcome: Mutex::default() })
    }

    /// Pins `len` elements that are all zero. It is an error if the memory cannot be had.
    pub fn pinned_zeros<E: Element, S: Storage>(
        &self,
        len: usize,
    ) -> Result<PinnedBatch<E, S>, Error> {
        self.pinned_zeros_with_padding(len, Padding::default())
    }

    /// Like [`pinned_zeros`](Self::pinned_zeros), with a choice of padding.
    pub fn pinned_zeros_with_padding<E: Element, S: Storage>(
        &self,
        len: usize,
        padding: Padding,
    ) -> Result<PinnedBatch<E, S>, Error> {
        let (strides, bytes) = Strides::plan::<E, S>(len, padding)?;
        let (address, pages) = if let Ok(context) = self.context() {
            // SAFETY: the bytes are zeroed below. The default flags would make reading them slow.
            let pinned = unsafe { context.alloc_pinned_with_flags::<u8>(bytes.max(1), 0) };
            let mut pinned = pinned.map_err(allocation_error(bytes))?;
            let start = pinned.as_mut_ptr()?;
            // SAFETY: that is the whole allocation.
            unsafe { start.write_bytes(0, pinned.len()) };
            (start.expose_provenance(), Pages::Pinned(Mutex::new(pinned)))
        } else {
            let (memory, address) = HostMemory::zeros(bytes)?;
            (address, Pages::Plain(memory))
        };
        Ok(PinnedBatch {
            pages,
            gpu: self.clone(),
            span: span_at(address, len, strides),
            padding,
            outcome: None,
        })
    }

    /// Returns the failure behind some data, which must have arrived.
    fn check(&self, outcome: Option<&Arc<Outcome>>) -> Result<(), Error> {
        self.runtime().journal.check(&Dependencies::of(outcome))
    }

    /// Views the start of a cudarc slice as `len` elements, stored with [`Padding::NONE`].
    ///
    /// It is an error if the slice is too short, or is not of this GPU's [`context`](Self::context).
    pub fn borrow<'a, E: Element, S: Storage>(
        &'a self,
        slice: &'a CudaSlice<impl Pod>,
        len: usize,
    ) -> Result<DeviceView<'a, E, S>, Error> {
        self.check_context(slice)?;
        Ok(self.view_of_foreign(slice, len)?.into_view())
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
        self.check_context(slice)?;
        self.view_of_foreign(Exclusive::from_mut(slice), len)
    }

    fn check_context(&self, slice: &CudaSlice<impl Pod>) -> Result<(), Error> {
        Arc::ptr_eq(slice.context(), self.context()?).then_some(()).ok_or(Error::TwoDevices)
    }
}

impl<E: Element, S: Storage> PinnedBatch<E, S> {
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

    /// Waits for the copies that use this batch, and borrows the elements even if they are spoiled.
    fn elements(&self) -> Result<View<'_, E, S>, Error> {
        if let Pages::Pinned(pinned) = &self.pages {
            lock(pinned).as_ptr()?;
        }
        // SAFETY: no copy is writing, and starting one takes a mutable borrow.
        Ok(unsafe { View::from_span(self.span, Host) })
    }

    fn elements_mut(&mut self) -> Result<ViewMut<'_, E, S>, Error> {
        self.elements()?;
        // SAFETY: no copy is running, and starting one takes a borrow.
        Ok(unsafe { ViewMut::from_span(self.span, Host) })
    }

    /// Waits for the copies that use this batch, and borrows the elements.
    pub fn view(&self) -> Result<View<'_, E, S>, Error> {
        let elements = self.elements()?;
        self.gpu.check(self.outcome.as_ref()).map(|()| elements)
    }

    /// Waits for the copies that use this batch, and borrows the elements mutably.
    pub fn view_mut(&mut self) -> Result<ViewMut<'_, E, S>, Error> {
        self.view()?;
        self.elements_mut()
    }

    /// Waits for the copies that use this batch, and copies `source` over the elements, even if they
    /// are spoiled. It is an error if the lengths differ.
    pub fn copy_from<T: Arrangement>(&mut self, source: View<'_, E, T>) -> Result<(), Error> {
        self.elements_mut()?.copy_from(source)?;
        self.outcome = None;
        Ok(())
    }
}

impl<E: Element, S: Storage> Upload for PinnedBatch<E, S> {
    type OnDevice = DeviceBatch<E, S>;

    fn upload_to(&self, device: &Device) -> Result<Self::OnDevice, Error> {
        device.upload_padded(self.view()?, self.padding)
    }
}

impl<E: Element, S: Storage> Debug for PinnedBatch<E, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "PinnedBatch({} elements in {:?})", self.len(), S::ARRANGED)
    }
}

impl Stream {
    /// Starts copying `source` over `target`, and returns at once.
    ///
    /// It is an error if their lengths, their padding or their devices differ.
    pub fn upload<E: Element, S: Storage>(
        &self,
        source: &PinnedBatch<E, S>,
        target: &mut DeviceBatch<E, S>,
    ) -> Result<(), Error> {
        let bytes = self.check(source, target)?;
        if let (Some(queue), Pages::Pinned(pinned)) = (&self.queue, &source.pages) {
            let (pinned, buffer) = (lock(pinned), target.view().into_gpu().place().buffer);
            let address = buffer.address();
            // SAFETY: both have these bytes, and each one's next use waits for the copy.
            in_order(queue, [buffer], || unsafe {
                let (source, _records_on_drop) = pinned.stream_synced_slice(queue);
                Ok(result::memcpy_htod_async(address as u64, &source[..bytes], queue.cu_stream())?)
            })?;
        } else {
            target.view_mut().upload_from(source.elements()?)?;
        }
        let target = target.view().into_gpu();
        target.place().set_outcome(target.span(), source.outcome.as_ref())?;
        self.depend_on(source.outcome.as_ref())
    }

    /// Starts copying `source` over `target`, and returns at once. See [`upload`](Self::upload).
    pub fn download<E: Element, S: Storage>(
        &self,
        source: &DeviceBatch<E, S>,
        target: &mut PinnedBatch<E, S>,
    ) -> Result<(), Error> {
        let bytes = self.check(target, source)?;
        if let (Some(queue), Pages::Pinned(pinned)) = (&self.queue, &target.pages) {
            let (mut pinned, buffer) = (lock(pinned), source.view().into_gpu().place().buffer);
            let address = buffer.address();
            // SAFETY: as in `upload`.
            in_order(queue, [buffer], || unsafe {
                let (target, _records_on_drop) = pinned.stream_synced_mut_slice(queue);
                let target = &mut target[..bytes];
                Ok(result::memcpy_dtoh_async(target, address as u64, queue.cu_stream())?)
            })?;
        } else {
            let is_copied = source.view().copy_out(target.elements_mut()?)?;
            assert!(is_copied, "batches with equal strides line up");
        }
        let source = source.view().into_gpu();
        target.outcome =
            self.gpu.runtime().journal.join(source.place().dependencies(source.span()))?;
        self.depend_on(target.outcome.as_ref())
    }

    fn depend_on(&self, copied: Option<&Arc<Outcome>>) -> Result<(), Error> {
        let mut own = lock(&self.outcome);
        *own = self.gpu.runtime().journal.join(Dependencies::of(own.iter().chain(copied)))?;
        Ok(())
    }

    /// Waits for this stream's copies. It is an error if one since the last wait copied a spoiled batch.
    pub fn synchronize(&self) -> Result<(), Error> {
        let outcome = lock(&self.outcome).take();
        self.queue.as_ref().map_or(Ok(()), |queue| queue.synchronize())?;
        self.gpu.check(outcome.as_ref())
    }

    /// Returns the bytes to copy.
    fn check<E: Element, S: Storage>(
        &self,
        pinned: &PinnedBatch<E, S>,
        device: &DeviceBatch<E, S>,
    ) -> Result<usize, Error> {
        self.gpu.check_same_device(&pinned.gpu)?;
        self.gpu.check_same_device(device.device())?;
        equal_lengths(["pinned batch", "device batch"], [pinned.len(), device.len()])?;
        let (strides, bytes) = Strides::plan::<E, S>(pinned.len(), pinned.padding)?;
        (strides == device.strides()).then_some(bytes).ok_or(Error::UnequalStrides)
    }
}

impl Debug for Stream {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Stream(on {:?})", self.gpu)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // cudarc stops ordering a context's work when its last extra stream goes.
        if let Some(queue) = &self.queue {
            queue.context().record_err(queue.synchronize());
        }
    }
}

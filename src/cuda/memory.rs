//! Elements on a GPU: the batch that owns them, views of them, and copying their bytes.
#![allow(unsafe_code)]

use core::slice;
use std::sync::Arc;
use std::vec::Vec;

use bytemuck::Pod;
use cudarc::driver::{CudaSlice, CudaStream};

use super::driver::{self, Allocation, Exclusive, Ordered, address_of, in_order};
use super::{Error, Gpu};
use crate::batch::element::ComponentSlots;
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::view::Place;
use crate::batch::{self, BLOCK, Element, Padding, Soa, Storage, Strides, View, ViewMut};

/// The memory of a GPU that holds a view's elements, each scalar on its own size.
#[derive(Clone, Copy)]
pub struct OnGpu<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) memory: &'a dyn Ordered,
}

impl Place for OnGpu<'_> {
    type Error = Error;
}

/// Part or all of a [`DeviceBatch`], or a borrowed `CudaSlice`. It is an operand of `fuse!`.
pub type DeviceView<'a, E, S = Soa> = View<'a, E, S, OnGpu<'a>>;

/// A [`DeviceView`] that can be written.
pub type DeviceViewMut<'a, E, S = Soa> = ViewMut<'a, E, S, OnGpu<'a>>;

/// A fixed number of elements on a GPU, laid out as a [`Batch`](batch::Batch) of that length and padding is.
///
/// It is an operand of [`fuse!`](crate::fuse!). Dropping it is safe while kernels still use it.
pub struct DeviceBatch<E, S = Soa> {
    pub(super) allocation: Allocation,
    gpu: Gpu,
    span: Span<E, S>,
    padding: Padding,
}

/// Returns the span of `len` elements at an address on a GPU, or in pinned memory.
pub(super) fn span_at<E: Element, S: Storage>(
    address: usize,
    len: usize,
    strides: Strides,
) -> Span<E, S> {
    Span::new(core::ptr::with_exposed_provenance_mut(address), len, strides)
}

impl Gpu {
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
        let allocation = Allocation::zeros(self.0.stream.as_ref(), bytes)?;
        let span = span_at(allocation.address, len, strides);
        Ok(DeviceBatch { allocation, gpu: self.clone(), span, padding })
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

    /// Returns where each component lies.
    #[must_use]
    pub const fn strides(&self) -> Strides {
        self.span.strides()
    }

    /// Returns the padding that the batch was made with.
    #[must_use]
    pub const fn padding(&self) -> Padding {
        self.padding
    }

    /// Borrows the GPU that holds the elements.
    #[must_use]
    pub const fn gpu(&self) -> &Gpu {
        &self.gpu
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

    fn place(&self) -> OnGpu<'_> {
        OnGpu { gpu: &self.gpu, memory: &self.allocation }
    }
}

impl Gpu {
    /// Views the start of a cudarc slice as `len` elements, stored with [`Padding::NONE`].
    ///
    /// It is an error if the slice is too short, or is not of this GPU's [`context`](Self::context).
    pub fn borrow<'a, E: Element, S: Storage>(
        &'a self,
        slice: &'a CudaSlice<impl Pod>,
        len: usize,
    ) -> Result<DeviceView<'a, E, S>, Error> {
        let (span, place) = (self.span_in(slice, len)?, OnGpu { gpu: self, memory: slice });
        // SAFETY: the span lies in the slice, which is borrowed.
        Ok(unsafe { View::from_span(span, place) })
    }

    /// Like [`borrow`](Self::borrow), for writing too.
    pub fn borrow_mut<'a, E: Element, S: Storage>(
        &'a self,
        slice: &'a mut CudaSlice<impl Pod>,
        len: usize,
    ) -> Result<DeviceViewMut<'a, E, S>, Error> {
        let span = self.span_in(slice, len)?;
        let place = OnGpu { gpu: self, memory: Exclusive::from_mut(slice) };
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
                Err(batch::Error::OutOfBounds { needed, available }.into())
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
) -> Option<Vec<Run>> {
    (S::ARRANGED == T::ARRANGED && device.len() == host.len()).then_some(())?;
    let len = device.len();
    let run = |index, component, bytes| Run {
        device: device.address(index).addr() + device.component_offset(component),
        host: host.address(index).wrapping_add(host.component_offset(component)),
        bytes,
    };
    let columns = |start| (0..E::COMPONENTS).map(move |c| run(start, c, (len - start) * E::SCALAR));
    let mut runs: Vec<_> = match S::ARRANGED {
        Arranged::Soa => columns(0).collect(),
        Arranged::Blocked => {
            let starts = [device.positions().0, host.positions().0];
            (starts == [0, 0] && device.strides() == host.strides()).then_some(())?;
            let full_blocks = run(0, 0, len / BLOCK * host.strides().block);
            columns(len - len % BLOCK).chain([full_blocks]).collect()
        }
        _ => std::vec![run(0, 0, len * size_of::<E>())],
    };
    runs.retain(|run| run.bytes > 0);
    Some(runs)
}

impl OnGpu<'_> {
    fn copy(
        self,
        runs: &[Run],
        copy: impl Fn(Option<&CudaStream>, &Run) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let stream = self.gpu.0.stream.as_deref();
        in_order(stream, [self.memory], || runs.iter().try_for_each(|run| copy(stream, run)))
    }
}

impl<E: Element, S: Storage> DeviceView<'_, E, S> {
    /// Copies the elements over `target` if the two line up, and tells whether they do.
    pub(super) fn read_into<T: Storage>(&self, target: ViewMut<'_, E, T>) -> Result<bool, Error> {
        let Some(runs) = runs(self.span(), target.span()) else { return Ok(false) };
        // SAFETY: each run lies within both views, and the target is borrowed mutably.
        self.place().copy(&runs, |stream, run| unsafe {
            driver::read(stream, run.device, slice::from_raw_parts_mut(run.host, run.bytes))
        })?;
        Ok(true)
    }
}

impl<E: Element, S: Storage> DeviceViewMut<'_, E, S> {
    /// Copies `source` over the elements if the two line up, and tells whether they do.
    pub(super) fn write_from(&mut self, source: View<'_, E, S>) -> Result<bool, Error> {
        let Some(runs) = runs(self.span(), source.span()) else { return Ok(false) };
        // SAFETY: each run lies within both views, and this one is borrowed mutably.
        self.place().copy(&runs, |stream, run| unsafe {
            driver::write(stream, run.device, slice::from_raw_parts(run.host, run.bytes))
        })?;
        Ok(true)
    }
}

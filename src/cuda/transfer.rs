//! Copies between the CPU's ordinary memory and a GPU. Each has finished when it returns.
#![allow(unsafe_code)]

use core::slice;
use std::vec::Vec;

use super::{DeviceBatch, DeviceView, DeviceViewMut, Error, Gpu};
use crate::batch::element::Shape;
use crate::batch::error::equal_lengths;
use crate::batch::span::Span;
use crate::batch::strides::Pattern;
use crate::batch::{self, Aos, BLOCK, Batch, Element, Padding, Storage, View, ViewMut};

/// What [`Gpu::upload`] takes: a batch, a view, a slice, an array, a `Vec` or a `BitMask`.
pub trait Upload {
    /// The same data on a GPU.
    type OnDevice;

    /// See [`Gpu::upload`].
    fn upload_to(&self, gpu: &Gpu) -> Result<Self::OnDevice, Error>;
}

impl Gpu {
    /// Copies data to the GPU. A batch keeps its storage and padding, and a slice becomes [`Aos`].
    ///
    /// It is an error if the memory cannot be had.
    pub fn upload<U: Upload + ?Sized>(&self, source: &U) -> Result<U::OnDevice, Error> {
        source.upload_to(self)
    }

    pub(super) fn upload_padded<E: Element, S: Storage>(
        &self,
        source: View<'_, E, S>,
        padding: Padding,
    ) -> Result<DeviceBatch<E, S>, Error> {
        let mut batch = self.zeros_with_padding(source.len(), padding)?;
        batch.view_mut().upload_from(source)?;
        Ok(batch)
    }
}

macro_rules! uploads {
    ($([$($generics:tt)*] |$source:ident: $Type:ty| -> $S:ty { $view:expr, $padding:expr })+) => {$(
        impl<E: Element, $($generics)*> Upload for $Type {
            type OnDevice = DeviceBatch<E, $S>;

            fn upload_to(&self, gpu: &Gpu) -> Result<Self::OnDevice, Error> {
                let $source = self;
                gpu.upload_padded($view, $padding)
            }
        }
    )+};
}
uploads! {
    [S: Storage] |batch: Batch<E, S>| -> S { batch.view(), batch.padding() }
    [S: Storage] |view: View<'_, E, S>| -> S { *view, Padding::default() }
    [] |slice: [E]| -> Aos { slice.into(), Padding::default() }
    [] |vec: Vec<E>| -> Aos { vec[..].into(), Padding::default() }
    [const N: usize] |array: [E; N]| -> Aos { array[..].into(), Padding::default() }
}

impl<U: Upload + ?Sized> Upload for &U {
    type OnDevice = U::OnDevice;

    fn upload_to(&self, gpu: &Gpu) -> Result<U::OnDevice, Error> {
        U::upload_to(self, gpu)
    }
}

/// Bytes that lie in one piece on both sides, and belong to no element outside the spans.
struct Run {
    device: usize,
    host: *mut u8,
    bytes: usize,
}

/// Cuts two spans of one length into runs. Gives `None` for blocks that do not line up.
fn runs<E: Element, S: Storage>(device: Span<E, S>, host: Span<E, S>) -> Option<Vec<Run>> {
    let len = device.len();
    let run = |index, component, bytes| Run {
        device: device.address(index).addr() + device.component_offset(component),
        host: host.address(index).wrapping_add(host.component_offset(component)),
        bytes,
    };
    let columns = |start| (0..E::COMPONENTS).map(move |c| run(start, c, (len - start) * E::SCALAR));
    let mut runs: Vec<_> = match S::PATTERN {
        Pattern::Soa => columns(0).collect(),
        Pattern::Blocked => {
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

impl<E: Element, S: Storage> DeviceView<'_, E, S> {
    /// Waits for the kernels so far, and copies the elements to a batch with the default padding.
    pub fn download(&self) -> Result<Batch<E, S>, Error> {
        let mut batch = Batch::zeros_with_padding(self.len(), Padding::default())?;
        self.download_into(batch.view_mut())?;
        Ok(batch)
    }

    /// Waits for the kernels so far, and copies the elements into a `Vec`.
    pub fn to_vec(&self) -> Result<Vec<E>, Error> {
        if S::PATTERN != Pattern::Aos {
            return Ok(self.download()?.to_vec());
        }
        let refusal = batch::Error::OutOfMemory { bytes: self.len() * size_of::<E>() };
        let mut elements = bytemuck::try_zeroed_vec(self.len()).or(Err(refusal))?;
        // SAFETY: the view's elements are these bytes, and it may read them.
        unsafe {
            self.home.read(self.span.address(0).addr(), bytemuck::cast_slice_mut(&mut elements))
        }?;
        Ok(elements)
    }

    /// Waits for the kernels so far, and copies the elements over `target`.
    ///
    /// It is an error if the lengths differ.
    pub fn download_into(&self, mut target: ViewMut<'_, E, S>) -> Result<(), Error> {
        equal_lengths(["target", "source"], [target.len(), self.len()])?;
        let Some(runs) = runs(self.span, target.span()) else {
            return Ok(target.copy_from(self.to_batch::<S>()?.download()?.view())?);
        };
        // SAFETY: each run lies within both views, and the target is borrowed mutably.
        runs.iter().try_for_each(|run| unsafe {
            self.home.read(run.device, slice::from_raw_parts_mut(run.host, run.bytes))
        })
    }
}

impl<E: Element, S: Storage> DeviceViewMut<'_, E, S> {
    /// Copies `source` over the elements. It is an error if the lengths differ.
    pub fn upload_from(&mut self, source: View<'_, E, S>) -> Result<(), Error> {
        equal_lengths(["target", "source"], [self.len(), source.len()])?;
        let Some(runs) = runs(self.0.span, source.span()) else {
            return self.copy_from(self.0.gpu().upload(&source.to_batch::<S>())?.view());
        };
        // SAFETY: each run lies within both views, and this one is borrowed mutably.
        runs.iter().try_for_each(|run| unsafe {
            self.0.home.write(run.device, slice::from_raw_parts(run.host, run.bytes))
        })
    }
}

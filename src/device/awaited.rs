//! The forms of the calls that wait, for code that must not block.
//!
//! Each queues its copy when it is called, and its future borrows nothing.

use std::vec::Vec;

use super::later::{Held, Later};
use super::{Device, DeviceBatch, DeviceMask, DeviceView, Error};
use crate::batch::{Aos, Batch, BitMask, Element, Padding, Storage, Strides};
use crate::fuse::columns::Reduced;
use crate::runtime::{Awaited, GpuValue};

/// A value that is at hand, or the bytes that it will be made of.
enum Arrival<T> {
    Here(T),
    Fetched(Awaited<Vec<u8>>),
}

impl<T> Arrival<T> {
    async fn value(self, make: impl FnOnce(&[u8]) -> Result<T, Error>) -> Result<T, Error> {
        match self {
            Self::Here(value) => Ok(value),
            Self::Fetched(bytes) => make(&bytes.await?),
        }
    }
}

impl Device {
    /// Like [`synchronize`](Self::synchronize), for the calls so far. With wgpu it does not block.
    pub fn synchronize_async(&self) -> impl Future<Output = Result<(), Error>> + Send + use<> {
        let finished = self.runtime.as_ref().map(|runtime| runtime.journal.clone().synchronize_async());
        async {
            match finished {
                Some(finished) => finished?.await,
                None => Ok(()),
            }
        }
    }
}

impl<E: Element, S: Storage> DeviceView<'_, E, S> {
    /// Gives a copy on the device that is the CPU.
    fn fetch<T: Storage>(&self, padding: Padding) -> impl Future<Output = Result<DeviceBatch<E, T>, Error>> + Send + use<E, S, T> {
        let len = self.len();
        let start = || {
            // A range or a field may lie in many pieces, and a copy in one.
            let mut copy = self.device().zeros_with_padding::<E, T>(len, padding)?;
            copy.view_mut().copy_from(*self)?;
            let (view, (_, bytes)) = (copy.view(), Strides::plan::<E, T>(len, padding)?);
            let fetched = view.place().gpu.map(|gpu| gpu.fetch(view.span(), bytes)).transpose()?;
            Ok::<_, Error>(fetched.map_or(Arrival::Here(copy), Arrival::Fetched))
        };
        let arrival = start();
        async move { arrival?.value(|bytes| DeviceBatch::from_bytes(bytes, len, padding)).await }
    }

    /// Like [`download`](Self::download). See [`DeviceBatch::to_vec_async`].
    pub fn download_async(&self) -> impl Future<Output = Result<Batch<E, S>, Error>> + Send + use<E, S> {
        let copy = self.fetch::<S>(Padding::default());
        async { copy.await?.download() }
    }

    /// Like [`to_vec`](Self::to_vec). See [`DeviceBatch::to_vec_async`].
    pub fn to_vec_async(&self) -> impl Future<Output = Result<Vec<E>, Error>> + Send + use<E, S> {
        let copy = self.fetch::<Aos>(Padding::default());
        async { copy.await?.to_vec() }
    }
}

impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Like [`download`](Self::download). See [`to_vec_async`](Self::to_vec_async).
    pub fn download_async(&self) -> impl Future<Output = Result<Batch<E, S>, Error>> + Send + use<E, S> {
        let copy = self.view().fetch::<S>(self.padding());
        async { copy.await?.download() }
    }

    /// Gives the elements as the calls so far leave them. The batch may change or go meanwhile.
    ///
    /// With wgpu it does not block, so a browser allows it. On CUDA this call itself waits.
    pub fn to_vec_async(&self) -> impl Future<Output = Result<Vec<E>, Error>> + Send + use<E, S> {
        self.view().to_vec_async()
    }
}

impl DeviceMask {
    /// Like [`download`](Self::download). See [`DeviceBatch::to_vec_async`].
    #[inline]
    pub fn download_async(&self) -> impl Future<Output = Result<BitMask, Error>> + Send + use<> {
        let (words, len) = (self.words.to_vec_async(), self.len());
        async move { Ok(BitMask::from_words(words.await?, len)) }
    }
}

impl<T: Reduced> Later<T> {
    /// Like [`wait`](Self::wait). See [`DeviceBatch::to_vec_async`].
    pub fn wait_async(&self) -> impl Future<Output = Result<T, Error>> + use<T> {
        let arrival = match &self.held {
            Held::OnCpu(value) => Ok(Arrival::Here(*value)),
            Held::OnGpu(value) => value.fetch().map(Arrival::Fetched),
        };
        async { arrival?.value(|bytes| Ok(GpuValue::value::<T::Term>(&bytemuck::pod_collect_to_vec(bytes)))).await }
    }
}

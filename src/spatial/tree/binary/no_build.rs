//! What stands for a GPU's build where every device is the CPU.

use crate::batch::{Element, Storage as Arrangement};
use crate::device::{DeviceView, Error};
use crate::number::Float;
use crate::spatial::tree::storage::Storage;

impl<T: Float, const K: usize, const V: usize> Storage<T, K, V> {
    pub fn copy_on_gpu<E: Element, S: Arrangement>(
        &mut self,
        _: DeviceView<'_, E, S>,
    ) -> Result<(), Error> {
        Err(Error::WithoutCuda)
    }

    pub fn build_on_gpu<E: Element, S: Arrangement>(
        &mut self,
        _: usize,
        _: Option<DeviceView<'_, E, S>>,
    ) -> Result<(), Error> {
        Err(Error::WithoutCuda)
    }

    pub fn fit_on_gpu(&mut self) -> Result<(), Error> {
        Err(Error::WithoutCuda)
    }
}

//! The runtime's simplest kernels. On these views a body is compiled for no CPU.

use super::place::OnGpu;
use crate::batch::{Element, Storage, View, ViewMut};
use crate::fuse;
use crate::fuse::error::Error;

pub fn fill<E: Element, S: Storage>(
    mut target: ViewMut<'_, E, S, OnGpu<'_>>,
    value: E,
) -> Result<(), Error> {
    fuse!(|mut target, value| target = value)
}

pub fn copy<E: Element, S: Storage, T: Storage>(
    mut target: ViewMut<'_, E, T, OnGpu<'_>>,
    source: View<'_, E, S, OnGpu<'_>>,
) -> Result<(), Error> {
    fuse!(|mut target, source| target = source)
}

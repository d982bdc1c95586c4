//! Memory on a GPU, as a view knows it.

use super::card::Card;
use super::driver::Ordered;
use crate::batch::view::Place;
use crate::batch::{Element, Storage, ViewMut};
use crate::fuse::Target;
use crate::fuse::error::Error;

/// The memory of a GPU that holds a view's elements, each scalar on its own size.
#[derive(Clone, Copy)]
pub struct OnGpu<'a> {
    pub card: &'a Card,
    pub memory: &'a dyn Ordered,
}

impl Place for OnGpu<'_> {
    type Error = Error;
}

/// A place that may be a GPU's memory, borrowed for `'a`.
pub trait GpuPlace<'a>: Target {
    /// Gives `None` if it is the CPU's.
    fn on_gpu(self) -> Option<OnGpu<'a>>;

    /// Panics if it is the CPU's.
    fn gpu_view_mut<E: Element, S: Storage>(
        view: ViewMut<'a, E, S, Self>,
    ) -> ViewMut<'a, E, S, OnGpu<'a>>;
}

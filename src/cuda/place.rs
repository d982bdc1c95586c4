//! Memory on a GPU, as a view knows it.

use super::card::Card;
use super::driver::Ordered;
use super::status::{Part, Status};
use crate::batch::view::Place;
use crate::batch::{Element, Storage, View, ViewMut};
use crate::fuse::Target;
use crate::fuse::error::Error;

/// The memory of a GPU that holds a view's elements, each scalar on its own size.
#[derive(Clone, Copy)]
pub struct OnGpu<'a> {
    pub card: &'a Card,
    pub memory: &'a dyn Ordered,
    /// `None` for memory that other code owns.
    pub status: Option<&'a Status>,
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

/// What a kernel does with a view.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Read,
    /// It may keep some of the old contents, or compute from them.
    Updated,
    Overwritten,
}

/// A view that a kernel gets.
#[derive(Clone)]
pub struct Access<'a> {
    pub place: OnGpu<'a>,
    pub status: Option<Part<'a>>,
    pub role: Role,
    /// Its buffer, if it is a `mut` operand.
    pub stored_in: Option<u32>,
}

impl<'a> Access<'a> {
    pub fn new<E: Element, S: Storage>(
        view: View<'_, E, S, impl GpuPlace<'a>>,
        role: Role,
    ) -> Self {
        let place = view.place().on_gpu().expect("a launch has only operands on a GPU");
        Self {
            place,
            status: place.status.map(|status| status.part(view.span())),
            role,
            stored_in: None,
        }
    }
}

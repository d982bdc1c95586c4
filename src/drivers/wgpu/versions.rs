//! wgpu's types, as a user's calls name them in any version that is turned on.

use core::any::Any;
use core::ops::Range;
use std::boxed::Box;

use super::api::Api;
use crate::runtime::Buffer;

/// `wgpu::Device`: of wgpu 31 with the feature `wgpu`, and of wgpu 30 with `wgpu-30`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the `Device` of a version of wgpu that alinea was built for",
    note = "alinea's feature `wgpu` is for wgpu 31, and `wgpu-30` for wgpu 30"
)]
pub trait WgpuDevice: PartialEq + Any {
    /// `wgpu::Queue`.
    type Queue;
    /// `wgpu::Buffer`.
    type Buffer: WgpuBuffer;
    /// `wgpu::BufferSlice`.
    type Slice<'a>;
    /// `wgpu::BindingResource`.
    type Binding<'a>;

    #[doc(hidden)]
    fn layer(&self, queue: &Self::Queue) -> Box<dyn Api>;
    #[doc(hidden)]
    fn within(api: &dyn Api) -> Option<(&Self, &Self::Queue)>;
    #[doc(hidden)]
    fn slice(buffer: &Self::Buffer, bytes: Range<u64>) -> Self::Slice<'_>;
    /// Gives `None` if the range is empty, or no binding can start there.
    #[doc(hidden)]
    fn binding<'a>(&self, buffer: &'a Self::Buffer, bytes: Range<u64>)
    -> Option<Self::Binding<'a>>;
}

/// `wgpu::Buffer`, of the same versions as [`WgpuDevice`].
pub trait WgpuBuffer: Buffer {}

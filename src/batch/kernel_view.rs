//! A batch as the argument of a kernel that is written by hand.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::span::Span;
use super::{Element, Soa, Storage, Strides};

/// Where the elements of a device batch lie. `lend` and `lend_mut` on a device view make one.
///
/// It needs neither `std` nor the feature `cuda`, so a kernel in Rust can take it by value. It has
/// the layout of `alinea::View` in the CUDA C++ header.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct KernelView<E, S = Soa> {
    base: *mut u8,
    len: usize,
    /// The position of element 0 within its block. It is 0 but in `Blocked`, and in the `Soa` of a
    /// struct of mixed widths, which is one long block.
    first: usize,
    strides: Strides,
    marker: PhantomData<(E, S)>,
}

impl<E: Element, S: Storage> KernelView<E, S> {
    #[cfg(feature = "cuda")]
    pub(crate) fn new(span: Span<E, S>) -> Self {
        let (base, (first, _)) = (span.base(), span.positions());
        Self { base, len: span.len(), first, strides: span.strides(), marker: PhantomData }
    }

    /// Returns the number of elements.
    #[inline(always)]
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Tests for having no elements.
    #[inline(always)]
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    fn span(&self) -> Span<E, S> {
        Span::new(self.base, self.len, self.strides).starting_at(self.first)
    }

    /// Returns an element, or `None` past the end.
    ///
    /// # Safety
    /// This must run on the device, in a kernel launched while the memory was lent. No other
    /// thread may be writing the element.
    #[inline(always)]
    #[must_use]
    pub unsafe fn get(&self, index: usize) -> Option<E> {
        // SAFETY: the index is in range, device memory is aligned, and the caller has the rest.
        (index < self.len).then(|| unsafe { self.span().read::<true>(index) })
    }

    /// Replaces an element. Panics past the end.
    ///
    /// # Safety
    /// As for [`get`](Self::get). The memory must have been lent mutably, and no other thread may
    /// be using the element.
    #[inline(always)]
    pub unsafe fn set(&self, index: usize, value: E) {
        assert!(index < self.len, "the index is past the end");
        // SAFETY: as in `get`.
        unsafe { self.span().write::<true>(index, value) }
    }
}

// SAFETY: it is `repr(C)`, and its one address is meant for the device.
#[cfg(feature = "cust")]
unsafe impl<E: Element, S: Storage> cust_core::DeviceCopy for KernelView<E, S> {}

// SAFETY: as above.
#[cfg(feature = "cuda")]
unsafe impl<E: Element, S: Storage> cudarc::driver::DeviceRepr for KernelView<E, S> {}

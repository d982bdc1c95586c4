//! A formula's own arrays.

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use std::vec::Vec;

use super::backend::{FormulaBackend, Subscript, Uniformity};
use super::index::{Access, Indexed, IndexedMut};
use super::sequence::ItemsMut;
use super::witness::{Masked, Witness};
use super::work::{Finished, Pending};
use crate::batch::Error;
use crate::fuse::On;
use crate::fuse::table::Length;
use crate::number::{Lanes, Primitive, Value};

/// Lanes make an array 16 times as large, so a longer one than this could overflow a thread's stack.
const MOST_INLINE: usize = 256;

/// Returns the `INLINE` of an [`Array`] of `len` items.
#[must_use]
pub const fn inline_len(len: usize) -> usize {
    if len <= MOST_INLINE { len } else { 0 }
}

/// `N` items: in place if `INLINE` is `N`, and else on the heap. No item straddles two cache lines.
#[repr(C, align(64))]
pub struct Array<V, const N: usize, const INLINE: usize>([V; INLINE], Vec<V>);

impl<V: Copy, const N: usize, const INLINE: usize> Array<V, N, INLINE> {
    #[inline(always)]
    pub fn filled(_declared: PhantomData<[V; N]>, item: V) -> Self {
        Self([item; INLINE], if const { INLINE == N } { Vec::new() } else { std::vec![item; N] })
    }
}

impl<V, const N: usize> Array<V, N, N> {
    #[inline(always)]
    pub fn new(items: [V; N]) -> Self {
        Self(items, Vec::new())
    }
}

impl<V, const N: usize, const INLINE: usize> Deref for Array<V, N, INLINE> {
    type Target = [V; N];

    #[inline(always)]
    fn deref(&self) -> &[V; N] {
        let items = if const { INLINE == N } { &self.0[..] } else { &self.1[..] };
        items.as_array().expect("it has `N` items")
    }
}

impl<V, const N: usize, const INLINE: usize> DerefMut for Array<V, N, INLINE> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [V; N] {
        let items = if const { INLINE == N } { &mut self.0[..] } else { &mut self.1[..] };
        items.as_mut_array().expect("it has `N` items")
    }
}

/// An array that is only ever indexed. A GPU keeps it in local memory.
pub struct Local<V, const N: usize, const INLINE: usize, B: FormulaBackend>(
    Array<V, N, INLINE>,
    B::Memory,
);

impl<V: Value<B> + 'static, const N: usize, const INLINE: usize, B: FormulaBackend>
    Local<V, N, INLINE, B>
{
    #[inline(always)]
    pub fn new(_: On<B>, items: Array<V, N, INLINE>) -> Self {
        let memory = B::allocate(N, false, |i| items[i]);
        Self(items, memory)
    }

    #[inline(always)]
    pub fn swap(&mut self, a: Lanes<usize, B>, b: Lanes<usize, B>) -> Pending<impl FnOnce(On<B>)> {
        swap(self, [a, b])
    }

    // Its methods keep to the mask, so there is nothing to restore.

    #[inline(always)]
    pub fn __kept(&self, _: On<B>, _: Witness<Masked>) {}

    #[inline(always)]
    pub fn __restore(&mut self, _: On<B>, _: Witness<Masked>, (): ()) {}
}

impl<V: Value<B> + 'static, const N: usize, const INLINE: usize, B: FormulaBackend> Indexed<B>
    for Local<V, N, INLINE, B>
{
    type Item = V;

    #[inline(always)]
    fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
        (N.into(), Uniformity::Known)
    }

    #[cfg_attr(optimized, inline(always))]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> V {
        B::read(
            Subscript { memory: Some(self.1), ..access.subscript(N) },
            N,
            #[inline(always)]
            |i| self.0[i],
        )
    }
}

impl<V: Value<B> + 'static, const N: usize, const INLINE: usize, B: FormulaBackend> IndexedMut<B>
    for Local<V, N, INLINE, B>
{
    #[cfg_attr(optimized, inline(always))]
    fn replace_item<P: Primitive>(&mut self, access: Access<P, B>, item: V) {
        B::write(
            Subscript { memory: Some(self.1), ..access.subscript(N) },
            &mut *self.0,
            access.on.mask,
            item,
        );
    }
}

#[inline(always)]
fn swap<B: FormulaBackend>(
    items: &mut impl IndexedMut<B>,
    [a, b]: [Lanes<usize, B>; 2],
) -> Pending<impl FnOnce(On<B>)> {
    Pending::new(
        #[inline(always)]
        move |on| {
            let (a, b) = (Access::of_method(on, a, ARRAY), Access::of_method(on, b, ARRAY));
            let (first, second) = (items.item_at(a), items.item_at(b));
            items.replace_item(a.checked_before(), second);
            items.replace_item(b.checked_before(), first);
        },
    )
}

const ARRAY: &Error = &Error::indexing("the array");

/// An array finds these before the methods of a slice.
pub trait ArrayMethods<V, B: FormulaBackend, const N: usize> {
    fn swap(&mut self, a: Lanes<usize, B>, b: Lanes<usize, B>) -> Pending<impl FnOnce(On<B>)>;
    fn iter_mut(&mut self) -> Finished<ItemsMut<'_, V, B, N>>;
}

impl<V: Value<B> + 'static, B: FormulaBackend, const N: usize> ArrayMethods<V, B, N> for [V; N] {
    #[inline(always)]
    fn swap(&mut self, a: Lanes<usize, B>, b: Lanes<usize, B>) -> Pending<impl FnOnce(On<B>)> {
        swap(self, [a, b])
    }

    #[inline(always)]
    fn iter_mut(&mut self) -> Finished<ItemsMut<'_, V, B, N>> {
        Finished(ItemsMut::new(self))
    }
}

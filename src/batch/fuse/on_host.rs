//! What the CPU's loops ask of an operand, and the operands that need no memory.
#![allow(unsafe_code)]

use core::ops::Range;

use super::operand::{Broadcast, Flag};
use super::{Index, Operand};
use crate::batch::Element;
use crate::batch::element::Shape;
use crate::batch::transfer::Indices;
use crate::number::lanes::isa::{Isa, each_lane};
use crate::number::{LaneMask, Lanes};

/// An operand that the CPU can reach. It is copied into each loop, where it stays in registers.
pub trait OnHost: Operand + Sync {
    /// The bytes that one element takes.
    const BYTES: usize = 0;
    /// The number of places in memory that a sweep walks along at once.
    const STREAMS: usize = 0;

    /// Returns another handle to the same elements.
    ///
    /// # Safety
    /// It must not outlive the call, and threads must not write the same 64 elements at once.
    #[inline(always)]
    unsafe fn alias(&self) -> Self
    where
        Self: Sized,
    {
        // SAFETY: operands have no destructor, and the caller keeps the accesses apart.
        unsafe { core::ptr::read(self) }
    }

    /// # Safety
    /// The elements `at` must be below the operand's length.
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> Self::Value<I>;

    /// Asks for blocks to be brought into the cache. They may lie past the end.
    #[inline(always)]
    fn prefetch(&self, _blocks: Range<usize>) {}

    /// Returns a handle for `blocks` alone. If the body overwrites the operand, the handle may
    /// write to the front of `scratch` instead, for [`flush`](Self::flush) to deliver.
    ///
    /// # Safety
    /// As for `alias`.
    #[inline(always)]
    unsafe fn stage(&self, _blocks: Range<usize>, _scratch: &mut &mut [u8]) -> Self
    where
        Self: Sized,
    {
        // SAFETY: the caller's contract is the same.
        unsafe { self.alias() }
    }

    /// Streams what `staged` wrote to its place.
    ///
    /// # Safety
    /// `staged` must come from `stage` with the same `blocks`, which are this thread's alone.
    #[inline(always)]
    unsafe fn flush(&self, _staged: &Self, _blocks: Range<usize>) {}

    /// Stores the value, if the operand is `mut`.
    ///
    /// # Safety
    /// As for `load`.
    #[inline(always)]
    unsafe fn store<I: Isa, At: Indices>(&self, _: At, _: Self::Value<I>) {}
}

impl OnHost for () {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) {}
}

impl<First: OnHost, Rest: OnHost> OnHost for (First, Rest)
where
    First::Place: super::Meets<Rest::Place>,
{
    const BYTES: usize = First::BYTES + Rest::BYTES;
    const STREAMS: usize = First::STREAMS + Rest::STREAMS;

    #[inline(always)]
    fn prefetch(&self, blocks: Range<usize>) {
        self.0.prefetch(blocks.clone());
        self.1.prefetch(blocks);
    }

    #[inline(always)]
    unsafe fn stage(&self, blocks: Range<usize>, scratch: &mut &mut [u8]) -> Self {
        // SAFETY: the caller's contract is the same.
        unsafe { (self.0.stage(blocks.clone(), scratch), self.1.stage(blocks, scratch)) }
    }

    #[inline(always)]
    unsafe fn flush(&self, staged: &Self, blocks: Range<usize>) {
        // SAFETY: the caller's contract is the same.
        unsafe {
            self.0.flush(&staged.0, blocks.clone());
            self.1.flush(&staged.1, blocks);
        }
    }

    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> Self::Value<I> {
        // SAFETY: the operands have one length.
        unsafe { (self.0.load::<I, At>(at), self.1.load::<I, At>(at)) }
    }

    #[inline(always)]
    unsafe fn store<I: Isa, At: Indices>(&self, at: At, (first, rest): Self::Value<I>) {
        // SAFETY: the operands have one length.
        unsafe {
            self.0.store::<I, At>(at, first);
            self.1.store::<I, At>(at, rest);
        }
    }
}

impl<E: Element> OnHost for Broadcast<E> {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) -> E::In<I> {
        E::assemble(
            #[inline(always)]
            |c| self.0.scalar(c).into(),
        )
    }
}

impl OnHost for Flag {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) -> LaneMask<I> {
        self.0.into()
    }
}

impl OnHost for Index {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> Lanes<u32, I> {
        if At::CONSECUTIVE {
            Lanes::<u32, I>(each_lane!(I, u32, |lane| lane as u32)) + at.index(0) as u32
        } else {
            Lanes(each_lane!(I, u32, |lane| at.index(lane) as u32))
        }
    }
}

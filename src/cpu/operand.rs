//! What each operand of `fuse!` does in the CPU's loop.

use core::marker::PhantomData;
use core::ops::Range;

use super::dispatch::BackEnds;
use super::index::{At, Indices, Len};
use super::log::ScatterLog;
use super::shuffle::Shuffles;
use crate::batch::element::Anatomy;
use crate::batch::view::Host;
use crate::batch::{Arrangement, Element, View, ViewMut};
use crate::fuse::bundle::{Bundle, Joined};
use crate::fuse::operand::{Broadcast, Index, Switch};
use crate::fuse::place::Unplaced;
use crate::fuse::range::Counting;
use crate::fuse::{Meets, Operand, Target};
use crate::number::lanes::isa::each_lane;
use crate::number::{Int, Lanes, Primitive};

impl Target for Host {
    type BackEnds = BackEnds;
}

impl Target for Unplaced {
    type BackEnds = BackEnds;
}

/// A place that may be the CPU's memory.
pub trait CpuPlace: Target {
    fn is_on_cpu(self) -> bool;

    /// Panics unless it is on the CPU.
    fn host_view_mut<E: Element, S: Arrangement>(
        view: ViewMut<'_, E, S, Self>,
    ) -> ViewMut<'_, E, S>;

    /// Panics unless it is on the CPU.
    fn host_view<E: Element, S: Arrangement>(view: View<'_, E, S, Self>) -> View<'_, E, S>;
}

impl CpuPlace for Host {
    #[inline(always)]
    fn is_on_cpu(self) -> bool {
        true
    }

    #[inline(always)]
    fn host_view_mut<E: Element, S: Arrangement>(view: ViewMut<'_, E, S>) -> ViewMut<'_, E, S> {
        view
    }

    #[inline(always)]
    fn host_view<E: Element, S: Arrangement>(view: View<'_, E, S>) -> View<'_, E, S> {
        view
    }
}

/// An operand that the CPU can reach.
pub trait CpuOperand: Operand {
    /// What a loop over the length `'n` holds of it. Each loop keeps a copy in registers.
    type Handle<'n>: Copy + Sync;

    /// The bytes that one element takes.
    const BYTES: usize = 0;
    /// The number of sequential streams of memory that a sweep reads.
    const STREAMS: usize = 0;
    /// Whether there is an `add` operand in it.
    const ADDS: bool = false;
    /// Whether a componentwise body may take it [`Unsorted`](super::index::Unsorted): it is a
    /// single float, or vectors of floats with nothing between them.
    const MAY_STAY_UNSORTED: bool = false;

    /// Returns the number of entries in its tables, on which a body's cost may depend.
    #[inline(always)]
    fn table_entries(&self) -> usize {
        0
    }

    fn open<'n>(&self, len: Len<'n>) -> Self::Handle<'n>;

    fn load<'n, I: Shuffles, X: Indices>(
        handle: &Self::Handle<'n>,
        at: At<'n, I, X>,
    ) -> Self::Value<I>;

    /// Stores the value in place of what `load` gave, if the operand is `mut`.
    #[inline(always)]
    fn store<'n, I: Shuffles, X: Indices>(
        _: &Self::Handle<'n>,
        _: At<'n, I, X>,
        _loaded: &Self::Value<I>,
        _: Self::Value<I>,
    ) {
    }

    /// Prefetches some blocks of each batch or view. They may lie past the end.
    #[inline(always)]
    fn prefetch(_: &Self::Handle<'_>, _blocks: Range<usize>) {}

    /// Numbers each `add` operand from `count` on, and visits it.
    fn for_each_destination(
        &mut self,
        _count: &mut u32,
        _: &mut dyn FnMut(usize, &mut dyn Destination),
    ) {
    }
}

/// The elements that a scatter-add goes to, or some of them.
pub trait Destination: Send {
    fn apply(&mut self, log: &ScatterLog);

    #[cfg(feature = "rayon")]
    fn len(&self) -> usize;

    /// Applies some slots, all of which fall in these elements. The first has the index `start`.
    #[cfg(feature = "rayon")]
    fn apply_slots(&mut self, start: usize, log: &ScatterLog, slots: &[u32]);

    #[cfg(feature = "rayon")]
    fn split(&mut self, middle: usize, visit: &mut dyn FnMut([&mut dyn Destination; 2]));
}

/// Visits a call's `add` operands with their numbers, and returns how many there are.
pub type Destinations<'r> = dyn FnMut(&mut dyn FnMut(usize, &mut dyn Destination)) -> usize + 'r;

impl<First: CpuOperand<Place: Meets<Rest::Place>>, Rest: CpuOperand> CpuOperand for (First, Rest) {
    type Handle<'n> = (First::Handle<'n>, Rest::Handle<'n>);

    const BYTES: usize = First::BYTES + Rest::BYTES;
    const STREAMS: usize = First::STREAMS + Rest::STREAMS;
    const ADDS: bool = First::ADDS || Rest::ADDS;
    const MAY_STAY_UNSORTED: bool = First::MAY_STAY_UNSORTED && Rest::MAY_STAY_UNSORTED;

    #[inline(always)]
    fn table_entries(&self) -> usize {
        self.0.table_entries().saturating_add(self.1.table_entries())
    }

    #[inline(always)]
    fn open<'n>(&self, len: Len<'n>) -> Self::Handle<'n> {
        (self.0.open(len), self.1.open(len))
    }

    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(
        handle: &Self::Handle<'n>,
        at: At<'n, I, X>,
    ) -> Self::Value<I> {
        (First::load(&handle.0, at), Rest::load(&handle.1, at))
    }

    #[inline(always)]
    fn store<'n, I: Shuffles, X: Indices>(
        handle: &Self::Handle<'n>,
        at: At<'n, I, X>,
        loaded: &Self::Value<I>,
        value: Self::Value<I>,
    ) {
        First::store(&handle.0, at, &loaded.0, value.0);
        Rest::store(&handle.1, at, &loaded.1, value.1);
    }

    #[inline(always)]
    fn prefetch(handle: &Self::Handle<'_>, blocks: Range<usize>) {
        First::prefetch(&handle.0, blocks.clone());
        Rest::prefetch(&handle.1, blocks);
    }

    fn for_each_destination(
        &mut self,
        count: &mut u32,
        visit: &mut dyn FnMut(usize, &mut dyn Destination),
    ) {
        self.0.for_each_destination(count, visit);
        self.1.for_each_destination(count, visit);
    }
}

impl<O: CpuOperand, K: Copy> CpuOperand for Bundle<O, K> {
    type Handle<'n> = O::Handle<'n>;

    #[inline(always)]
    fn table_entries(&self) -> usize {
        self.0.table_entries()
    }

    #[inline(always)]
    fn open<'n>(&self, len: Len<'n>) -> Self::Handle<'n> {
        self.0.open(len)
    }

    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(
        parts: &Self::Handle<'n>,
        at: At<'n, I, X>,
    ) -> Self::Value<I> {
        Joined(O::load(parts, at), PhantomData)
    }
}

/// An operand that reads no memory, and so is its own handle.
pub trait Unbranded: Operand + Copy + Sync {
    /// Whether it is at most one float, the same in every lane.
    const IS_SINGLE: bool = false;

    fn value<I: Shuffles, X: Indices>(&self, at: X) -> Self::Value<I>;
}

impl<O: Unbranded> CpuOperand for O {
    type Handle<'n> = Self;

    const MAY_STAY_UNSORTED: bool = O::IS_SINGLE;

    #[inline(always)]
    fn open<'n>(&self, _: Len<'n>) -> Self::Handle<'n> {
        *self
    }

    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(
        handle: &Self::Handle<'n>,
        at: At<'n, I, X>,
    ) -> Self::Value<I> {
        handle.value::<I, X>(at.indices())
    }
}

impl Unbranded for () {
    const IS_SINGLE: bool = true;

    #[inline(always)]
    fn value<I: Shuffles, X: Indices>(&self, _: X) {}
}

impl<E: Element> Unbranded for Broadcast<E> {
    const IS_SINGLE: bool = E::IS_FLOATS && E::COMPONENTS == 1;

    #[inline(always)]
    fn value<I: Shuffles, X: Indices>(&self, _: X) -> E::In<I> {
        self.0.in_every_lane()
    }
}

impl Unbranded for Switch {
    #[inline(always)]
    fn value<I: Shuffles, X: Indices>(&self, _: X) -> bool {
        self.0
    }
}

impl Unbranded for Index {
    #[inline(always)]
    fn value<I: Shuffles, X: Indices>(&self, at: X) -> Lanes<u32, I> {
        Counting { start: 0, len: 0 }.value::<I, X>(at)
    }
}

impl<N: Int> Unbranded for Counting<N> {
    #[inline(always)]
    fn value<I: Shuffles, X: Indices>(&self, at: X) -> Lanes<N, I> {
        if X::CONSECUTIVE {
            let first = self.start.wrapping_add(at.index(0).convert());
            Lanes::<N, I>(each_lane!(I, N, |lane| lane.convert())) + first
        } else {
            Lanes::<N, I>(each_lane!(I, N, |lane| at.index(lane).convert())) + self.start
        }
    }
}

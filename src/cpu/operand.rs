//! What each operand of `fuse!` does in the CPU's loop.

use super::dispatch::BackEnds;
use super::index::{At, Indices, Len};
use super::memory::{Bits, Elements, Encoded, Strips};
use super::shuffle::Shuffles;
use crate::batch::element::Components;
use crate::batch::strides::Arranged;
use crate::batch::view::Host;
use crate::batch::{Arrangement, BitMask, Element, EncodedView, View};
use crate::fuse::operand::{Broadcast, Flag, Index};
use crate::fuse::{Lookup, Meets, Operand, Reader, Table, Target, Writer};
use crate::number::Lanes;
use crate::number::lanes::isa::each_lane;

impl Target for Host {
    type BackEnds = BackEnds;
    type Rows<'a, E: Element, S: Arrangement> = View<'a, E, S>;
}

/// An operand that the CPU can reach.
pub trait CpuOperand: Operand {
    /// What a loop over the length `'n` holds of it. Each loop keeps a copy in registers.
    type Handle<'n>: Copy + Sync;

    /// The bytes that one element takes.
    const BYTES: usize = 0;
    /// The number of places in memory that a sweep walks along at once.
    const PLACES: usize = 0;

    fn open<'n>(self, len: Len<'n>) -> Self::Handle<'n>;

    fn load<'n, I: Shuffles, X: Indices>(
        handle: &Self::Handle<'n>,
        at: At<'n, I, X>,
    ) -> Self::Value<I>;

    /// Stores the value, if the operand is `mut`.
    #[inline(always)]
    fn store<'n, I: Shuffles, X: Indices>(
        _: &Self::Handle<'n>,
        _: At<'n, I, X>,
        _: Self::Value<I>,
    ) {
    }

    /// Visits the memory of each batch or view. `overwritten` has a bit for each operand.
    #[inline(always)]
    fn for_each_strips(
        _: &mut Self::Handle<'_>,
        _overwritten: u64,
        _: &mut impl FnMut(Strips<'_>),
    ) {
    }
}

impl<First: CpuOperand<Place: Meets<Rest::Place>>, Rest: CpuOperand> CpuOperand for (First, Rest) {
    type Handle<'n> = (First::Handle<'n>, Rest::Handle<'n>);

    const BYTES: usize = First::BYTES + Rest::BYTES;
    const PLACES: usize = First::PLACES + Rest::PLACES;

    #[inline(always)]
    fn open<'n>(self, len: Len<'n>) -> Self::Handle<'n> {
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
        value: Self::Value<I>,
    ) {
        First::store(&handle.0, at, value.0);
        Rest::store(&handle.1, at, value.1);
    }

    #[inline(always)]
    fn for_each_strips(
        handle: &mut Self::Handle<'_>,
        overwritten: u64,
        visit: &mut impl FnMut(Strips<'_>),
    ) {
        First::for_each_strips(&mut handle.0, overwritten, visit);
        Rest::for_each_strips(&mut handle.1, overwritten >> 1, visit);
    }
}

/// Writes the items of [`CpuOperand`] whose signatures are long and whose bodies are short.
macro_rules! items {
    (open |$operand:pat_param, $len:pat_param| -> $Handle:ty $open:block $($rest:tt)*) => {
        type Handle<'n> = $Handle;

        #[inline(always)]
        fn open<'n>(self, $len: Len<'n>) -> Self::Handle<'n> {
            let $operand = self;
            $open
        }

        items!($($rest)*);
    };
    (load |$handle:pat_param, $at:pat_param| $load:block $($rest:tt)*) => {
        #[inline(always)]
        fn load<'n, I: Shuffles, X: Indices>($handle: &Self::Handle<'n>, $at: At<'n, I, X>) -> Self::Value<I> $load

        items!($($rest)*);
    };
    (stores $($rest:tt)*) => {
        #[inline(always)]
        fn store<'n, I: Shuffles, X: Indices>(handle: &Self::Handle<'n>, at: At<'n, I, X>, value: Self::Value<I>) {
            handle.store(at, value);
        }

        items!($($rest)*);
    };
    (has strips) => {
        const BYTES: usize = size_of::<E>();
        const PLACES: usize =
            if matches!(S::ARRANGED, Arranged::Soa | Arranged::Scattered) { E::COMPONENTS } else { 1 };

        #[inline(always)]
        fn for_each_strips(handle: &mut Self::Handle<'_>, overwritten: u64, visit: &mut impl FnMut(Strips<'_>)) {
            visit(handle.strips(overwritten & 1 == 1));
        }
    };
    () => {};
}

impl<'a, E: Element, S: Arrangement, const STARTS_BLOCK: bool> CpuOperand
    for Reader<'a, E, S, Host, STARTS_BLOCK>
{
    items! {
        open |Reader(view), len| -> Elements<'n, 'a, E, S, STARTS_BLOCK, false> { Elements::of(view, len) }
        load |elements, at| { elements.load(at) }
        has strips
    }
}

impl<'a, E: Element, S: Arrangement, const STARTS_BLOCK: bool> CpuOperand
    for Writer<'a, E, S, Host, STARTS_BLOCK>
{
    items! {
        open |Writer(view), len| -> Elements<'n, 'a, E, S, STARTS_BLOCK, true> { Elements::of_mut(view, len) }
        load |elements, at| { elements.load(at) }
        stores
        has strips
    }
}

impl<'a, E: Element> CpuOperand for EncodedView<'a, E> {
    items! {
        open |view, len| -> Encoded<'n, 'a, E> { Encoded::of(view, len) }
        load |encoded, at| { encoded.load(at) }
    }
}

impl<'a> CpuOperand for &'a BitMask {
    items! {
        open |mask, len| -> Bits<'n, 'a, false> { Bits::of(mask, len) }
        load |bits, at| { bits.load(at) }
    }
}

impl<'a> CpuOperand for &'a mut BitMask {
    items! {
        open |mask, len| -> Bits<'n, 'a, true> { Bits::of_mut(mask, len) }
        load |bits, at| { bits.load(at) }
        stores
    }
}

impl<'a, E: Element, S: Arrangement> CpuOperand for Lookup<'a, E, S, Host> {
    items! {
        open |Lookup(view), _| -> View<'a, E, S> { view }
        load |view, _| { Table::new(*view) }
    }
}

impl<E: Element> CpuOperand for Broadcast<E> {
    items! {
        open |Broadcast(value), _| -> E { value }
        load |value, _| { E::assemble(#[inline(always)] |c| value.scalar(c).into()) }
    }
}

impl CpuOperand for Flag {
    items! {
        open |Flag(flag), _| -> bool { flag }
        load |flag, _| { (*flag).into() }
    }
}

impl CpuOperand for Index {
    items! {
        open |_, _| -> () {}
        load |_, at| {
            if X::CONSECUTIVE {
                Lanes::<u32, I>(each_lane!(I, u32, |lane| lane as u32)) + at.indices().index(0) as u32
            } else {
                Lanes(each_lane!(I, u32, |lane| at.indices().index(lane) as u32))
            }
        }
    }
}

impl CpuOperand for () {
    items! {
        open |(), _| -> () {}
        load |_, _| {}
    }
}

//! A call with `add` operands: a few elements note their additions, and those are applied in order.

use core::cell::Cell;
use core::marker::PhantomData;

use super::index::{At, Indices, Len, Share};
use super::log::{self, Log, Logs};
use super::operand::{CpuOperand, CpuPlace, Receiver, Receivers};
use super::shuffle::Shuffles;
use crate::batch::float_mode::in_default_mode;
use crate::batch::{Arrangement, Element, Error, ViewMut};
use crate::fuse::scatter::{Adder, Sums};
use crate::number::{Lanes, Scalar};

/// The elements whose additions one thread notes before it applies them.
pub const PIECE: usize = 128;
/// A target of up to this many bytes is likely to stay in a core's own cache.
const CACHED: usize = 1 << 20;

impl<E: Element, S: Arrangement, P: CpuPlace> CpuOperand for Sums<'_, E, S, P> {
    /// The number of its log, and its length.
    type Handle<'n> = [u32; 2];

    const ADDS: bool = true;

    #[inline(always)]
    fn open<'n>(&self, _: Len<'n>) -> Self::Handle<'n> {
        [self.number, self.view.len() as u32]
    }

    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(
        &[log, len]: &Self::Handle<'n>,
        _: At<'n, I, X>,
    ) -> Adder<E, I> {
        Adder { log, cursor: Lanes::ZERO, len: len.into(), site: None, element: PhantomData }
    }

    #[inline(always)]
    fn store<'n, I: Shuffles, X: Indices>(
        &[log, _]: &Self::Handle<'n>,
        at: At<'n, I, X>,
        _: &Adder<E, I>,
        _: Adder<E, I>,
    ) {
        let at = at.indices();
        log::end_step(log, I::WIDTH, at.index(I::WIDTH - 1) - at.index(0) + 1);
    }

    fn for_each_receiver(
        &mut self,
        count: &mut u32,
        visit: &mut dyn FnMut(usize, &mut dyn Receiver),
    ) {
        self.number = core::mem::replace(count, *count + 1);
        visit(self.number as usize, &mut P::host_view_mut(self.view.view_mut()));
    }
}

impl<E: Element, S: Arrangement> Receiver for ViewMut<'_, E, S> {
    #[cfg(feature = "rayon")]
    fn len(&self) -> usize {
        ViewMut::len(self)
    }

    fn receive(&mut self, log: &Log) {
        if ViewMut::len(self) * size_of::<E>() > CACHED {
            // The additions would wait for memory a few at a time.
            log.indices[..log.used].iter().for_each(|&index| self.view().prefetch(index as usize));
        }
        log.for_each_slot(adder(self.view_mut(), 0, log));
    }

    #[cfg(feature = "rayon")]
    fn receive_slots(&mut self, start: usize, log: &Log, slots: &[u32]) {
        slots.iter().map(|&slot| slot as usize).for_each(adder(self.view_mut(), start, log));
    }

    #[cfg(feature = "rayon")]
    fn split(&mut self, middle: usize, visit: &mut dyn FnMut([&mut dyn Receiver; 2])) {
        let middle = middle.min(ViewMut::len(self));
        let (mut left, mut right) = self.view_mut().split_at(middle).expect("it is within");
        visit([&mut left, &mut right]);
    }
}

/// Returns what applies a slot of a log to the part of its target from `start` on.
#[inline(always)]
fn adder<E: Element, S: Arrangement>(
    mut part: ViewMut<'_, E, S>,
    start: usize,
    log: &Log,
) -> impl FnMut(usize) {
    let (indices, terms) = (&log.indices[..log.used], log.terms::<E>());
    #[inline(always)]
    move |slot| {
        if let Some(term) = terms.get(slot) {
            part.add_if_present((indices[slot] as usize).wrapping_sub(start), term);
        }
    }
}

/// Runs `sweep` over the elements, and applies what it notes.
pub fn in_turn<'n>(
    mut rest: Share<'n>,
    receivers: &mut Receivers<'_>,
    sweep: &dyn Fn(Share<'n>),
) -> Result<(), Error> {
    std::thread_local! {
        static SPARE: Cell<Option<Logs>> = const { Cell::new(None) };
    }
    let (mut logs, count) = (SPARE.take().unwrap_or_default(), receivers(&mut |_, _| {}));
    in_default_mode(|| {
        while rest.len() > 0 {
            let piece = rest.take(PIECE);
            log::record(&mut logs, count, || sweep(piece))?;
            receivers(&mut |number, receiver| receiver.receive(&logs[number]));
        }
        SPARE.set(Some(logs));
        Ok(())
    })
}

//! A call with scatters: a chunk of elements logs its writes, and those are applied in order.

use core::cell::Cell;
use core::marker::PhantomData;

use super::index::{At, Indices, Len, Share};
use super::log::{self, ScatterLog, ScatterLogs};
use super::operand::{CpuOperand, CpuPlace, Destination, Destinations};
use super::shuffle::Shuffles;
use crate::batch::float_mode::in_default_mode;
use crate::batch::view::Host;
use crate::batch::{Arrangement, Element, Error, ViewMut};
use crate::fuse::scatter::{Adder, Updated, Updates};

/// The elements whose additions one thread logs before it applies them.
pub const CHUNK: usize = 128;
/// A destination of up to this many bytes is likely to stay in a core's own cache.
const CACHED: usize = 1 << 20;

impl<E: Element, S: Arrangement, P: CpuPlace, U: Updates<E>> CpuOperand
    for Updated<'_, E, S, P, U>
{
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
        Adder { log, len: len.into(), update: U::UPDATE, site: None, element: PhantomData }
    }

    #[inline(always)]
    fn store<'n, I: Shuffles, X: Indices>(
        &[log, _]: &Self::Handle<'n>,
        at: At<'n, I, X>,
        _: &Adder<E, I>,
        _: Adder<E, I>,
    ) {
        let at = at.indices();
        log::end_invocation(log, I::WIDTH, at.index(I::WIDTH - 1) - at.index(0) + 1);
    }

    fn for_each_destination(
        &mut self,
        count: &mut u32,
        visit: &mut dyn FnMut(usize, &mut dyn Destination),
    ) {
        self.number = core::mem::replace(count, *count + 1);
        visit(
            self.number as usize,
            &mut Updated::<_, _, _, U>::new(P::host_view_mut(self.view.view_mut())),
        );
    }
}

impl<E: Element, S: Arrangement, U: Updates<E>> Destination for Updated<'_, E, S, Host, U> {
    #[cfg(feature = "rayon")]
    fn len(&self) -> usize {
        self.view.len()
    }

    fn apply(&mut self, log: &ScatterLog) {
        if self.view.len() * size_of::<E>() > CACHED {
            // The additions would wait for memory a few at a time.
            log.indices[..log.used]
                .iter()
                .for_each(|&index| self.view.view().prefetch(index as usize));
        }
        log.for_each_slot(applier::<E, S, U>(self.view.view_mut(), 0, log));
    }

    #[cfg(feature = "rayon")]
    fn apply_slots(&mut self, start: usize, log: &ScatterLog, slots: &[u32]) {
        slots.iter().map(|&slot| slot as usize).for_each(applier::<E, S, U>(
            self.view.view_mut(),
            start,
            log,
        ));
    }

    #[cfg(feature = "rayon")]
    fn split(&mut self, middle: usize, visit: &mut dyn FnMut([&mut dyn Destination; 2])) {
        let middle = middle.min(self.view.len());
        let (left, right) = self.view.view_mut().split_at(middle).expect("it is within");
        visit([&mut Updated::<_, _, _, U>::new(left), &mut Updated::<_, _, _, U>::new(right)]);
    }
}

/// Returns what applies a slot of a log to the part of its destination from `start` on.
#[inline(always)]
fn applier<E: Element, S: Arrangement, U: Updates<E>>(
    mut part: ViewMut<'_, E, S>,
    start: usize,
    log: &ScatterLog,
) -> impl FnMut(usize) {
    let (indices, terms) = (&log.indices[..log.used], log.terms::<E>());
    #[inline(always)]
    move |slot| {
        if let Some(term) = terms.get(slot) {
            U::apply(&mut part, (indices[slot] as usize).wrapping_sub(start), term);
        }
    }
}

/// Runs `sweep` over the elements, and applies what it logs.
pub fn sequentially<'n>(
    mut rest: Share<'n>,
    destinations: &mut Destinations<'_>,
    sweep: &dyn Fn(Share<'n>),
) -> Result<(), Error> {
    std::thread_local! {
        static SPARE: Cell<Option<ScatterLogs>> = const { Cell::new(None) };
    }
    let (mut logs, count) = (SPARE.take().unwrap_or_default(), destinations(&mut |_, _| {}));
    in_default_mode(|| {
        while rest.len() > 0 {
            let chunk = rest.take(CHUNK);
            log::record(&mut logs, count, || sweep(chunk))?;
            destinations(&mut |number, destination| destination.apply(&logs[number]));
        }
        SPARE.set(Some(logs));
        Ok(())
    })
}

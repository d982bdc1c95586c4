//! The log of a thread's scatter-adds, each an index and a term, until they are applied.

use core::cell::Cell;
use core::mem::{ManuallyDrop, forget, take};
use std::boxed::Box;
use std::vec::Vec;

use super::shuffle::Shuffles;
use crate::batch::owned::reserve_for;
use crate::batch::span::Span;
use crate::batch::{Aos, Element, Error, Strided, View};
use crate::fuse::fault;
use crate::number::Lanes;

/// One for each `add` operand of a call.
pub type ScatterLogs = Box<[ScatterLog]>;

std::thread_local! {
    /// Those of the innermost call.
    static CURRENT: Cell<Option<ScatterLogs>> = const { Cell::new(None) };
}

/// Each statement that some lanes execute takes a slot for every lane.
#[derive(Default)]
pub struct ScatterLog {
    /// Past the destination's end where a lane adds nothing.
    pub indices: Vec<u32>,
    terms: Vec<u8>,
    pub used: usize,
    invocations: Vec<Invocation>,
    /// Why the log could not grow, and so lacks some additions.
    refusal: Option<Error>,
}

/// One invocation of the body.
#[derive(Clone, Copy)]
struct Invocation {
    start: usize,
    end: usize,
    width: usize,
    /// The lanes after these repeat an element.
    distinct: usize,
}

/// Makes `items` at least `len` long.
pub fn lengthen<T: Default>(items: &mut Vec<T>, len: usize) -> Result<(), Error> {
    reserve_for(items, len).map(|()| items.resize_with(len.max(items.len()), T::default))
}

/// Empties `count` logs, and has the bodies that `run` calls on this thread write in them.
pub fn record(logs: &mut ScatterLogs, count: usize, run: impl FnOnce()) -> Result<(), Error> {
    if logs.len() < count {
        let mut more = take(logs).into_vec();
        lengthen(&mut more, count)?;
        *logs = more.into();
    }
    for log in &mut *logs {
        (log.used, log.refusal) = (0, None);
        log.invocations.clear();
    }
    let outer = CURRENT.replace(Some(take(logs)));
    run();
    *logs = CURRENT.replace(outer).expect("a body puts its logs back");
    logs.iter().find_map(|log| log.refusal.as_ref()).map_or(Ok(()), |refusal| Err(*refusal))
}

/// Changes a log of the current call. Within `with`, that would leave the body's instruction set.
#[inline(always)]
fn edit(number: u32, change: impl FnOnce(&mut ScatterLog)) {
    let mut logs = CURRENT.take().expect("an `add` operand stays within its body");
    change(&mut logs[number as usize]);
    // With code to drop the logs in a panic, `with` would be too long to inline.
    let logs = ManuallyDrop::new(logs);
    CURRENT.with(|current| forget(current.replace(Some(ManuallyDrop::into_inner(logs)))));
}

#[cfg_attr(optimized, inline(always))]
pub fn append<E: Element, I: Shuffles>(number: u32, indices: Lanes<u32, I>, terms: E::In<I>) {
    edit(
        number,
        #[inline(always)]
        |log| {
            let (start, end, size) = (log.used, log.used + I::WIDTH, size_of::<E>());
            if (end <= log.indices.len() && end * size <= log.terms.len()) || log.grow_to(end, size)
            {
                log.indices[start..end].copy_from_slice(bytemuck::cast_slice(&[indices.0]));
                Span::<E, Aos>::store_at_start::<I>(&mut log.terms[start * size..], terms);
                log.used = end;
            }
        },
    );
}

/// Ends an invocation of the body, in which the first `distinct` of `width` lanes had elements of their own.
pub fn end_invocation(number: u32, width: usize, distinct: usize) {
    edit(number, |log| {
        let start = log.invocations.last().map_or(0, |invocation| invocation.end);
        let len = log.invocations.len();
        if len < log.invocations.capacity()
            || log.grow(|log| reserve_for(&mut log.invocations, 2 * len + 4))
        {
            log.invocations.push(Invocation { start, end: log.used, width, distinct });
        }
    });
}

impl ScatterLog {
    /// Allocates `slots` terms of `size` bytes.
    #[cold]
    fn grow_to(&mut self, slots: usize, size: usize) -> bool {
        self.grow(|log| {
            let slots = u32::try_from(slots).ok().and_then(u32::checked_next_power_of_two);
            let slots = slots.ok_or(Error::TooManyAdditions)? as usize;
            lengthen(&mut log.terms, slots.saturating_mul(size))?;
            lengthen(&mut log.indices, slots)
        })
    }

    /// Tells whether `allocate` has succeeded. If it cannot, the call fails.
    #[cold]
    fn grow(&mut self, allocate: impl FnOnce(&mut Self) -> Result<(), Error>) -> bool {
        if fault::is_reported() {
            return false;
        }
        self.refusal = allocate(self).err();
        if self.refusal.is_some() {
            // This only ends the body's loops: `record` gives the error.
            fault::report(&Error::TooManyAdditions);
        }
        self.refusal.is_none()
    }

    /// Visits the slots in the order of the plain loop: element by element.
    #[inline(always)]
    pub fn for_each_slot(&self, mut visit: impl FnMut(usize)) {
        for &Invocation { start, end, width, distinct } in &self.invocations {
            // This spares the visitor its own test of each slot.
            let end = end.min(self.used);
            if end - start == width {
                (start..end.min(start + distinct)).for_each(&mut visit);
                continue;
            }
            if end - start == 2 * width {
                for slot in start..(end - width).min(start + distinct) {
                    visit(slot);
                    visit(slot + width);
                }
                continue;
            }
            for mut slot in start..start + distinct {
                while slot < end {
                    visit(slot);
                    slot += width;
                }
            }
        }
    }

    #[inline(always)]
    pub fn terms<E: Element>(&self) -> View<'_, E, Strided> {
        View::from_bytes(&self.terms, 0, size_of::<E>(), self.used).expect("the terms were logged")
    }
}

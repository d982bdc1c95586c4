//! The additions that a thread's body has asked for, until they are applied.

use core::cell::Cell;
use std::boxed::Box;
use std::vec::Vec;

use super::shuffle::Shuffles;
use crate::batch::span::Span;
use crate::batch::{Aos, Element, Error, Strided, View};
use crate::fuse::fault;
use crate::number::Lanes;

/// One for each `add` operand of a call.
#[derive(Default)]
pub struct Logs(pub Vec<Log>);

std::thread_local! {
    /// Those of the innermost call.
    static CURRENT: Cell<Option<Box<Logs>>> = const { Cell::new(None) };
}

/// Each statement that some lanes execute takes a slot for every lane.
#[derive(Default)]
pub struct Log {
    /// Past the target's end where a lane adds nothing.
    pub indices: Vec<u32>,
    terms: Vec<u8>,
    pub used: usize,
    steps: Vec<Step>,
}

/// One run of the body.
#[derive(Clone, Copy)]
struct Step {
    start: usize,
    end: usize,
    width: usize,
    /// The lanes after these repeat an element.
    distinct: usize,
}

/// Empties `count` logs, and has the bodies that `run` calls on this thread write in them.
pub fn record(mut logs: Box<Logs>, count: usize, run: impl FnOnce()) -> Box<Logs> {
    logs.0.resize_with(count.max(logs.0.len()), Log::default);
    for log in &mut logs.0 {
        log.used = 0;
        log.steps.clear();
    }
    let outer = CURRENT.replace(Some(logs));
    run();
    CURRENT.replace(outer).expect("a body puts its logs back")
}

/// Changes a log of the current call. Within `with`, that would leave the body's instruction set.
#[inline(always)]
fn edit(number: u32, change: impl FnOnce(&mut Log)) {
    let mut logs = CURRENT.take().expect("an `add` operand stays within its body");
    change(&mut logs.0[number as usize]);
    core::mem::forget(CURRENT.replace(Some(logs)));
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn note<E: Element, I: Shuffles>(number: u32, indices: Lanes<u32, I>, terms: E::In<I>) {
    edit(
        number,
        #[inline(always)]
        |log| {
            let (start, end, size) = (log.used, log.used + I::WIDTH, size_of::<E>());
            if (end <= log.indices.len() && end * size <= log.terms.len()) || log.grow(end, size) {
                log.indices[start..end].copy_from_slice(bytemuck::cast_slice(&[indices.0]));
                Span::<E, Aos>::store_at_start::<I>(&mut log.terms[start * size..], terms);
                log.used = end;
            }
        },
    );
}

/// Ends a run of the body, in which the first `distinct` of `width` lanes had elements of their own.
pub fn end_step(number: u32, width: usize, distinct: usize) {
    edit(number, |log| {
        let start = log.steps.last().map_or(0, |step| step.end);
        log.steps.push(Step { start, end: log.used, width, distinct });
    });
}

impl Log {
    /// Makes room for `slots` terms of `size` bytes, or fails the call.
    #[cold]
    fn grow(&mut self, slots: usize, size: usize) -> bool {
        fn lengthen<T: Copy + Default>(items: &mut Vec<T>, len: Option<usize>) -> Option<()> {
            items.try_reserve_exact(len?.saturating_sub(items.len())).ok()?;
            items.resize(len?.max(items.len()), T::default());
            Some(())
        }
        let slots = slots.checked_next_power_of_two().filter(|&slots| u32::try_from(slots).is_ok());
        let has_grown = !fault::is_reported()
            && lengthen(&mut self.terms, slots.and_then(|slots| slots.checked_mul(size))).is_some()
            && lengthen(&mut self.indices, slots).is_some();
        if !has_grown {
            fault::report(&Error::TooManyAdditions);
        }
        has_grown
    }

    /// Visits the slots in the order of the plain loop: element by element.
    #[inline(always)]
    pub fn for_each_slot(&self, mut visit: impl FnMut(usize)) {
        for &Step { start, end, width, distinct } in &self.steps {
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
        View::from_bytes(&self.terms, 0, size_of::<E>(), self.used).expect("the terms were noted")
    }
}

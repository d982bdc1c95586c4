//! Recording the writes to an `add`, `set`, `min` or `max` operand.

use std::vec::Vec;

use super::element::{assemble, components, gather, put};
use super::recording::{Log, Recording, edit};
use super::{Source, Symbol, Traced, Tracer, record as compute};
use crate::batch::element::Anatomy;
use crate::batch::{Element, Error};
use crate::formula::On;
use crate::fuse::reduce::Fold;
use crate::fuse::scatter::{Update, extreme};
use crate::ir::{Arithmetic, Op, Type};
use crate::number::{LaneMask, Lanes, Mask, Number, Real};

type Truth = LaneMask<Tracer>;

/// How a kernel's writes reach the elements with the result of the plain loop, and the bindings that this takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// Order cannot matter: the elements themselves.
    Atomic(Fold),
    /// Additions are logged, to be sorted: their indices, and their terms.
    Logged,
    /// Only the last writer counts: the elements, and then twice their owners. A rehearsal claims each
    /// element in the first of those, and the kernel writes those that the second says it owns.
    Claimed,
    /// Order decides only between zeros: [`RANKS`] for each component, which start at zero.
    Ranked(Fold),
}

/// The most extreme term so far, as a number that only grows; and the position and the sign of the last zero.
pub const RANKS: usize = 2;

impl Route {
    pub fn of<E: Element>(update: Update) -> Self {
        let mut has_atomics = true;
        E::for_each_component(|c| has_atomics &= Type::Number(c.kind, c.size as u8).has_atomics());
        match update {
            Update::Set => Self::Claimed,
            Update::Fold(fold) if has_atomics => Self::Atomic(fold),
            Update::Fold(Fold::Sum) => Self::Logged,
            Update::Fold(fold) => Self::Ranked(fold),
        }
    }
}

/// Starts a scatter whose route has the bindings from `binding` on, and returns its number. An element's
/// writes have the positions from `first` on, a `step` apart.
pub fn open_log(binding: u32, first: Traced<u64>, step: Traced<u64>) -> u32 {
    let log = Log { binding, cursor: first.0.source(), step: step.0.source() };
    let open = |Recording { logs, .. }: &mut Recording| {
        logs.push(log);
        Some(logs.len() as u32 - 1)
    };
    edit(open).unwrap_or(0)
}

/// Returns a scatter's first binding, the position of the element's next write, and the step.
pub fn position_in_log(log: u32) -> (u32, Traced<u64>, Traced<u64>) {
    let found = edit(|recording| {
        recording.logs.get(log as usize).map(|log| (log.binding, [log.cursor, log.step]))
    });
    let (binding, numbers) = found.unwrap_or((0, [Source::refused(Type::U64); 2]));
    let [cursor, step] = numbers.map(|number| Lanes(Symbol::new(number)));
    (binding, cursor, step)
}

pub(super) fn record<E: Element>(
    log: u32,
    update: Update,
    mask: Truth,
    index: Traced<u64>,
    term: E::In<Tracer>,
) {
    let (binding, position, step) = position_in_log(log);
    match Route::of::<E>(update) {
        Route::Atomic(fold) => return put::<E>(binding, Some(fold), mask, index, term),
        Route::Claimed => {
            let writer: Traced<u32> = position.cast_into();
            put::<u32>(binding + 1, Some(Fold::Max), mask, index, writer);
            let is_owner = gather::<u32>(binding + 2, index).cmpeq(writer);
            return put::<E>(binding, None, mask & is_owner, index, term);
        }
        Route::Logged => {
            put::<u32>(binding, None, mask, position, index.cast_into());
            put::<E>(binding + 1, None, mask, position, term);
        }
        Route::Ranked(fold) => {
            rank(binding, fold, mask, index, position, &components::<E>(term));
            // The upper half of a position is the writer.
            let is_last = (position + step).cast::<u32>().cmpeq(0);
            On { mask, first: 0 }.fail(is_last, &Error::TooManyAdditions);
        }
    }
    let (log, next) = (log as usize, mask.select(position + step, position));
    edit(|recording| {
        // No variable has so low an address.
        let cursor = recording.assign((log, Type::U64), position.0.source(), next.0.source())?;
        recording.logs.get_mut(log).map(|log| log.cursor = cursor)
    });
}

const SIGN: u64 = 1 << 63;

/// Every number that is ranked is exactly an `f64`.
fn widened(number: Source) -> Traced<f64> {
    Lanes(Symbol::new(compute(Op::Arithmetic(Arithmetic::Convert), Type::of::<f64>(), &[number])))
}

/// Returns the flips that order a float's bits as an integer's, the most extreme last.
fn flips(fold: Fold, is_negative: Truth) -> Traced<u64> {
    let for_max = is_negative.select(Traced::<u64>::MAX, SIGN);
    if fold == Fold::Max { for_max } else { !for_max }
}

/// `position` is even.
fn rank(
    binding: u32,
    fold: Fold,
    mask: Truth,
    index: Traced<u64>,
    position: Traced<u64>,
    terms: &[Source],
) {
    let first = index * (terms.len() * RANKS) as u64;
    for (at, &term) in (0_u64..).step_by(RANKS).zip(terms) {
        let term = widened(term);
        let (bits, raise) = (term.to_bits(), |mask, at, to| {
            put::<u64>(binding, Some(Fold::Max), mask, first + at, to)
        });
        raise(mask & !term.is_nan(), at, bits ^ flips(fold, bits.cmpge(SIGN)));
        raise(mask & term.cmpeq(0.0), at + 1, position | bits >> 63);
    }
}

/// Folds into `total` what a kernel has ranked. `ranks` gives its own by their position.
pub fn with_ranked<E: Element>(
    total: E::In<Tracer>,
    fold: Fold,
    ranks: impl Fn(u64) -> Traced<u64>,
) -> E::In<Tracer> {
    let totals: Vec<_> = components::<E>(total);
    assemble::<E>(|c, ty| {
        let [best, zero] = [0, 1].map(|at| ranks(u64::from(c) * RANKS as u64 + at));
        // A rank that is still zero stands for a NaN.
        let is_negative = best.cmplt(SIGN) ^ Truth::from(fold == Fold::Min);
        let term = Traced::<f64>::from_bits(best ^ flips(fold, is_negative));
        let term = term.cmpeq(0.0).select(Traced::from_bits(zero << 63), term);
        let new = extreme(fold, widened(totals[c as usize]), term);
        compute(Op::Arithmetic(Arithmetic::Convert), ty, &[new.0.source()])
    })
}

//! A formula's control flow on the CPU. Assignments are masked, so all that is left is to skip what
//! no lane needs.

use super::shuffle::Shuffles;
use super::{array, log};
use crate::batch::Element;
use crate::batch::element::unrolled;
use crate::batch::message::{DetailType, Details, to_bits};
use crate::formula::{Flow, On, Party, Rounds, Site, Slot, Value, Variables};
use crate::fuse::bundle::Rows;
use crate::fuse::fault;
use crate::fuse::scatter::Adder;
use crate::fuse::table::Known;
use crate::number::lanes::isa::{Isa, any, each_lane};
use crate::number::{LaneMask, Lanes, Mask, Number, Primitive};

#[inline(always)]
fn least<I: Isa>(mask: LaneMask<I>, numbers: Lanes<u32, I>) -> u32 {
    let mut numbers = mask.select(numbers, u32::MAX);
    unrolled!(few step in 0..I::WIDTH.ilog2() as usize => {
        let partners = each_lane!(I, u32, |lane| numbers.0[lane ^ 1 << step]);
        numbers = numbers.min_fast(Lanes(partners).into_register());
    });
    numbers.first()
}

#[inline(always)]
fn carried<I: Shuffles>(mask: LaneMask<I>) -> LaneMask<I> {
    LaneMask(I::kept_whole(mask.0))
}

/// Lanes that have stopped may run on with meaningless numbers, so that no round waits for a selection
/// in the one before.
pub struct Looping<I: Shuffles, Values> {
    round: u32,
    /// No lane stops before this round.
    sure_rounds: u32,
    rounds: Rounds<I>,
    /// The lanes of the last round, and those of them that reached its end.
    entered: LaneMask<I>,
    survivors: LaneMask<I>,
    /// The variables' true values, in the lanes that were not in the last round.
    kept: Values,
}

/// The details of the lowest failing lane.
pub struct LaneReport {
    lane: usize,
    details: Details,
}

impl<I: Shuffles> Flow for I {
    type Arm<Values> = ();
    type Loop<Values> = Looping<I, Values>;
    type Memory = ();
    type Report = LaneReport;

    #[inline(always)]
    fn inside<V>(code: impl FnOnce() -> V) -> V {
        I::enter_inline(code)
    }

    #[inline(always)]
    fn is_surely_full(_: LaneMask<I>) -> bool {
        false
    }

    #[inline(always)]
    fn open_arm<V: Variables<I>>(mask: LaneMask<I>, _: V) -> (Option<LaneMask<I>>, ()) {
        (if any(mask) { Some(mask) } else { None }, ())
    }

    #[inline(always)]
    fn close_arm<V: Variables<I>>((): (), reached: LaneMask<I>, _: V) -> LaneMask<I> {
        reached
    }

    #[inline(always)]
    fn open_loop<V: Variables<I>>(
        mask: LaneMask<I>,
        rounds: Rounds<I>,
        variables: V,
    ) -> Looping<I, V::Values> {
        let (entered, mut sure_rounds) = (carried(mask), 0);
        if let Some(count) = rounds.count
            && !rounds.has_exit
            && any(entered)
        {
            sure_rounds = if rounds.is_uniform { count.first() } else { least(mask, count) };
        }
        Looping {
            round: 0,
            sure_rounds,
            rounds,
            entered,
            survivors: entered,
            kept: variables.get(),
        }
    }

    #[inline(always)]
    fn round<Values>(looped: &Looping<I, Values>) -> Lanes<u32, I> {
        looped.round.into()
    }

    #[inline(always)]
    fn survivors<Values>(looped: &Looping<I, Values>) -> LaneMask<I> {
        looped.survivors
    }

    #[inline(always)]
    fn open_round<V: Variables<I>>(
        looped: &mut Looping<I, V::Values>,
        mut condition: LaneMask<I>,
        mut variables: V,
    ) -> Option<LaneMask<I>> {
        if looped.round >= looped.sure_rounds {
            if looped.rounds.runs_on {
                looped.kept = Value::choose(looped.entered, variables.get(), looped.kept);
            }
            if let Some(count) = looped.rounds.count {
                condition &= count.cmpgt(looped.round);
            }
            looped.survivors = carried(looped.survivors & condition);
            looped.entered = looped.survivors;
            // After a failure, meaningless numbers might keep it going for ever.
            if !any(looped.entered) || fault::is_reported() {
                if looped.rounds.runs_on {
                    variables.set(looped.kept);
                }
                return None;
            }
        }
        Some(Self::survivors(looped))
    }

    #[inline(always)]
    fn close_round<V: Variables<I>>(
        looped: &mut Looping<I, V::Values>,
        mask: LaneMask<I>,
        _: V,
    ) -> bool {
        looped.round = looped.round.wrapping_add(1);
        if looped.rounds.has_exit {
            looped.survivors = carried(mask);
        }
        true
    }

    #[inline(always)]
    fn fail(on: On<I>, site: Site, details: impl FnOnce(&mut LaneReport)) {
        if any(on.mask) {
            let lane = I::flags_to_bits(on.mask.0).trailing_zeros() as usize % I::WIDTH;
            fault::report_at(
                on.first + lane,
                site,
                #[inline(always)]
                || {
                    let mut report = LaneReport { lane, details: Details::NONE };
                    details(&mut report);
                    report.details
                },
            );
        }
    }

    #[inline(always)]
    fn detail<P: Primitive>(report: &mut LaneReport, argument: u8, number: Lanes<P, I>) {
        let number = number.into_register().0[report.lane];
        report.details.push(argument, DetailType::of::<P>(), to_bits(number));
    }

    #[inline(always)]
    fn truth_detail(report: &mut LaneReport, argument: u8, truth: LaneMask<I>) {
        let bit = I::flags_to_bits(truth.0) >> report.lane & 1;
        report.details.push(argument, DetailType::TRUTH, bit.into());
    }

    #[inline(always)]
    fn allocate<V: Value<I>>(_: usize, _: bool, _: impl Fn(usize) -> V) {}

    #[inline(always)]
    fn read<V: Value<I>>(at: Slot<I>, len: usize, item: impl Fn(usize) -> V) -> V {
        array::read(at, len, item)
    }

    #[inline(always)]
    fn write<V: Value<I>>(at: Slot<I>, items: &mut [V], mask: LaneMask<I>, value: V) {
        array::write(at, items, mask, value);
    }

    #[inline(always)]
    fn row<E: Element>(rows: Rows<'_, E, I>, index: Lanes<u32, I>, known: Known) -> E::In<I> {
        match known {
            Known::Nothing => rows.source.read_lanes(index),
            // Unlike `first`, this has a grid's search count its positions in scalar registers.
            _ => rows.source.read_uniform(index.0[0] as usize, known),
        }
    }

    #[inline(always)]
    fn add<E: Element>(to: Adder<E, I>, mask: LaneMask<I>, index: Lanes<u32, I>, term: E::In<I>) {
        log::note::<E, I>(to.log, mask.select(index, to.len), term);
    }

    #[inline(always)]
    fn party(mask: LaneMask<I>, keys: Lanes<u32, I>, span: u32) -> Party<I> {
        let first = least(mask, keys);
        let members = mask & (keys - first).cmple(span);
        Party { members, keys: [first.into(), (!least(members, !keys)).into()] }
    }
}

//! A formula's control flow on the CPU. Assignments are masked, so all that is left is to skip what
//! no lane needs.

use super::shuffle::Shuffles;
use super::{array, log};
use crate::batch::Element;
use crate::batch::element::unrolled;
use crate::batch::message::{DetailType, Details, to_bits};
use crate::formula::{Flow, On, Party, Plan, Site, Slot};
use crate::fuse::bundle::Rows;
use crate::fuse::fault;
use crate::fuse::scatter::Adder;
use crate::fuse::table::Known;
use crate::number::lanes::isa::{Isa, all, any, each_lane};
use crate::number::{LaneMask, Lanes, Mask, Number, Primitive, Value};

#[cfg_attr(optimized, inline(always))]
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

/// Within this many iterations a loop notices that an element has failed.
const MOST_UNTESTED: u32 = 1 << 12;

pub struct Looping<I: Shuffles> {
    iteration: u32,
    /// No lane stops before this iteration, unless it fails.
    sure: u32,
    /// The survivors are tested at this iteration and at every later one.
    next_test: u32,
    plan: Plan<I>,
    survivors: LaneMask<I>,
    /// The element in lane 0.
    first: usize,
}

/// The details of the lowest failing lane.
pub struct LaneReport {
    lane: usize,
    details: Details,
}

impl<I: Shuffles> Flow for I {
    type Arm = ();
    type Loop = Looping<I>;
    type Memory = ();
    type Report = LaneReport;

    #[inline(always)]
    fn inside<V>(code: impl FnOnce() -> V) -> V {
        I::enter_inline(code)
    }

    #[inline(always)]
    fn assign<V: Value<I>>(mask: LaneMask<I>, variable: &mut V, value: V) {
        *variable = V::choose(mask, value, *variable);
    }

    #[inline(always)]
    fn overwrite<V: Value<I>>(variable: &mut V, value: V) {
        *variable = value;
    }

    #[inline(always)]
    fn known<P: Primitive>(number: Lanes<P, I>) -> Option<P> {
        Some(number.0[0])
    }

    #[cfg_attr(optimized, inline(always))]
    fn shared<P: Primitive>(number: Lanes<P, I>) -> Option<P> {
        if all(number.cmpeq(number.0[0])) { Some(number.0[0]) } else { None }
    }

    #[inline(always)]
    fn quotient<P: Primitive>(a: Lanes<P, I>, b: Lanes<P, I>) -> Lanes<P, I> {
        super::division::quotient(a, b)
    }

    #[inline(always)]
    fn all_or_none(On { mask, first }: On<I>) -> On<I> {
        // A failure must name the first lane that made the call.
        let idle = I::flags_to_bits(mask.0).trailing_zeros() as usize;
        On { mask: any(mask).into(), first: first + idle }
    }

    #[inline(always)]
    fn record_each_call() {}

    #[inline(always)]
    fn open_arm(mask: LaneMask<I>) -> (Option<LaneMask<I>>, ()) {
        (if any(mask) { Some(mask) } else { None }, ())
    }

    #[inline(always)]
    fn close_arm((): (), reached: LaneMask<I>) -> LaneMask<I> {
        reached
    }

    #[cfg_attr(optimized, inline(always))]
    fn open_loop(On { mask, first }: On<I>, plan: Plan<I>) -> Looping<I> {
        let (survivors, mut sure) = (carried(mask), 0);
        if let Some(count) = plan.count
            && !plan.has_exit
            && any(survivors)
            && (plan.unrolled.is_some() || !fault::is_reported())
        {
            sure = if plan.is_uniform { count.first() } else { least(mask, count) };
        }
        Looping { iteration: 0, sure, next_test: sure.min(MOST_UNTESTED), plan, survivors, first }
    }

    #[inline(always)]
    fn iteration(looped: &Looping<I>) -> Lanes<u32, I> {
        looped.iteration.into()
    }

    #[inline(always)]
    fn survivors(looped: &Looping<I>) -> LaneMask<I> {
        looped.survivors
    }

    #[inline(always)]
    fn may_be_last(looped: &Looping<I>) -> bool {
        looped.iteration + 1 >= looped.sure
    }

    #[cfg_attr(optimized, inline(always))]
    fn open_iteration(looped: &mut Looping<I>, mut condition: LaneMask<I>) -> Option<LaneMask<I>> {
        if looped.iteration >= looped.next_test {
            if let Some(count) = looped.plan.count {
                if looped.plan.is_uniform && looped.iteration >= count.first() {
                    return None;
                } else if !looped.plan.is_uniform {
                    condition &= count.cmpgt(looped.iteration);
                }
            }
            // After a failure, meaningless numbers might keep it going for ever. The elements after
            // that one no longer matter, but one before it may yet fail.
            if looped.plan.unrolled.is_none()
                && let Some(failed) = fault::lowest_failed()
            {
                core::hint::cold_path();
                let before = failed.saturating_sub(looped.first).min(I::WIDTH);
                condition &= LaneMask(I::flags_from_bits(((1_u32 << before) - 1) as u16));
            }
            looped.survivors = carried(looped.survivors & condition);
            if !any(looped.survivors) {
                return None;
            }
            looped.next_test = looped.sure.min(looped.iteration.saturating_add(MOST_UNTESTED));
        }
        Some(looped.survivors)
    }

    #[inline(always)]
    fn close_iteration(looped: &mut Looping<I>, mask: LaneMask<I>) -> bool {
        looped.iteration = looped.iteration.wrapping_add(1);
        if looped.plan.has_exit {
            looped.survivors = carried(mask);
        }
        true
    }

    #[cfg_attr(optimized, inline(always))]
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

    #[cfg_attr(optimized, inline(always))]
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

    #[cfg_attr(optimized, inline(always))]
    fn party(mask: LaneMask<I>, keys: Lanes<u32, I>, span: u32) -> Party<I> {
        let first = least(mask, keys);
        let members = mask & (keys - first).cmple(span);
        Party { members, keys: [first.into(), (!least(members, !keys)).into()] }
    }
}

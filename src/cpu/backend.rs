//! What a formula needs of the CPU beside arithmetic and control flow.

use super::shuffle::Shuffles;
use super::{array, division, log};
use crate::batch::Element;
use crate::batch::message::{DetailType, Details, to_bits};
use crate::formula::{FormulaBackend, On, Packet, Site, Subscript};
use crate::fuse::fault;
use crate::fuse::scatter::Adder;
use crate::number::lanes::isa::{all, any, each_lane};
use crate::number::lanes::masked_loop::least;
use crate::number::{LaneMask, Lanes, Mask, Number, Primitive, Value};

/// The details of the lowest failing lane.
pub struct LaneReport {
    lane: usize,
    details: Details,
}

impl<I: Shuffles> FormulaBackend for I {
    type Memory = ();
    type Report = LaneReport;

    const LANES: usize = I::WIDTH;

    #[inline(always)]
    fn lane<P: Primitive>(number: &Lanes<P, I>, lane: usize) -> P {
        number.0[lane % I::WIDTH]
    }

    #[inline(always)]
    fn from_lanes<P: Primitive>(number: impl Fn(usize) -> P) -> Lanes<P, I> {
        Lanes(each_lane!(I, P, |lane| number(lane)))
    }

    #[inline(always)]
    fn inside<V>(code: impl FnOnce() -> V) -> V {
        I::enter_inline(code)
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
    fn everywhere(mask: LaneMask<I>) -> bool {
        all(mask)
    }

    #[inline(always)]
    fn divide<P: Primitive>(a: Lanes<P, I>, b: Lanes<P, I>) -> [Lanes<P, I>; 2] {
        division::divide(a, b)
    }

    #[inline(always)]
    fn div_euclid<P: Primitive>(a: Lanes<P, I>, b: Lanes<P, I>) -> Lanes<P, I> {
        division::divide_euclid(a, b)[0]
    }

    #[inline(always)]
    fn rem_euclid<P: Primitive>(a: Lanes<P, I>, b: Lanes<P, I>) -> Lanes<P, I> {
        division::rem_euclid(a, b)
    }

    #[inline(always)]
    fn all_or_none(On { mask, first }: On<I>) -> On<I> {
        // A failure must name the first lane that made the call.
        let inactive = I::flags_to_bits(mask.0).trailing_zeros() as usize;
        On { mask: any(mask).into(), first: first + inactive }
    }

    #[inline(always)]
    fn record_each_call() {}

    #[cfg_attr(optimized, inline(always))]
    fn fail(on: On<I>, site: Site, details: impl FnOnce(&mut LaneReport)) {
        if any(on.mask) {
            core::hint::cold_path();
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
    fn reserve<V: Value<I>>(_: usize) {}

    #[inline(always)]
    fn read<V: Value<I>>(at: Subscript<I>, len: usize, item: impl Fn(usize) -> V) -> V {
        array::read(at, len, item)
    }

    #[inline(always)]
    fn write<V: Value<I>>(at: Subscript<I>, items: &mut [V], mask: LaneMask<I>, value: V) {
        array::write(Subscript { mask, ..at }, items, value);
    }

    #[inline(always)]
    fn scatter_add<E: Element>(
        to: Adder<E, I>,
        mask: LaneMask<I>,
        index: Lanes<u32, I>,
        term: E::In<I>,
    ) {
        log::append::<E, I>(to.log, mask.select(index, to.len), term);
    }

    #[cfg_attr(optimized, inline(always))]
    fn packet(mask: LaneMask<I>, keys: Lanes<u32, I>, span: u32) -> Packet<I> {
        let first = least(mask, keys);
        let members = mask & (keys - first).cmple(span);
        Packet { members, keys: [first.into(), (!least(members, !keys)).into()] }
    }
}

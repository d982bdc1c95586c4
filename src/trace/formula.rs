//! What a formula needs of a recording beside arithmetic and control flow.

use std::vec::Vec;

use super::recording::{edit, mark_volatile};
use super::{Source, Traced, Tracer, array, scatter, value_array};
use crate::batch::Element;
use crate::formula::{FormulaBackend, On, Packet, Site, Subscript};
use crate::fuse::scatter::Adder;
use crate::ir::{Failure, Op};
use crate::number::{Backend, LaneMask, Mask, Number, Primitive, Value};

type Truth = LaneMask<Tracer>;

impl FormulaBackend for Tracer {
    /// The array's number.
    type Memory = u32;
    /// Each detail, with the argument of the message that it belongs to.
    type Report = Vec<(u8, Source)>;

    const LANES: usize = 1;

    fn lane<P: Primitive>(_: &Traced<P>, _: usize) -> P {
        unreachable!("a recording has no values")
    }

    fn from_lanes<P: Primitive>(number: impl Fn(usize) -> P) -> Traced<P> {
        number(0).into()
    }

    #[inline(never)]
    fn inside<V>(code: impl FnOnce() -> V) -> V {
        code()
    }

    fn known<P: Primitive>(number: Traced<P>) -> Option<P> {
        number.0.literal()
    }

    fn shared<P: Primitive>(number: Traced<P>) -> Option<P> {
        number.0.literal()
    }

    fn all_or_none(on: On<Self>) -> On<Self> {
        on
    }

    fn record_each_call() {
        mark_volatile();
    }

    fn fail(on: On<Self>, site: Site, details: impl FnOnce(&mut Self::Report)) {
        if on.mask.0.literal() != Some(false) {
            let mut report = Vec::new();
            details(&mut report);
            record_failure(on.mask, site, &report);
        }
    }

    fn detail<P: Primitive>(report: &mut Self::Report, argument: u8, number: Traced<P>) {
        report.push((argument, number.0.source()));
    }

    fn truth_detail(report: &mut Self::Report, argument: u8, truth: Truth) {
        report.push((argument, truth.0.source()));
    }

    fn allocate<V: Value<Self>>(len: usize, is_constant: bool, item: impl Fn(usize) -> V) -> u32 {
        array::allocate(len, is_constant, item)
    }

    fn reserve<V: Value<Self>>(len: usize) -> u32 {
        array::reserve::<V>(len)
    }

    fn read<V: Value<Self>>(at: Subscript<Self>, len: usize, item: impl Fn(usize) -> V) -> V {
        match at.memory.filter(|_| len > 0) {
            Some(array) => array::read(array, at.index, V::BLANK),
            None if is_worth_memory(at, len) => value_array::read(at.index, (0..len).map(item)),
            None => (0..len)
                .fold(V::BLANK, |value, i| V::choose(at.index.cmpeq(i as u32), item(i), value)),
        }
    }

    fn write<V: Value<Self>>(at: Subscript<Self>, items: &mut [V], mask: Truth, value: V) {
        match at.memory.filter(|_| !items.is_empty()) {
            Some(array) => {
                let kept = array::read(array, at.index, value);
                array::write(array, at.index, V::choose(mask, value, kept));
            }
            None if is_worth_memory(at, items.len()) => {
                value_array::write(at.index, items, mask, value)
            }
            None => {
                for (i, item) in (0_u32..).zip(items) {
                    Self::assign(mask & at.index.cmpeq(i), item, value);
                }
            }
        }
    }

    fn scatter_add<E: Element>(
        to: Adder<E, Self>,
        mask: Truth,
        index: Traced<u32>,
        term: E::In<Self>,
    ) {
        scatter::record::<E>(to.log, to.update, mask, index.cast_into(), term);
    }

    fn packet(_: Truth, keys: Traced<u32>, _: u32) -> Packet<Self> {
        Packet { members: Truth::TRUE, keys: [keys; 2] }
    }
}

/// Whether an array that is a value may do better in memory than with a choice among all its items.
fn is_worth_memory(at: Subscript<Tracer>, len: usize) -> bool {
    /// Up to this many, that choice costs less than an access to memory.
    const FEW_ITEMS: usize = 8;
    len > FEW_ITEMS && at.index.0.literal().is_none()
}

fn record_failure(mask: Truth, site: Site, report: &[(u8, Source)]) {
    let details = report.iter().map(|&(argument, detail)| (argument, detail.value.ty())).collect();
    let inputs: Vec<_> =
        [mask.0.source()].into_iter().chain(report.iter().map(|&(_, detail)| detail)).collect();
    edit(|recording| {
        recording.program.failures.push(Failure { site, details });
        recording.push(Op::Fail(recording.program.failures.len() as u32 - 1), &inputs, [])
    });
}

//! A formula's control flow in a recording: real branches and loops, and arrays in memory.

use super::looping::Looping;
use super::recording::mark_volatile;
use super::variables::{Branch, for_each_number, overwrite};
use super::{NodeRef, Op, Source, Symbol, Tracer, Type, element, record};
use crate::batch::Element;
use crate::formula::{Flow, On, Party, Plan, Site, Slot, Value};
use crate::fuse::bundle::Rows;
use crate::fuse::scatter::Adder;
use crate::fuse::table::Known;
use crate::number::{LaneMask, Lanes, Mask, Number, Primitive};

type Truth = LaneMask<Tracer>;

fn write_item<V: Value<Tracer>>(array: NodeRef, index: Lanes<u32, Tracer>, mut item: V) {
    let mut numbers = 0..;
    for_each_number(&mut item, |ty, _, number| {
        record(Op::Write(numbers.next()?), ty, &[Source::Node(array), index.0.source(), number]);
        None
    });
}

impl Flow for Tracer {
    type Arm = Branch;
    type Loop = Looping;
    type Memory = NodeRef;
    /// The last `Detail`.
    type Report = Source;

    #[inline(never)]
    fn inside<V>(code: impl FnOnce() -> V) -> V {
        code()
    }

    fn assign<V: Value<Self>>(mask: Truth, variable: &mut V, value: V) {
        match mask.0 {
            Symbol::Literal(false) => {}
            Symbol::Literal(true) => overwrite(variable, value),
            Symbol::Node(_) => overwrite(variable, V::choose(mask, value, *variable)),
        }
    }

    fn overwrite<V: Value<Self>>(variable: &mut V, value: V) {
        overwrite(variable, value);
    }

    fn known<P: Primitive>(number: Lanes<P, Self>) -> Option<P> {
        number.0.literal()
    }

    fn shared<P: Primitive>(number: Lanes<P, Self>) -> Option<P> {
        number.0.literal()
    }

    fn all_or_none(on: On<Self>) -> On<Self> {
        on
    }

    fn record_each_call() {
        mark_volatile();
    }

    fn open_arm(mask: Truth) -> (Option<Truth>, Branch) {
        Branch::open(mask)
    }

    fn close_arm(arm: Branch, reached: Truth) -> Truth {
        arm.close(reached)
    }

    fn open_loop(on: On<Self>, plan: Plan<Self>) -> Looping {
        Looping::open(on.mask, plan)
    }

    fn iteration(looped: &Looping) -> Lanes<u32, Self> {
        looped.iteration
    }

    fn survivors(looped: &Looping) -> Truth {
        looped.survivors
    }

    fn may_be_last(_: &Looping) -> bool {
        true
    }

    fn open_iteration(looped: &mut Looping, condition: Truth) -> Option<Truth> {
        looped.open_iteration(condition)
    }

    fn close_iteration(looped: &mut Looping, mask: Truth) -> bool {
        looped.close_iteration(mask)
    }

    fn fail(on: On<Self>, site: Site, details: impl FnOnce(&mut Source)) {
        if !matches!(on.mask.0, Symbol::Literal(false)) {
            let mut last = Source::Literal(Type::Truth, 0);
            details(&mut last);
            record(Op::Fault(site), Type::Truth, &[on.mask.0.truth_source(), last]);
        }
    }

    fn detail<P: Primitive>(last: &mut Source, argument: u8, number: Lanes<P, Self>) {
        let inputs = [*last, number.0.source()];
        *last = Source::Node(record(Op::Detail(argument), Type::of::<P>(), &inputs));
    }

    fn truth_detail(last: &mut Source, argument: u8, truth: Truth) {
        let inputs = [*last, truth.0.truth_source()];
        *last = Source::Node(record(Op::Detail(argument), Type::Truth, &inputs));
    }

    fn allocate<V: Value<Self>>(
        len: usize,
        is_constant: bool,
        item: impl Fn(usize) -> V,
    ) -> NodeRef {
        let len = u32::try_from(len).expect("an array in a formula has fewer than 2^32 items");
        let array = record(Op::Array { len, is_constant }, Type::U64, &[]);
        (0..len).for_each(|i| write_item(array, i.into(), item(i as usize)));
        array
    }

    fn read<V: Value<Self>>(at: Slot<Self>, len: usize, item: impl Fn(usize) -> V) -> V {
        let Some(array) = at.memory.filter(|_| len > 0) else {
            let choose = |value, i| V::choose(at.index.cmpeq(i as u32), item(i), value);
            return (0..len).fold(V::BLANK, choose);
        };
        let (mut value, mut numbers) = (V::BLANK, 0..);
        for_each_number(&mut value, |ty, _, _| {
            let inputs = [Source::Node(array), at.index.0.source()];
            Some(Source::Node(record(Op::Read(numbers.next()?), ty, &inputs)))
        });
        value
    }

    fn write<V: Value<Self>>(at: Slot<Self>, items: &mut [V], mask: Truth, value: V) {
        match at.memory {
            Some(array) if !items.is_empty() => {
                let kept = Self::read(at, items.len(), |i| items[i]);
                write_item(array, at.index, V::choose(mask, value, kept));
            }
            _ => {
                for (i, item) in (0_u32..).zip(items) {
                    Self::assign(mask & at.index.cmpeq(i), item, value);
                }
            }
        }
    }

    fn row<E: Element>(rows: Rows<'_, E, Self>, index: Lanes<u32, Self>, _: Known) -> E::In<Self> {
        element::gather::<E>(rows.source, index)
    }

    /// The indices go in the buffer `to.log`, and the terms in the next.
    fn add<E: Element>(
        to: Adder<E, Self>,
        mask: Truth,
        index: Lanes<u32, Self>,
        term: E::In<Self>,
    ) {
        let place = element::advance(to.cursor, mask);
        element::put::<u32>(to.log, mask, place, index);
        element::put::<E>(to.log + 1, mask, place, term);
    }

    fn party(_: Truth, keys: Lanes<u32, Self>, _: u32) -> Party<Self> {
        Party { members: Truth::TRUE, keys: [keys; 2] }
    }
}

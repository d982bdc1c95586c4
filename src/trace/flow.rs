//! A formula's control flow in a recording: real branches and loops, and arrays in memory.

use core::cell::Cell;

use super::recording::{close_scope, for_each_pair, open_scope};
use super::tracer::{Recorded, always, mark};
use super::{NodeRef, Op, Source, Symbol, Tracer, Type, element, record};
use crate::batch::Element;
use crate::formula::{Flow, On, Party, Rounds, Site, Slot, Value, Variables};
use crate::fuse::bundle::Rows;
use crate::fuse::scatter::Adder;
use crate::fuse::table::Known;
use crate::number::{LaneMask, Lanes, Mask, Number, Primitive};

type Truth = LaneMask<Tracer>;

/// An arm that some threads take and others do not.
pub struct Branch<Values> {
    mask: Truth,
    node: NodeRef,
    scope: u64,
    before: Values,
}

pub struct Looping<Values> {
    /// Its state also says whether the thread has come to the test.
    recorded: Recorded<(Values, Truth)>,
    survivors: Truth,
    count: Option<Lanes<u32, Tracer>>,
}

/// Records `op(number)` for each of a value's numbers, with these inputs, and returns the results.
///
/// The value's own number is the last input.
fn for_each_number<V: Value<Tracer>>(
    value: V,
    op: fn(u32) -> Op,
    array: NodeRef,
    index: Lanes<u32, Tracer>,
) -> V {
    // Unlike a literal, a node has a position.
    let (index, count) = (record(Op::Convert, Type::U32, &[index.0.source()]), Cell::new(0));
    let owner = record(Op::Convert, Type::U64, &[Source::Node(array)]);
    for_each_pair(
        &[],
        || V::choose(always(), value, value),
        |_, number, _| {
            let op = op(count.replace(count.get() + 1));
            Some((op, [owner.id, index.id, if op.input_count() == 3 { number } else { 0 }]))
        },
    )
}

impl Flow for Tracer {
    /// `None` if the condition is a constant.
    type Arm<Values> = Option<Branch<Values>>;
    type Loop<Values> = Looping<Values>;
    type Memory = NodeRef;
    /// The last `Detail`.
    type Report = Source;

    #[inline(never)]
    fn inside<V>(code: impl FnOnce() -> V) -> V {
        code()
    }

    fn is_surely_full(mask: Truth) -> bool {
        matches!(mask.0, Symbol::Literal(true))
    }

    fn open_arm<V: Variables<Self>>(
        mask: Truth,
        variables: V,
    ) -> (Option<Truth>, Self::Arm<V::Values>) {
        if let Symbol::Literal(is_set) = mask.0 {
            return (is_set.then_some(mask), None);
        }
        let node = record(Op::If, Type::Truth, &[mask.0.truth_source()]);
        (
            Some(Truth::TRUE),
            Some(Branch { mask, node, scope: open_scope(), before: variables.get() }),
        )
    }

    fn close_arm<V: Variables<Self>>(
        arm: Self::Arm<V::Values>,
        reached: Truth,
        mut variables: V,
    ) -> Truth {
        let Some(Branch { mask, node, scope, before }) = arm else { return reached };
        close_scope(scope);
        mark(Op::Else, node);
        mark(Op::EndIf, node);
        let (values, merged) = for_each_pair(
            &[scope],
            || Value::choose(mask, (variables.get(), reached), (before, Truth::FALSE)),
            |_, inside, before| Some((Op::Merge, [node.id, inside, before])),
        );
        variables.set(values);
        match reached.0 {
            Symbol::Literal(_) => mask & reached,
            Symbol::Node(_) => merged,
        }
    }

    fn open_loop<V: Variables<Self>>(
        mask: Truth,
        rounds: Rounds<Self>,
        mut variables: V,
    ) -> Looping<V::Values> {
        let (recorded, (values, has_survived)) =
            Recorded::open(None, (variables.get(), mask), Value::choose);
        variables.set(values);
        Looping {
            recorded,
            survivors: if rounds.has_exit { has_survived } else { mask },
            count: rounds.count,
        }
    }

    fn round<Values>(looped: &Looping<Values>) -> Lanes<u32, Self> {
        Lanes(Symbol::Node(looped.recorded.node))
    }

    fn survivors<Values>(looped: &Looping<Values>) -> Truth {
        looped.survivors
    }

    fn open_round<V: Variables<Self>>(
        looped: &mut Looping<V::Values>,
        condition: Truth,
        _: V,
    ) -> Option<Truth> {
        let has_more = looped.count.map_or(Truth::TRUE, |count| Self::round(looped).cmplt(count));
        looped.recorded.test(looped.survivors & condition & has_more);
        Some(Truth::TRUE)
    }

    fn close_round<V: Variables<Self>>(
        looped: &mut Looping<V::Values>,
        mask: Truth,
        mut variables: V,
    ) -> bool {
        variables.set(looped.recorded.close((variables.get(), mask), Value::choose).0);
        false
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
        for i in 0..len {
            for_each_number(item(i as usize), Op::Write, array, i.into());
        }
        array
    }

    fn read<V: Value<Self>>(at: Slot<Self>, len: usize, item: impl Fn(usize) -> V) -> V {
        match at.memory {
            Some(array) if len > 0 => for_each_number(V::BLANK, Op::Read, array, at.index),
            _ => (0..len)
                .fold(V::BLANK, |value, i| V::choose(at.index.cmpeq(i as u32), item(i), value)),
        }
    }

    fn write<V: Value<Self>>(at: Slot<Self>, items: &mut [V], mask: Truth, value: V) {
        match at.memory {
            Some(array) if !items.is_empty() => {
                let kept = Self::read(at, items.len(), |i| items[i]);
                for_each_number(V::choose(mask, value, kept), Op::Write, array, at.index);
            }
            _ => {
                for (i, item) in (0..).zip(items) {
                    *item =
                        V::choose(mask & at.index.cmpeq(Lanes::<u32, Self>::from(i)), value, *item);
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

//! The statements that give an array in memory its first items.

use crate::ir::{Builder, Op, Type, Value as IrValue, Values};
use crate::number::operation::Comparison;

/// A loop writes so many equal items in a row, as in `[0; 8192]`.
const FEWEST_FILLED: usize = 64;
/// The items that one iteration of it writes.
const UNROLLED: usize = 8;

pub fn initialize(builder: &mut Builder, array: u32, items: &[Values]) {
    let (literal, mut start) = (|index: usize| IrValue::Literal(Type::U32, index as u64), 0);
    let write = |builder: &mut Builder, index, item: &Values| {
        for (number, &value) in (0..).zip(item) {
            builder.push(Op::Write { array, number }, &[index, value], []);
        }
    };
    for equal in items.chunk_by(|a, b| a == b) {
        let iterations = if equal.len() < FEWEST_FILLED { 0 } else { equal.len() / UNROLLED };
        let filled = start + iterations * UNROLLED;
        if iterations > 0 {
            let (outer, first) = (builder.open(), builder.local(Type::U32));
            let goes_on = builder.compare(Comparison::Less, first, literal(filled));
            builder.continue_while(goes_on, &[first]);
            let next = (0..UNROLLED).fold(first, |index, _| {
                write(builder, index, &equal[0]);
                builder.offset(index, 1)
            });
            let body = builder.close(outer, [first][..].into(), [next][..].into());
            builder.push_nested(
                Op::Loop { bound: Some(iterations as u32) },
                &[literal(start)],
                body,
            );
        }
        start += equal.len();
        (filled..start).for_each(|index| write(builder, literal(index), &equal[0]));
    }
}

//! Arrays that are indexed by a variable, which a GPU keeps in memory.

use std::vec::Vec;

use super::recording::{Recording, edit};
use super::variables::{numbers_of, rewrite};
use super::{Traced, Tracer, record};
use crate::ir::{Array, Builder, Op, Type, Value as IrValue, Values};
use crate::number::Value;
use crate::number::operation::Comparison;

/// A loop writes so many equal items in a row, as in `[0; 8192]`.
const FEWEST_FILLED: usize = 64;
/// The items that one iteration of it writes.
const UNROLLED: usize = 8;

/// Returns the array's number.
pub fn allocate<V: Value<Tracer>>(len: usize, is_constant: bool, item: impl Fn(usize) -> V) -> u32 {
    let items: Vec<_> = (0..len).map(|i| numbers_of(item(i))).collect();
    let add = |recording: &mut Recording| {
        let items: Option<Vec<_>> = items.iter().map(|item| recording.current_all(item)).collect();
        Some(add_array(recording, &items?, is_constant))
    };
    edit(add).unwrap_or(0)
}

fn add_array(
    Recording { program, frame, .. }: &mut Recording,
    items: &[Values],
    is_constant: bool,
) -> u32 {
    let len = u32::try_from(items.len()).expect("an array in a formula has fewer than 2^32 items");
    let types = items.iter().take(1).flatten().map(|number| number.ty()).collect();
    let contents = items.iter().flatten().map(|number| number.literal()).collect::<Option<_>>();
    let array = Array { len, types, contents: contents.filter(|_| is_constant) };
    if array.contents.is_none() {
        initialize(&mut frame.builder, program.arrays.len() as u32, items);
    } else if let Some(known) = program.arrays.iter().position(|known| *known == array) {
        return known as u32;
    }
    program.arrays.push(array);
    program.arrays.len() as u32 - 1
}

fn initialize(builder: &mut Builder, array: u32, items: &[Values]) {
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

/// `like` is any item.
pub fn read<V: Value<Tracer>>(array: u32, index: Traced<u32>, mut like: V) -> V {
    let mut count = 0;
    rewrite(&mut like, |_, old| {
        count += 1;
        record(Op::Read { array, number: count - 1 }, old.value.ty(), &[index.0.source()])
    });
    like
}

pub fn write<V: Value<Tracer>>(array: u32, index: Traced<u32>, item: V) {
    for (number, value) in (0..).zip(numbers_of(item)) {
        edit(|recording| {
            recording.push(Op::Write { array, number }, &[index.0.source(), value], [])
        });
    }
}

//! Arrays that are indexed by a variable, which a GPU keeps in memory.

use std::vec::Vec;

use super::fill::initialize;
use super::recording::{Recording, edit};
use super::variables::{numbers_of, rewrite};
use super::{Traced, Tracer, record};
use crate::ir::{Array, Op, Values};
use crate::number::Value;

/// Returns the array's number.
pub fn allocate<V: Value<Tracer>>(len: usize, is_constant: bool, item: impl Fn(usize) -> V) -> u32 {
    let items: Vec<_> = (0..len).map(|i| numbers_of(item(i))).collect();
    let add = |recording: &mut Recording| {
        let items: Option<Vec<_>> = items.iter().map(|item| recording.current_all(item)).collect();
        Some(add_array(recording, &items?, is_constant))
    };
    edit(add).unwrap_or(0)
}

/// Like `allocate`, with no first items.
pub fn reserve<V: Value<Tracer>>(len: usize) -> u32 {
    let types = numbers_of(V::BLANK).iter().map(|number| number.value.ty()).collect();
    let add = |Recording { program, .. }: &mut Recording| {
        program.arrays.push(Array { len: len as u32, types, contents: None });
        Some(program.arrays.len() as u32 - 1)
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

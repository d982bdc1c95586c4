//! Recording an access to an array that is a value, as a statement that is [`Pending`](super::pending::Pending).

use std::vec::Vec;

use super::pending::UNDECIDED;
use super::recording::edit;
use super::variables::{numbers_of, overwrite, rewrite};
use super::{Source, Traced, Tracer};
use crate::ir::Op;
use crate::number::{LaneMask, Value};

/// Records a `Read` of an index and all items, which gives one.
pub fn read<V: Value<Tracer>>(index: Traced<u32>, items: impl Iterator<Item = V>) -> V {
    let inputs: Vec<_> = [index.0.source()].into_iter().chain(items.flat_map(numbers_of)).collect();
    let op = Op::Read { array: UNDECIDED, number: 0 };
    filled(V::BLANK, &mut record(op, &inputs, &numbers_of(V::BLANK)))
}

/// Records a `Write` of an index, a mask, a value and all items, which gives all items.
pub fn write<V: Value<Tracer>>(
    index: Traced<u32>,
    items: &mut [V],
    mask: LaneMask<Tracer>,
    value: V,
) {
    let old: Vec<_> = items.iter().copied().flat_map(numbers_of).collect();
    let inputs = [&[index.0.source(), mask.0.source()], &numbers_of(value)[..], &old].concat();
    let op = Op::Write { array: UNDECIDED, number: items.as_ptr().addr() as u32 };
    let mut new = record(op, &inputs, &old);
    items.iter_mut().for_each(|item| overwrite(item, filled(*item, &mut new)));
}

/// Gives results of the types of `like`, or none if the recording is refused.
fn record(op: Op, inputs: &[Source], like: &[Source]) -> impl Iterator<Item = Source> + use<> {
    let results = edit(|recording| {
        let results = recording.push(op, inputs, like.iter().map(|number| number.value.ty()))?;
        Some(results.into_iter().map(|result| recording.scoped(result)).collect::<Vec<_>>())
    });
    results.into_iter().flatten()
}

fn filled<V: Value<Tracer>>(mut value: V, numbers: &mut impl Iterator<Item = Source>) -> V {
    rewrite(&mut value, |_, old| numbers.next().unwrap_or(old));
    value
}

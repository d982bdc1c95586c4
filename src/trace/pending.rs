//! An access to an array that is a value, from its recording until `spill.rs` has chosen how to make it.

use core::iter::zip;

use crate::ir::{Arithmetic, Array, Builder, Op, Statement, Type, Value as IrValue};
use crate::number::operation::{Comparison, Logic};

/// No program has an array of this number.
pub const UNDECIDED: u32 = u32::MAX;

pub fn literal(index: usize) -> IrValue {
    IrValue::Literal(Type::U32, index as u64)
}

/// The parts of such a statement.
pub struct Pending<'s> {
    /// That of the array, if this is a write.
    pub address: Option<u32>,
    index: IrValue,
    mask: IrValue,
    /// The numbers of what is written, or of what is read.
    item: &'s [IrValue],
    /// The numbers of all items, item by item.
    pub items: &'s [IrValue],
    pub results: &'s [IrValue],
}

impl<'s> Pending<'s> {
    pub fn of(Statement { op, inputs, results, .. }: &'s Statement) -> Option<Self> {
        let (address, mask, (item, items)) = match *op {
            Op::Read { array: UNDECIDED, .. } => {
                (None, IrValue::TRUE, (&results[..], &inputs[1..]))
            }
            Op::Write { array: UNDECIDED, number } => {
                (Some(number), inputs[1], inputs[2..].split_at(inputs.len() - 2 - results.len()))
            }
            _ => return None,
        };
        Some(Self { address, index: inputs[0], mask, item, items, results })
    }

    pub fn shape(&self) -> Array {
        let len = self.items.len().checked_div(self.item.len()).unwrap_or(0) as u32;
        Array { len, types: self.item.iter().map(|number| number.ty()).collect(), contents: None }
    }

    fn is_at(&self, slot: usize, builder: &mut Builder) -> IrValue {
        builder.compare(Comparison::Equal, self.index, literal(slot / self.item.len()))
    }

    /// Reads from `array`, and chooses each number that this does not hold.
    pub fn read(&self, array: Option<u32>, holds: impl Fn(usize) -> bool, builder: &mut Builder) {
        for (number, &result) in self.results.iter().enumerate() {
            let mut value = match array {
                Some(array) => builder.push(
                    Op::Read { array, number: number as u32 },
                    &[self.index],
                    [result.ty()],
                )[0],
                None => IrValue::Literal(result.ty(), 0),
            };
            for slot in
                (number..self.items.len()).step_by(self.item.len()).filter(|&slot| !holds(slot))
            {
                let choice = [self.is_at(slot, builder), self.items[slot], value];
                value = builder.compute(Arithmetic::Select, result.ty(), &choice);
            }
            define(builder, result, SELECT, &[IrValue::TRUE, value, value]);
        }
    }

    pub fn write_by_choice(&self, builder: &mut Builder) {
        for (slot, (&old, &result)) in zip(self.items, self.results).enumerate() {
            let is_at = self.is_at(slot, builder);
            let changes = builder.logic(Logic::And, self.mask, is_at);
            define(builder, result, SELECT, &[changes, self.item[slot % self.item.len()], old]);
        }
    }

    /// Writes to an array that holds the items, and reads them all back.
    pub fn write_in(&self, array: u32, builder: &mut Builder) {
        for (number, &new) in (0..).zip(self.item) {
            let old = builder.push(Op::Read { array, number }, &[self.index], [new.ty()])[0];
            let new = builder.compute(Arithmetic::Select, new.ty(), &[self.mask, new, old]);
            builder.push(Op::Write { array, number }, &[self.index, new], []);
        }
        for (slot, &result) in self.results.iter().enumerate() {
            let (item, number) = (slot / self.item.len(), (slot % self.item.len()) as u32);
            define(builder, result, Op::Read { array, number }, &[literal(item)]);
        }
    }
}

const SELECT: Op = Op::Arithmetic(Arithmetic::Select);

/// Appends a statement whose result has its name already.
fn define(builder: &mut Builder, result: IrValue, op: Op, inputs: &[IrValue]) {
    let (inputs, results) = (inputs.into(), [result][..].into());
    builder.statements.push(Statement { op, inputs, results, region: None });
}

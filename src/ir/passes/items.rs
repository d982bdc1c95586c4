//! Naming what an array holds at each point, so that a read can reuse an earlier write or read.
//!
//! An array whose indices are all literals is then never read, and stays in registers.

use rustc_hash::FxHashMap;

use crate::ir::{Array, Type, Value, Values};

/// An array, and one number of its items.
type Column = (u32, u32);

/// How often a write may have changed any item at a literal index, and any at another index.
#[derive(Clone, Copy, Default)]
struct Versions {
    literal: u64,
    variable: u64,
}

pub struct Items<'a> {
    arrays: &'a [Array],
    versions: FxHashMap<Column, Versions>,
}

impl<'a> Items<'a> {
    pub fn new(arrays: &'a [Array]) -> Self {
        Self { arrays, versions: FxHashMap::default() }
    }

    /// An index out of range stands for some other item.
    fn is_exact(&self, (array, _): Column, index: Value) -> bool {
        index.literal().is_some_and(|index| index < u64::from(self.arrays[array as usize].len))
    }

    /// Returns a name that stays the same until a write may change that item by another index.
    pub fn name(&self, column: Column, index: Value) -> Values {
        let Versions { literal, variable } =
            self.versions.get(&column).copied().unwrap_or_default();
        let version = if self.is_exact(column, index) { literal } else { variable };
        [index, Value::Literal(Type::U64, version)][..].into()
    }

    /// Counts a write at this index, or at any.
    pub fn write(&mut self, column: Column, index: Option<Value>) {
        let is_exact = index.is_some_and(|index| self.is_exact(column, index));
        let versions = self.versions.entry(column).or_default();
        versions.variable += 1;
        versions.literal += u64::from(!is_exact);
    }
}

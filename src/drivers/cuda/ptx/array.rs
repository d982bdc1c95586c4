//! A formula's arrays: in each thread's local memory, or once for all if they are constant.
//!
//! The numbers of each size lie in a variable of their own, so none needs padding.

use std::string::String;
use std::vec::Vec;

use super::listing::{Listing, Register, compute, emit, stored};
use crate::ir::{self, Op, Program, Type};

pub struct Array {
    name: usize,
    len: usize,
    /// The bytes of each number of an item. One that nothing reads has none.
    sizes: Vec<usize>,
    space: &'static str,
}

impl Array {
    pub fn declare_all(listing: &mut Listing, program: &Program) -> Vec<Self> {
        let new = |(name, array): (usize, &ir::Array)| Self {
            name,
            len: (array.len as usize).max(1),
            sizes: std::vec![0; array.types.len()],
            space: if array.contents.is_some() { "global" } else { "local" },
        };
        let mut all: Vec<_> = program.arrays.iter().enumerate().map(new).collect();
        for statement in program.main.body.walk() {
            if let Op::Read { array, number } = statement.op {
                all[array as usize].sizes[number as usize] =
                    stored(statement.results[0].ty()).size();
            }
        }
        for (array, ir::Array { contents, .. }) in all.iter().zip(&program.arrays) {
            for size in [8, 4, 2, 1].into_iter().filter(|size| array.sizes.contains(size)) {
                array.declare_variable(listing, size, contents.as_deref());
            }
        }
        all
    }

    fn declare_variable(&self, listing: &mut Listing, size: usize, contents: Option<&[u64]>) {
        let values = contents.map_or(String::new(), |all| {
            let own = all.iter().zip(self.sizes.iter().cycle()).filter(|&(_, &own)| own == size);
            let values =
                own.map(|(bits, _)| std::format!("{}U", bits & u64::MAX >> (64 - 8 * size)));
            std::format!(" = {{{}}}", values.collect::<Vec<_>>().join(", "))
        });
        let count = self.len * self.sizes.iter().filter(|&&own| own == size).count();
        let Self { space, name, .. } = self;
        emit!(
            listing,
            ".{space} .align {size} .b{} array_{name}_{size}[{count}]{values}",
            8 * size
        );
    }

    fn address(&self, listing: &mut Listing, index: Register, number: u32) -> String {
        let size = self.sizes[number as usize];
        let bytes = |sizes: &[usize]| size * sizes.iter().filter(|&&other| other == size).count();
        let base = compute!(listing, Type::U64, "mov.u64", "array_{}_{size}", self.name);
        let within = compute!(listing, Type::U32, "min.u32", "{index}, {}", self.len - 1);
        let item = compute!(
            listing,
            Type::U64,
            "mad.wide.u32",
            "{within}, {}, {base}",
            bytes(&self.sizes)
        );
        std::format!("[{item}+{}]", bytes(&self.sizes[..number as usize]))
    }

    pub fn read(&self, listing: &mut Listing, number: u32, index: Register, out: Register) {
        let address = self.address(listing, index, number);
        listing.load_stored(self.space, out, address);
    }

    pub fn write(&self, listing: &mut Listing, number: u32, index: Register, value: Register) {
        let address = self.address(listing, index, number);
        listing.store(self.space, address, value);
    }
}

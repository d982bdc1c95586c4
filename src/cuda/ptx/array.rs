//! A formula's arrays: in each thread's local memory, or once for all if they are constant.
//!
//! The numbers of each size lie in a variable of their own, so none needs padding.

use std::string::String;
use std::vec::Vec;

use super::listing::{Listing, Register, compute, emit};
use crate::number::Kind;
use crate::trace::{Node, Op, Program, Type};

pub struct Array {
    name: usize,
    len: usize,
    /// The bytes of each number of an item. One that nothing reads has none.
    sizes: Vec<usize>,
    is_constant: bool,
}

/// A truth value lies in memory as a byte.
fn stored(ty: Type) -> Type {
    if ty == Type::Truth { Type::Number(Kind::Unsigned, 1) } else { ty }
}

impl Array {
    /// Declares the array that the node `id` makes, if any. `followers` read and write it.
    pub fn declare(
        listing: &mut Listing,
        program: &Program,
        id: usize,
        followers: &[usize],
    ) -> Option<Self> {
        let Op::Array { len, is_constant } = program.nodes[id].op else { return None };
        let accesses = || followers.iter().map(|&id| program.nodes[id]);
        let mut sizes = Vec::new();
        for node in accesses() {
            if let Op::Read(number) | Op::Write(number) = node.op {
                sizes.resize(sizes.len().max(number as usize + 1), 0);
            }
            if let Op::Read(number) = node.op {
                sizes[number as usize] = stored(node.ty).size();
            }
        }
        let literal = |id: u32| {
            if let Op::Literal(bits) = program.nodes[id as usize].op { Some(bits) } else { None }
        };
        let len = (len as usize).max(1);
        let fill = || {
            let mut items = std::vec![std::vec![0; sizes.len()]; len];
            for Node { op, inputs: [_, index, value], .. } in accesses() {
                if let Op::Write(number) = op {
                    items.get_mut(literal(index)? as usize)?[number as usize] = literal(value)?;
                }
            }
            Some(items)
        };
        let contents = is_constant.then(fill).flatten();
        let array = Self { name: listing.new_label(), len, sizes, is_constant: contents.is_some() };
        for size in [8, 4, 2, 1].into_iter().filter(|size| array.sizes.contains(size)) {
            array.declare_variable(listing, size, contents.as_deref());
        }
        Some(array)
    }

    fn declare_variable(&self, listing: &mut Listing, size: usize, contents: Option<&[Vec<u64>]>) {
        let numbers = || (0..self.sizes.len()).filter(|&number| self.sizes[number] == size);
        let values = contents.map_or(String::new(), |items| {
            let values = items.iter().flat_map(|item| numbers().map(|number| item[number]));
            let values = values.map(|bits| std::format!("{}U", bits & u64::MAX >> (64 - 8 * size)));
            std::format!(" = {{{}}}", values.collect::<Vec<_>>().join(", "))
        });
        let (space, name, count) = (self.space(), self.name, self.len * numbers().count());
        emit!(
            listing,
            ".{space} .align {size} .b{} array_{name}_{size}[{count}]{values}",
            8 * size
        );
    }

    fn space(&self) -> &'static str {
        if self.is_constant { "global" } else { "local" }
    }

    /// Tests whether a `Write` of this number becomes an instruction.
    pub fn stores(&self, number: u32) -> bool {
        !self.is_constant && self.sizes[number as usize] > 0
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
        let (address, space) = (self.address(listing, index, number), self.space());
        if out.ty == Type::Truth {
            let byte = compute!(listing, Type::U32, "ld.{space}.u8", "{address}");
            emit!(listing, "setp.ne.u32 {out}, {byte}, 0");
        } else {
            emit!(listing, "ld.{space}.{} {out}, {address}", out.ty);
        }
    }

    pub fn write(&self, listing: &mut Listing, number: u32, index: Register, value: Register) {
        if self.stores(number) {
            let (address, ty) = (self.address(listing, index, number), stored(value.ty));
            let value = listing.storable(value);
            emit!(listing, "st.local.{ty} {address}, {value}");
        }
    }
}

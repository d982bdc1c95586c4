//! A formula's arrays: in each thread's local memory, or once for all if they are constant.
//!
//! Every number takes eight bytes. Local memory interleaves the threads word by word, so the words
//! that go unused cost no traffic.

use std::string::{String, ToString};
use std::vec::Vec;

use super::listing::{Listing, Register, compute, emit};
use crate::trace::{Op, Program, Type};

const SLOT: usize = 8;

pub struct Array {
    len: usize,
    /// The numbers in one item.
    width: usize,
    /// Every slot, if no thread writes any.
    contents: Option<Vec<u64>>,
}

impl Array {
    /// Describes the array that the node `id` makes, if any. `followers` read and write it.
    pub fn at(program: &Program, id: usize, followers: &[usize]) -> Option<Self> {
        let Op::Array { len, is_constant } = program.nodes[id].op else { return None };
        let accesses = || followers.iter().map(|&id| program.nodes[id]);
        let number =
            |op| if let Op::Read(number) | Op::Write(number) = op { number as usize } else { 0 };
        let (len, width) =
            (len as usize, accesses().map(|node| number(node.op) + 1).max().unwrap_or(1));
        let literal = |id: u32| {
            if let Op::Literal(bits) = program.nodes[id as usize].op { Some(bits) } else { None }
        };
        let fill = || {
            let mut slots = std::vec![0; len * width];
            for node in accesses().filter(|node| matches!(node.op, Op::Write(_))) {
                *slots.get_mut(literal(node.inputs[1])? as usize * width + number(node.op))? =
                    literal(node.inputs[2])?;
            }
            Some(slots)
        };
        Some(Self { len, width, contents: is_constant.then(fill).flatten() })
    }

    fn space(&self) -> &'static str {
        if self.contents.is_some() { "global" } else { "local" }
    }

    /// Puts the array's address in `base`.
    pub fn declare(&self, listing: &mut Listing, base: Register) {
        let (name, slots) = (listing.new_label(), (self.len * self.width).max(1));
        let values = self.contents.as_ref().filter(|values| !values.is_empty()).map_or(
            String::new(),
            |values| {
                std::format!(
                    " = {{{}}}",
                    values.iter().map(u64::to_string).collect::<Vec<_>>().join("U, ") + "U"
                )
            },
        );
        emit!(listing, ".{} .align {SLOT} .b64 array_{name}[{slots}]{values}", self.space());
        emit!(listing, "mov.u64 {base}, array_{name}");
    }

    fn address(
        &self,
        listing: &mut Listing,
        base: Register,
        index: Register,
        number: u32,
    ) -> String {
        let within =
            compute!(listing, Type::U32, "min.u32", "{index}, {}", self.len.saturating_sub(1));
        let item =
            compute!(listing, Type::U64, "mad.wide.u32", "{within}, {}, {base}", SLOT * self.width);
        std::format!("[{item}+{}]", SLOT * number as usize)
    }

    pub fn read(
        &self,
        listing: &mut Listing,
        number: u32,
        [base, index]: [Register; 2],
        out: Register,
    ) {
        let (address, space) = (self.address(listing, base, index, number), self.space());
        if out.ty == Type::Truth {
            let word = compute!(listing, Type::U32, "ld.{space}.u32", "{address}");
            emit!(listing, "setp.ne.u32 {out}, {word}, 0");
        } else {
            emit!(listing, "ld.{space}.{} {out}, {address}", out.raw());
        }
    }

    pub fn write(
        &self,
        listing: &mut Listing,
        number: u32,
        [base, index, mut value]: [Register; 3],
    ) {
        if self.contents.is_none() {
            let address = self.address(listing, base, index, number);
            if value.ty == Type::Truth {
                value = compute!(listing, Type::U32, "selp.u32", "1, 0, {value}");
            }
            emit!(listing, "st.local.{} {address}, {value}", value.raw());
        }
    }
}

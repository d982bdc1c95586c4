//! One thread loading and storing its own element.

use std::string::{String, ToString};
use std::vec::Vec;

use super::listing::{Guard, Listing, Register, compute, emit};
use crate::batch::BLOCK;
use crate::trace::{Addressing, Buffer, Op, Program, Type};

/// The most bytes that one instruction moves for a thread.
pub const WIDEST: usize = 16;

/// Returns the largest power of two up to [`WIDEST`] that divides `bytes`.
pub const fn grain_of(bytes: usize) -> usize {
    1 << (bytes | WIDEST).trailing_zeros()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Load,
    Store,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Load, Self::Store];
}

/// An address in one of PTX's state spaces.
#[derive(Clone, Copy)]
pub struct Address {
    pub space: &'static str,
    pub base: Register,
    pub offset: usize,
}

impl Address {
    pub fn global(base: Register) -> Self {
        Self { space: "global", base, offset: 0 }
    }

    pub fn shared(base: Register) -> Self {
        Self { space: "shared", base, offset: 0 }
    }
}

impl Listing {
    /// Moves one, two or four neighbours with one instruction.
    pub fn transfer(
        &mut self,
        direction: Direction,
        guard: Guard,
        at: Address,
        values: &[Register],
    ) {
        let Address { space, base, offset } = at;
        let list = values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let (vector, list) = match values.len() {
            1 => (String::new(), list),
            count => (std::format!(".v{count}"), std::format!("{{{list}}}")),
        };
        let ty = values[0].ty;
        match direction {
            Direction::Load => {
                emit!(self, "{guard}ld.{space}{vector}.{ty} {list}, [{base}+{offset}]")
            }
            Direction::Store => {
                emit!(self, "{guard}st.{space}{vector}.{ty} [{base}+{offset}], {list}")
            }
        }
    }
}

/// Which node each component of an operand is loaded into, and stored from.
pub struct Traffic {
    loads: Vec<Option<usize>>,
    stores: Vec<Option<usize>>,
}

impl Traffic {
    pub fn of_each_buffer(program: &Program) -> Vec<Self> {
        let none = |buffer: &Buffer| std::vec![None; buffer.components];
        let mut all: Vec<_> = program
            .buffers
            .iter()
            .map(|buffer| Self { loads: none(buffer), stores: none(buffer) })
            .collect();
        for (id, node) in program.nodes.iter().enumerate() {
            match node.op {
                Op::Load { buffer, component } => {
                    all[buffer as usize].loads[component as usize] = Some(id);
                }
                Op::Store { buffer, component } => {
                    all[buffer as usize].stores[component as usize] = Some(node.inputs[0] as usize);
                }
                _ => {}
            }
        }
        all
    }

    fn nodes(&self, direction: Direction) -> &[Option<usize>] {
        if direction == Direction::Load { &self.loads } else { &self.stores }
    }

    /// Returns the number of components that move.
    pub fn count(&self, direction: Direction) -> usize {
        self.nodes(direction).iter().flatten().count()
    }

    /// Returns the register of each component that moves.
    pub fn registers(&self, direction: Direction, values: &[Register]) -> Vec<Option<Register>> {
        self.nodes(direction).iter().map(|node| node.map(|id| values[id])).collect()
    }
}

/// Reaches a buffer, whose arguments it has in registers.
pub struct Accessor<'a> {
    pub buffer: &'a Buffer,
    pub base: Register,
    shift: Option<Register>,
    is_written: bool,
}

impl<'a> Accessor<'a> {
    pub fn new(listing: &mut Listing, buffer: &'a Buffer, traffic: &Traffic) -> Self {
        let base = listing.argument(Type::U64, buffer.address_argument());
        let has_shift = matches!(buffer.addressing, Addressing::Soa | Addressing::Blocked { .. });
        let shift = has_shift.then(|| listing.argument(Type::U64, buffer.shift_argument()));
        Self { buffer, base, shift, is_written: traffic.count(Direction::Store) > 0 }
    }

    /// Telling the assembler that memory stays as it is lets it move loads past stores.
    pub fn at(&self, base: Register) -> Address {
        Address { space: if self.is_written { "global" } else { "global.nc" }, base, offset: 0 }
    }

    pub fn load(
        &self,
        listing: &mut Listing,
        index: Register,
        guard: Guard,
        into: &[Option<Register>],
    ) {
        self.transfer(listing, Direction::Load, index, guard, into);
    }

    /// Moves the components that have a register. Every thread of a warp must store bits together.
    pub fn transfer(
        &self,
        listing: &mut Listing,
        direction: Direction,
        index: Register,
        guard: Guard,
        components: &[Option<Register>],
    ) {
        let (base, scalar) = (self.base, self.buffer.scalar.size());
        let (start, pitch) = match (self.buffer.addressing, self.shift) {
            (Addressing::Aos { grain }, _) => {
                let start = listing.scaled(index, self.buffer.size, base);
                let at = self.at(start);
                return self.transfer_whole(listing, direction, guard, at, grain, components);
            }
            (Addressing::Soa, Some(pitch)) => {
                (listing.scaled(index, scalar, base), pitch.to_string())
            }
            (Addressing::Blocked { row, block }, Some(first)) => {
                let position = compute!(listing, Type::U64, "add.u64", "{index}, {first}");
                let number =
                    compute!(listing, Type::U64, "shr.u64", "{position}, {}", BLOCK.ilog2());
                let within = compute!(listing, Type::U64, "and.b64", "{position}, {}", BLOCK - 1);
                let block_start = listing.scaled(number, block, base);
                (listing.scaled(within, scalar, block_start), row.to_string())
            }
            _ => {
                let bit = components[0].expect("a mask has one component");
                return self.transfer_bit(listing, direction, index, guard, bit);
            }
        };
        for (component, value) in components.iter().enumerate() {
            if let Some(value) = *value {
                let at =
                    compute!(listing, Type::U64, "mad.lo.u64", "{pitch}, {component}, {start}");
                listing.transfer(direction, guard, self.at(at), &[value]);
            }
        }
    }

    /// Moves an element that lies in one piece, in an array that starts on `grain` bytes.
    pub fn transfer_whole(
        &self,
        listing: &mut Listing,
        direction: Direction,
        guard: Guard,
        at: Address,
        grain: usize,
        components: &[Option<Register>],
    ) {
        let Buffer { scalar, size, .. } = *self.buffer;
        let mut slots = std::vec![None; size / scalar.size()];
        for (component, &value) in components.iter().enumerate() {
            slots[self.buffer.slot_of(component)] = value;
        }
        let together = (grain_of(size | grain) / scalar.size()).min(4);
        for (number, piece) in slots.chunks(together).enumerate() {
            if direction == Direction::Load && piece.iter().all(Option::is_none) {
                continue;
            }
            let or_padding = |value: &Option<Register>| match (value, direction) {
                (Some(value), _) => *value,
                (None, Direction::Load) => listing.register(scalar),
                (None, Direction::Store) => listing.constant(scalar, 0),
            };
            let piece: Vec<_> = piece.iter().map(or_padding).collect();
            let offset = at.offset + number * together * scalar.size();
            listing.transfer(direction, guard, Address { offset, ..at }, &piece);
        }
    }

    /// A warp's 32 elements are one 32-bit word of a mask.
    fn transfer_bit(
        &self,
        listing: &mut Listing,
        direction: Direction,
        index: Register,
        guard: Guard,
        bit: Register,
    ) {
        let number = compute!(listing, Type::U64, "shr.u64", "{index}, 5");
        let at = self.at(listing.scaled(number, 4, self.base));
        let low = compute!(listing, Type::U32, "cvt.u32.u64", "{index}");
        let position = compute!(listing, Type::U32, "and.b32", "{low}, 31");
        let word = listing.register(Type::U32);
        match (direction, guard) {
            (Direction::Store, Guard(Some(exists))) => {
                let is_set = compute!(listing, Type::Truth, "and.pred", "{bit}, {exists}");
                emit!(listing, "vote.sync.ballot.b32 {word}, {is_set}, -1");
                let is_first =
                    compute!(listing, Type::Truth, "setp.eq.and.u32", "{position}, 0, {exists}");
                listing.transfer(direction, Guard(Some(is_first)), at, &[word]);
            }
            _ => {
                listing.transfer(Direction::Load, guard, at, &[word]);
                emit!(listing, "bfe.u32 {word}, {word}, {position}, 1");
                emit!(listing, "setp.ne.u32 {bit}, {word}, 0");
            }
        }
    }
}

impl Listing {
    /// Returns `index * size + base`, in 64 bits.
    pub fn scaled(&mut self, index: Register, size: usize, base: Register) -> Register {
        compute!(self, Type::U64, "mad.lo.u64", "{index}, {size}, {base}")
    }
}

//! One thread loading and storing its own element.

use std::string::{String, ToString};
use std::vec::Vec;

use super::listing::{Guard, Listing, Register, compute, emit};
use crate::batch::BLOCK;
use crate::number::Kind;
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
    has_puts: bool,
}

impl Traffic {
    pub fn of_each_buffer(program: &Program) -> Vec<Self> {
        let none = |buffer: &Buffer| std::vec![None; buffer.components.len()];
        let mut all: Vec<_> = program
            .buffers
            .iter()
            .map(|buffer| Self { loads: none(buffer), stores: none(buffer), has_puts: false })
            .collect();
        for (id, node) in program.nodes.iter().enumerate() {
            match node.op {
                Op::Load { buffer, component } => {
                    all[buffer as usize].loads[component as usize] = Some(id);
                }
                Op::Store { buffer, component } => {
                    all[buffer as usize].stores[component as usize] = Some(node.inputs[0] as usize);
                }
                Op::Put { buffer } => all[buffer as usize].has_puts = true,
                _ => {}
            }
        }
        all
    }

    fn nodes(&self, direction: Direction) -> &[Option<usize>] {
        if direction == Direction::Load { &self.loads } else { &self.stores }
    }

    pub fn is_written(&self) -> bool {
        self.has_puts || self.count(Direction::Store) > 0
    }

    /// Returns the number of components that move.
    pub fn count(&self, direction: Direction) -> usize {
        self.nodes(direction).iter().flatten().count()
    }

    /// Returns the bytes of one element that move.
    pub fn bytes(&self, direction: Direction, buffer: &Buffer) -> usize {
        let parts = self.nodes(direction).iter().zip(&buffer.components);
        parts.filter(|(node, _)| node.is_some()).map(|(_, part)| part.ty.size()).sum()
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
    first: Option<Register>,
    is_written: bool,
}

impl<'a> Accessor<'a> {
    pub fn new(listing: &mut Listing, buffer: &'a Buffer, is_written: bool) -> Self {
        let base = listing.argument(Type::U64, buffer.address_argument());
        let has_shift =
            matches!(buffer.addressing, Addressing::Soa { .. } | Addressing::Blocked { .. });
        let shift = has_shift.then(|| listing.argument(Type::U64, buffer.shift_argument()));
        let has_first = buffer.addressing == Addressing::Soa { has_first: true };
        let first = has_first.then(|| listing.argument(Type::U64, buffer.first_argument()));
        Self { buffer, base, shift, first, is_written }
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
        let (base, position, pitch) = match (self.buffer.addressing, self.shift) {
            (Addressing::Aos { grain }, _) => {
                let start = listing.scaled(index, self.buffer.size, self.base);
                let at = self.at(start);
                return self.transfer_whole(listing, direction, guard, at, grain, components);
            }
            (Addressing::Soa { .. }, Some(pitch)) => {
                let shifted = |first| compute!(listing, Type::U64, "add.u64", "{index}, {first}");
                (self.base, self.first.map_or(index, shifted), pitch.to_string())
            }
            (Addressing::Blocked { row, block }, Some(first)) => {
                let position = compute!(listing, Type::U64, "add.u64", "{index}, {first}");
                let number =
                    compute!(listing, Type::U64, "shr.u64", "{position}, {}", BLOCK.ilog2());
                let within = compute!(listing, Type::U64, "and.b64", "{position}, {}", BLOCK - 1);
                (listing.scaled(number, block, self.base), within, row.to_string())
            }
            _ => {
                let bit = components[0].expect("a mask has one component");
                return self.transfer_bit(listing, direction, index, guard, bit);
            }
        };
        let mut start_by_width = [None; 4];
        for (part, value) in self.buffer.components.iter().zip(components) {
            let (Some(value), size) = (*value, part.ty.size()) else { continue };
            let start = *start_by_width[size.ilog2() as usize]
                .get_or_insert_with(|| listing.scaled(position, size, base));
            let at = compute!(listing, Type::U64, "mad.lo.u64", "{pitch}, {}, {start}", part.row);
            listing.transfer(direction, guard, self.at(at), &[value]);
        }
    }

    /// Moves an element that lies in one piece, in an array that starts on `grain` bytes.
    ///
    /// It is cut into slots: scalars if it has one number type, and otherwise words.
    pub fn transfer_whole(
        &self,
        listing: &mut Listing,
        direction: Direction,
        guard: Guard,
        at: Address,
        grain: usize,
        components: &[Option<Register>],
    ) {
        let grain = grain_of(self.buffer.size | grain);
        let slot = self.buffer.scalar().unwrap_or(Type::Number(Kind::Unsigned, grain.min(4) as u8));
        let mut slots = std::vec![None; self.buffer.size / slot.size()];
        let mut packed = Vec::new();
        for (part, value) in self.buffer.components.iter().zip(components) {
            let (Some(value), offset) = (*value, part.offset as usize) else { continue };
            let own =
                &mut slots[offset / slot.size()..(offset + part.ty.size()).div_ceil(slot.size())];
            if part.ty == slot {
                own[0] = Some(value);
            } else {
                let or_zero =
                    |word: &mut Option<_>| *word.get_or_insert_with(|| listing.constant(slot, 0));
                packed.push((
                    value,
                    own.iter_mut().map(or_zero).collect::<Vec<_>>(),
                    offset % slot.size(),
                ));
            }
        }
        if direction == Direction::Store {
            packed.iter().for_each(|(value, words, byte)| listing.pack(*value, words, *byte));
        }
        let together = (grain / slot.size()).min(4);
        for (number, piece) in slots.chunks(together).enumerate() {
            if direction == Direction::Load && piece.iter().all(Option::is_none) {
                continue;
            }
            let or_padding = |value: &Option<Register>| match (value, direction) {
                (Some(value), _) => *value,
                (None, Direction::Load) => listing.register(slot),
                (None, Direction::Store) => listing.constant(slot, 0),
            };
            let piece: Vec<_> = piece.iter().map(or_padding).collect();
            let offset = at.offset + number * together * slot.size();
            listing.transfer(direction, guard, Address { offset, ..at }, &piece);
        }
        if direction == Direction::Load {
            packed.iter().for_each(|(value, words, byte)| listing.unpack(*value, words, *byte));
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
    /// Puts a number into its one or two words, from a `byte` of the first on.
    fn pack(&mut self, value: Register, words: &[Register], byte: usize) {
        match (words, value.ty.size()) {
            ([low, high], _) => emit!(self, "mov.b64 {{{low}, {high}}}, {value}"),
            (_, 4) => self.copy(words[0], value),
            (_, size) => {
                emit!(self, "bfi.b32 {0}, {value}, {0}, {1}, {2}", words[0], 8 * byte, 8 * size)
            }
        }
    }

    /// Undoes [`pack`](Self::pack).
    fn unpack(&mut self, value: Register, words: &[Register], byte: usize) {
        match (words, value.ty.size()) {
            ([low, high], _) => emit!(self, "mov.b64 {value}, {{{low}, {high}}}"),
            (_, 4) => self.copy(value, words[0]),
            (_, size) => {
                emit!(
                    self,
                    "bfe.{} {value}, {}, {}, {}",
                    value.computed(),
                    words[0],
                    8 * byte,
                    8 * size
                );
            }
        }
    }

    /// Returns `index * size + base`, in 64 bits.
    pub fn scaled(&mut self, index: Register, size: usize, base: Register) -> Register {
        compute!(self, Type::U64, "mad.lo.u64", "{index}, {size}, {base}")
    }
}

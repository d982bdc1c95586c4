//! One thread loading and storing its own element.

use std::string::{String, ToString};
use std::vec::Vec;

use super::arguments::BindingArguments;
use super::listing::{Guard, Listing, Register, Suffix, compute, emit};
use crate::batch::BLOCK;
use crate::fuse::reduce::Fold;
use crate::ir::{Addressing, Binding, Input, Output, Program, Type, Value, alignment_of};
use crate::number::Kind;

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
        let ty = values[0].stored();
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

/// The value that each component of a binding is loaded into, and stored from.
pub struct Traffic {
    loads: Vec<Option<Value>>,
    stores: Vec<Option<Value>>,
}

impl Traffic {
    pub fn of_each_binding(program: &Program) -> Vec<Self> {
        let none = |binding: &Binding| std::vec![None; binding.components.len()];
        let new = |binding| Self { loads: none(binding), stores: none(binding) };
        let mut all: Vec<_> = program.bindings.iter().map(new).collect();
        for (input, value) in program.parameters() {
            if let Input::Load { binding, component } = input {
                all[binding as usize].loads[component as usize] = Some(value);
            }
        }
        for (output, value) in program.results() {
            if let Output::Store { binding, component } = output {
                all[binding as usize].stores[component as usize] = Some(value);
            }
        }
        all
    }

    pub fn values(&self, direction: Direction) -> &[Option<Value>] {
        if direction == Direction::Load { &self.loads } else { &self.stores }
    }

    /// Returns the number of components that move.
    pub fn count(&self, direction: Direction) -> usize {
        self.values(direction).iter().flatten().count()
    }

    /// Returns the bytes of one element that move.
    pub fn bytes(&self, direction: Direction) -> usize {
        self.values(direction).iter().flatten().map(|value| value.ty().size()).sum()
    }
}

/// Reaches a binding, whose arguments it has in registers.
pub struct Accessor<'a> {
    pub binding: &'a Binding,
    pub base: Register,
    pitch: Option<Register>,
    first: Option<Register>,
    len: Option<Register>,
    is_written: bool,
}

impl<'a> Accessor<'a> {
    pub fn new(
        listing: &mut Listing,
        binding: &'a Binding,
        BindingArguments { address, pitch, first, len }: BindingArguments,
        is_written: bool,
    ) -> Self {
        let base = listing.argument(Type::U64, address);
        let [pitch, first, len] =
            [pitch, first, len].map(|at| Some(listing.argument(Type::U64, at?)));
        Self { binding, base, pitch, first, len, is_written }
    }

    pub fn len(&self) -> Register {
        self.len.expect("it is a table")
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
        match self.binding.addressing {
            Addressing::Aos { alignment } => {
                let at = self.at(listing.scaled(index, self.binding.size, self.base));
                self.transfer_whole(listing, direction, guard, at, alignment, components);
            }
            Addressing::Bits => {
                let bit = components[0].expect("a mask has one component");
                self.transfer_bit(listing, direction, index, guard, bit);
            }
            _ => self.for_each_address(listing, index, components, |listing, at, value| {
                listing.transfer(direction, guard, at, &[value]);
            }),
        }
    }

    /// Folds each term that has a register into its component, atomically.
    pub fn combine(
        &self,
        listing: &mut Listing,
        fold: Fold,
        index: Register,
        guard: Guard,
        terms: &[Option<Register>],
    ) {
        self.for_each_address(
            listing,
            index,
            terms,
            |listing, Address { base, offset, .. }, term| {
                let (name, ty) = match fold {
                    Fold::Sum => {
                        ("add", Suffix(Type::Number(Kind::Unsigned, term.ty.size() as u8)))
                    }
                    Fold::Min => ("min", term.stored()),
                    Fold::Max => ("max", term.stored()),
                };
                emit!(listing, "{guard}red.global.{name}.{ty} [{base}+{offset}], {term}");
            },
        );
    }

    /// Visits each component that has a register, with its own address.
    fn for_each_address(
        &self,
        listing: &mut Listing,
        index: Register,
        components: &[Option<Register>],
        visit: impl Fn(&mut Listing, Address, Register),
    ) {
        let parts = self.binding.components.iter().zip(components);
        let parts = parts.filter_map(|(part, value)| Some((part, (*value)?)));
        let (base, position, pitch) = match (self.binding.addressing, self.pitch, self.first) {
            (Addressing::Soa { .. }, Some(pitch), _) => {
                let shifted = |first| compute!(listing, Type::U64, "add.u64", "{index}, {first}");
                (self.base, self.first.map_or(index, shifted), pitch.to_string())
            }
            (Addressing::Blocked { row, block }, _, Some(first)) => {
                let position = compute!(listing, Type::U64, "add.u64", "{index}, {first}");
                let number =
                    compute!(listing, Type::U64, "shr.u64", "{position}, {}", BLOCK.ilog2());
                let within = compute!(listing, Type::U64, "and.b64", "{position}, {}", BLOCK - 1);
                (listing.scaled(number, block, self.base), within, row.to_string())
            }
            _ => {
                let whole = self.at(listing.scaled(index, self.binding.size, self.base));
                return parts.for_each(|(part, value)| {
                    visit(listing, Address { offset: part.offset as usize, ..whole }, value);
                });
            }
        };
        let mut start_by_width = [None; 4];
        for (part, value) in parts {
            let size = part.ty.size();
            let start = *start_by_width[size.ilog2() as usize]
                .get_or_insert_with(|| listing.scaled(position, size, base));
            let at = compute!(listing, Type::U64, "mad.lo.u64", "{pitch}, {}, {start}", part.row);
            visit(listing, self.at(at), value);
        }
    }

    /// Moves an element that lies in one piece, in an array that starts on `alignment` bytes.
    ///
    /// It is cut into slots: scalars if it has one number type, and otherwise words.
    pub fn transfer_whole(
        &self,
        listing: &mut Listing,
        direction: Direction,
        guard: Guard,
        at: Address,
        alignment: usize,
        components: &[Option<Register>],
    ) {
        let alignment = alignment_of(self.binding.size | alignment);
        let slot =
            self.binding.scalar().unwrap_or(Type::Number(Kind::Unsigned, alignment.min(4) as u8));
        let mut slots = std::vec![None; self.binding.size / slot.size()];
        let mut packed = Vec::new();
        for (part, value) in self.binding.components.iter().zip(components) {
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
        let together = (alignment / slot.size()).min(4);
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

//! PTX text: registers, labels and lines.

use core::fmt::{self, Arguments, Display, Formatter, Write};
use core::ops::Deref;
use std::string::String;

use rustc_hash::FxHashMap;

use crate::ir::Type;
use crate::number::Kind;

/// The threads that run each instruction together.
pub const WARP: usize = 32;

/// The prefix and the declared type of each class of registers.
const CLASSES: [(&str, &str); 5] =
    [("p", "pred"), ("r", "b32"), ("rd", "b64"), ("f", "b32"), ("fd", "b64")];

/// An integer of 8 or 16 bits lives in 32, with its sign or zeros above it.
#[derive(Clone, Copy, PartialEq)]
pub struct Register {
    pub ty: Type,
    number: usize,
}

fn class(ty: Type) -> usize {
    match ty {
        Type::Truth => 0,
        _ => 1 + 2 * usize::from(ty.is_float()) + usize::from(ty.size() == 8),
    }
}

impl Display for Register {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "%{}{}", CLASSES[class(self.ty)].0, self.number)
    }
}

/// A type that prints as its name in PTX.
#[derive(Clone, Copy)]
pub struct Suffix(pub Type);

impl Deref for Suffix {
    type Target = Type;

    fn deref(&self) -> &Type {
        &self.0
    }
}

impl Display for Suffix {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let letter = match self.0 {
            Type::Truth => return f.write_str("pred"),
            Type::Number(Kind::Float, _) => 'f',
            Type::Number(Kind::Signed, _) => 's',
            Type::Number(Kind::Unsigned, _) => 'u',
        };
        write!(f, "{letter}{}", 8 * self.size())
    }
}

impl Register {
    /// Returns the type that arithmetic on this register has.
    pub fn computed(self) -> Suffix {
        Suffix(match self.ty {
            Type::Number(kind, size) => Type::Number(kind, size.max(4)),
            Type::Truth => Type::Truth,
        })
    }

    /// Returns the type that it has in memory, where a predicate is a byte.
    pub fn stored(self) -> Suffix {
        Suffix(stored(self.ty))
    }

    /// Returns the type that moves and bit operations on this register have.
    pub fn raw(self) -> &'static str {
        CLASSES[class(self.ty)].1
    }
}

pub fn stored(ty: Type) -> Type {
    if ty == Type::Truth { Type::of::<u8>() } else { ty }
}

/// A predicate before an instruction, or nothing.
#[derive(Clone, Copy)]
pub struct Guard(pub Option<Register>);

impl Display for Guard {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |predicate| write!(f, "@{predicate} "))
    }
}

/// The instructions of one kernel or function.
#[derive(Default)]
pub struct Listing {
    lines: String,
    register_counts: [usize; CLASSES.len()],
    label_count: usize,
    /// The constants that are set before the first line.
    literals: FxHashMap<(Type, u64), Register>,
    prologue: String,
}

/// Appends an instruction.
macro_rules! emit {
    ($listing:expr, $($format:tt)+) => { $listing.line(format_args!("    {};", format_args!($($format)+))) };
}
pub(super) use emit;

/// Appends an instruction whose result is a new register, which it returns.
macro_rules! compute {
    ($listing:expr, $type:expr, $instruction:literal, $($inputs:tt)+) => {{
        let result = $listing.register($type);
        emit!($listing, "{} {result}, {}", format_args!($instruction), format_args!($($inputs)+));
        result
    }};
}
pub(super) use compute;

impl Listing {
    pub fn line(&mut self, line: Arguments<'_>) {
        writeln!(self.lines, "{line}").expect("a string takes any text");
    }

    pub fn comment(&mut self, comment: impl Display) {
        self.line(format_args!("\n    // {comment}"));
    }

    pub fn register(&mut self, ty: Type) -> Register {
        let count = &mut self.register_counts[class(ty)];
        *count += 1;
        Register { ty, number: *count - 1 }
    }

    pub fn copy(&mut self, target: Register, source: Register) {
        emit!(self, "mov.{} {target}, {source}", target.raw());
    }

    pub fn set(&mut self, target: Register, bits: u64) {
        let (raw, value) = (target.raw(), target.ty.describe(bits));
        let bits = if target.ty.size() == 8 { bits } else { bits & u64::from(u32::MAX) };
        self.line(format_args!("    mov.{raw} {target}, {bits:#x}; // {value}"));
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Register {
        let register = self.register(ty);
        self.set(register, bits);
        register
    }

    /// Returns a register that holds a constant throughout, and must not be written.
    pub fn literal(&mut self, ty: Type, bits: u64) -> Register {
        if let Some(&known) = self.literals.get(&(ty, bits)) {
            return known;
        }
        core::mem::swap(&mut self.lines, &mut self.prologue);
        let register = self.constant(ty, bits);
        core::mem::swap(&mut self.lines, &mut self.prologue);
        self.literals.insert((ty, bits), register);
        register
    }

    /// Reads one of the kernel's arguments.
    pub fn argument(&mut self, ty: Type, position: u32) -> Register {
        let offset = 8 * position;
        if ty == Type::Truth {
            let number = self.argument(Type::U32, position);
            return compute!(self, ty, "setp.ne.u32", "{number}, 0");
        }
        let suffix = Suffix(ty);
        compute!(self, ty, "ld.param.{suffix}", "[arguments+{offset}]")
    }

    /// Returns a value that memory can take, which for a predicate is 0 or 1.
    pub fn storable(&mut self, value: Register) -> Register {
        match value.ty {
            Type::Truth => compute!(self, Type::U32, "selp.u32", "1, 0, {value}"),
            _ => value,
        }
    }

    /// Loads a value that was stored as [`storable`](Self::storable) gave it.
    pub fn load_stored(&mut self, space: &str, out: Register, address: impl Display) {
        if out.ty == Type::Truth {
            let byte = compute!(self, Type::U32, "ld.{space}.u8", "{address}");
            emit!(self, "setp.ne.u32 {out}, {byte}, 0");
        } else {
            emit!(self, "ld.{space}.{} {out}, {address}", out.stored());
        }
    }

    pub fn store(&mut self, space: &str, address: impl Display, value: Register) {
        let (suffix, value) = (value.stored(), self.storable(value));
        emit!(self, "st.{space}.{suffix} {address}, {value}");
    }

    /// Returns another lane's value. `which` gives that lane, the bounds, and the lanes that take part.
    pub fn shuffle(&mut self, mode: &str, value: Register, which: Arguments<'_>) -> Register {
        if value.ty.size() < 8 {
            return compute!(self, value.ty, "shfl.sync.{mode}.b32", "{value}, {which}");
        }
        let [low, high] = [(); 2].map(|()| self.register(Type::U32));
        emit!(self, "mov.b64 {{{low}, {high}}}, {value}");
        let [low, high] = [low, high].map(|half| self.shuffle(mode, half, which));
        compute!(self, value.ty, "mov.b64", "{{{low}, {high}}}")
    }

    /// Returns a number that makes a label's name unique.
    pub fn new_label(&mut self) -> usize {
        self.label_count += 1;
        self.label_count
    }

    pub fn label(&mut self, name: &str, number: usize) {
        self.line(format_args!("{name}_{number}:"));
    }

    /// Starts a loop that the assembler must leave as one.
    pub fn loop_head(&mut self, name: &str, number: usize) {
        self.label(name, number);
        emit!(self, ".pragma \"nounroll\"");
    }
}

/// The declarations of the registers, and then the instructions.
impl Display for Listing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for ((prefix, ty), count) in CLASSES.iter().zip(self.register_counts) {
            if count > 0 {
                writeln!(f, "    .reg .{ty} %{prefix}<{count}>;")?;
            }
        }
        write!(f, "{}{}", self.prologue, self.lines)
    }
}

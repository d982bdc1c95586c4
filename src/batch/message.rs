//! The message of a failed `assert!` or its kin, with the values that the failing element gave it.
//!
//! A body cannot allocate or format, least of all on a GPU. It records a few numbers, and they are
//! formatted when the error is shown.

use core::fmt::{self, Binary, Debug, Display, Formatter, LowerExp, LowerHex, Octal};
use core::fmt::{UpperExp, UpperHex};

use crate::number::{Kind, Primitive};

/// The type of one recorded number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DetailType(u8);

impl DetailType {
    pub const TRUTH: Self = Self(0);

    /// `size` is in bytes.
    pub const fn number(kind: Kind, size: usize) -> Self {
        Self((kind as u8) << 4 | size as u8)
    }

    #[inline(always)]
    pub const fn of<P: Primitive>() -> Self {
        Self::number(P::KIND, size_of::<P>())
    }
}

/// Returns a float's encoding, or an integer's value with its sign extended.
#[inline(always)]
pub fn to_bits<T: Primitive>(value: T) -> u64 {
    match (T::KIND, size_of::<T>()) {
        (Kind::Float, 4) => bytemuck::cast::<T, u32>(value).into(),
        (Kind::Float, _) => bytemuck::cast(value),
        _ => value.convert(),
    }
}

/// What a failing element records: an index and a length, or the arguments of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Details {
    bits: [u64; Self::MOST],
    types: [DetailType; Self::MOST],
    /// The argument that each number belongs to.
    arguments: [u8; Self::MOST],
    /// It is one above `MOST` if the last argument was cut short.
    len: u8,
}

impl Details {
    /// Enough for two `Vec4`s, while an error stays cheap to return.
    pub const MOST: usize = 8;
    pub const NONE: Self = Self {
        bits: [0; Self::MOST],
        types: [DetailType::TRUTH; Self::MOST],
        arguments: [0; Self::MOST],
        len: 0,
    };

    /// Appends a number as [`to_bits`] gives it, or 0 or 1 for a truth value.
    #[inline(always)]
    pub const fn push(&mut self, argument: u8, ty: DetailType, bits: u64) {
        let at = self.len as usize;
        if at < Self::MOST {
            (self.bits[at], self.types[at], self.arguments[at]) = (bits, ty, argument);
        }
        let cuts_argument = at == Self::MOST && self.arguments[at - 1] == argument;
        self.len += (at < Self::MOST || cuts_argument) as u8;
    }

    /// Gives every NaN the same bits, since devices differ in them and errors are compared.
    pub(crate) const fn with_one_nan(mut self) -> Self {
        let mut at = 0;
        while at < Self::MOST {
            let (DetailType(ty), bits) = (self.types[at], self.bits[at]);
            if ty == DetailType::of::<f32>().0 && f32::from_bits(bits as u32).is_nan() {
                self.bits[at] = f32::NAN.to_bits() as u64;
            } else if ty == DetailType::of::<f64>().0 && f64::from_bits(bits).is_nan() {
                self.bits[at] = f64::NAN.to_bits();
            }
            at += 1;
        }
        self
    }

    pub(crate) const fn index(&self, at: usize) -> usize {
        self.bits[at] as usize
    }

    /// Returns something that prints as that argument of the message.
    #[must_use]
    pub const fn argument(&self, argument: u8) -> Shown<'_> {
        Shown { details: self, argument }
    }
}

/// One argument of a message. Several numbers print as a list, and what was not recorded as `..`.
pub struct Shown<'a> {
    details: &'a Details,
    argument: u8,
}

/// Formats one number, whose type is known only at run time.
type Format = fn(DetailType, u64, &mut Formatter<'_>) -> fmt::Result;

impl Shown<'_> {
    fn write(&self, f: &mut Formatter<'_>, format: Format) -> fmt::Result {
        let Details { bits, types, arguments, len } = self.details;
        let kept = &arguments[..Details::MOST.min(usize::from(*len))];
        let start = kept.partition_point(|&argument| argument < self.argument);
        let end = kept.partition_point(|&argument| argument <= self.argument);
        let is_cut = end == Details::MOST && usize::from(*len) > end;
        match end - start {
            0 => f.write_str(".."),
            1 if !is_cut => format(types[start], bits[start], f),
            _ => {
                for at in start..end {
                    f.write_str(if at == start { "[" } else { ", " })?;
                    format(types[at], bits[at], f)?;
                }
                f.write_str(if is_cut { ", ..]" } else { "]" })
            }
        }
    }
}

/// Forwards each formatting trait to the listed types. Other integers print alike in 64 bits.
macro_rules! formats {
    ($($Trait:ident: $($kind:ident $size:literal $number:expr),+;)+) => {$(
        impl $Trait for Shown<'_> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                self.write(f, |ty, bits, f| {
                    $(if ty == DetailType::number(Kind::$kind, $size) {
                        return $Trait::fmt(&$number(bits), f);
                    })+
                    match ty {
                        DetailType::TRUTH => Debug::fmt(&(bits != 0), f),
                        DetailType(code) if code >> 4 == Kind::Signed as u8 => $Trait::fmt(&bits.cast_signed(), f),
                        _ => $Trait::fmt(&bits, f),
                    }
                })
            }
        }
    )+};
    (floats $($Trait:ident)+) => {
        formats!($($Trait: Float 4 |bits| f32::from_bits(bits as u32), Float 8 f64::from_bits;)+);
    };
    (digits $($Trait:ident)+) => {
        formats!($($Trait: Signed 1 |bits| bits as i8, Signed 2 |bits| bits as i16, Signed 4 |bits| bits as i32;)+);
    };
}
formats!(floats Display Debug LowerExp UpperExp);
formats!(digits LowerHex UpperHex Binary Octal);

/// A message as it stands in the source, and the code that formats it.
#[allow(missing_docs, reason = "only the macros make one")]
pub struct Template {
    pub text: &'static str,
    pub write: Option<fn(&mut Formatter<'_>, &Details) -> fmt::Result>,
}

/// What plain code would have panicked with. It prints as that message, and can be compared with a `&str`.
///
/// Of the message's arguments it keeps the first eight numbers. A vector or a struct prints as a list
/// of its numbers, and anything else as `..`.
#[derive(Clone, Copy)]
pub struct Message {
    pub(crate) template: &'static Template,
    pub(crate) details: Details,
}

impl Message {
    /// Returns the message as it stands in the source, with its braces.
    #[must_use]
    pub const fn unformatted(&self) -> &'static str {
        self.template.text
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.template.write {
            Some(write) => write(f, &self.details),
            None => f.write_str(self.template.text),
        }
    }
}

impl Debug for Message {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        (self.template.text, self.details) == (other.template.text, other.details)
    }
}

impl Eq for Message {}

#[cfg(feature = "batch")]
impl PartialEq<&str> for Message {
    fn eq(&self, text: &&str) -> bool {
        std::string::ToString::to_string(self) == *text
    }
}

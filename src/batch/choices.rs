//! `bool` and enums as elements: the numbers that they are stored as, not all of which are valid.
//!
//! Any bits that are read make a value: a byte that is not zero is `true`, and a tag of no variant
//! stands for the variant whose discriminant is zero. Only valid bits are written.
#![allow(missing_docs, reason = "only the derive uses what is public here")]

use super::component::Position;
use super::element::{Anatomy, ComponentVisitor, LeafVisitor, Makeup, Settler};
use super::{Element, InLanes, Numeric};
use crate::number::{
    Backend, Blend, Int, Integer, Kind, LaneMask, Lanes, Mask, Number, Primitive, Real, Scalar,
    unrolled,
};

/// Names an integer type by its size, and by whether it has a sign.
pub struct Width<const BYTES: usize, const IS_SIGNED: bool>;

#[diagnostic::on_unimplemented(
    message = "this enum needs `#[repr(u8)]`, `#[repr(u32)]` or their like"
)]
pub trait IntegerOf {
    type Integer: Int;
}

macro_rules! integers {
    ($($bytes:literal $Unsigned:ty, $Signed:ty;)+) => {$(
        impl IntegerOf for Width<$bytes, false> {
            type Integer = $Unsigned;
        }

        impl IntegerOf for Width<$bytes, true> {
            type Integer = $Signed;
        }
    )+};
}
integers!(1 u8, i8; 2 u16, i16; 4 u32, i32; 8 u64, i64;);

#[must_use]
pub const fn has_zero(discriminants: &[i32]) -> bool {
    matches!(discriminants, [first, rest @ ..] if *first == 0 || has_zero(rest))
}

/// Tests for 0, 1, 2 and so on.
const fn count_from_zero(discriminants: &[i32]) -> bool {
    let mut next = 0;
    while next < discriminants.len() && discriminants[next] == next as i32 {
        next += 1;
    }
    next == discriminants.len()
}

/// An enum that is stored as words, of which its tag and the fields of one variant take some.
pub trait Variants: Element {
    type Tag: Primitive;
    type Words: Numeric<Scalar: Int>;

    const DISCRIMINANTS: &[i32];
    /// Whether a variant may leave some of the words uninitialized.
    const HAS_UNUSED_BYTES: bool;

    fn fields(visitor: &mut impl FieldsVisitor);
    fn tag<B: Backend>(lanes: &mut Self::In<B>) -> &mut Lanes<i32, B>;
    fn fields_in_lanes<B: Backend>(lanes: &mut Self::In<B>, visitor: &mut impl VariantVisitor<B>);
    fn in_lanes<B: Backend>(&self) -> Self::In<B>;
}

/// Takes the fields of an enum's variants.
pub trait FieldsVisitor {
    fn field<F: Element>(&mut self, discriminant: i32, offset: usize);
}

/// The same, with their lanes.
pub trait VariantVisitor<B: Backend> {
    fn field<F: Element>(&mut self, discriminant: i32, offset: usize, lanes: &mut F::In<B>);
}

#[inline(always)]
pub(super) fn truth_leaf<B: Backend>(
    truth: &mut LaneMask<B>,
    loaded: Option<&LaneMask<B>>,
    at: Position,
    visitor: &mut impl LeafVisitor<B>,
) {
    #[inline(always)]
    fn byte<B: Backend>(truth: LaneMask<B>) -> Lanes<u8, B> {
        truth.select(Lanes::<u32, B>::ONE, 0).cast_into()
    }
    let (mut stored, before) = (byte(*truth), byte(*loaded.unwrap_or(truth)));
    visitor.leaf::<u8>(&mut stored, loaded.and(Some(&before)), at);
    *truth = stored.cast::<u32>().cmpne(0);
}

/// Returns a number as it is if it is a discriminant of `E`, and else zero.
#[inline(always)]
fn discriminant_or_zero<E: Variants, T: Number>(number: T) -> T {
    let mut is_valid = T::Mask::FALSE;
    if const { count_from_zero(E::DISCRIMINANTS) } {
        is_valid =
            number.cmpge(T::ZERO) & number.cmple(T::from_i64(E::DISCRIMINANTS.len() as i64 - 1));
    } else {
        for &discriminant in E::DISCRIMINANTS {
            is_valid = is_valid | number.cmpeq(T::from_i64(discriminant.into()));
        }
    }
    is_valid.select(number, T::ZERO)
}

#[inline(always)]
pub(super) fn settle_enum<E: Variants>(offset: usize, settler: &mut impl Settler) {
    struct Present<'s, S>(&'s mut S, i32, usize);

    impl<S: Settler> FieldsVisitor for Present<'_, S> {
        #[inline(always)]
        fn field<F: Element>(&mut self, discriminant: i32, offset: usize) {
            if discriminant == self.1 {
                F::Scalar::settle(self.2 + offset, self.0);
            }
        }
    }

    let tag = settler.choice(offset, discriminant_or_zero::<E, E::Tag>);
    E::fields(&mut Present(settler, tag.convert(), offset));
}

type Words<E, B> = <<E as Variants>::Words as Element>::In<B>;
type Word<E> = <<E as Variants>::Words as Element>::Scalar;

#[cfg_attr(optimized, inline(always))]
pub(super) fn enum_leaf<E: Variants, B: Backend>(
    lanes: &mut E::In<B>,
    loaded: Option<&E::In<B>>,
    at: Position,
    visitor: &mut impl LeafVisitor<B>,
) {
    let mut words = packed::<E, B>(*lanes);
    let before = if let Some(&loaded) = loaded { packed::<E, B>(loaded) } else { words };
    visitor.leaf::<E::Words>(&mut words, loaded.and(Some(&before)), at);

    let (mut tag, mut unpack) = (<Lanes<E::Tag, B> as Scalar>::ZERO, Unpack::<E, B>(words, 0));
    unpack.component(&mut tag, Position::FIRST);
    *E::tag(lanes) = discriminant_or_zero::<E, _>(tag).cast_into();
    E::fields_in_lanes(lanes, &mut unpack);
}

#[cfg_attr(optimized, inline(always))]
fn packed<E: Variants, B: Backend>(mut lanes: E::In<B>) -> Words<E, B> {
    // The twin's fields are public, so its tag may be any number.
    let tag = discriminant_or_zero::<E, _>(*E::tag(&mut lanes));
    let words = <Words<E, B> as InLanes<B>>::ZERO;
    let mut pack = Pack::<E, B> { words, tag, has_field: LaneMask::TRUE, offset: 0 };
    pack.component(&mut tag.cast_into::<Lanes<E::Tag, B>>(), Position::FIRST);
    E::fields_in_lanes(&mut lanes, &mut pack);
    pack.words
}

/// Returns the word that holds the `part`th word's worth of a number, the lowest first, and its first bit there.
#[inline(always)]
const fn word_and_shift<W, P>(offset: usize, part: usize) -> (usize, u32) {
    let (word, size) = (size_of::<W>(), size_of::<P>());
    match (size > word, cfg!(target_endian = "little")) {
        (true, true) => (offset / word + part, 0),
        (true, false) => ((offset + size) / word - 1 - part, 0),
        (false, true) => (offset / word, 8 * (offset % word) as u32),
        (false, false) => (offset / word, 8 * (word - size - offset % word) as u32),
    }
}

/// Puts the fields of each lane's variant into words that start as zero.
struct Pack<E: Variants, B: Backend> {
    words: Words<E, B>,
    tag: Lanes<i32, B>,
    has_field: LaneMask<B>,
    offset: usize,
}

impl<E: Variants, B: Backend> VariantVisitor<B> for Pack<E, B> {
    #[inline(always)]
    fn field<F: Element>(&mut self, discriminant: i32, offset: usize, lanes: &mut F::In<B>) {
        (self.has_field, self.offset) = (self.tag.cmpeq(discriminant), offset);
        F::visit_components(lanes, self);
    }
}

impl<E: Variants, B: Backend> ComponentVisitor<B> for Pack<E, B> {
    #[cfg_attr(optimized, inline(always))]
    fn component<P: Primitive>(&mut self, number: &mut Lanes<P, B>, at: Position) {
        unrolled!(few part in 0..size_of::<P>().div_ceil(4) => {
            let bits: Lanes<u32, B> = match const { (P::KIND, size_of::<P>()) } {
                (Kind::Float, 4) => number.cast::<f32>().to_bits(),
                (Kind::Float, _) => number.cast::<f64>().to_bits().shr_by(32 * part as u32).cast_into(),
                (_, 8) => number.cast::<u64>().shr_by(32 * part as u32).cast_into(),
                (_, size) => number.cast::<u32>() & u32::MAX >> (32 - 8 * size),
            };
            let (word, shift) = word_and_shift::<Word<E>, P>(self.offset + at.offset, part);
            let word = self.words.component(word);
            *word = Blend::blend(self.has_field, *word | bits.shl_by(shift).cast_into::<Lanes<Word<E>, B>>(), *word);
        });
    }
}

/// Takes the fields of every variant from the same words. It also has the offset of the current one.
struct Unpack<E: Variants, B: Backend>(Words<E, B>, usize);

impl<E: Variants, B: Backend> VariantVisitor<B> for Unpack<E, B> {
    #[inline(always)]
    fn field<F: Element>(&mut self, _: i32, offset: usize, lanes: &mut F::In<B>) {
        self.1 = offset;
        F::visit_components(lanes, self);
    }
}

impl<E: Variants, B: Backend> Unpack<E, B> {
    #[inline(always)]
    fn part<P>(&mut self, at: Position, part: usize) -> Lanes<u32, B> {
        let (word, shift) = word_and_shift::<Word<E>, P>(self.1 + at.offset, part);
        self.0.component(word).cast_into::<Lanes<u32, B>>().shr_by(shift)
    }
}

impl<E: Variants, B: Backend> ComponentVisitor<B> for Unpack<E, B> {
    #[cfg_attr(optimized, inline(always))]
    fn component<P: Primitive>(&mut self, number: &mut Lanes<P, B>, at: Position) {
        let low = self.part::<P>(at, 0);
        *number = if const { size_of::<P>() < 8 } {
            if const { matches!(P::KIND, Kind::Float) } {
                Lanes::<f32, B>::from_bits(low).cast_into()
            } else {
                low.cast_into()
            }
        } else {
            let bits = self.part::<P>(at, 1).cast::<u64>().shl_by(32) | low.cast::<u64>();
            if const { matches!(P::KIND, Kind::Float) } {
                Lanes::<f64, B>::from_bits(bits).cast_into()
            } else {
                bits.cast_into()
            }
        };
    }
}

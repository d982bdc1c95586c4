//! A struct of narrow and 32-bit fields as words, which move by the shuffles of a vector.

use bytemuck::cast;

use super::shuffle::Shuffles;
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, ComponentVisitor};
use crate::batch::{Element, InLanes};
use crate::number::{Backend, Integer, Lanes, Number, Primitive};
use crate::vector::Vector;

/// The most words that a struct moves as. A larger one moves field by field.
const MOST_WORDS: usize = 32;

type WordLanes<B> = Vector<Lanes<u32, B>, MOST_WORDS>;

/// Stands for the bytes of an `E` that [`fits`](Self::fits). No value of it is ever made.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub struct Words<E>(E);

impl<E: Element> Element for Words<E> {
    type Scalar = u32;
    type In<B: Backend> = WordLanes<B>;

    const ROWS: usize = size_of::<Self>() / 4;
}

impl<E: Element> Words<E> {
    /// Tests whether `E` is all initialized words, and no component is wider than one.
    pub const fn fits() -> bool {
        let is_words = size_of::<E>().is_multiple_of(4) && size_of::<E>() / 4 <= MOST_WORDS;
        is_words && !E::HAS_GAPS && E::CENSUS.widest <= 4
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn unpack<I: Shuffles>(words: &WordLanes<I>, value: &mut E::In<I>) {
        E::visit_components(value, &mut Unpack(words));
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn pack<I: Shuffles>(value: &mut E::In<I>) -> WordLanes<I> {
        let mut words = <WordLanes<I> as InLanes<I>>::ZERO;
        E::visit_components(value, &mut Pack(&mut words));
        words
    }
}

/// Returns the word that holds a component, and its first bit there.
#[inline(always)]
const fn word_and_shift(at: Position) -> (usize, u32) {
    (at.offset / 4, at.offset as u32 % 4 * 8)
}

struct Unpack<'w, I: Shuffles>(&'w WordLanes<I>);

impl<I: Shuffles> ComponentVisitor<I> for Unpack<'_, I> {
    #[cfg_attr(optimized, inline(always))]
    fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, I>, at: Position) {
        let (word, shift) = word_and_shift(at);
        *lanes = if const { size_of::<P>() == 4 } {
            Lanes(cast(self.0[word].0))
        } else {
            self.0[word].shr_by(shift).cast_into()
        };
    }
}

struct Pack<'w, I: Shuffles>(&'w mut WordLanes<I>);

impl<I: Shuffles> ComponentVisitor<I> for Pack<'_, I> {
    #[cfg_attr(optimized, inline(always))]
    fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, I>, at: Position) {
        let (word, shift) = word_and_shift(at);
        self.0[word] = if const { size_of::<P>() >= 4 } {
            Lanes(cast(lanes.0))
        } else {
            let extended: Lanes<u32, I> = lanes.cast_into();
            self.0[word] | (extended & !(u32::MAX << (8 * size_of::<P>()))).shl_by(shift)
        };
    }
}

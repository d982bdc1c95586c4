//! Several integers in one, the first in the lowest bits.

use crate::glm::bits::field::{extract, insert};
use crate::number::{Backend, Int, Integer, Lanes};

/// The integer `I`, or lanes of it.
///
/// Unlike `Integer<Element = I>`, this bound gives a bare literal its type.
pub trait Word<I: Int>: Integer<Element = I> {}

impl<I: Int> Word<I> for I {}
impl<I: Int, B: Backend> Word<I> for Lanes<I, B> {}

/// Keeps the low `widths[i]` bits of each field.
#[inline(always)]
pub fn join<I: Integer, W: Integer<Mask = I::Mask>, const N: usize>(
    fields: [I; N],
    widths: [u32; N],
) -> W {
    let (mut word, mut offset, mut i) = (W::ZERO, 0, 0);
    while i < N {
        word = insert(word, fields[i].cast_into(), offset, widths[i]);
        offset += widths[i];
        i += 1;
    }
    word
}

/// Reads each field, extending its sign if `I` is signed.
#[inline(always)]
pub fn split<W: Integer, I: Integer<Mask = W::Mask>, const N: usize>(
    word: W,
    widths: [u32; N],
) -> [I; N] {
    let (mut fields, mut offset, mut i) = ([I::ZERO; N], 0, 0);
    while i < N {
        fields[i] = extract(word.shr_by(offset).cast_into(), 0, widths[i]);
        offset += widths[i];
        i += 1;
    }
    fields
}

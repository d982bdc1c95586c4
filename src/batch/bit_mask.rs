//! One bit an element.

use core::fmt::{self, Debug, Formatter};
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};
use std::vec::Vec;

/// A truth value for each element of a batch, one bit each.
///
/// `fuse!` reads and writes it. `& | ^` panic if the lengths differ.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BitMask {
    /// Exactly enough for `len` bits, which raw accesses rely on. The bits from `len` on are clear.
    words: Vec<u64>,
    len: usize,
}

impl BitMask {
    /// Returns `len` clear bits. Panics if the memory cannot be had.
    #[must_use]
    pub fn zeros(len: usize) -> Self {
        let words = bytemuck::try_zeroed_vec(len.div_ceil(64));
        Self { words: words.unwrap_or_else(|()| panic!("cannot allocate {len} bits")), len }
    }

    /// Returns `len` set bits. Panics if the memory cannot be had.
    #[must_use]
    pub fn ones(len: usize) -> Self {
        !Self::zeros(len)
    }

    /// Takes `len` bits from [`words`](Self::words); any that are missing are clear.
    /// Panics if the memory cannot be had.
    #[must_use]
    pub fn from_words(words: Vec<u64>, len: usize) -> Self {
        let mut mask = Self { words, len };
        mask.reserve_for(len);
        mask.words.resize(len.div_ceil(64), 0);
        mask.clear_spare_bits();
        mask
    }

    /// Reserves capacity for `len` bits in all. Where `Vec` would abort, this panics.
    fn reserve_for(&mut self, len: usize) {
        let reserved = super::owned::reserve_for(&mut self.words, len.div_ceil(64));
        assert!(reserved.is_ok(), "cannot allocate {len} bits");
    }

    fn clear_spare_bits(&mut self) {
        if let Some(last) = self.words.last_mut() {
            *last &= u64::MAX >> (self.len.wrapping_neg() % 64);
        }
    }

    /// Returns the number of bits.
    #[inline]
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Tests for having no bits at all.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Borrows the bits: element `i` is bit `i % 64` of word `i / 64`. Spare bits are clear.
    #[inline]
    #[must_use]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller must leave the spare bits clear.
    #[inline]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Returns a bit, or `None` past the end.
    #[inline]
    #[must_use]
    pub fn get(&self, index: usize) -> Option<bool> {
        (index < self.len).then(|| self.words[index / 64] >> (index % 64) & 1 == 1)
    }

    /// Replaces a bit. Panics past the end.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, value: bool) {
        assert!(index < self.len, "index {index} is past the end of {} bits", self.len);
        let word = &mut self.words[index / 64];
        *word = *word & !(1 << (index % 64)) | u64::from(value) << (index % 64);
    }

    /// Appends a bit.
    pub fn push(&mut self, value: bool) {
        self.len += 1;
        self.words.resize(self.len.div_ceil(64), 0);
        self.set(self.len - 1, value);
    }

    /// Returns the number of set bits.
    #[must_use]
    pub fn count_ones(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Tests whether any bit is set.
    #[must_use]
    pub fn any(&self) -> bool {
        self.words.iter().any(|&word| word != 0)
    }

    /// Tests whether every bit is set, which holds for an empty mask.
    #[must_use]
    pub fn all(&self) -> bool {
        self.count_ones() == self.len
    }

    /// Iterates over every bit.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = bool> + ExactSizeIterator {
        (0..self.len).map(|index| self.get(index) == Some(true))
    }

    /// Iterates over the indices of the set bits, in order, passing clear ones a word at a time.
    pub fn iter_ones(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let mut rest = word;
            core::iter::from_fn(move || {
                let lowest = (rest != 0).then(|| 64 * index + rest.trailing_zeros() as usize);
                rest &= rest.wrapping_sub(1);
                lowest
            })
        })
    }

    /// Returns the mask that it checked, since a second `borrow` might give another.
    #[track_caller]
    fn of_same_len<'a>(&self, other: &'a Self) -> &'a Self {
        assert!(
            self.len == other.len,
            "cannot combine masks of {} and {} bits",
            self.len,
            other.len
        );
        other
    }
}

macro_rules! word_by_word {
    ($($Trait:ident $name:ident $Assign:ident $assign:ident),+) => {$(
        impl<R: core::borrow::Borrow<BitMask>> $Assign<R> for BitMask {
            #[track_caller]
            fn $assign(&mut self, other: R) {
                let other = self.of_same_len(other.borrow());
                self.words.iter_mut().zip(&other.words).for_each(|(a, b)| a.$assign(b));
            }
        }

        impl<R: core::borrow::Borrow<BitMask>> $Trait<R> for BitMask {
            type Output = Self;

            #[track_caller]
            fn $name(mut self, other: R) -> Self {
                self.$assign(other);
                self
            }
        }

        impl<R: core::borrow::Borrow<BitMask>> $Trait<R> for &BitMask {
            type Output = BitMask;

            #[track_caller]
            fn $name(self, other: R) -> BitMask {
                let other = self.of_same_len(other.borrow());
                let words = self.words.iter().zip(&other.words).map(|(a, b)| a.$name(b));
                BitMask { words: words.collect(), len: self.len }
            }
        }
    )+};
}
word_by_word!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

impl Not for BitMask {
    type Output = Self;

    fn not(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.clear_spare_bits();
        self
    }
}

impl Not for &BitMask {
    type Output = BitMask;

    fn not(self) -> BitMask {
        !self.clone()
    }
}

impl FromIterator<bool> for BitMask {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        let bits = bits.into_iter();
        let mut mask = Self::default();
        mask.reserve_for(bits.size_hint().0);
        bits.for_each(|bit| mask.push(bit));
        mask
    }
}

impl Debug for BitMask {
    /// Shows the length and the first 128 bits, element 0 first.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "BitMask({} bits: ", self.len)?;
        self.iter().take(128).try_for_each(|bit| write!(f, "{}", u8::from(bit)))?;
        f.write_str(if self.len > 128 { "..)" } else { ")" })
    }
}

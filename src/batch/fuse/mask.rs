//! Bit masks as operands on the CPU.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::Host;
use super::on_host::OnHost;
use super::operand::{Extent, becomes_operand, operand};
use crate::batch::BitMask;
use crate::batch::transfer::Indices;
use crate::number::LaneMask;
use crate::number::lanes::isa::Isa;

/// The bits of a mask, borrowed mutably if `WRITE`.
pub struct Bits<'a, const WRITE: bool> {
    bytes: *mut u8,
    len: usize,
    borrow: PhantomData<&'a BitMask>,
}

// SAFETY: it stands for a borrow of plain words, and threads write different words.
unsafe impl<const WRITE: bool> Sync for Bits<'_, WRITE> {}

impl<const WRITE: bool> Bits<'_, WRITE> {
    /// Returns the byte of a word that holds element `index`. Whole bytes need no read to write.
    #[inline(always)]
    fn byte(&self, index: usize) -> *mut u8 {
        self.bytes.wrapping_add((index / 8) ^ if cfg!(target_endian = "big") { 7 } else { 0 })
    }
}

operand!([const WRITE: bool] Bits<'_, WRITE>, in Host, as LaneMask<B>, |bits| Extent::Exactly(bits.len));

becomes_operand!([] Read |mask: BitMask| -> Bits<'a, false> {
    Bits { bytes: mask.words().as_ptr().cast_mut().cast(), len: mask.len(), borrow: PhantomData }
});
becomes_operand!([] Write |mask: BitMask| -> Bits<'a, true> {
    Bits { len: mask.len(), bytes: mask.words_mut().as_mut_ptr().cast(), borrow: PhantomData }
});

impl<const WRITE: bool> OnHost for Bits<'_, WRITE> {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> LaneMask<I> {
        // Consecutive lanes lie in whole bytes, or in half of one.
        let run = if At::CONSECUTIVE { I::WIDTH.min(8) } else { 1 };
        let mut bits = 0;
        for lane in (0..I::WIDTH).step_by(run) {
            let index = at.index(lane);
            // SAFETY: the caller keeps the index below the length.
            let byte = unsafe { *self.byte(index) };
            let shift = if run == 8 { 0 } else { index % 8 };
            bits |= u16::from(byte >> shift & u8::MAX >> (8 - run)) << lane;
        }
        LaneMask(I::flags_from_bits(bits))
    }

    #[inline(always)]
    unsafe fn store<I: Isa, At: Indices>(&self, at: At, value: LaneMask<I>) {
        if !WRITE {
            return;
        }
        let run = if At::CONSECUTIVE { I::WIDTH.min(8) } else { 1 };
        let (bits, field) = (I::flags_to_bits(value.0), u8::MAX >> (8 - run));
        for lane in (0..I::WIDTH).step_by(run) {
            let index = at.index(lane);
            let (byte, shift) = (self.byte(index), if run == 8 { 0 } else { index % 8 });
            // SAFETY: the caller keeps the index below the length, and its word to this thread.
            unsafe { *byte = *byte & !(field << shift) | ((bits >> lane) as u8 & field) << shift };
        }
    }
}

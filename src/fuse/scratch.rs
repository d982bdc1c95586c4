//! Scratch memory, in which a call may keep a copy of a table.

use core::cell::RefCell;
use core::mem::MaybeUninit;
use std::sync::OnceLock;
use std::vec::Vec;

/// Bytes that are aligned for any element.
#[derive(Clone, Copy)]
#[repr(C, align(128))]
pub struct AlignedBytes(MaybeUninit<[u8; 128]>);

impl AlignedBytes {
    pub const ZERO: Self = Self(MaybeUninit::zeroed());
}

std::thread_local! {
    /// The buffers of earlier calls, kept so that a steady loop allocates nothing.
    static SPARE: RefCell<Vec<Vec<AlignedBytes>>> = const { RefCell::new(Vec::new()) };
}

/// `fuse!` keeps one for each table until the call has ended.
#[derive(Default)]
pub struct ScratchBuffer(OnceLock<Vec<AlignedBytes>>);

impl ScratchBuffer {
    /// Lets `fill` write at least `bytes`, and returns them. Gives `None` if there is no memory, or
    /// if it is filled already.
    pub(crate) fn filled(
        &self,
        bytes: usize,
        fill: impl FnOnce(&mut [AlignedBytes]),
    ) -> Option<&[AlignedBytes]> {
        if self.0.get().is_some() {
            return None;
        }
        let mut memory = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok()?.unwrap_or_default();
        let missing = bytes.div_ceil(size_of::<AlignedBytes>()).saturating_sub(memory.len());
        memory.try_reserve_exact(missing).ok()?;
        memory.resize(memory.len() + missing, AlignedBytes::ZERO);
        fill(&mut memory);
        self.0.set(memory).ok()?;
        self.0.get().map(Vec::as_slice)
    }
}

impl Drop for ScratchBuffer {
    #[inline]
    fn drop(&mut self) {
        if let Some(memory) = self.0.take() {
            _ = SPARE.try_with(|spare| {
                let mut spare = spare.borrow_mut();
                spare.try_reserve(1).map(|()| spare.push(memory))
            });
        }
    }
}

/// A `table` operand, which may be copied to a layout that gathers faster.
pub trait MayCopy<'a>: Sized {
    #[inline(always)]
    fn with_scratch(self, _: &'a ScratchBuffer) -> Self {
        self
    }
}

//! Memory that a call may borrow for a copy of a table.

use core::cell::RefCell;
use core::mem::MaybeUninit;
use std::sync::OnceLock;
use std::vec::Vec;

/// Starts where any element may.
#[derive(Clone, Copy)]
#[repr(C, align(128))]
pub struct Stretch(MaybeUninit<[u8; 128]>);

impl Stretch {
    pub const ZERO: Self = Self(MaybeUninit::zeroed());
}

std::thread_local! {
    /// What earlier calls have used, so that a steady loop allocates nothing.
    static SPARE: RefCell<Vec<Vec<Stretch>>> = const { RefCell::new(Vec::new()) };
}

/// `fuse!` keeps one for each table until the call has ended.
#[derive(Default)]
pub struct Room(OnceLock<Vec<Stretch>>);

impl Room {
    /// Lets `fill` write at least `bytes`, and returns them. Gives `None` if there is no memory, or
    /// if it is filled already.
    pub(crate) fn filled(
        &self,
        bytes: usize,
        fill: impl FnOnce(&mut [Stretch]),
    ) -> Option<&[Stretch]> {
        if self.0.get().is_some() {
            return None;
        }
        let mut memory = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok()?.unwrap_or_default();
        let missing = bytes.div_ceil(size_of::<Stretch>()).saturating_sub(memory.len());
        memory.try_reserve_exact(missing).ok()?;
        memory.resize(memory.len() + missing, Stretch::ZERO);
        fill(&mut memory);
        self.0.set(memory).ok()?;
        self.0.get().map(Vec::as_slice)
    }
}

impl Drop for Room {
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

/// A `table` operand.
pub trait MayCopy<'a>: Sized {
    #[inline(always)]
    fn with_room(self, _: &'a Room) -> Self {
        self
    }
}

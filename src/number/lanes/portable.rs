//! Lanes as plain arrays, for any CPU.

use super::isa::Isa;
use super::{LaneMask, Lanes};
use crate::number::operation::Logic;
use crate::number::{Primitive, Sealed};

/// The back end of `Lanes<T>`: 16 lanes in plain code, which runs on any CPU.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Sealed for Portable {}

impl Isa for Portable {
    const WIDTH: usize = 16;
    type Array<T: Primitive> = [T; 16];

    super::isa::flags_as_bits!();

    #[inline(never)]
    fn enter<V>(code: impl FnOnce() -> V) -> V {
        code()
    }
}

impl<T: Primitive> Lanes<T> {
    /// Puts `values[i]` in lane `i`.
    #[inline(always)]
    pub const fn from_array(values: [T; 16]) -> Self {
        Self(values)
    }

    /// Returns each lane's value.
    #[inline(always)]
    pub const fn to_array(self) -> [T; 16] {
        self.0
    }
}

impl LaneMask {
    /// Returns each lane's value.
    pub fn to_array(self) -> [bool; 16] {
        core::array::from_fn(|lane| self.0 >> lane & 1 != 0)
    }
}

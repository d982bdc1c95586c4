//! Telling the code around a call what rustc has inferred about it.

use core::marker::PhantomData;

use super::backend::FormulaBackend;
use crate::fuse::On;
use crate::number::Value;

/// Carries a type from where rustc infers it to where it is needed, which may be earlier.
pub struct Witness<T>(PhantomData<fn() -> T>);

impl<T> Clone for Witness<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Witness<T> {}

impl<T> Witness<T> {
    pub const NEW: Self = Self(PhantomData);

    #[inline(always)]
    pub fn see(self, value: T) -> T {
        value
    }

    #[inline(always)]
    pub fn of(self, _: &T) {}

    /// Stands for a value in code that never runs.
    #[must_use]
    pub fn stand_in(self) -> T {
        unreachable()
    }
}

/// Starts code that is there only for its types. rustc checks no borrows in it.
pub fn unreachable() -> ! {
    unreachable!("only the types of this code matter")
}

/// The call was a formula's.
pub struct Masked;
pub struct Unmasked;

pub trait Masking {
    const IS_MASKED: bool;
    /// What must be kept of a `V` that the call may change.
    type Kept<V>;

    fn keep<V: Copy>(variable: &V) -> Self::Kept<V>;
}

/// Gives the inactive lanes of a `V` back what was kept.
pub trait Restores<V, B: FormulaBackend>: Masking {
    fn restore(on: On<B>, variable: &mut V, kept: Self::Kept<V>);
}

impl Masking for Masked {
    const IS_MASKED: bool = true;
    type Kept<V> = ();

    #[inline(always)]
    fn keep<V: Copy>(_: &V) {}
}

impl<V, B: FormulaBackend> Restores<V, B> for Masked {
    #[inline(always)]
    fn restore(_: On<B>, _: &mut V, (): ()) {}
}

impl Masking for Unmasked {
    const IS_MASKED: bool = false;
    type Kept<V> = V;

    #[inline(always)]
    fn keep<V: Copy>(variable: &V) -> V {
        *variable
    }
}

impl<V: Value<B>, B: FormulaBackend> Restores<V, B> for Unmasked {
    #[inline(always)]
    fn restore(on: On<B>, variable: &mut V, kept: V) {
        let changed = core::mem::replace(variable, kept);
        on.assign(variable, changed);
    }
}

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub fn is_primitive<V: Value<B>>(self, _: Witness<V>) -> bool {
        V::IS_PRIMITIVE
    }

    /// Checks that Rust too evaluates the right side of `+=` first.
    #[inline(always)]
    pub fn right_comes_first<V: Value<B>>(self, _: Witness<V>) {
        const { assert!(V::IS_PRIMITIVE, "evaluate the right side of this assignment in a `let`") }
    }
}

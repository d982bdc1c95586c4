//! Keeping code that knows no mask from changing the inactive lanes of a variable.
//!
//! A formula keeps to the mask itself. What other code does through a `&mut` is undone for the inactive lanes
//! after the call. Where that is impossible, because the result may still borrow, a [`Probe`] makes the
//! call a compile error.

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::backend::FormulaBackend;
use super::cursor::Cursor;
use super::witness::{Masked, Masking, Restores, Unmasked, Witness, unreachable};
use super::work::Work;
use crate::fuse::On;
use crate::number::Value;
use crate::{Layout, Quaternion, Vector};

pub mod traits {
    pub use super::{LendMutable as _, PassCopy as _, PassOther as _, Restore as _};
}

/// The receiver of a method whose result is dropped.
pub trait Restore<B: FormulaBackend>: Value<B> {
    #[inline(always)]
    fn __kept<M: Masking>(&self, _: On<B>, _: Witness<M>) -> M::Kept<Self> {
        M::keep(self)
    }

    #[inline(always)]
    fn __restore<M: Restores<Self, B>>(&mut self, on: On<B>, _: Witness<M>, kept: M::Kept<Self>) {
        M::restore(on, self, kept);
    }
}

impl<V: Value<B>, B: FormulaBackend> Restore<B> for V {}

/// Holds an argument's `&mut` during a call, with what it pointed to.
pub struct Guard<'a, V, M: Masking>(Option<(&'a mut V, M::Kept<V>)>);

impl<V, M: Masking> Guard<'_, V, M> {
    #[inline(always)]
    #[must_use]
    pub fn new(_: Witness<M>) -> Self {
        Self(None)
    }

    #[inline(always)]
    pub fn restore<B: FormulaBackend>(self, on: On<B>)
    where
        M: Restores<V, B>,
    {
        if let Some((variable, kept)) = self.0 {
            M::restore(on, variable, kept);
        }
    }
}

/// Lends a `&'a mut` for `'lent`. Unless the call is masked, that ends with the borrow of the guard.
pub trait Lends<'a, 'guard, 'lent>: Masking + Sized {
    fn lend<V: Copy>(variable: &'a mut V, guard: &'guard mut Guard<'a, V, Self>) -> &'lent mut V;
}

impl<'a: 'lent, 'guard, 'lent> Lends<'a, 'guard, 'lent> for Masked {
    #[inline(always)]
    fn lend<V: Copy>(variable: &'a mut V, _: &'guard mut Guard<'a, V, Self>) -> &'lent mut V {
        variable
    }
}

impl<'a, 'guard: 'lent, 'lent> Lends<'a, 'guard, 'lent> for Unmasked {
    #[inline(always)]
    fn lend<V: Copy>(variable: &'a mut V, guard: &'guard mut Guard<'a, V, Self>) -> &'lent mut V {
        let kept = *variable;
        guard.0.insert((variable, kept)).0
    }
}

pub trait LendMutable<'a, V> {
    fn __lend<'guard, 'lent, M: Lends<'a, 'guard, 'lent>>(
        self,
        guard: &'guard mut Guard<'a, V, M>,
    ) -> &'lent mut V;
}

impl<'a, V: Copy> LendMutable<'a, V> for &'a mut V {
    #[inline(always)]
    fn __lend<'guard, 'lent, M: Lends<'a, 'guard, 'lent>>(
        self,
        guard: &'guard mut Guard<'a, V, M>,
    ) -> &'lent mut V {
        M::lend(self, guard)
    }
}

/// What is `Copy` holds no `&mut`.
pub trait PassCopy: Copy {
    #[inline(always)]
    fn __lend<M: Masking>(self, _: &mut Guard<'_, (), M>) -> Self {
        self
    }
}

impl<T: Copy> PassCopy for T {}

/// A cursor, which only masked code can take apart.
pub trait PassOther: Sized {
    #[inline(always)]
    fn __lend<M: Masking>(self, _: &mut Guard<'_, (), M>) -> Self {
        self
    }
}

impl<C: Cursor> PassOther for C {}

/// Proves that a closure's parameter holds no `&mut`.
#[inline(always)]
pub fn owned<T: Clone>(_: &T) {}

/// Stands for a receiver in a copy of a call that never runs. It can be borrowed mutably only for a
/// method that returns the `Work` `R`.
pub struct Probe<V: ?Sized, R>(PhantomData<R>, PhantomData<V>);

impl<V: ?Sized, R> Probe<V, R> {
    pub fn new(_: &V, _: Witness<R>) -> Self {
        unreachable()
    }
}

impl<V: ?Sized, R> Deref for Probe<V, R> {
    type Target = V;

    fn deref(&self) -> &V {
        unreachable()
    }
}

impl<V: ?Sized, R: Work> DerefMut for Probe<V, R> {
    fn deref_mut(&mut self) -> &mut V {
        unreachable()
    }
}

/// A type whose methods below only lend its parts.
pub trait Container {}

impl<V> Container for [V] {}
impl<V, const N: usize> Container for [V; N] {}
impl<T: crate::number::Scalar, const N: usize, L: Layout<T, N>> Container for Vector<T, N, L> {}
impl<T: crate::number::Scalar, L: Layout<T, 4>> Container for Quaternion<T, L> {}
impl<C: Container + ?Sized> Container for &mut C {}

macro_rules! lenders {
    ($($name:ident($($argument:ty)?))+) => {
        impl<C: Container + ?Sized, R> Probe<C, R> {$(
            pub fn $name(self $(, _: $argument)?) -> R {
                unreachable()
            }
        )+}
    };
}
lenders!(as_mut_array() as_mut() as_mut_slice() each_mut() split_at_mut(usize));

impl<V, R> Probe<[V], R> {
    pub fn iter_mut(self) -> R {
        unreachable()
    }
}

impl<V: ?Sized, R> Probe<V, R> {
    /// Otherwise the probe itself would be converted.
    pub fn into(self) -> R {
        unreachable()
    }
}

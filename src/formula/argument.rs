//! Passing a constant as its parameter wants it: in every lane, or as a plain value.
//!
//! [`expected`] hands the parameter's type to a [`Wanted`] before the argument is checked. A generic
//! parameter gets lanes.

use core::marker::PhantomData;
use core::ops::Deref;

use super::backend::{FormulaBackend, Uniformity};
use super::constant::{Constant, Liftable};
use super::witness::Witness;
use crate::batch::lift::Lift;
use crate::fuse::On;
use crate::number::{Lanes, Primitive, Value};

pub mod traits {
    pub use super::{BorrowLifted as _, BorrowPlain as _, PassAsIs as _, PassLifted as _};
    pub use super::{PassKnown as _, PassLanes as _, PassReference as _};
}

/// One argument, whose parameter is a `W`. It is given a `G` on the back end `B`. `P` says whether that
/// became plain.
pub struct Wanted<W, G, B, P = AsLanes>(Witness<(W, G, B, P)>);

pub struct AsLanes;
pub struct AsPlain;

pub trait Passing {
    const IS_PLAIN: bool;
}

impl Passing for AsLanes {
    const IS_PLAIN: bool = false;
}

impl Passing for AsPlain {
    const IS_PLAIN: bool = true;
}

impl<W, G, B, P> Clone for Wanted<W, G, B, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W, G, B, P> Copy for Wanted<W, G, B, P> {}

#[inline(always)]
pub fn expected<W, G, B, P>(_: Wanted<W, G, B, P>, argument: W) -> W {
    argument
}

/// An argument on its way.
pub struct Given<W, G, B: FormulaBackend, P>(G, On<B>, PhantomData<fn() -> (W, P)>);

impl<W, G, B: FormulaBackend, P> Wanted<W, G, B, P> {
    pub const NEW: Self = Self(Witness::NEW);

    #[inline(always)]
    pub fn given(self, on: On<B>, argument: G) -> Given<W, G, B, P> {
        Given(argument, on, PhantomData)
    }

    /// Whether a loop whose counter this argument depends on must be unrolled.
    #[inline(always)]
    #[must_use]
    pub fn is_plain(self) -> bool
    where
        P: Passing,
    {
        P::IS_PLAIN
    }
}

/// A constant such as `Vector::Y` is lanes already.
impl<V: Value<B>, B: FormulaBackend> Given<V, V, B, AsLanes> {
    #[inline(always)]
    pub fn constant(self) -> V {
        self.0
    }
}

pub trait PassLifted<W> {
    fn constant(self) -> W;
}

impl<G: Liftable<In<B> = W>, W, B: FormulaBackend> PassLifted<W> for Given<W, G, B, AsLanes> {
    #[inline(always)]
    fn constant(self) -> W {
        self.0.in_lanes::<B>()
    }
}

pub trait PassAsIs<G> {
    fn constant(&self) -> G;
}

impl<W, G: Copy, B: FormulaBackend> PassAsIs<G> for Given<W, G, B, AsLanes> {
    #[inline(always)]
    fn constant(&self) -> G {
        self.0
    }
}

impl<V, B: FormulaBackend> Given<V, V, B, AsLanes> {
    /// Passes what may be computed from the counters of unrolled loops.
    #[inline(always)]
    pub fn computed(self, _: Uniformity) -> V {
        self.0
    }
}

pub trait PassKnown<P> {
    fn computed(self, uniformity: Uniformity) -> P;
}

impl<P: Primitive, B: FormulaBackend> PassKnown<P> for Given<P, Lanes<P, B>, B, AsPlain> {
    #[inline(always)]
    fn computed(self, uniformity: Uniformity) -> P {
        self.1.plain(self.0, uniformity)
    }
}

/// Leaves a coercion, or a mismatch, to rustc.
pub trait PassLanes<G> {
    fn computed(&self, uniformity: Uniformity) -> G;
}

impl<W, G: Copy, B: FormulaBackend> PassLanes<G> for Given<W, G, B, AsLanes> {
    #[inline(always)]
    fn computed(&self, _: Uniformity) -> G {
        self.0
    }
}

impl<V: Copy, B: FormulaBackend> Given<V, &V, B, AsLanes> {
    /// Passes a variable that may be a table, which a struct holds by reference.
    #[inline(always)]
    pub fn table(self) -> V {
        *self.0
    }
}

pub trait PassReference<G> {
    fn table(self) -> G;
}

impl<W, G, B: FormulaBackend> PassReference<G> for Given<W, G, B, AsLanes> {
    #[inline(always)]
    fn table(self) -> G {
        self.0
    }
}

/// What a borrowed constant points to.
pub struct Referent<V>(V);

impl<V> Deref for Referent<V> {
    type Target = V;

    #[inline(always)]
    fn deref(&self) -> &V {
        &self.0
    }
}

/// It is given the constant's form in a formula, where an array is a table, and the constant.
impl<L, C: ?Sized, B: FormulaBackend> Given<&L, (L, &C), B, AsLanes> {
    #[inline(always)]
    pub fn borrowed(self) -> Referent<L> {
        Referent(self.0.0)
    }
}

pub trait BorrowLifted<V> {
    fn borrowed(self) -> Referent<V>;
}

macro_rules! lifted_arrays {
    ($($Wanted:ty),+) => {$(
        impl<V: Lift<In<B> = W>, W: Value<B>, B: FormulaBackend, const N: usize> BorrowLifted<[W; N]>
            for Given<&$Wanted, (Constant<'_, V, B>, &[V; N]), B, AsLanes>
        {
            #[inline(always)]
            fn borrowed(self) -> Referent<[W; N]> {
                Referent(self.0.1.lifted::<B>())
            }
        }
    )+};
}
lifted_arrays!([W; N], [W]);

pub trait BorrowPlain<'c, C: ?Sized> {
    fn borrowed(&self) -> &'c C;
}

impl<'c, W, L, C: ?Sized, B: FormulaBackend> BorrowPlain<'c, C>
    for Given<W, (L, &'c C), B, AsLanes>
{
    #[inline(always)]
    fn borrowed(&self) -> &'c C {
        self.0.1
    }
}

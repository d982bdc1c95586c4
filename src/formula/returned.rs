//! Giving a call its mask, once the type of its result has shown whether it takes one.

use core::cell::Cell;
use core::marker::PhantomData;

use super::backend::FormulaBackend;
use super::control::Caller;
use super::witness::{Masked, Unmasked, Witness};
use super::work::{Calling, Finished, Pending};
use crate::batch::lift::Lift;
use crate::fuse::On;
use crate::number::{LaneMask, Value};

/// What the lowering relies on in a call's result: one of the first two, and one of the others.
pub mod demand {
    pub struct Anything;
    /// It holds no `&mut`, through which a variable could change unseen.
    pub struct Owned;

    pub struct Method;
    pub struct Function;
    /// No argument differs between elements, so only lanes are sure to be nothing that they must not share.
    pub struct OfConstants;
    /// The same, and the result is dropped, so the call is made for an effect.
    pub struct ForEffect;
}

pub trait Admits<V> {}

impl<V, C> Admits<V> for (demand::Anything, C) {}
impl<V: Clone, C> Admits<V> for (demand::Owned, C) {}

/// The kinds of result of a call that takes no mask.
pub struct OnLanes;
pub struct Plain;
pub struct Other;

#[diagnostic::on_unimplemented(
    message = "this call is not known to be constant, so every element would have to make it",
    label = "it is no formula, and gives no value on lanes",
    note = "write `const {{ .. }}` around it, put `#[formula]` on the function, or make the call outside and pass its result in"
)]
pub trait Allows<Kind> {}

macro_rules! allows {
    ($($Callee:ident: $($Kind:ident)+;)+) => {$($(
        #[diagnostic::do_not_recommend]
        impl<O> Allows<$Kind> for (O, demand::$Callee) {}
    )+)+};
}
allows! {
    Method: OnLanes Plain Other;
    Function: OnLanes Other;
    OfConstants: OnLanes;
}

/// A call that has given a `V`, of which `D` is demanded.
pub struct Returned<'c, V, B: FormulaBackend, D>(Caller<'c, B>, PhantomData<fn() -> (V, D)>);

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub fn returned<'c, V, D>(
        self,
        closures: &'c Cell<LaneMask<B>>,
        _: &V,
        _: D,
    ) -> Returned<'c, V, B, D> {
        Returned(Caller { on: self, closures }, PhantomData)
    }
}

impl<'c, V, B: FormulaBackend, D> Returned<'c, V, B, D> {
    #[inline(always)]
    pub(super) fn caller(self) -> Caller<'c, B> {
        self.0
    }
}

// The witness tells the code around the call which of these it was.

impl<V: Value<B>, B: FormulaBackend, D> Returned<'_, V, B, D> {
    #[inline(always)]
    pub fn finish(self, value: V, _: Witness<Unmasked>) -> V
    where
        D: Allows<OnLanes>,
    {
        value
    }
}

pub trait FinishWork<W> {
    type Output;

    fn finish(self, work: W, _: Witness<Masked>) -> Self::Output;
}

impl<F: FnOnce(On<B>) -> V, V, B: FormulaBackend, D: Admits<V>> FinishWork<Pending<F>>
    for Returned<'_, Pending<F>, B, D>
{
    type Output = V;

    #[inline(always)]
    fn finish(self, work: Pending<F>, _: Witness<Masked>) -> V {
        work.0(self.0.on)
    }
}

impl<'c, F, V, B: FormulaBackend, D: Admits<V>> FinishWork<Calling<F>>
    for Returned<'c, Calling<F>, B, D>
where
    F: FnOnce(Caller<'c, B>) -> V,
{
    type Output = V;

    #[inline(always)]
    fn finish(self, work: Calling<F>, _: Witness<Masked>) -> V {
        let value = work.0(self.0);
        self.0.closures.set(self.0.on.mask);
        value
    }
}

impl<V, B: FormulaBackend, D: Admits<V>> FinishWork<Finished<V>>
    for Returned<'_, Finished<V>, B, D>
{
    type Output = V;

    #[inline(always)]
    fn finish(self, work: Finished<V>, _: Witness<Masked>) -> V {
        work.0
    }
}

pub trait FinishPlain<V, D>: Sized {
    #[inline(always)]
    fn finish(self, value: V, _: Witness<Unmasked>) -> V
    where
        D: Allows<Plain>,
    {
        value
    }
}

impl<V: Lift, B: FormulaBackend, D> FinishPlain<V, D> for Returned<'_, V, B, D> {}

pub trait FinishOther<V, D> {
    #[inline(always)]
    fn finish(&self, value: V, _: Witness<Unmasked>) -> V
    where
        D: Admits<V> + Allows<Other>,
    {
        value
    }
}

impl<V, B: FormulaBackend, D> FinishOther<V, D> for Returned<'_, V, B, D> {}

//! The copies of one body, one for each back end of its target.

use core::marker::PhantomData;

use super::{Operand, TableBackend};
use crate::batch::structs::{Anonymous, Derived, PerField};
use crate::batch::{Element, InLanes};
use crate::number::{Backend, LaneMask, Mask, Primitive};

/// Where a statement runs.
#[derive(Clone, Copy)]
pub struct On<B: Backend> {
    /// The lanes that have reached it.
    pub mask: LaneMask<B>,
    /// The element in lane 0, which a failure names. A GPU's thread knows its own.
    pub(crate) first: usize,
}

/// A list of back ends, nested as `(A, (B, (C,)))`.
///
/// The macro writes as many copies as the longest list needs, so a list repeats its last entry.
/// Copies that a target never calls are checked, but not compiled.
pub trait BackEnds {
    type First: TableBackend;
    type Rest: BackEnds;
}

impl<B: TableBackend> BackEnds for (B,) {
    type First = B;
    type Rest = Self;
}

impl<B: TableBackend, Rest: BackEnds> BackEnds for (B, Rest) {
    type First = B;
    type Rest = Rest;
}

/// What a body ends in: `()`, or for a reduction a [`Term`].
pub trait Ending {
    type Value<B: Backend>: Copy;
}

impl Ending for () {
    type Value<B: Backend> = ();
}

/// One element's part in a reduction that gives an `E`.
pub struct Term<E>(PhantomData<E>);

impl<E: Element> Ending for Term<E> {
    type Value<B: Backend> = E::In<B>;
}

/// The type of a body's last expression, from which the compiler infers its [`Ending`].
#[diagnostic::on_unimplemented(
    message = "cannot reduce a `{Self}`",
    label = "the body must end in a number, vector, matrix, quaternion or derived struct, or a tuple or an array of these",
    note = "a body that ends in `;` gives `()`; to count a condition, write `condition as u32`"
)]
pub trait Gives<R: Ending, B: Backend> {
    const IS_COMPONENTWISE: bool = false;

    fn give(self) -> R::Value<B>;
}

impl<B: Backend> Gives<(), B> for () {
    #[inline(always)]
    fn give(self) {}
}

/// What the macro ends a body with, in place of `()`, if that does the same to each component of
/// whichever operands are vectors of floats.
pub struct Componentwise;

impl<B: Backend> Gives<(), B> for Componentwise {
    const IS_COMPONENTWISE: bool = true;

    #[inline(always)]
    fn give(self) {}
}

/// The scalar of any element but a `bool` or an enum.
pub trait Foldable {}

impl<P: Primitive> Foldable for P {}
impl Foldable for PerField<Derived> {}
impl Foldable for PerField<Anonymous> {}

#[diagnostic::do_not_recommend]
impl<B: Backend, V: InLanes<B, Scalar: Foldable, Plain: Element<In<B> = V>>>
    Gives<Term<V::Plain>, B> for V
{
    #[inline(always)]
    fn give(self) -> V {
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "this `fuse!` body ends in a value that nothing receives",
    note = "assign it to a `mut` operand, or reduce it: write `sum`, `min` or `max` before the bars"
)]
pub trait NoValue {}

impl NoValue for () {}
#[diagnostic::do_not_recommend]
impl NoValue for Componentwise {}

#[inline(always)]
pub fn no_value<V: NoValue>(ending: V) -> V {
    ending
}

/// Closures over the operands `O`, nested like the back ends `L` that they are for.
pub trait Bodies<O: Operand, L: BackEnds, R: Ending>: Copy + Sync {
    type Rest: Bodies<O, L::Rest, R>;

    /// See [`Componentwise`].
    const IS_COMPONENTWISE: bool;

    /// Runs the first on the values of the elements from `first` on, and returns those with its ending.
    fn run(
        &self,
        first: usize,
        values: O::Value<L::First>,
    ) -> (O::Value<L::First>, R::Value<L::First>);
    fn rest(self) -> Self::Rest;
}

impl<O: Operand, B: TableBackend, R: Ending, V: Gives<R, B>, F> Bodies<O, (B,), R> for (F,)
where
    F: Fn(On<B>, O::Value<B>) -> (O::Value<B>, V) + Copy + Sync,
{
    type Rest = Self;

    const IS_COMPONENTWISE: bool = V::IS_COMPONENTWISE;

    #[inline(always)]
    fn run(&self, first: usize, values: O::Value<B>) -> (O::Value<B>, R::Value<B>) {
        let (values, ending) = (self.0)(On { mask: LaneMask::TRUE, first }, values);
        (values, ending.give())
    }

    #[inline(always)]
    fn rest(self) -> Self {
        self
    }
}

impl<O: Operand, L: BackEnds, R: Ending, F: Copy + Sync, Rest> Bodies<O, L, R> for ((F,), Rest)
where
    (F,): Bodies<O, (L::First,), R>,
    Rest: Bodies<O, L::Rest, R>,
{
    type Rest = Rest;

    const IS_COMPONENTWISE: bool = <(F,)>::IS_COMPONENTWISE;

    #[inline(always)]
    fn run(
        &self,
        first: usize,
        values: O::Value<L::First>,
    ) -> (O::Value<L::First>, R::Value<L::First>) {
        self.0.run(first, values)
    }

    #[inline(always)]
    fn rest(self) -> Rest {
        self.1
    }
}

/// Gives a closure its argument types: the values of `O` on the first back end of `L`.
pub struct Signature<O, L>(pub(super) PhantomData<fn(O, L)>);

impl<O: Operand, L: BackEnds> Signature<O, L> {
    #[inline(always)]
    pub fn body<V, F>(&self, body: F) -> (F,)
    where
        F: Fn(On<L::First>, O::Value<L::First>) -> (O::Value<L::First>, V),
    {
        (body,)
    }

    #[inline(always)]
    pub fn rest(&self) -> Signature<O, L::Rest> {
        Signature(PhantomData)
    }
}

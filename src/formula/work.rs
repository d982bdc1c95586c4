//! What a call that keeps to the mask returns.

use super::backend::FormulaBackend;
use super::control::Caller;
use crate::fuse::On;

/// What the method of a formula returns on lanes: its work, which still needs the mask.
pub struct Pending<F>(pub(super) F);

/// The same for a method that runs its closures in some lanes only.
pub struct Calling<F>(pub(super) F);

/// The result of a call that has had the mask.
pub struct Finished<V>(pub V);

// The bounds make a closure `FnOnce`. An `Fn` would be called through a function that is not inlined.

impl<F> Pending<F> {
    #[inline(always)]
    pub fn new<B: FormulaBackend, V>(work: F) -> Self
    where
        F: FnOnce(On<B>) -> V,
    {
        Self(work)
    }
}

impl<F> Calling<F> {
    #[inline(always)]
    pub fn new<B: FormulaBackend, V>(work: F) -> Self
    where
        F: FnOnce(Caller<'_, B>) -> V,
    {
        Self(work)
    }
}

/// What the methods that keep to the mask return.
#[diagnostic::on_unimplemented(
    message = "this method changes its receiver and knows no mask, so it would change every element",
    label = "it is no formula, and its result is used",
    note = "put `#[formula]` on its `impl`, end the call with `;`, or write `Type::method(&mut receiver)`"
)]
pub trait Work {}

impl<F> Work for Pending<F> {}
impl<F> Work for Calling<F> {}
impl<V> Work for Finished<V> {}

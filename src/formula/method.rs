//! Passing the mask to a method that may be a formula.

use super::control::On;
use super::flow::Flow;

/// What the method of a formula returns on lanes: its work, which still needs the mask.
pub struct Pending<F>(F);

impl<F> Pending<F> {
    /// The bound makes a closure `FnOnce`. An `Fn` would be called through a function that is not inlined.
    #[inline(always)]
    pub fn new<B: Flow, V>(work: F) -> Self
    where
        F: FnOnce(On<B>) -> V,
    {
        Self(work)
    }
}

/// What a method has returned. Its inherent methods win over those of [`Finish`].
pub struct Returned<V>(pub V);

impl<F> Returned<Pending<F>> {
    #[inline(always)]
    pub fn finish<B: Flow, V>(self, on: On<B>) -> V
    where
        F: FnOnce(On<B>) -> V,
    {
        self.0.0(on)
    }
}

pub trait Finish<V> {
    fn finish<B: Flow>(self, on: On<B>) -> V;
}

impl<V> Finish<V> for Returned<V> {
    #[inline(always)]
    fn finish<B: Flow>(self, _: On<B>) -> V {
        self.0
    }
}

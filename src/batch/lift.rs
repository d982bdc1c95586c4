//! From a plain type to its form on lanes, and from a value to the same in every lane.
#![allow(missing_docs, reason = "only the macros use what is public here")]

use super::Element;
use super::structs::{Choice, Derived, PerField};
use crate::number::{Backend, Blend, LaneMask, Primitive, unrolled};

#[diagnostic::on_unimplemented(
    message = "a formula cannot compute with a `{Self}`",
    label = "this type has no form on lanes",
    note = "put `#[formula]` on a struct or an enum of your own, or `#[derive(Element)]` to store it too"
)]
pub trait Lift {
    type In<B: Backend>: Blend<Mask = LaneMask<B>> + 'static;

    fn lifted<B: Backend>(&self) -> Self::In<B>;
}

/// The scalar of any element but a tuple or an array, which are lifted whether or not their parts are elements.
pub trait Named {}

impl<P: Primitive> Named for P {}
impl Named for PerField<Derived> {}
impl Named for PerField<Choice> {}

#[diagnostic::do_not_recommend]
impl<E: Element<Scalar: Named>> Lift for E {
    type In<B: Backend> = E::In<B>;

    #[inline(always)]
    fn lifted<B: Backend>(&self) -> E::In<B> {
        self.in_every_lane()
    }
}

#[diagnostic::do_not_recommend]
impl<V: Lift, const N: usize> Lift for [V; N] {
    type In<B: Backend> = [V::In<B>; N];

    #[cfg_attr(optimized, inline(always))]
    fn lifted<B: Backend>(&self) -> Self::In<B> {
        // An element by hand has no blank value to start from.
        let Some(first) = self.first() else { return core::array::from_fn(|_| unreachable!()) };
        let mut lanes = [first.lifted(); N];
        unrolled!(for i in 0..N.saturating_sub(1) => { lanes[i + 1] = self[i + 1].lifted() });
        lanes
    }
}

//! Scatter-add. An `add` operand is elements that a body adds to, at indices of its own choice.
//!
//! A target logs each addition, and applies them afterwards in the order of the plain loop.

use core::marker::PhantomData;

use super::Target;
use super::operand::{Suits, operand};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, LeafVisitor, Slots};
use crate::batch::{Arrangement, Element, Error, InLanes, Numeric, ViewMut};
use crate::number::operation::Unary;
use crate::number::{Backend, Lanes, Primitive, Scalar};

pub struct ScatterAdd<'a, E, S, P> {
    pub(crate) view: ViewMut<'a, E, S, P>,
    /// Its position among the call's `add` operands, once the CPU has counted them.
    pub(crate) number: u32,
}

impl<'a, E, S, P> ScatterAdd<'a, E, S, P> {
    #[inline(always)]
    pub(crate) fn new(view: ViewMut<'a, E, S, P>) -> Self {
        Self { view, number: 0 }
    }
}

operand!(
    [E: Element, S: Arrangement, P: Target] ScatterAdd<'_, E, S, P>,
    in P, as Adder<E, B>, |sums| Suits::Added(sums.view.len())
);

/// What an `add` operand, or a `&mut [E]` of a formula, is on the lanes of `B`.
#[derive(Clone, Copy)]
pub struct Adder<E, B: Backend> {
    /// The number of the log in which the back end records additions.
    pub(crate) log: u32,
    pub(crate) len: Lanes<u32, B>,
    /// What an index out of range gives.
    pub(crate) site: Option<&'static Error>,
    pub(crate) element: PhantomData<E>,
}

/// Returns the term whose addition changes no bit: -0 in every float.
#[inline(always)]
pub fn no_change<E: Element, B: Backend>() -> E::In<B> {
    struct Negate;

    impl<B: Backend> LeafVisitor<B> for Negate {
        #[inline(always)]
        fn leaf<N: Numeric>(&mut self, lanes: &mut N::In<B>, _: Option<&N::In<B>>, _: Position) {
            let zero = Primitive::unary(Unary::Neg, N::Scalar::ZERO).into();
            *lanes = N::assemble(
                #[inline(always)]
                |_| zero,
            );
        }
    }

    let mut term = E::In::<B>::ZERO;
    E::visit_leaves(&mut term, &mut Negate);
    term
}

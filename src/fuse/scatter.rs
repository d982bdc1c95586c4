//! Scatters. An `add`, `set`, `min` or `max` operand is elements that a body writes, at indices of its
//! own choice, and never reads.
//!
//! However a target orders the writes, the result is that of the plain loop.

use core::marker::PhantomData;

use super::Target;
use super::operand::{Suits, operand};
use super::reduce::{Fold, Max, Min, Sum};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, LeafVisitor, Slots};
use crate::batch::{Arrangement, Element, Error, InLanes, Numeric, ViewMut};
use crate::number::operation::Unary;
use crate::number::{Backend, Kind, Lanes, Mask, Number, Primitive};

/// What a write does to an element with its term.
#[derive(Clone, Copy, PartialEq)]
pub enum Update {
    /// It adds the term, or keeps the lesser or the greater as `total.min(term)` does.
    Fold(Fold),
    Set,
}

/// An [`Update`] of elements `E` as a type, for the macro to name.
pub trait Updates<E: Element>: Send {
    const UPDATE: Update;

    /// Past the end it does nothing.
    fn apply<S: Arrangement>(elements: &mut ViewMut<'_, E, S>, index: usize, term: E);
}

#[derive(Clone, Copy)]
pub struct Set;

impl<E: Element> Updates<E> for Set {
    const UPDATE: Update = Update::Set;

    #[inline(always)]
    fn apply<S: Arrangement>(elements: &mut ViewMut<'_, E, S>, index: usize, term: E) {
        if index < elements.len() {
            elements.set(index, term);
        }
    }
}

impl<E: Element> Updates<E> for Sum {
    const UPDATE: Update = Update::Fold(Fold::Sum);

    #[inline(always)]
    fn apply<S: Arrangement>(elements: &mut ViewMut<'_, E, S>, index: usize, term: E) {
        elements.add_if_present(index, term);
    }
}

macro_rules! extremes {
    ($($Name:ident)+) => {$(
        impl<E: Numeric> Updates<E> for $Name {
            const UPDATE: Update = Update::Fold(Fold::$Name);

            #[inline(always)]
            fn apply<S: Arrangement>(elements: &mut ViewMut<'_, E, S>, index: usize, term: E) {
                if let Some(old) = elements.get(index) {
                    let new = |c| extreme(Fold::$Name, old.scalar(c), term.scalar(c));
                    elements.set(index, E::from_scalars(new));
                }
            }
        }
    )+};
}
extremes!(Min Max);

/// Returns `total.min(term)` or `total.max(term)`: a NaN is ignored, and of two zeros the term is kept.
#[inline(always)]
pub fn extreme<T: Number>(fold: Fold, total: T, term: T) -> T {
    let stays = if fold == Fold::Min { total.cmplt(term) } else { total.cmpgt(term) };
    (stays | term.cmpne(term)).select(total, term)
}

/// Elements that take the update `U`.
pub struct Updated<'a, E, S, P, U = Sum> {
    pub(crate) view: ViewMut<'a, E, S, P>,
    /// Its position among the call's scatters, once the CPU has counted them.
    pub(crate) number: u32,
    update: PhantomData<U>,
}

impl<'a, E: Element, S, P, U> Updated<'a, E, S, P, U> {
    #[inline(always)]
    pub(crate) fn new(view: ViewMut<'a, E, S, P>) -> Self {
        Self { view, number: 0, update: PhantomData }
    }

    #[inline(always)]
    pub fn by<Other: Updates<E>>(self) -> Updated<'a, E, S, P, Other> {
        Updated::new(self.view)
    }
}

operand!(
    [E: Element, S: Arrangement, P: Target, U: Updates<E>] Updated<'_, E, S, P, U>,
    in P, as Adder<E, B>, |updated| Suits::Updated(updated.view.len(), U::UPDATE != Update::Fold(Fold::Sum))
);

/// What such an operand, or a `&mut [E]` of a formula, is on the lanes of `B`. `K` is its kind.
#[derive(Clone, Copy)]
pub struct Adder<E, B: Backend, K = Unknown> {
    /// The number of the log in which the back end records writes.
    pub(crate) log: u32,
    pub(crate) len: Lanes<u32, B>,
    /// The only one that it takes.
    pub(crate) update: Update,
    /// What an index out of range gives.
    pub(crate) site: Option<&'static Error>,
    pub(crate) element: PhantomData<(E, K)>,
}

/// The kind of an operand that only its value tells.
#[derive(Clone, Copy)]
pub struct Unknown;

/// Returns the term that changes no bit when it is folded in: for floats, -0 or a NaN.
#[inline(always)]
pub fn no_change<E: Element, B: Backend>(fold: Fold) -> E::In<B> {
    struct Fill(Fold);

    impl<B: Backend> LeafVisitor<B> for Fill {
        #[inline(always)]
        fn leaf<N: Numeric>(&mut self, lanes: &mut N::In<B>, _: Option<&N::In<B>>, _: Position) {
            let number: N::Scalar = match (self.0, N::Scalar::KIND) {
                (Fold::Sum, _) => Primitive::unary(Unary::Neg, self.0.identity()),
                (_, Kind::Float) => f64::NAN.convert(),
                _ => self.0.identity(),
            };
            let number = number.into();
            *lanes = N::assemble(
                #[inline(always)]
                |_| number,
            );
        }
    }

    let mut term = E::In::<B>::ZERO;
    E::visit_leaves(&mut term, &mut Fill(fold));
    term
}

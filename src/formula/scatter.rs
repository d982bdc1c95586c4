//! A scatter: `nodes[i] += v`, `last[i] = v` or `depths[i] = depths[i].min(v)`.
//!
//! The macros apply the statement to a term that would change nothing, and log the result. That
//! gives `-=`, a field and a scalar beside a vector their plain bits too.

use super::backend::FormulaBackend;
use super::index::Access;
use crate::Vector;
use crate::batch::error::panicking;
use crate::batch::{Element, InLanes};
use crate::fuse::reduce::Fold;
use crate::fuse::scatter::{Adder, Update, no_change};
use crate::number::{Backend, LaneMask, Lanes, Mask, Number, Primitive};

impl<E: Element, B: FormulaBackend> Adder<E, B> {
    #[inline(always)]
    pub fn len(self) -> Lanes<usize, B> {
        self.len.cast_into()
    }

    #[inline(always)]
    pub fn is_empty(self) -> LaneMask<B> {
        self.len.cmpeq(0)
    }

    #[inline(always)]
    pub fn for_add(self) -> Statement<E, B> {
        Statement(self, Some(Update::Fold(Fold::Sum)))
    }

    #[inline(always)]
    pub fn for_set(self) -> Statement<E, B> {
        Statement(self, Some(Update::Set))
    }

    #[inline(always)]
    pub fn for_min(self) -> Statement<E, B> {
        Statement(self, Some(Update::Fold(Fold::Min)))
    }

    #[inline(always)]
    pub fn for_max(self) -> Statement<E, B> {
        Statement(self, Some(Update::Fold(Fold::Max)))
    }

    /// Stands for the read in `x[i] = x[i].min(v)`, which fails before `v` can.
    #[inline(always)]
    pub fn for_check(self) -> Statement<E, B> {
        Statement(self, None)
    }
}

/// The operand within one statement, with what that does to it.
#[derive(Clone, Copy)]
pub struct Statement<E, B: Backend>(Adder<E, B>, Option<Update>);

impl<E: Element, B: FormulaBackend> Statement<E, B> {
    #[inline(always)]
    pub fn no_change(self) -> E::In<B> {
        match self.1 {
            Some(Update::Fold(fold)) => no_change::<E, B>(fold),
            _ => InLanes::ZERO,
        }
    }

    /// Makes `value` the term of a `min` or a `max`, or a part of that.
    #[inline(always)]
    pub fn offer<V: Compared<Other>, Other>(self, term: &mut V, value: Other) {
        *term = V::term(value);
    }

    #[inline(always)]
    pub fn add_at<P: Primitive>(self, access: Access<P, B>, term: E::In<B>) {
        let Self(to, update) = self;
        let exists = access.exists(to.len.into(), to.site.or(access.site));
        let Some(update) = update else { return };
        if update != to.update {
            let site = panicking!(
                "a formula's write does not fit its operand's `add`, `set`, `min` or `max`"
            );
            return access.on.fail(LaneMask::TRUE, site);
        }
        B::scatter_add(to, access.on.mask, exists.select(access.index.cast_into(), to.len), term);
    }
}

/// A type whose `min` and `max` take an `Other`, and work number by number.
#[diagnostic::on_unimplemented(
    message = "a `min` or `max` operand compares only numbers and vectors",
    label = "this would compare a `{Self}` with a `{Other}`"
)]
pub trait Compared<Other> {
    fn term(other: Other) -> Self;
}

impl<P: Primitive, B: Backend> Compared<Self> for Lanes<P, B> {
    #[inline(always)]
    fn term(other: Self) -> Self {
        other
    }
}

impl<P: Primitive, B: Backend, const N: usize> Compared<Self> for Vector<Lanes<P, B>, N> {
    #[inline(always)]
    fn term(other: Self) -> Self {
        other
    }
}

impl<P: Primitive, B: Backend, const N: usize> Compared<Lanes<P, B>> for Vector<Lanes<P, B>, N> {
    #[inline(always)]
    fn term(other: Lanes<P, B>) -> Self {
        Self::splat(other)
    }
}

//! A scatter: `nodes[i] += v`, `last[i] = v` or `depths[i] = depths[i].min(v)`.
//!
//! The macros apply the statement to a term that would change nothing, and log the result. That
//! gives `-=`, a field and a scalar beside a vector their plain bits too.

use core::marker::PhantomData;

use super::backend::FormulaBackend;
use super::index::Access;
use crate::Vector;
use crate::batch::error::panicking;
use crate::batch::{Element, InLanes};
use crate::fuse::reduce::{Fold, Max, Min, Sum};
use crate::fuse::scatter::{Adder, Set, Unknown, Update, no_change};
use crate::number::{Backend, LaneMask, Lanes, Mask, Number, Primitive};

/// What the compiler knows of the writes that an operand takes.
pub trait Kind: Copy {
    const UPDATE: Option<Update>;
}

impl Kind for Unknown {
    const UPDATE: Option<Update> = None;
}

/// The kind of a formula's parameter. No bound can check what that is passed on to, so `Check` does.
#[derive(Clone, Copy)]
pub struct Passed<K>(PhantomData<K>);

impl<K: Kind> Kind for Passed<K> {
    const UPDATE: Option<Update> = K::UPDATE;
}

/// A kind that may be given to a formula which makes the write `W`.
#[diagnostic::on_unimplemented(
    message = "this formula writes an operand in a way that its `add`, `set`, `min` or `max` does not allow",
    label = "the operand is of the kind `{Self}`, and the write needs `{W}`",
    note = "`add x` takes `x[i] += v` and `-=`; `set x` takes `x[i] = v`; `min x` takes `x[i] = x[i].min(v)`, and `max x` its like"
)]
pub trait Takes<W>: Kind {}

#[diagnostic::do_not_recommend]
impl<W> Takes<W> for Unknown {}
#[diagnostic::do_not_recommend]
impl<K: Kind, W> Takes<W> for Passed<K> {}

struct Check<K, W>(PhantomData<(K, W)>);

impl<K: Kind, W: Kind> Check<K, W> {
    const FITS: () = assert!(
        match (K::UPDATE, W::UPDATE) {
            (Some(Update::Fold(own)), Some(Update::Fold(made))) => own as u8 == made as u8,
            (None, _) | (Some(Update::Set), Some(Update::Set)) => true,
            _ => false,
        },
        "a formula writes an operand in a way that its `add`, `set`, `min` or `max` does not allow"
    );
}

macro_rules! kinds {
    ($($Kind:ident $method:ident $update:expr;)+) => {$(
        impl Kind for $Kind {
            const UPDATE: Option<Update> = Some($update);
        }

        #[diagnostic::do_not_recommend]
        impl Takes<Self> for $Kind {}

        impl<E: Element, B: FormulaBackend, K: Kind> Adder<E, B, K> {
            #[inline(always)]
            pub fn $method(self) -> Statement<E, B> {
                let () = Check::<K, $Kind>::FITS;
                Statement(self.of_kind(), $Kind::UPDATE)
            }
        }
    )+};
}
kinds! {
    Sum for_add Update::Fold(Fold::Sum);
    Set for_set Update::Set;
    Min for_min Update::Fold(Fold::Min);
    Max for_max Update::Fold(Fold::Max);
}

impl<E: Element, B: FormulaBackend, K: Kind> Adder<E, B, K> {
    #[inline(always)]
    pub fn of_kind<Other>(self) -> Adder<E, B, Other> {
        let Self { log, len, update, site, .. } = self;
        Adder { log, len, update, site, element: PhantomData }
    }

    #[inline(always)]
    pub fn len(self) -> Lanes<usize, B> {
        self.len.cast_into()
    }

    #[inline(always)]
    pub fn is_empty(self) -> LaneMask<B> {
        self.len.cmpeq(0)
    }

    /// Stands for the read in `x[i] = x[i].min(v)`, which fails before `v` can.
    #[inline(always)]
    pub fn for_check(self) -> Statement<E, B> {
        Statement(self.of_kind(), None)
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

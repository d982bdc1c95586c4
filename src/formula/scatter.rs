//! A scatter-add: `nodes[i] += v`.
//!
//! The macros apply the statement to a term that would change nothing, and add the result. That
//! gives `-=`, a field and a scalar beside a vector their plain bits too.

use super::backend::FormulaBackend;
use super::index::Access;
use crate::batch::Element;
use crate::fuse::scatter::{Adder, no_change};
use crate::number::{LaneMask, Lanes, Mask, Number, Primitive};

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
    pub fn no_change(self) -> E::In<B> {
        no_change::<E, B>()
    }

    #[inline(always)]
    pub fn add_at<P: Primitive>(self, access: Access<P, B>, term: E::In<B>) {
        let exists = access.exists(self.len.into(), self.site.or(access.site));
        B::scatter_add(
            self,
            access.on.mask,
            exists.select(access.index.cast_into(), self.len),
            term,
        );
    }
}

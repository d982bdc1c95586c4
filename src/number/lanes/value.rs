//! What a variable on lanes can hold.
#![allow(missing_docs, reason = "the items are those of `Blend`")]

use super::{Backend, LaneMask};
use crate::number::{Blend, Visitor};

/// A [`Blend`] on the lanes of `B`, or `()`, which has no mask of its own.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot depend on a condition or a loop of a formula",
    note = "numbers, `bool`, alinea's types, types with `#[derive(Element)]` or `#[formula]`, and tuples, arrays and `Option`s of them can",
    note = "references, tables and structs that hold them cannot: copy the value, or choose the index"
)]
pub trait Value<B: Backend>: Copy {
    const BLANK: Self;
    const IS_PRIMITIVE: bool = false;

    fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self;
    fn visit_parts(&mut self, visitor: &mut impl Visitor<LaneMask<B>>);
}

#[diagnostic::do_not_recommend]
impl<B: Backend, V: Blend<Mask = LaneMask<B>>> Value<B> for V {
    const BLANK: Self = <V as Blend>::BLANK;
    const IS_PRIMITIVE: bool = <V as Blend>::IS_PRIMITIVE;

    // Unoptimized, every inlined copy of a value takes a stack slot.
    #[cfg_attr(optimized, inline(always))]
    fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
        V::blend(mask, if_true, if_false)
    }

    #[inline(always)]
    fn visit_parts(&mut self, visitor: &mut impl Visitor<LaneMask<B>>) {
        self.visit(visitor);
    }
}

#[diagnostic::do_not_recommend]
impl<B: Backend> Value<B> for () {
    const BLANK: Self = ();

    #[inline(always)]
    fn choose(_: LaneMask<B>, (): (), (): ()) {}

    #[inline(always)]
    fn visit_parts(&mut self, _: &mut impl Visitor<LaneMask<B>>) {}
}

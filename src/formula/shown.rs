//! The text and the arguments of a failure's message.

use core::ops::Deref;

use super::backend::FormulaBackend;
use crate::batch::Error;
use crate::fuse::On;
use crate::number::{Blend, LaneMask, Lanes, Primitive, Value, Visitor};

/// An argument of a failure's message.
pub struct Shown<'a, V, B: FormulaBackend>(pub &'a V, pub &'a mut B::Report, pub On<B>);

struct Reporter<'a, B: FormulaBackend>(&'a mut B::Report, u8);

impl<B: FormulaBackend> Visitor<LaneMask<B>> for Reporter<'_, B> {
    #[inline(always)]
    fn number<P: Primitive>(&mut self, number: &mut Lanes<P, B>) {
        B::detail(self.0, self.1, *number);
    }

    #[inline(always)]
    fn truth(&mut self, truth: &mut LaneMask<B>) {
        B::truth_detail(self.0, self.1, *truth);
    }

    #[inline(always)]
    fn opaque<V: Blend>(&mut self, _: &mut V) {}
}

impl<V: Value<B>, B: FormulaBackend> Shown<'_, V, B> {
    #[inline(always)]
    pub fn show(self, argument: u8) {
        { *self.0 }.visit_parts(&mut Reporter(self.1, argument));
    }
}

pub trait ShowReferent {
    fn show(self, argument: u8);
}

impl<R: Deref<Target: Value<B>>, B: FormulaBackend> ShowReferent for Shown<'_, R, B> {
    #[inline(always)]
    fn show(self, argument: u8) {
        Shown(&**self.0, self.1, self.2).show(argument);
    }
}

pub trait ShowNothing {
    #[inline(always)]
    fn show(&self, _argument: u8) {}
}

impl<V, B: FormulaBackend> ShowNothing for Shown<'_, V, B> {}

/// A string literal, which `expect` takes as the failure that it names. Anything else sees a `&str`.
pub struct Text {
    pub text: &'static str,
    pub failure: Error,
}

impl Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        self.text
    }
}

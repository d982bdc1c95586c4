//! `as`, and the type of an index.

use super::backend::FormulaBackend;
use crate::number::{LaneMask, Lanes, Mask, Number, Primitive, Scalar, Splat};

/// What `as` converts.
#[diagnostic::on_unimplemented(message = "a formula can cast a number or a `bool`, not a `{Self}`")]
pub trait Numeric<B: FormulaBackend>: Copy {
    type Number: Primitive;

    /// The mask only names the back end.
    fn number(self, beside: LaneMask<B>) -> Lanes<Self::Number, B>;

    #[inline(always)]
    fn cast_to<P: Primitive>(self, beside: LaneMask<B>) -> Lanes<P, B> {
        self.number(beside).cast_into()
    }
}

impl<P: Primitive, B: FormulaBackend> Numeric<B> for Lanes<P, B> {
    type Number = P;

    #[inline(always)]
    fn number(self, _: LaneMask<B>) -> Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<P: Primitive, B: FormulaBackend> Numeric<B> for P {
    type Number = P;

    #[inline(always)]
    fn number(self, _: LaneMask<B>) -> Lanes<P, B> {
        self.into()
    }
}

impl<B: FormulaBackend> Numeric<B> for LaneMask<B> {
    type Number = u32;

    #[inline(always)]
    fn number(self, _: Self) -> Lanes<u32, B> {
        self.select(Lanes::ONE, Lanes::ZERO)
    }
}

/// Takes an index. As in plain code, this makes a literal that flows into it a `usize`.
#[inline(always)]
pub fn position<B: FormulaBackend>(index: impl Position<B>, _: LaneMask<B>) -> Lanes<usize, B> {
    index.into_lanes()
}

#[diagnostic::on_unimplemented(message = "an index must be a `usize`: write `as usize` after it")]
pub trait Position<B: FormulaBackend>: Splat<Lanes<usize, B>> {}

impl<B: FormulaBackend> Position<B> for Lanes<usize, B> {}
impl<B: FormulaBackend> Position<B> for usize {}

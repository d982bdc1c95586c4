//! One truth value a lane.

use core::fmt;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Backend, Lanes, Portable};
use crate::number::operation::Logic;
use crate::number::{Blend, Float, Int, Mask, Primitive, Scalar, Sealed, Splat, Visitor};

/// What comparing [`Lanes`] gives. Combine with `& | ^ !`, and use through [`Mask`].
#[derive(Clone, Copy)]
pub struct LaneMask<B: Backend = Portable>(pub(crate) B::Mask);

impl<B: Backend> fmt::Debug for LaneMask<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<B: Backend> From<bool> for LaneMask<B> {
    #[inline(always)]
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl<B: Backend> Default for LaneMask<B> {
    #[inline(always)]
    fn default() -> Self {
        Self::FALSE
    }
}

impl<P: Primitive, B: Backend> From<LaneMask<B>> for Lanes<P, B> {
    #[inline(always)]
    fn from(mask: LaneMask<B>) -> Self {
        mask.select(P::ONE.into(), Self::ZERO)
    }
}

#[diagnostic::do_not_recommend]
impl<B: Backend> Splat<LaneMask<B>> for bool {
    #[inline(always)]
    fn into_lanes(self) -> LaneMask<B> {
        self.into()
    }
}

macro_rules! forward_logic {
    ($($Trait:ident $name:ident $Assign:ident $assign:ident $logic:ident),+) => {$(
        impl<B: Backend> $Trait for LaneMask<B> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                operation!(true, Self(B::logic(Logic::$logic, self.0, other.0)))
            }
        }

        impl<B: Backend> $Assign for LaneMask<B> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$name(other);
            }
        }
    )+};
}
forward_logic!(
    BitAnd bitand BitAndAssign bitand_assign And,
    BitOr bitor BitOrAssign bitor_assign Or,
    BitXor bitxor BitXorAssign bitxor_assign Xor
);

impl<B: Backend> Not for LaneMask<B> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::TRUE
    }
}

impl<B: Backend> Sealed for LaneMask<B> {}

impl<B: Backend> Scalar for LaneMask<B> {
    const ZERO: Self = Self::FALSE;
}

impl<B: Backend> Blend for LaneMask<B> {
    type Mask = Self;

    const BLANK: Self = Self::FALSE;
    const IS_PRIMITIVE: bool = true;

    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl Visitor<Self>) {
        visitor.truth(self);
    }

    #[inline(always)]
    fn blend(mask: Self, if_true: Self, if_false: Self) -> Self {
        Self(B::select_mask(mask.0, if_true.0, if_false.0))
    }
}

impl<B: Backend> Mask for LaneMask<B> {
    const TRUE: Self = Self(B::TRUE);
    const FALSE: Self = Self(B::FALSE);
    const IS_SINGLE: bool = false;
    const IS_RECORDED: bool = B::RECORDS;

    type Real<F: Float> = Lanes<F, B>;
    type Integer<I: Int> = Lanes<I, B>;
    type Raw<P: Primitive> = Lanes<P, B>;

    // Unoptimized, every inlined copy of a value takes a stack slot, and lanes of a matrix are large.
    #[cfg_attr(optimized, inline(always))]
    fn select<V: Blend<Mask = Self>>(self, if_true: V, if_false: impl Splat<V>) -> V {
        V::blend(self, if_true, if_false.into_lanes())
    }

    #[cfg_attr(optimized, inline(always))]
    fn branch<V: Blend<Mask = Self>>(self, if_true: impl Fn() -> V, if_false: impl Fn() -> V) -> V {
        B::branch(self, if_true, if_false)
    }

    #[cfg_attr(optimized, inline(always))]
    fn keep_or<V: Blend<Mask = Self>>(self, usual: V, rare: impl Fn() -> V) -> V {
        B::keep_or(self, usual, rare)
    }

    #[inline(always)]
    fn outlined<V>(formula: impl FnOnce() -> V) -> V {
        B::outlined(formula)
    }

    #[cfg_attr(optimized, inline(always))]
    fn repeat_while<V: Blend<Mask = Self>>(
        limit: u32,
        state: V,
        condition: impl Fn(V) -> Self,
        step: impl Fn(V) -> V,
    ) -> V {
        B::repeat_while(limit, state, condition, step)
    }

    #[inline(always)]
    fn convert<P: Primitive, Q: Primitive>(value: Lanes<P, B>) -> Lanes<Q, B> {
        Lanes(B::convert::<P, Q>(value.0))
    }
}

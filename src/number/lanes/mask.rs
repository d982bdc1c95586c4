//! One truth value a lane.

use core::fmt;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Backend, Lanes, Portable};
use crate::number::operation::Logic;
use crate::number::{
    Blend, Float, Int, Likelihood, Mask, Number, Plan, Primitive, Scalar, Sealed, Splat, Visitor,
};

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

    // The arms stay `Fn`. Called as `FnOnce`, they would go through a function that is not inlined.
    #[cfg_attr(optimized, inline(always))]
    fn branch<V: Blend<Mask = Self>>(self, if_true: impl Fn() -> V, if_false: impl Fn() -> V) -> V {
        let (inner, arm) = B::open_arm(self, Likelihood::Usual);
        let first = if inner.is_some() { Some(B::export(if_true())) } else { None };
        B::close_arm(arm, Self::FALSE);

        // Each arm appears once, so that nested branches do not multiply the code.
        let (inner, arm) = B::open_arm(!self, Likelihood::Usual);
        let result = match first {
            Some(first) if inner.is_none() => first,
            _ => {
                let second = if_false();
                match (first, inner) {
                    (Some(mut result), Some(inner)) => {
                        B::assign(inner, &mut result, second);
                        B::close_arm(arm, Self::FALSE);
                        return result;
                    }
                    _ => B::export(second),
                }
            }
        };
        B::close_arm(arm, Self::FALSE);
        result
    }

    #[cfg_attr(optimized, inline(always))]
    fn keep_or<V: Blend<Mask = Self>>(self, usual: V, rare: impl Fn() -> V) -> V {
        let mut result = usual;
        let (inner, arm) = B::open_arm(!self, Likelihood::Rare);
        if let Some(inner) = inner {
            core::hint::cold_path();
            // Returned directly, the value would share memory with that of the usual path, and keep
            // that out of registers.
            let mut mended = None;
            let slot = &mut mended;
            B::outlined(
                #[inline(always)]
                move || *slot = Some(inner.select(rare(), usual)),
            );
            B::overwrite(&mut result, mended.expect("the code has run"));
        }
        B::close_arm(arm, Self::FALSE);
        result
    }

    #[cfg_attr(optimized, inline(always))]
    fn keep_or_mend<V: Blend<Mask = Self>>(self, mut usual: V, rare: impl Fn() -> V) -> V {
        let (inner, arm) = B::open_arm(!self, Likelihood::Rare);
        if let Some(inner) = inner {
            core::hint::cold_path();
            let mended = rare();
            B::assign(inner, &mut usual, mended);
        }
        B::close_arm(arm, Self::FALSE);
        usual
    }

    #[inline(always)]
    fn outlined<V>(formula: impl FnOnce() -> V) -> V {
        B::outlined(formula)
    }

    #[inline(always)]
    fn subroutine<A: Blend<Mask = Self>, V: Blend<Mask = Self>>(
        arguments: A,
        function: impl Fn(A) -> V,
    ) -> V {
        B::subroutine(arguments, function)
    }

    #[cfg_attr(optimized, inline(always))]
    fn repeat_while<V: Blend<Mask = Self>>(
        limit: u32,
        state: V,
        condition: impl Fn(V) -> Self,
        step: impl Fn(V) -> V,
    ) -> V {
        Self::repeat_masked(
            limit,
            state,
            #[inline(always)]
            |_, state| condition(state),
            #[inline(always)]
            |_, state| step(state),
        )
    }

    #[inline(always)]
    fn convert<P: Primitive, Q: Primitive>(value: Lanes<P, B>) -> Lanes<Q, B> {
        Lanes(B::convert::<P, Q>(value.0))
    }
}

impl<B: Backend> LaneMask<B> {
    /// [`Mask::repeat_while`], which gives each closure the lanes that it runs for. The condition
    /// runs for stopped lanes too, but for none once the limit is reached.
    #[inline(always)]
    pub(crate) fn repeat_masked<V: Blend<Mask = Self>>(
        limit: u32,
        mut state: V,
        condition: impl Fn(Self, V) -> Self,
        step: impl Fn(Self, V) -> V,
    ) -> V {
        // A lane that has stopped keeps its state, so its condition stays false.
        let plan = Plan { is_latched: true, ..Plan::uniform(limit.into(), false) };
        // The limit ends it after a failure too, so it does not test for one.
        let mut looped = B::open_loop(Self::TRUE, plan, || None);
        loop {
            let has_more = B::iteration(&looped).cmplt(limit);
            let inner = B::open_iteration(
                &mut looped,
                #[inline(always)]
                || condition(has_more, state),
                || None,
            );
            let Some(running) = inner else { break };
            let next = step(running, state);
            B::assign(running, &mut state, next);
            if !B::close_iteration(&mut looped, running) {
                break;
            }
        }
        state
    }
}

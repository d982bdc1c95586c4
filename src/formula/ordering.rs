//! `Ordering` on lanes, and the methods that give one.

use core::cmp::Ordering;

use super::backend::FormulaBackend;
use super::compare::{Compare, Order, Peel};
use super::control::Caller;
use super::convert::Numeric;
use super::maybe::Maybe;
use super::work::Calling;
use crate::batch::lift::Lift;
use crate::number::blend::for_each_tuple;
use crate::number::{
    Backend, Blend, Float, Int, LaneMask, Lanes, Mask, Number, Primitive, Scalar, Signed,
    visit_fields,
};

pub mod traits {
    pub use super::{PartlyOrdered as _, TotalOrder as _, TotallyOrdered as _};
}

/// The discriminant of each lane's `Ordering`: -1, 0 or 1.
#[derive(Clone, Copy)]
pub struct OrderingInLanes<B: Backend>(Lanes<i32, B>);

impl<B: Backend> Blend for OrderingInLanes<B> {
    type Mask = LaneMask<B>;

    const BLANK: Self = Self(Lanes::ZERO);

    #[inline(always)]
    fn blend(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
        Self(mask.select(if_true.0, if_false.0))
    }

    visit_fields!(0);
}

#[diagnostic::do_not_recommend]
impl Lift for Ordering {
    type In<B: Backend> = OrderingInLanes<B>;

    #[inline(always)]
    fn lifted<B: Backend>(&self) -> OrderingInLanes<B> {
        OrderingInLanes((*self as i32).into())
    }
}

impl<B: Backend> Compare<B> for OrderingInLanes<B> {
    #[inline(always)]
    fn equal(&self, other: &Self) -> LaneMask<B> {
        self.0.cmpeq(other.0)
    }
}

impl<B: Backend> Peel for OrderingInLanes<B> {
    type Value = Self;

    #[inline(always)]
    fn peeled(&self) -> &Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<B: FormulaBackend> Numeric<B> for OrderingInLanes<B> {
    type Number = i32;

    #[inline(always)]
    fn number(self, _: LaneMask<B>) -> Lanes<i32, B> {
        self.0
    }
}

macro_rules! tests {
    ($($name:ident $comparison:ident)+) => {
        impl<B: Backend> OrderingInLanes<B> {$(
            #[inline(always)]
            pub fn $name(self) -> LaneMask<B> {
                self.0.$comparison(0)
            }
        )+}
    };
}
tests!(is_eq cmpeq is_ne cmpne is_lt cmplt is_le cmple is_gt cmpgt is_ge cmpge);

impl<B: FormulaBackend> OrderingInLanes<B> {
    #[inline(always)]
    fn of<V: Order<B>>(a: &V, b: &V) -> Self {
        Self(a.less(b).select(Lanes::NEG_ONE, b.less(a).select(Lanes::ONE, Lanes::ZERO)))
    }

    #[inline(always)]
    #[must_use]
    pub fn reverse(self) -> Self {
        Self(-self.0)
    }

    #[inline(always)]
    #[must_use]
    pub fn then(self, other: Self) -> Self {
        self.is_eq().select(other, self)
    }

    #[inline(always)]
    pub fn then_with(
        self,
        other: impl FnOnce() -> Self,
    ) -> Calling<impl FnOnce(Caller<'_, B>) -> Self> {
        Calling::new(
            #[inline(always)]
            move |caller: Caller<'_, B>| self.then(caller.only(self.is_eq(), other)),
        )
    }
}

/// `Ord`.
#[diagnostic::on_unimplemented(
    message = "a formula cannot order two `{Self}`",
    note = "integers and tuples of them have `cmp`; compare floats with `total_cmp`"
)]
pub trait TotallyOrdered<B: FormulaBackend> {
    fn cmp(&self, other: &Self) -> OrderingInLanes<B>;
}

impl<I: Int, B: FormulaBackend> TotallyOrdered<B> for Lanes<I, B> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> OrderingInLanes<B> {
        OrderingInLanes::of(self, other)
    }
}

impl<V: TotallyOrdered<B>, B: FormulaBackend> TotallyOrdered<B> for &V {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> OrderingInLanes<B> {
        V::cmp(self, other)
    }
}

macro_rules! tuple {
    () => {};
    ($($T:ident $index:tt)+) => {
        impl<$($T: TotallyOrdered<B>,)+ B: FormulaBackend> TotallyOrdered<B> for ($($T,)+) {
            #[inline(always)]
            fn cmp(&self, other: &Self) -> OrderingInLanes<B> {
                OrderingInLanes::BLANK$(.then($T::cmp(&self.$index, &other.$index)))+
            }
        }
    };
}
for_each_tuple!(tuple);

/// `PartialOrd`.
pub trait PartlyOrdered<B: FormulaBackend>: Order<B> + Sized {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Maybe<OrderingInLanes<B>, B> {
        let exists = self.at_most(other) | other.at_most(self);
        Maybe { value: OrderingInLanes::of(self, other), exists }
    }
}

impl<P: Primitive, B: FormulaBackend> PartlyOrdered<B> for Lanes<P, B> {}
impl<V: PartlyOrdered<B>, B: FormulaBackend> PartlyOrdered<B> for &V {}

pub trait TotalOrder<B: FormulaBackend> {
    fn total_cmp(&self, other: &Self) -> OrderingInLanes<B>;
}

impl<F: Float, B: FormulaBackend> TotalOrder<B> for Lanes<F, B> {
    #[inline(always)]
    fn total_cmp(&self, other: &Self) -> OrderingInLanes<B> {
        OrderingInLanes::of(&rank(*self), &rank(*other))
    }
}

/// Returns an integer that is ordered as `total_cmp` orders the float.
#[inline(always)]
fn rank<F: Float, B: Backend>(x: Lanes<F, B>) -> Lanes<F::Int, B> {
    let bits: Lanes<F::Int, B> = crate::number::Real::to_bits(x).cast_into();
    bits.cmplt(Lanes::ZERO).select(bits ^ Lanes::MAX, bits)
}

//! The operators that lanes cannot overload as Rust has them: comparisons, and shifts of mixed type.

use super::borrowed::Borrowed;
use crate::number::blend::for_each_tuple;
use crate::number::{Backend, Int, LaneMask, Lanes, Mask, Number, Primitive};
use crate::records::*;
use crate::vector::build_vector;
use crate::{Affine, DualQuaternion, Matrix, Quaternion, Vector};

#[diagnostic::on_unimplemented(
    message = "a formula cannot compare two `{Self}`",
    note = "write `PartialEq` in the `derive` that has `Element`, or in one below `#[formula]`; an `==` by hand must be a method"
)]
pub trait Compare<B: Backend> {
    fn equal(&self, other: &Self) -> LaneMask<B>;
}

#[diagnostic::on_unimplemented(
    message = "a formula cannot order two `{Self}`",
    note = "only numbers have `<`; vectors have `cmplt` and its kin"
)]
pub trait Order<B: Backend> {
    fn less(&self, other: &Self) -> LaneMask<B>;
    fn at_most(&self, other: &Self) -> LaneMask<B>;

    #[inline(always)]
    fn greater(&self, other: &Self) -> LaneMask<B> {
        other.less(self)
    }

    #[inline(always)]
    fn at_least(&self, other: &Self) -> LaneMask<B> {
        other.at_most(self)
    }
}

impl<P: Primitive, B: Backend> Order<B> for Lanes<P, B> {
    #[inline(always)]
    fn less(&self, other: &Self) -> LaneMask<B> {
        self.cmplt(*other)
    }

    #[inline(always)]
    fn at_most(&self, other: &Self) -> LaneMask<B> {
        self.cmple(*other)
    }
}

impl<V: Order<B>, B: Backend> Order<B> for &V {
    #[inline(always)]
    fn less(&self, other: &Self) -> LaneMask<B> {
        V::less(self, other)
    }

    #[inline(always)]
    fn at_most(&self, other: &Self) -> LaneMask<B> {
        V::at_most(self, other)
    }
}

macro_rules! equalities {
    ($([$($generics:tt)*] $Type:ty, |$a:pat_param, $b:pat_param| $equal:expr;)+) => {$(
        impl<B: Backend, $($generics)*> Compare<B> for $Type {
            #[inline(always)]
            fn equal(&self, $b: &Self) -> LaneMask<B> {
                let $a = self;
                $equal
            }
        }
    )+};
}
equalities! {
    [P: Primitive] Lanes<P, B>, |a, b| a.cmpeq(*b);
    [] LaneMask<B>, |a, b| !(*a ^ *b);
    [V: Compare<B>] &V, |a, b| V::equal(a, b);
    [V: Compare<B>, const N: usize] [V; N], |a, b| {
        let equal: Vector<LaneMask<B>, N> = build_vector!(|i| a[i].equal(&b[i]));
        equal.all()
    };
    [T: crate::number::Scalar + Compare<B>, const N: usize] Vector<T, N>, |a, b| a.as_array().equal(b.as_array());
    [P: Primitive, const C: usize, const R: usize] Matrix<Lanes<P, B>, C, R>, |a, b| a.columns().equal(b.columns());
    [P: Primitive] Quaternion<Lanes<P, B>>, |a, b| a.to_vec4().equal(&b.to_vec4());
    [P: Primitive, const N: usize] Affine<Lanes<P, B>, N>,
        |a, b| a.matrix.equal(&b.matrix) & a.translation.equal(&b.translation);
    [P: Primitive] DualQuaternion<Lanes<P, B>>, |a, b| a.real.equal(&b.real) & a.dual.equal(&b.dual);
    [V: Compare<B>] Borrowed<V>, |a, b| V::equal(a, b);
}

macro_rules! record {
    ($Record:ident [$($N:ident)?] $($field:ident)+) => {
        equalities!([P: Primitive $(, const $N: usize)?] $Record<Lanes<P, B> $(, $N)?>, |a, b| $(a.$field.equal(&b.$field))&+;);
    };
}
for_each_record!(record);

macro_rules! tuple {
    ($($T:ident $index:tt)*) => {
        equalities!([$($T: Compare<B>),*] ($($T,)*), |_a, _b| LaneMask::TRUE $(& _a.$index.equal(&_b.$index))*;);
    };
}
for_each_tuple!(tuple);

/// What a pattern's constant is compared with, behind any references.
pub trait Peel {
    type Value;

    fn peeled(&self) -> &Self::Value;
}

macro_rules! peels {
    ($([$($generics:tt)*] $Type:ty => $Value:ty, |$this:ident| $peeled:expr;)+) => {$(
        impl<$($generics)*> Peel for $Type {
            type Value = $Value;

            #[inline(always)]
            fn peeled(&self) -> &$Value {
                let $this = self;
                $peeled
            }
        }
    )+};
}
peels! {
    [P: Primitive, B: Backend] Lanes<P, B> => Self, |number| number;
    [B: Backend] LaneMask<B> => Self, |truth| truth;
    [T: crate::number::Scalar, const N: usize] Vector<T, N> => Self, |vector| vector;
    [T: Peel] Borrowed<T> => T::Value, |inner| T::peeled(inner);
    [T: Peel] &T => T::Value, |inner| T::peeled(inner);
    [T: Peel] &mut T => T::Value, |inner| T::peeled(inner);
}

/// What can be shifted by a `Count`.
pub trait Shift<Count> {
    type Output;

    fn shift<const LEFT: bool>(self, count: Count) -> Self::Output;
}

macro_rules! shifts {
    ($([$($generics:tt)*] $Type:ty, by $Count:ty, |$count:ident| $same:expr;)+) => {$(
        impl<I: Int, J: Int, B: Backend, $($generics)*> Shift<$Count> for $Type {
            type Output = Self;

            #[inline(always)]
            fn shift<const LEFT: bool>(self, $count: $Count) -> Self {
                let count = $same;
                if LEFT { self << count } else { self >> count }
            }
        }
    )+};
}
shifts! {
    [] Lanes<I, B>, by Lanes<J, B>, |count| count.cast_into::<Self>();
    [] Lanes<I, B>, by J, |count| count.convert::<I>();
    [const N: usize] Vector<Lanes<I, B>, N>, by Lanes<J, B>, |count| count.cast_into::<Lanes<I, B>>();
    [const N: usize] Vector<Lanes<I, B>, N>, by Vector<Lanes<J, B>, N>, |count| count.converted::<Lanes<I, B>, crate::Packed>();
}

impl<V: Shift<Count> + Copy, Count> Shift<Count> for &V {
    type Output = V::Output;

    #[inline(always)]
    fn shift<const LEFT: bool>(self, count: Count) -> V::Output {
        (*self).shift::<LEFT>(count)
    }
}

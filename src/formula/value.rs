//! What a variable of a formula can hold.

use crate::geometry::{
    Aabb, Cubic, Frustum, Plane, Ray, Segment, Sphere, Triangle, for_each_shape,
};
use crate::number::{Backend, Blend, LaneMask, Lanes, Primitive, Scalar};
use crate::{Affine, DualQuaternion, Matrix, Quaternion, Vector};

/// A value on the lanes of `B`. Unlike [`Blend`], this includes `()`.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot depend on a condition or a loop of a formula",
    note = "numbers, `bool`, alinea's types, structs with `#[derive(Element)]`, and tuples, arrays and `Option`s of them can",
    note = "references and tables cannot: copy the value, or choose the index"
)]
pub trait Value<B: Backend>: Copy {
    /// What a variable holds in the lanes that have not assigned it.
    const BLANK: Self;

    fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self;
}

macro_rules! blended {
    ($([$($generics:tt)*] $Type:ty = $blank:expr;)+) => {$(
        impl<B: Backend, $($generics)*> Value<B> for $Type {
            const BLANK: Self = $blank;

            #[inline(always)]
            fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
                Blend::blend(mask, if_true, if_false)
            }
        }
    )+};
}
blended! {
    [P: Primitive] Lanes<P, B> = Scalar::ZERO;
    [] LaneMask<B> = Scalar::ZERO;
    [T: Scalar<Mask = LaneMask<B>>, const N: usize] Vector<T, N> = Self::ZERO;
    [T: Scalar<Mask = LaneMask<B>>, const C: usize, const R: usize] Matrix<T, C, R> = Self::ZERO;
    [T: Scalar<Mask = LaneMask<B>>, const N: usize] Affine<T, N> = Self::ZERO;
    [T: Scalar<Mask = LaneMask<B>>] Quaternion<T> = Self::ZERO;
    [T: Scalar<Mask = LaneMask<B>>] DualQuaternion<T> = Self::ZERO;
}

macro_rules! shape {
    ($Shape:ident [$($N:ident)?] $($field:ident)+) => {
        blended!([P: Primitive $(, const $N: usize)?] $Shape<Lanes<P, B> $(, $N)?> = Self { $($field: Value::BLANK),+ };);
    };
}
for_each_shape!(shape);

impl<B: Backend, V: Value<B>, const N: usize> Value<B> for [V; N] {
    const BLANK: Self = [V::BLANK; N];

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn choose(mask: LaneMask<B>, mut if_true: Self, if_false: Self) -> Self {
        for i in 0..N {
            if_true[i] = V::choose(mask, if_true[i], if_false[i]);
        }
        if_true
    }
}

/// Calls `$then!(T0 0 T1 1 ..)` for each size of tuple.
macro_rules! for_each_tuple {
    ($then:ident) => {
        for_each_tuple!($then [] T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9 T10 10 T11 11);
    };
    ($then:ident [$($done:tt)*]) => {
        $then!($($done)*);
    };
    ($then:ident [$($done:tt)*] $T:ident $index:tt $($rest:tt)*) => {
        $then!($($done)*);
        for_each_tuple!($then [$($done)* $T $index] $($rest)*);
    };
}
pub(super) use for_each_tuple;

macro_rules! tuple {
    ($($T:ident $index:tt)*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<B: Backend, $($T: Value<B>),*> Value<B> for ($($T,)*) {
            const BLANK: Self = ($($T::BLANK,)*);

            #[inline(always)]
            fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
                ($($T::choose(mask, if_true.$index, if_false.$index),)*)
            }
        }
    };
}
for_each_tuple!(tuple);

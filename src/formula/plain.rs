//! Making a formula's plain form call alinea's `sin` and its kin, and not those of `std`.
//!
//! The macros write `x.sin()` as `x.__sin().sin()`. For a float that gives an [`Exact`], which has the
//! method. For any other type it changes nothing: a formula's `impl` brings its own such adapter, which
//! borrows `self` as the method does.

use core::ops::Deref;

use super::floats::FloatMethods;
use super::lift::Builtin;
use crate::number::{Float, Real};

pub(super) const CLAMP_BOUNDS: &str = "`clamp` got min > max, or a bound that is NaN";

/// A receiver. Only a float's methods differ from those of the value itself.
#[derive(Clone, Copy)]
pub struct Exact<V>(V);

impl<V> Deref for Exact<V> {
    type Target = V;

    #[inline(always)]
    fn deref(&self) -> &V {
        &self.0
    }
}

/// The adapter for a receiver that no method can borrow mutably.
pub trait Wrap: Sized {
    #[inline(always)]
    fn __wrapped(self) -> Wrapped<Self> {
        Wrapped(self)
    }
}

impl<T> Wrap for T {}

pub struct Wrapped<T>(T);

pub trait Resolve<T> {
    fn resolved(self) -> T;
}

impl<T> Resolve<T> for Wrapped<T> {
    #[inline(always)]
    fn resolved(self) -> T {
        self.0
    }
}

/// A float, or a reference to one.
pub trait FloatLike {
    type Float: Float;

    fn float(&self) -> Self::Float;
}

macro_rules! float_like {
    ($([$($T:ident)?] $Type:ty => $Float:ty, |$this:ident| $float:expr;)+) => {$(
        impl$(<$T: FloatLike>)? FloatLike for $Type {
            type Float = $Float;

            #[inline(always)]
            fn float(&self) -> $Float {
                let $this = self;
                $float
            }
        }
    )+};
}
float_like! {
    [] f32 => f32, |x| *x;
    [] f64 => f64, |x| *x;
    [T] &T => T::Float, |x| T::float(x);
    [T] &mut T => T::Float, |x| T::float(x);
}

impl<T: FloatLike> Wrapped<T> {
    #[inline(always)]
    pub fn resolved(self) -> Exact<T::Float> {
        Exact(self.0.float())
    }
}

#[inline(always)]
#[track_caller]
fn clamp<T: Float>(x: T, min: T, max: T) -> T {
    assert!(min <= max, "{CLAMP_BOUNDS}");
    Real::clamp(x, min, max)
}

macro_rules! redirect {
    ($($($name:ident $adapter:ident $function:path),+: $arguments:tt -> $Output:ty;)+) => {
        pub trait Adapt: Builtin {$($(
            #[inline(always)]
            fn $adapter(&self) -> Exact<Self> {
                Exact(*self)
            }
        )+)+}

        $($(redirect!(@one $name $adapter $function, $arguments $Output);)+)+
    };
    (@one $name:ident $adapter:ident $function:path, ($($argument:ident: $Type:ty),*) $Output:ty) => {
        impl<T: Float> Exact<T> {
            #[inline(always)]
            #[track_caller]
            pub fn $name(self, $($argument: $Type),*) -> $Output {
                $function(self.0, $($argument),*)
            }

            /// The same as a function, for a path such as `f32::sin`.
            #[inline(always)]
            #[track_caller]
            pub fn $adapter(x: T, $($argument: $Type),*) -> $Output {
                Self(x).$name($($argument),*)
            }
        }
    };
}
redirect! {
    sin __sin Real::sin, cos __cos Real::cos, tan __tan Real::tan: () -> T;
    asin __asin Real::asin, acos __acos Real::acos, atan __atan Real::atan: () -> T;
    sinh __sinh Real::sinh, cosh __cosh Real::cosh, tanh __tanh Real::tanh: () -> T;
    asinh __asinh Real::asinh, acosh __acosh Real::acosh, atanh __atanh Real::atanh: () -> T;
    exp __exp Real::exp, exp2 __exp2 Real::exp2, exp_m1 __exp_m1 Real::exp_m1: () -> T;
    ln __ln Real::ln, ln_1p __ln_1p Real::ln_1p, log2 __log2 Real::log2: () -> T;
    log10 __log10 Real::log10, cbrt __cbrt Real::cbrt: () -> T;
    to_degrees __to_degrees Real::to_degrees, to_radians __to_radians Real::to_radians: () -> T;
    atan2 __atan2 Real::atan2, powf __powf Real::powf, hypot __hypot Real::hypot: (other: T) -> T;
    min __min Real::min, max __max Real::max, copysign __copysign Real::copysign: (other: T) -> T;
    log __log FloatMethods::log, midpoint __midpoint FloatMethods::midpoint: (other: T) -> T;
    mul_add __mul_add Real::mul_add, clamp __clamp clamp: (first: T, second: T) -> T;
    powi __powi Real::powi: (power: i32) -> T;
    sin_cos __sin_cos Real::sin_cos: () -> (T, T);
    is_sign_negative __is_sign_negative Real::is_sign_negative: () -> bool;
    is_sign_positive __is_sign_positive FloatMethods::is_sign_positive: () -> bool;
}

impl<V: Builtin> Adapt for V {}

/// A function, one of `std`, and what takes its place. Each function has a type of its own.
pub struct Choice<F, Std, Ours>(pub F, pub Std, pub Ours);

impl<F, Ours> Choice<F, F, Ours> {
    #[inline(always)]
    pub fn chosen(self) -> Ours {
        self.2
    }
}

pub trait Keep<F> {
    fn chosen(self) -> F;
}

impl<F, Std, Ours> Keep<F> for Choice<F, Std, Ours> {
    #[inline(always)]
    fn chosen(self) -> F {
        self.0
    }
}

//! Making a formula's plain form call alinea's `sin` and its kin, and not those of `std`.
//!
//! The macros write `x.sin()` as `x.wrapped().resolved().sin()`. That is `x.sin()` for anything
//! but a float.

use super::floats::FloatMethods;
use crate::number::{Float, Real};

pub trait Wrap: Sized {
    #[inline(always)]
    fn wrapped(self) -> Wrapped<Self> {
        Wrapped(self)
    }
}

impl<T> Wrap for T {}

/// Its inherent method wins over that of [`Resolve`].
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

    fn float(self) -> Self::Float;
}

macro_rules! float_like {
    ($($Type:ty => $Float:ty),+) => {$(
        impl FloatLike for $Type {
            type Float = $Float;

            #[inline(always)]
            fn float(self) -> $Float {
                *core::borrow::Borrow::<$Float>::borrow(&self)
            }
        }
    )+};
}
float_like!(f32 => f32, &f32 => f32, &mut f32 => f32, f64 => f64, &f64 => f64, &mut f64 => f64);

impl<T: FloatLike> Wrapped<T> {
    #[inline(always)]
    pub fn resolved(self) -> Redirected<T::Float> {
        Redirected(self.0.float())
    }
}

/// A float whose methods are those of [`Real`]. The macros list the same names.
pub struct Redirected<T>(T);

/// Stands for `f32` or `f64` in a path such as `f32::sin`.
pub struct Functions<T>(T);

macro_rules! redirect {
    ($($Trait:ident $arguments:tt -> $Output:ty: $($name:ident)+;)+) => {$($(
        redirect!(@one $Trait $name $arguments $Output);
    )+)+};
    (@one $Trait:ident $name:ident ($($argument:ident: $Type:ty),*) $Output:ty) => {
        impl<T: Float> Redirected<T> {
            #[inline(always)]
            pub fn $name(self, $($argument: $Type),*) -> $Output {
                $Trait::$name(self.0, $($argument),*)
            }
        }

        impl<T: Float> Functions<T> {
            #[inline(always)]
            pub fn $name(x: T, $($argument: $Type),*) -> $Output {
                $Trait::$name(x, $($argument),*)
            }
        }
    };
}
redirect! {
    Real () -> T: sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh;
    Real () -> T: exp exp2 exp_m1 ln ln_1p log2 log10 cbrt to_degrees to_radians;
    Real (other: T) -> T: atan2 powf hypot min max copysign;
    Real (first: T, second: T) -> T: mul_add clamp;
    Real (power: i32) -> T: powi;
    Real () -> (T, T): sin_cos;
    Real () -> bool: is_sign_negative;
    FloatMethods (other: T) -> T: log midpoint;
    FloatMethods () -> bool: is_sign_positive;
}

//! The methods of `f32` and `f64` that [`Real`] lacks.

use crate::number::{FloatFormat, Real};
use crate::vector::Vector;

pub trait FloatMethods: Real {
    #[inline(always)]
    fn is_infinite(self) -> Self::Mask {
        self.abs().cmpeq(Self::INFINITY)
    }

    #[inline(always)]
    fn is_normal(self) -> Self::Mask {
        self.abs().cmpge(Self::splat(Self::Element::MIN_POSITIVE)) & self.is_finite()
    }

    #[inline(always)]
    fn is_sign_positive(self) -> Self::Mask {
        !self.is_sign_negative()
    }

    #[inline(always)]
    fn log(self, base: Self) -> Self {
        self.ln() / base.ln()
    }

    #[inline(always)]
    fn midpoint(self, other: Self) -> Self {
        Vector::<Self, 1>::splat(self).midpoint(Vector::splat(other))[0]
    }
}

impl<T: Real> FloatMethods for T {}

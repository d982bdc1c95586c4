//! Rounding and elementary functions, element by element.

use super::{Operand, Vector, for_each_index, in_each_element};
use crate::layout::Layout;
use crate::number::{Kind, Mask, Number, Primitive, Real, Splat};

macro_rules! functions_of_elements {
    ($($name:ident($($argument:ident),*))+) => {$(
        #[doc = concat!("Applies [`Real::", stringify!($name), "`] to each element.")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $name(self, $($argument: impl Operand<Self>),*) -> Self {
            in_each_element!(own = self $(, $argument = $argument.into_vector())* => {
                Real::$name(own, $($argument),*)
            })
        }
    )+};
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    functions_of_elements! {
        round() floor() ceil() trunc() fract() fract_gl() recip() sqrt() saturate()
        exp() exp2() ln() log2() powf(power) sin() cos()
        copysign(sign) step(x) smoothstep(start, end)
    }

    /// Returns the sines and the cosines of the elements, in radians; NaN for an infinite one.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn sin_cos(self) -> (Self, Self) {
        let (mut sines, mut cosines) = (Self::ZERO, Self::ZERO);
        for i in 0..N {
            (sines[i], cosines[i]) = self[i].sin_cos();
        }
        (sines, cosines)
    }

    /// Returns `self + (other - self) * t`, which never steps back as `t` grows, and keeps equal
    /// ends as they are. Unlike [`lerp`](Self::lerp), it may miss `other` at `t = 1` by rounding.
    #[inline(always)]
    #[must_use]
    pub fn lerp_monotonic(self, other: Self, t: impl Splat<T>) -> Self {
        in_each_element!(a = self, b = other, t = Self::splat(t.into_lanes()) => a.lerp_monotonic(b, t))
    }

    /// Returns the point halfway to `other`, even where their sum overflows.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec2::ZERO.midpoint(vec2(2.0, 6.0)), vec2(1.0, 3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn midpoint(self, other: Self) -> Self {
        let (sum, half) = (self + other, T::from_f64(0.5));
        Self::select(sum.is_finite_mask(), sum * half, self * half + other * half)
    }
}

/// Returns the Euclidean quotient and remainder of two floats or two integers.
#[inline(always)]
fn euclid<T: Number>(a: T, b: T) -> (T, T) {
    #[inline(always)]
    fn of_floats<T: Number, F: Real<Mask = T::Mask>>(a: T, b: T) -> (T, T) {
        let (a, b): (F, F) = (a.cast_into(), b.cast_into());
        (a.div_euclid(b).cast_into(), a.rem_euclid(b).cast_into())
    }
    // One method serves both families, so the casts only name the type that `T` already is.
    if const { !matches!(T::Element::KIND, Kind::Float) } {
        let quotient = a / b;
        let remainder = a - quotient * b;
        let below = remainder.cmplt(T::ZERO);
        let (none, step) = ((T::ZERO, T::ZERO), (T::ONE, b));
        let down = (below & b.cmpgt(T::ZERO)).select(step, none);
        let up = (below & b.cmplt(T::ZERO)).select(step, none);
        (quotient - down.0 + up.0, remainder + down.1 - up.1)
    } else if const { size_of::<T::Element>() == size_of::<f32>() } {
        of_floats::<T, <T::Mask as Mask>::Real<f32>>(a, b)
    } else {
        of_floats::<T, <T::Mask as Mask>::Real<f64>>(a, b)
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the whole quotients that leave [`rem_euclid`](Self::rem_euclid).
    ///
    /// A zero divisor or an overflow does what it does in `/`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec2(-1, 17).div_euclid(16), ivec2(-1, 1));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn div_euclid(mut self, divisor: impl Operand<Self>) -> Self {
        let divisor = divisor.into_vector();
        for_each_index!(i < N => self.elements[i] = euclid(self.elements[i], divisor.elements[i]).0);
        Self::from_array(self.elements)
    }

    /// Returns the remainders that are not negative. A zero divisor does what it does in `%`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec2(-1, 17).rem_euclid(16), ivec2(15, 1));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("mod"))]
    pub fn rem_euclid(mut self, divisor: impl Operand<Self>) -> Self {
        let divisor = divisor.into_vector();
        for_each_index!(i < N => self.elements[i] = euclid(self.elements[i], divisor.elements[i]).1);
        Self::from_array(self.elements)
    }
}

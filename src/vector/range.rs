//! Ways to keep a formula's steps in range: scaling by a power of two, which rounds nothing, and
//! moving to [`Precise`] numbers.

use super::{Vector, build_vector};
use crate::layout::Layout;
use crate::number::exponent::{power_below, two_to_the};
use crate::number::precise::Precise;
use crate::number::{FloatFormat, Mask, Number, Real};

/// Returns a factor that gives any sum of a formula room, and the factor that undoes it.
#[inline(always)]
pub fn headroom<T: Real>() -> (T, T) {
    (T::from_f64(const { two_to_the(-16) }), T::from_f64(const { two_to_the(16) }))
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the power of two that [`leveled`](Self::leveled) divides by.
    #[inline(always)]
    pub(crate) fn level(self) -> T {
        power_below(self.abs().max_element())
    }

    /// Returns the same direction with its largest magnitude from 1 to 2. Zero stays zero.
    #[inline(always)]
    pub(crate) fn leveled(self) -> Self {
        self / self.level()
    }

    /// Like [`leveled`](Self::leveled), with neither a branch nor a division. The largest magnitude
    /// ends below 16, and from 1 up unless it was subnormal.
    #[inline(always)]
    pub(crate) fn moderated(self) -> Self {
        // Without its last two bits, every exponent has a negative that is in range too.
        let coarse = T::from_f64(const { two_to_the(T::Element::MAX_EXPONENT - 2) }).to_bits();
        let (largest, one) = (self.abs().max_element_fast().to_bits(), T::ONE.to_bits());
        self * T::from_bits(one + one - (largest & coarse))
    }

    /// Returns the sum of the magnitudes: a cheap bound on the length.
    #[inline(always)]
    pub(crate) fn extent(self) -> T {
        self.abs().element_sum()
    }

    /// Returns `formula(1)`, even if a step of it overflows and the result does not.
    ///
    /// `formula` multiplies each of its lengths by its argument, so the result scales with that.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn without_overflow(formula: impl Fn(T) -> Self) -> Self {
        let usual = formula(T::ONE);
        usual.element_sum().is_finite().keep_or(
            usual,
            #[inline(always)]
            move || {
                let (down, up) = headroom::<T>();
                formula(down) * up
            },
        )
    }

    /// Returns `target - self`, or half of it where that overflows.
    #[inline(always)]
    pub(crate) fn direction_to(self, target: Self) -> Self {
        let (whole, half) = (target - self, T::from_f64(0.5));
        whole.is_finite().select(whole, target * half - self * half)
    }

    /// Returns whether an element is infinite, and the direction that such a vector has in the
    /// limit: ±1 for each infinite element, and 0 for each finite one.
    #[inline(always)]
    pub(crate) fn endless_direction(self) -> (T::Mask, Self) {
        let is_endless = self.abs().cmpeq(T::INFINITY);
        (is_endless.any(), Self::select(is_endless, self.signum(), self * T::ZERO))
    }

    #[inline(always)]
    pub(crate) fn precise(self) -> Vector<Precise<T>, N> {
        self.converted()
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// [`cast`](Self::cast) to any number with the same lanes, and to any layout.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn converted<U: Number<Mask = T::Mask>, M: Layout<U, N>>(self) -> Vector<U, N, M> {
        build_vector!(|i| self.elements[i].cast_into())
    }
}

/// [`Vector::without_overflow`] for one number.
#[inline(always)]
pub fn without_overflow<T: Real>(formula: impl Fn(T) -> T) -> T {
    Vector::<T, 1>::without_overflow(
        #[inline(always)]
        move |scale: T| Vector::splat(formula(scale)),
    )[0]
}

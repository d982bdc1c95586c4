//! Comparisons, and the vectors of truth values that they give.

use super::{Operand, Vector, build_vector, for_each_index};
use crate::layout::Layout;
use crate::number::operation::Comparison;
use crate::number::quad::{Quad, is_caller_optimized};
use crate::number::{Mask, Number, Real, Scalar};

macro_rules! comparisons {
    ($($name:ident $operator:literal: [$($not:tt)?] $a:tt $comparison:ident $b:tt,)+) => {$(
        #[doc = concat!("Tests `self ", $operator, " other` in each element.")]
        #[inline(always)]
        #[must_use]
        pub fn $name(self, other: impl Operand<Self>) -> Vector<T::Mask, N> {
            let (other, mut holds) = (other.into_vector(), Vector::FALSE);
            if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
                let quads: (T::Quad, T::Quad) = (self.as_quad(), other.as_quad());
                let bits = $($not)? quads.$a.compare(Comparison::$comparison, quads.$b);
                for_each_index!(i < N => holds.elements[i] = if bits >> i & 1 != 0 { T::Mask::TRUE } else { T::Mask::FALSE });
            } else if const { cfg!(optimized) && N <= 4 } {
                // From a loop, masks of 16 bits would go through memory and stall the load that joins them.
                for_each_index!(@at 0 1 2 3: i < N => holds.elements[i] = self.elements[i].$name(other.elements[i]));
            } else {
                for_each_index!(i < N => holds.elements[i] = self.elements[i].$name(other.elements[i]));
            }
            holds
        }
    )+};
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    comparisons! {
        cmpeq "==": [] 0 Equal 1,
        cmpne "!=": [!] 0 Equal 1,
        cmplt "<": [] 0 Less 1,
        cmple "<=": [] 0 LessOrEqual 1,
        cmpgt ">": [] 1 Less 0,
        cmpge ">=": [] 1 LessOrEqual 0,
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Takes each element from `if_true` where `mask` is set, and from `if_false` elsewhere.
    ///
    /// ```
    /// # use alinea::*;
    /// let v = ivec3(-1, 2, -3);
    /// assert_eq!(IVec3::select(v.cmplt(0), IVec3::ZERO, v), ivec3(0, 2, 0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn select(mask: Vector<T::Mask, N>, if_true: Self, if_false: Self) -> Self {
        if let Some(chosen) = Self::select_in_register(mask, if_true, if_false) {
            return chosen;
        }
        build_vector!(|i| T::blend(mask.elements[i], if_true.elements[i], if_false.elements[i]))
    }
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Tests each element for being neither infinite nor NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_finite_mask(self) -> Vector<T::Mask, N> {
        self.abs().cmplt(T::INFINITY)
    }

    /// Tests whether no element is infinite or NaN.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(!vec2(1.0, f32::INFINITY).is_finite());
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn is_finite(self) -> T::Mask {
        if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
            return self.is_finite_mask().all();
        }
        let mut all = T::Mask::TRUE;
        for_each_index!(i < N => all = all & self.elements[i].is_finite());
        all
    }

    /// Tests each element for NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_nan_mask(self) -> Vector<T::Mask, N> {
        self.cmpne(self)
    }

    /// Tests whether any element is NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_nan(self) -> T::Mask {
        self.is_nan_mask().any()
    }

    /// Tests whether every element is within `max_abs_diff` of `other`'s. NaN never is.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(vec2(1.0, 2.0).abs_diff_eq(vec2(1.0005, 2.0), 1e-3));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("epsilonEqual", "approx_eq"))]
    pub fn abs_diff_eq(self, other: Self, max_abs_diff: T) -> T::Mask {
        (self - other).abs().cmple(max_abs_diff).all()
    }
}

impl<T: Mask, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Tests whether any element is set.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(ivec2(1, -1).cmplt(0).any());
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn any(self) -> T {
        let mut any = T::FALSE;
        for_each_index!(i < N => any = any | self.elements[i]);
        any
    }

    /// Tests whether every element is set.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(vec2(0.2, 0.7).cmplt(1.0).all());
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn all(self) -> T {
        let mut all = T::TRUE;
        for_each_index!(i < N => all = all & self.elements[i]);
        all
    }
}

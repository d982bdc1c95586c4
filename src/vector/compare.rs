//! Comparisons, and the vectors of truth values that they give.

use super::{Operand, Vector, build_vector};
use crate::layout::Layout;
use crate::number::quad::{Quad, TestOfEachLane};
use crate::number::{Mask, Number, Real, Scalar};

macro_rules! comparisons {
    ($($name:ident $operator:literal),+) => {$(
        #[doc = concat!("Tests `self ", $operator, " other` in each element.")]
        #[inline(always)]
        #[must_use]
        pub fn $name(self, other: impl Operand<Self>) -> Vector<T::Mask, N> {
            struct Test;
            impl TestOfEachLane<2> for Test {
                #[inline(always)]
                fn apply<R: Real>([a, b]: [R; 2]) -> R::Mask {
                    a.$name(b)
                }
            }
            let other = other.into_vector();
            if const { Self::FILLS_REGISTER } {
                let flags = T::Quad::test_each_lane::<Test, 2>([self.as_quad(), other.as_quad()]);
                return build_vector!(|i| if flags[i] { T::Mask::TRUE } else { T::Mask::FALSE });
            }
            build_vector!(|i| self.elements[i].$name(other.elements[i]))
        }
    )+};
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    comparisons!(cmpeq "==", cmpne "!=", cmplt "<", cmple "<=", cmpgt ">", cmpge ">=");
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
        self.is_finite_mask().all()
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

impl<M: Mask, const N: usize, L: Layout<M, N>> Vector<M, N, L> {
    /// Tests whether any element is set.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(ivec2(1, -1).cmplt(0).any());
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn any(self) -> M {
        !(!self).all()
    }

    /// Tests whether every element is set.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(vec2(0.2, 0.7).cmplt(1.0).all());
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn all(self) -> M {
        let (mut all, mut i) = (M::TRUE, 0);
        while i < N {
            all = all & self.elements[i];
            i += 1;
        }
        all
    }
}

//! Replacing, finding and flagging single elements.

use super::{Vector, build_vector};
use crate::layout::{Layout, SmallLayout};
use crate::number::{Cast, Integer, Mask, Number, Real, Scalar, Signed, Splat};

macro_rules! with_one_element {
    ($($name:ident $element:ident $index:literal),+) => {$(
        #[doc = concat!("Returns `self` with `", stringify!($element), "` replaced.")]
        #[inline(always)]
        #[must_use]
        pub fn $name(mut self, $element: impl Splat<T>) -> Self {
            const { assert!($index < N, "the vector has too few elements for this axis") };
            self[$index] = $element.into_lanes();
            Self::from_array(self.elements)
        }
    )+};
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    with_one_element!(with_x x 0, with_y y 1, with_z z 2, with_w w 3);
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    #[inline(always)]
    fn position_of(self, value: T) -> Cast<T, usize> {
        let mut position = Scalar::ZERO;
        for from_end in 1..=N {
            let here = Cast::<T, usize>::from_i64((N - from_end) as i64);
            position = self[N - from_end].cmpeq(value).select(here, position);
        }
        position
    }

    /// Returns the index of the first smallest element. NaN is ignored; all NaN gives 0.
    #[inline(always)]
    #[must_use]
    pub fn min_position(self) -> Cast<T, usize> {
        self.position_of(self.min_element())
    }

    /// Returns the index of the first largest element. NaN is ignored; all NaN gives 0.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec3(1.0, 7.0, 7.0).max_position(), 1);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("imax", "argmax"))]
    pub fn max_position(self) -> Cast<T, usize> {
        self.position_of(self.max_element())
    }

    /// Returns the dot product in every element.
    #[inline(always)]
    #[must_use]
    pub fn dot_into_vec(self, other: Self) -> Self {
        Self::splat(self.dot(other))
    }
}

impl<T: Signed, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Tests each element for being negative or -0. NaN is neither, whatever its sign bit.
    #[inline(always)]
    #[must_use]
    pub fn is_negative_mask(self) -> Vector<T::Mask, N> {
        // Every number keeps its sign on the way to `f32`.
        build_vector!(|i| self[i].cast::<f32>().is_sign_negative())
    }

    /// Returns element `i` of [`is_negative_mask`](Self::is_negative_mask) in bit `i`.
    #[inline(always)]
    #[must_use]
    pub fn is_negative_bitmask(self) -> Cast<T, u32> {
        self.is_negative_mask().bitmask()
    }
}

impl<M: Mask, const N: usize, L: Layout<M, N>> Vector<M, N, L> {
    /// Returns element `i` in bit `i`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(bvec3(true, false, true).bitmask(), 0b101);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("movemask"))]
    pub fn bitmask(self) -> M::Integer<u32> {
        const { assert!(N <= 32, "a bitmask holds at most 32 elements") };
        let (zero, one): (M::Integer<u32>, M::Integer<u32>) = (Scalar::ZERO, Number::ONE);
        let mut bits = zero;
        for i in 0..N {
            bits = bits | self[i].select(one.shl_by(i as u32), zero);
        }
        bits
    }

    /// Returns an element. Panics unless `index < N`.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub fn test(self, index: usize) -> M {
        self[index]
    }

    /// Replaces an element. Panics unless `index < N`.
    #[inline(always)]
    #[track_caller]
    pub fn set(&mut self, index: usize, value: impl Splat<M>) {
        self[index] = value.into_lanes();
    }
}

impl<T: Real, L: SmallLayout<T>> Vector<T, 3, L> {
    /// Returns `(x, y, z) / w`. Where w is zero, the result is infinite or NaN.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec3::from_homogeneous(vec4(2.0, 4.0, 6.0, 2.0)), vec3(1.0, 2.0, 3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn from_homogeneous(point: Vector<T, 4, L>) -> Self {
        point.truncate() / point.w
    }

    /// Returns `(x, y, z, 1)`.
    #[inline(always)]
    #[must_use]
    pub fn to_homogeneous(self) -> Vector<T, 4, L> {
        self.extend(T::ONE)
    }
}

impl<T: Real, L: SmallLayout<T>> Vector<T, 4, L> {
    /// Returns `(x, y, z) / w`. Where w is zero, the result is infinite or NaN.
    #[inline(always)]
    #[must_use]
    pub fn project(self) -> Vector<T, 3, L> {
        Vector::from_homogeneous(self)
    }
}

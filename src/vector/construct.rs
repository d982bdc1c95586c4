//! Constructors and constants.

use super::{Vector, build_vector, for_each_index};
use crate::layout::Layout;
use crate::number::{Mask, Number, Real, Scalar, Signed};

impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// All zeros.
    pub const ZERO: Self = Self::from_array([T::ZERO; N]);

    /// Returns the vector with `value` in every element.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec3::splat(2.0), vec3(2.0, 2.0, 2.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("from_element", "repeat"))]
    pub const fn splat(value: T) -> Self {
        let mut elements = const { [T::ZERO; N] };
        for_each_index!(i < N => elements[i] = value);
        Self::from_array(elements)
    }

    /// Returns the first `N` values of `slice`. Panics if there are fewer.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec2::from_slice(&[1.0, 2.0, 3.0]), vec2(1.0, 2.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[track_caller]
    #[doc(alias("make_vec3", "from_column_slice"))]
    pub const fn from_slice(slice: &[T]) -> Self {
        assert!(slice.len() >= N, "the slice is shorter than the vector");
        build_vector!(|i| slice[i])
    }

    /// Returns the vector whose element `i` is `element(i)`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(UVec3::from_fn(|i| 10 * i as u32), uvec3(0, 10, 20));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn from_fn(mut element: impl FnMut(usize) -> T) -> Self {
        build_vector!(|i| element(i))
    }

    const fn on_axis(axis: usize, value: T) -> Self {
        assert!(axis < N, "the vector has too few elements for this axis");
        let mut vector = Self::ZERO;
        vector.elements[axis] = value;
        vector
    }
}

impl<T: Scalar, L: Layout<T, 2>> Vector<T, 2, L> {
    /// Returns the vector `(x, y)`.
    #[inline(always)]
    #[must_use]
    pub const fn new(x: T, y: T) -> Self {
        Self::from_array([x, y])
    }
}

impl<T: Scalar, L: Layout<T, 3>> Vector<T, 3, L> {
    /// Returns the vector `(x, y, z)`.
    ///
    /// ```
    /// # use alinea::*;
    /// let mut v = Vec3::new(1.0, 2.0, 3.0);
    /// v.y += 1.0;
    /// assert_eq!((v.x, v.y, v[2]), (1.0, 3.0, 3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self::from_array([x, y, z])
    }
}

impl<T: Scalar, L: Layout<T, 4>> Vector<T, 4, L> {
    /// Returns the vector `(x, y, z, w)`.
    #[inline(always)]
    #[must_use]
    pub const fn new(x: T, y: T, z: T, w: T) -> Self {
        Self::from_array([x, y, z, w])
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// All ones.
    pub const ONE: Self = Self::splat(T::ONE);
    /// The lowest finite value in every element.
    pub const MIN: Self = Self::splat(T::MIN);
    /// The highest finite value in every element.
    pub const MAX: Self = Self::splat(T::MAX);
    /// The unit vector along the first axis.
    pub const X: Self = Self::on_axis(0, T::ONE);
    /// The unit vector along the second axis.
    pub const Y: Self = Self::on_axis(1, T::ONE);
    /// The unit vector along the third axis.
    pub const Z: Self = Self::on_axis(2, T::ONE);
    /// The unit vector along the fourth axis.
    pub const W: Self = Self::on_axis(3, T::ONE);
    /// The unit vector along each axis.
    pub const AXES: [Self; N] = {
        let mut axes = [Self::ZERO; N];
        let mut axis = 0;
        while axis < N {
            axes[axis] = Self::on_axis(axis, T::ONE);
            axis += 1;
        }
        axes
    };
}

impl<T: Signed, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Minus one in every element.
    pub const NEG_ONE: Self = Self::splat(T::NEG_ONE);
    /// The unit vector against the first axis.
    pub const NEG_X: Self = Self::on_axis(0, T::NEG_ONE);
    /// The unit vector against the second axis.
    pub const NEG_Y: Self = Self::on_axis(1, T::NEG_ONE);
    /// The unit vector against the third axis.
    pub const NEG_Z: Self = Self::on_axis(2, T::NEG_ONE);
    /// The unit vector against the fourth axis.
    pub const NEG_W: Self = Self::on_axis(3, T::NEG_ONE);
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// NaN in every element.
    pub const NAN: Self = Self::splat(T::NAN);
    /// Infinity in every element.
    pub const INFINITY: Self = Self::splat(T::INFINITY);
    /// Negative infinity in every element.
    pub const NEG_INFINITY: Self = Self::splat(T::NEG_INFINITY);
}

impl<M: Mask, const N: usize, L: Layout<M, N>> Vector<M, N, L> {
    /// False in every element.
    pub const FALSE: Self = Self::splat(M::FALSE);
    /// True in every element.
    pub const TRUE: Self = Self::splat(M::TRUE);
}

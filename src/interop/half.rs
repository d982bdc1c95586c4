//! `f16` as an element of vectors: stored and converted, never computed with.

use half::f16;

use crate::Vector;
use crate::glm::small_float::{decode_half, encode_half};
use crate::layout::{Boundary, Layout, Stored};
use crate::number::{Blend, Float, Scalar, Sealed};
use crate::vector::build_vector;

impl Sealed for f16 {}

impl Scalar for f16 {
    const NAME: &str = "f16";
    const ZERO: Self = f16::ZERO;
}

impl Blend for f16 {
    type Mask = bool;

    #[inline(always)]
    fn blend(mask: bool, if_true: Self, if_false: Self) -> Self {
        if mask { if_true } else { if_false }
    }
}

impl Stored for f16 {
    type One = Boundary<2>;
    type Two = Boundary<4>;
    type Four = Boundary<8>;
}

impl<T: Float, const N: usize, L: Layout<T, N> + Layout<f16, N>> Vector<T, N, L> {
    /// Rounds each element to the nearest `f16`, ties to the even one.
    ///
    /// Subnormals and NaN are kept, and magnitudes from 65520 up become infinite.
    ///
    /// ```
    /// use alinea::{F16Vec3, vec3};
    ///
    /// let stored: F16Vec3 = vec3(0.5, 2049.0, 1e5).to_f16();
    /// assert_eq!(stored.to_f32(), vec3(0.5, 2048.0, f32::INFINITY));
    /// ```
    #[inline]
    #[must_use]
    pub fn to_f16(self) -> Vector<f16, N, L> {
        build_vector!(|i| f16::from_bits(encode_half(self[i])))
    }
}

macro_rules! widen {
    ($($name:ident $T:ty),+) => {$(
        impl<const N: usize, L: Layout<f16, N> + Layout<$T, N>> Vector<f16, N, L> {
            #[doc = concat!("Converts each element to `", stringify!($T), "`, exactly.")]
            #[inline]
            #[must_use]
            pub fn $name(self) -> Vector<$T, N, L> {
                build_vector!(|i| decode_half(self[i].to_bits()))
            }
        }

        impl<const N: usize, L: Layout<f16, N> + Layout<$T, N>> From<Vector<f16, N, L>>
            for Vector<$T, N, L>
        {
            #[inline]
            fn from(vector: Vector<f16, N, L>) -> Self {
                vector.$name()
            }
        }
    )+};
}
widen!(to_f32 f32, to_f64 f64);

//! Directions as two numbers, by way of an unfolded octahedron.

use crate::layout::SmallLayout;
use crate::number::{FloatFormat, Mask, Real};
use crate::vector::Vector;

impl<T: Real, L: SmallLayout<T>> Vector<T, 3, L> {
    /// Returns the direction as a point of the square from -1 to 1, as normals are stored for a GPU.
    ///
    /// It may have any length. +z is the middle, and so is zero; -z is the corners.
    ///
    /// ```
    /// # use alinea::*;
    /// let normal = vec3(0.6, 0.0, -0.8);
    /// let stored = glm::pack_snorm2x16(normal.to_octahedral());
    /// assert!(Vec3::from_octahedral(glm::unpack_snorm2x16(stored)).abs_diff_eq(normal, 1e-4));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn to_octahedral(self) -> Vector<T, 2, L> {
        let vector = self.moderated();
        let flat = vector.truncate() / T::splat(T::Element::MIN_POSITIVE).max_fast(vector.extent());
        // The lower half folds outwards, over the edges of the upper one.
        let folded = with_signs(Vector::ONE - flat.yx().abs(), self.truncate());
        self.z.cmplt(T::ZERO).select(folded, flat)
    }

    /// Returns the direction of length 1 that [`to_octahedral`](Self::to_octahedral) made this point of.
    #[inline(always)]
    #[must_use]
    pub fn from_octahedral(point: Vector<T, 2, L>) -> Self {
        let z = T::ONE - point.extent();
        let fold = Vector::splat(z.min_fast(T::ZERO));
        (point - with_signs(fold, point)).extend(z).normalize_fast()
    }
}

#[inline(always)]
fn with_signs<T: Real, L: SmallLayout<T>>(
    vector: Vector<T, 2, L>,
    signs: Vector<T, 2, L>,
) -> Vector<T, 2, L> {
    use crate::number::elementary::precision::SignBit;
    Vector::from_array([vector.x.with_sign_bit(signs.x), vector.y.with_sign_bit(signs.y)])
}

//! Polar and spherical coordinates.

use super::Vector;
use super::angle::angle_of;
use crate::layout::Layout;
use crate::number::{Real, Splat};

impl<T: Real, L: Layout<T, 2>> Vector<T, 2, L> {
    /// Returns the point at `radius` from the origin, `angle` radians from x towards y.
    #[inline(always)]
    #[must_use]
    pub fn from_polar(radius: impl Splat<T>, angle: impl Splat<T>) -> Self {
        Self::from_angle(angle) * radius.into_lanes()
    }

    /// Returns the radius, and the angle from -π to π. Zero gives zeros.
    #[inline(always)]
    #[must_use]
    pub fn to_polar(self) -> (T, T) {
        (self.length(), self.to_angle())
    }
}

impl<T: Real, L: Layout<T, 3>> Vector<T, 3, L> {
    /// Returns the point at `radius` from the origin. As in GLM, `latitude` rises from the xz
    /// plane towards y, and `longitude` turns from z towards x.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn from_spherical(
        radius: impl Splat<T>,
        latitude: impl Splat<T>,
        longitude: impl Splat<T>,
    ) -> Self {
        let [across, y] = Vector::<T, 2>::from_polar(radius, latitude).to_array();
        let [z, x] = Vector::<T, 2>::from_polar(across, longitude).to_array();
        Self::new(x, y, z)
    }

    /// Returns the radius, the latitude from -π/2 to π/2, and the longitude from -π to π.
    ///
    /// On the y axis the longitude is 0, and at the origin the latitude too.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn to_spherical(self) -> (T, T, T) {
        let [x, y, z] = self.leveled().to_array();
        let across = Vector::<T, 2>::new(z, x).length();
        (self.length(), angle_of(y, across), angle_of(self.x, self.z))
    }
}

//! Building model and view matrices. Each step multiplies on the right, so it acts first.

use crate::layout::SmallLayout;
use crate::number::{Mask, Real, Splat};
use crate::{Matrix, Quaternion, Vector};

pub use self::look_at_rh as look_at;

/// Returns `m` times the translation by `offset`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn translate<T: Real, L: SmallLayout<T>>(
    m: Matrix<T, 4, 4, L>,
    offset: Vector<T, 3, L>,
) -> Matrix<T, 4, 4, L> {
    super::with_column(m, 3, m * offset.extend(T::ONE))
}

/// Returns `m` times the scaling by `factors`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn scale<T: Real, L: SmallLayout<T>>(
    m: Matrix<T, 4, 4, L>,
    factors: Vector<T, 3, L>,
) -> Matrix<T, 4, 4, L> {
    m.mul_diagonal_scale(factors.extend(T::ONE))
}

/// A 4x4 matrix or a quaternion.
pub trait Rotatable<T: Real, L: SmallLayout<T>>: core::ops::Mul<Output = Self> + Sized {
    /// Returns the rotation by `angle` radians about a unit `axis`.
    fn about(axis: Vector<T, 3, L>, angle: T) -> Self;
}

macro_rules! rotatable {
    ($($Type:ty),+) => {$(
        impl<T: Real, L: SmallLayout<T>> Rotatable<T, L> for $Type {
            #[inline(always)]
            fn about(axis: Vector<T, 3, L>, angle: T) -> Self {
                Self::from_axis_angle(axis, angle)
            }
        }
    )+};
}
rotatable!(Matrix<T, 4, 4, L>, Quaternion<T, L>);

/// Returns `m` times the rotation by `angle` radians, counter-clockwise about `axis`.
///
/// `axis` may have any length. A zero one leaves `m` as it is.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn rotate<M: Rotatable<T, L>, T: Real, L: SmallLayout<T>>(
    m: M,
    angle: impl Splat<T>,
    axis: Vector<T, 3, L>,
) -> M {
    m * M::about(axis.normalize(), axis.cmpeq(T::ZERO).all().select(T::ZERO, angle))
}

/// Returns `m` times a shear: x gains `x_by.x * y + x_by.y * z`, y gains `y_by` times x and z, and
/// z gains `z_by` times x and y.
///
/// As in GLM, each coordinate then loses that of `pivot` times the sum of its two factors.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn shear<T: Real, L: SmallLayout<T>>(
    m: Matrix<T, 4, 4, L>,
    pivot: Vector<T, 3, L>,
    x_by: Vector<T, 2, L>,
    y_by: Vector<T, 2, L>,
    z_by: Vector<T, 2, L>,
) -> Matrix<T, 4, 4, L> {
    let rows = [
        [T::ONE, x_by.x, x_by.y, loss(pivot.x, x_by)],
        [y_by.x, T::ONE, y_by.y, loss(pivot.y, y_by)],
        [z_by.x, z_by.y, T::ONE, loss(pivot.z, z_by)],
        [T::ZERO, T::ZERO, T::ZERO, T::ONE],
    ];
    m * Matrix::<T, 4, 4, L>::from_cols_array_2d(&rows).transpose()
}

#[inline(always)]
fn loss<T: Real, L: SmallLayout<T>>(pivot: T, factors: Vector<T, 2, L>) -> T {
    let sum = factors.element_sum();
    -sum.is_finite().select(pivot * sum, (factors * pivot).element_sum())
}

macro_rules! views {
    ($($name:ident $axis:literal),+) => {$(
        #[doc = concat!("Returns the view matrix that puts `eye` at the origin and `center` on ", $axis, ".")]
        ///
        /// It never scales or shears: if `up` lies along the view, a perpendicular takes its place.
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $name<T: Real, L: SmallLayout<T>>(
            eye: Vector<T, 3, L>,
            center: Vector<T, 3, L>,
            up: Vector<T, 3, L>,
        ) -> Matrix<T, 4, 4, L> {
            Matrix::<T, 4, 4, L>::$name(eye, center, up)
        }
    )+};
}
views!(look_at_rh "-z", look_at_lh "+z");

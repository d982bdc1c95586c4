//! The types that are plain structs of packed parts: shapes, poses and their kin.

use crate::number::{Blend, Scalar, visit_fields};

/// Calls `$then!(Record [N] fields)` for each; `[N]` is empty for those with a fixed dimension.
/// The caller imports all of this module.
macro_rules! for_each_record {
    ($then:ident $(, $extra:tt)?) => {
        $then!(Aabb [N] min max $(; $extra)?);
        $then!(Capsule [N] start end radius $(; $extra)?);
        $then!(Cubic [N] controls $(; $extra)?);
        $then!(Frustum [] planes $(; $extra)?);
        $then!(Obb [N] center axes half_size $(; $extra)?);
        $then!(Plane [] normal offset $(; $extra)?);
        $then!(Ray [N] origin direction $(; $extra)?);
        $then!(Segment [N] start end $(; $extra)?);
        $then!(Sphere [N] center radius $(; $extra)?);
        $then!(Triangle [] a b c $(; $extra)?);
        $then!(Rng [] seed stream position $(; $extra)?);
        $then!(Isometry2 [] rotation translation $(; $extra)?);
        $then!(Isometry3 [] rotation translation $(; $extra)?);
        $then!(Rotation2 [] cos sin $(; $extra)?);
        $then!(ScaleRotationTranslation [] scale rotation translation $(; $extra)?);
    };
}
pub(crate) use for_each_record;

/// Calls `$then!([generics] Type)` for each record, and for vectors, matrices and their kin.
#[cfg(any(feature = "rkyv", feature = "zerocopy"))]
macro_rules! for_each_value {
    ($Record:ident [$($N:ident)?] $($field:ident)+; $then:ident) => {
        $then!([T: $crate::number::Scalar $(, const $N: usize)?] $Record<T $(, $N)?>);
    };
    ($then:ident) => {
        for_each_record!(for_each_value, $then);
        const _: () = {
            use $crate::number::Scalar;
            use $crate::{Affine, AlignTo, Alignable, DualQuaternion, Layout, Matrix, Quaternion, Vector};

            $then!([T: Scalar, const N: usize, L: Layout<T, N>] Vector<T, N, L>);
            $then!([T: Scalar, const C: usize, const R: usize, L: Layout<T, R>] Matrix<T, C, R, L>);
            $then!([T: Scalar, const N: usize, L: Layout<T, N>] Affine<T, N, L>);
            $then!([T: Scalar, L: Layout<T, 4>] Quaternion<T, L>);
            $then!([T: Scalar, L: Layout<T, 4>] DualQuaternion<T, L>);
            $then!([V: Alignable<BYTES>, const BYTES: usize] AlignTo<V, BYTES>);
        };
    };
}
#[cfg(any(feature = "rkyv", feature = "zerocopy"))]
pub(crate) use for_each_value;

pub(crate) use crate::geometry::{
    Aabb, Capsule, Cubic, Frustum, Obb, Plane, Ray, Segment, Sphere, Triangle,
};
pub(crate) use crate::random::Rng;
pub(crate) use crate::transform::{Isometry2, Isometry3, Rotation2, ScaleRotationTranslation};

macro_rules! blend_fields {
    ($Record:ident [$($N:ident)?] $($field:ident)+) => {
        impl<T: Scalar $(, const $N: usize)?> Blend for $Record<T $(, $N)?> {
            type Mask = T::Mask;

            const BLANK: Self = Self { $($field: Blend::BLANK),+ };

            #[inline(always)]
            fn blend(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
                Self { $($field: Blend::blend(mask, if_true.$field, if_false.$field)),+ }
            }

            visit_fields!($($field)+);
        }
    };
}
for_each_record!(blend_fields);

//! The methods that give an `Option`, on lanes.

use super::maybe::Maybe;
use crate::geometry::{Aabb, Capsule, Obb, Plane, Ray, Sphere, Triangle};
use crate::number::{Backend, Float, Lanes};
use crate::{Affine, Matrix, Quaternion, Vector};

/// Declares a trait for each `try_` method, which forwards to its `checked_` form.
macro_rules! tries {
    ($($Trait:ident $name:ident $arguments:tt {$([$($N:ident)?] $Type:ty: $checked:ident $Types:tt -> $Output:ty;)+})+) => {
        $(
            tries!(@declare $Trait $name $arguments);
            $(tries!(@forward $Trait $name $arguments [$($N)?] $Type, $checked $Types $Output);)+
        )+

        pub mod traits {
            pub use super::{$($Trait as _),+};
        }
    };
    (@declare $Trait:ident $name:ident ($($argument:ident: $Type:ident)?)) => {
        pub trait $Trait<$($Type)?> {
            type Output;

            fn $name(&self $(, $argument: $Type)?) -> Self::Output;
        }
    };
    (@forward $Trait:ident $name:ident ($($argument:ident: $_:ident)?) [$($N:ident)?] $Type:ty, $checked:ident ($($Argument:ty)?) $Output:ty) => {
        impl<F: Float, B: Backend $(, const $N: usize)?> $Trait<$($Argument)?> for $Type {
            type Output = Maybe<$Output, B>;

            #[inline(always)]
            fn $name(&self $(, $argument: $Argument)?) -> Self::Output {
                let (value, exists) = self.$checked($($argument)?);
                Maybe { value, exists }
            }
        }
    };
}

type Vectors<F, B, const N: usize> = Vector<Lanes<F, B>, N>;
type Parts<F, B> = (Vectors<F, B, 3>, Quaternion<Lanes<F, B>>, Vectors<F, B, 3>);
type Span<F, B> = (Lanes<F, B>, Lanes<F, B>);

tries! {
    Normalize try_normalize() {
        [N] Vectors<F, B, N>: checked_normalize() -> Self;
        [] Quaternion<Lanes<F, B>>: checked_normalize() -> Self;
    }
    Invert try_inverse() {
        [N] Matrix<Lanes<F, B>, N, N>: checked_inverse() -> Self;
        [N] Affine<Lanes<F, B>, N>: checked_inverse() -> Self;
        [] Quaternion<Lanes<F, B>>: checked_inverse() -> Self;
    }
    Solve try_solve(right: V) {
        [N] Matrix<Lanes<F, B>, N, N>: checked_solve(Vectors<F, B, N>) -> Vectors<F, B, N>;
    }
    TakeApart try_to_scale_rotation_translation() {
        [] Matrix<Lanes<F, B>, 4, 4>: checked_to_scale_rotation_translation() -> Parts<F, B>;
        [] Affine<Lanes<F, B>, 3>: checked_to_scale_rotation_translation() -> Parts<F, B>;
    }
    Weigh try_barycentric(point: V) {
        [] Triangle<Lanes<F, B>>: checked_barycentric(Vectors<F, B, 3>) -> Vectors<F, B, 3>;
    }
    HitSphere try_intersect_sphere(sphere: S) {
        [N] Ray<Lanes<F, B>, N>: checked_intersect_sphere(Sphere<Lanes<F, B>, N>) -> Span<F, B>;
    }
    HitAabb try_intersect_aabb(aabb: S) {
        [N] Ray<Lanes<F, B>, N>: checked_intersect_aabb(Aabb<Lanes<F, B>, N>) -> Span<F, B>;
    }
    HitObb try_intersect_obb(obb: S) {
        [N] Ray<Lanes<F, B>, N>: checked_intersect_obb(Obb<Lanes<F, B>, N>) -> Span<F, B>;
    }
    HitCapsule try_intersect_capsule(capsule: S) {
        [N] Ray<Lanes<F, B>, N>: checked_intersect_capsule(Capsule<Lanes<F, B>, N>) -> Span<F, B>;
    }
    HitPlane try_intersect_plane(plane: S) {
        [] Ray<Lanes<F, B>, 3>: checked_intersect_plane(Plane<Lanes<F, B>>) -> Lanes<F, B>;
    }
    HitTriangle try_intersect_triangle(triangle: S) {
        [] Ray<Lanes<F, B>, 3>: checked_intersect_triangle(Triangle<Lanes<F, B>>) -> (Lanes<F, B>, Vectors<F, B, 3>);
    }
}

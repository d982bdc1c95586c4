//! Operators. `*` composes rotations, or applies one to a vector.

use core::ops::{Index, IndexMut};

use super::Quaternion;
use crate::forward::{assignments, fold, for_left_scalars, operator, prefix_operator};
use crate::layout::{Layout, SmallLayout};
use crate::number::precondition::require_unit;
use crate::number::quad::is_caller_optimized;
use crate::number::{Backend, Float, Lanes, Number, Scalar, Signed};
use crate::vector::{Vector, build_vector};

const fn signs<T: Signed, L: Layout<T, 4>>(signs: [i8; 4]) -> Vector<T, 4, L> {
    build_vector!(|i| if signs[i] < 0 { T::NEG_ONE } else { T::ONE })
}

impl<T: Signed, L: Layout<T, 4>> Quaternion<T, L> {
    /// Returns the Hamilton product `self * other`, which applies `other` first.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// let (first, then) = (Quat::from_rotation_z(FRAC_PI_2), Quat::from_rotation_x(FRAC_PI_2));
    /// assert!((then * first * Vec3::X).abs_diff_eq(Vec3::Z, 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn mul_quat(self, other: Self) -> Self {
        let (a, b) = (self.xyzw, other.xyzw);
        let times_i = b.wzyx() * const { signs::<T, L>([1, -1, 1, -1]) };
        let times_j = b.zwxy() * const { signs::<T, L>([1, 1, -1, -1]) };
        let times_k = b.yxwz() * const { signs::<T, L>([-1, 1, 1, -1]) };
        let sum =
            (b * a.lane(3) + times_i * a.lane(0)) + (times_j * a.lane(1) + times_k * a.lane(2));
        Self::from_vec4(sum)
    }
}

#[cfg_attr(optimized, inline(always))]
fn rotate<T: Number, const N: usize, L: Layout<T, N>>(
    axis: Vector<T, N, L>,
    w: T,
    vector: Vector<T, N, L>,
) -> Vector<T, N, L> {
    let twist = (axis + axis).cross_xyz(&vector);
    (vector + twist * w) + axis.cross_xyz(&twist)
}

impl<T: Signed, L: SmallLayout<T>> Quaternion<T, L> {
    /// Rotates `vector`; the same as `self * vector`. `self` must have length 1.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!((Quat::from_rotation_z(FRAC_PI_2) * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("rotate", "transform_vector"))]
    pub fn mul_vec3(self, vector: Vector<T, 3, L>) -> Vector<T, 3, L> {
        require_unit!(self, "a rotation must have length 1");
        if const { Vector::<T, 4, L>::FILLS_REGISTER } && is_caller_optimized::<T>() {
            rotate(self.xyzw.to_layout(), self.xyzw.lane(3), vector.padded()).unpadded()
        } else {
            rotate(self.xyz(), self.w, vector)
        }
    }
}

operator!([T: Signed, L: Layout<T, 4>] Mul mul
    |a: Quaternion<T, L>, b: Quaternion<T, L>| -> Quaternion<T, L> { a.mul_quat(b) }
);
operator!([T: Signed, L: SmallLayout<T>] Mul mul
    |q: Quaternion<T, L>, v: Vector<T, 3, L>| -> Vector<T, 3, L> { q.mul_vec3(v) }
);
operator!([T: Number, L: Layout<T, 4>] Add add
    |a: Quaternion<T, L>, b: Quaternion<T, L>| -> Quaternion<T, L> { Self::from_vec4(a.xyzw + b.xyzw) }
);
operator!([T: Number, L: Layout<T, 4>] Sub sub
    |a: Quaternion<T, L>, b: Quaternion<T, L>| -> Quaternion<T, L> { Self::from_vec4(a.xyzw - b.xyzw) }
);

macro_rules! by_a_scalar {
    ($([$($generics:tt)*] $Right:ty => $T:ty: $Trait:ident $name:ident $operator:tt;)+) => {$(
        operator!([$($generics)*, L: Layout<$T, 4>] $Trait $name
            |q: Quaternion<$T, L>, scalar: $Right| -> Quaternion<$T, L> {
                Self::from_vec4(q.xyzw $operator scalar)
            }
        );
    )+};
}
by_a_scalar! {
    [T: Number] T => T: Mul mul *;
    [T: Number] T => T: Div div /;
    [P: Float, B: Backend] P => Lanes<P, B>: Mul mul *;
    [P: Float, B: Backend] P => Lanes<P, B>: Div div /;
}

macro_rules! scalar_on_the_left {
    ([$($generics:tt)*] $Left:ty => $T:ty) => {
        operator!([$($generics)* L: Layout<$T, 4>] Mul mul
            |scalar: $Left, q: Quaternion<$T, L>| -> Quaternion<$T, L> { q * scalar }
        );
    };
}
for_left_scalars!(scalar_on_the_left, Float: f32 f64);

prefix_operator!([T: Signed, L: Layout<T, 4>] Neg neg |q: Quaternion<T, L>| Self::from_vec4(-q.xyzw));

assignments!(
    [T: Number, L: Layout<T, 4>] Quaternion<T, L>:
    AddAssign add_assign Add add,
    SubAssign sub_assign Sub sub,
    MulAssign mul_assign Mul mul,
    DivAssign div_assign Div div
);

fold!([T: Number, L: Layout<T, 4>] Sum sum: Quaternion<T, L> = Self::ZERO, +);
fold!([T: Signed, L: Layout<T, 4>] Product product: Quaternion<T, L> = Self::IDENTITY, *);

impl<T: Scalar, L: Layout<T, 4>> Index<usize> for Quaternion<T, L> {
    type Output = T;

    /// Borrows x, y, z or w. Panics unless `index < 4`.
    #[inline(always)]
    #[track_caller]
    fn index(&self, index: usize) -> &T {
        &self.xyzw[index]
    }
}

impl<T: Scalar, L: Layout<T, 4>> IndexMut<usize> for Quaternion<T, L> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.xyzw[index]
    }
}

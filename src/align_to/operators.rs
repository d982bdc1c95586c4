//! Operators with a wrapped value on either side. They give the plain value.

use core::ops::*;

use super::{AlignTo, Alignable};
use crate::layout::{Layout, SmallLayout};
use crate::matrix::Matrix;
use crate::number::{Number, Scalar, Signed};
use crate::quaternion::Quaternion;
use crate::transform::Affine;
use crate::vector::{Operand, ShiftCount, Vector};

macro_rules! wrapper_operators {
    ($($Trait:ident $name:ident $Assign:ident $assign:ident),+) => {$(
        wrapper_operators!(@on AlignTo<V, BYTES>: $Trait $name);
        wrapper_operators!(@on &AlignTo<V, BYTES>: $Trait $name);

        impl<V: Alignable<BYTES> + $Assign<R>, R, const BYTES: usize> $Assign<R> for AlignTo<V, BYTES> {
            #[inline(always)]
            fn $assign(&mut self, other: R) {
                self.value.$assign(other);
            }
        }
    )+};
    (@on $Left:ty: $Trait:ident $name:ident) => {
        impl<V: Alignable<BYTES> + $Trait<R>, R, const BYTES: usize> $Trait<R> for $Left {
            type Output = V::Output;

            #[inline(always)]
            fn $name(self, other: R) -> V::Output {
                self.value.$name(other)
            }
        }
    };
}
wrapper_operators!(
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
    Rem rem RemAssign rem_assign,
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign,
    Shl shl ShlAssign shl_assign,
    Shr shr ShrAssign shr_assign
);

macro_rules! wrapped_operands {
    ($($Wrapped:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Scalar, const N: usize, L: Layout<T, N>, const BYTES: usize> Operand<Vector<T, N, L>>
            for $Wrapped
        where
            Vector<T, N, L>: Alignable<BYTES>,
        {
            #[inline(always)]
            fn into_vector(self) -> Vector<T, N, L> {
                self.value
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Scalar, const N: usize, L: Layout<T, N>, const BYTES: usize> ShiftCount<Vector<T, N, L>>
            for $Wrapped
        where
            Vector<T, N, L>: Alignable<BYTES>,
        {
            #[inline(always)]
            fn into_counts(self) -> Vector<T, N, L> {
                self.value
            }
        }
    )+};
}
wrapped_operands!(AlignTo<Vector<T, N, L>, BYTES>, &AlignTo<Vector<T, N, L>, BYTES>);

/// Lets a wrapped value stand right of a scalar, a matrix, a quaternion or a transform.
macro_rules! wrapped_on_the_right {
    ($([$($generics:tt)*] $Trait:ident $name:ident: $Left:ty, $Right:ty;)+) => {$(
        impl<$($generics)*, const BYTES: usize> $Trait<AlignTo<$Right, BYTES>> for $Left
        where
            $Right: Alignable<BYTES>,
        {
            type Output = <Self as $Trait<$Right>>::Output;

            #[inline(always)]
            fn $name(self, other: AlignTo<$Right, BYTES>) -> Self::Output {
                $Trait::<$Right>::$name(self, other.value)
            }
        }
    )+};
}
wrapped_on_the_right! {
    [T: Number, const C: usize, const R: usize, L: Layout<T, R>]
    Add add: Matrix<T, C, R, L>, Matrix<T, C, R, L>;
    [T: Number, const C: usize, const R: usize, L: Layout<T, R>]
    Sub sub: Matrix<T, C, R, L>, Matrix<T, C, R, L>;
    [T: Number, const C: usize, const R: usize, L: Layout<T, R> + Layout<T, C>]
    Mul mul: Matrix<T, C, R, L>, Vector<T, C, L>;
    [T: Number, const C: usize, const R: usize, const K: usize, L: Layout<T, R> + Layout<T, C>]
    Mul mul: Matrix<T, C, R, L>, Matrix<T, K, C, L>;
    [T: Signed, L: SmallLayout<T>] Mul mul: Quaternion<T, L>, Vector<T, 3, L>;
    [T: Signed, L: Layout<T, 4>] Mul mul: Quaternion<T, L>, Quaternion<T, L>;
    [T: Number, const N: usize, L: Layout<T, N>] Mul mul: Affine<T, N, L>, Affine<T, N, L>;
}

macro_rules! scalar_on_the_left {
    ($($T:ty)+) => {$(wrapped_on_the_right! {
        [const N: usize, L: Layout<$T, N>] Add add: $T, Vector<$T, N, L>;
        [const N: usize, L: Layout<$T, N>] Sub sub: $T, Vector<$T, N, L>;
        [const N: usize, L: Layout<$T, N>] Mul mul: $T, Vector<$T, N, L>;
        [const N: usize, L: Layout<$T, N>] Div div: $T, Vector<$T, N, L>;
        [const C: usize, const R: usize, L: Layout<$T, R>] Mul mul: $T, Matrix<$T, C, R, L>;
    })+};
}
scalar_on_the_left!(f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
wrapped_on_the_right! {
    [L: Layout<f32, 4>] Mul mul: f32, Quaternion<f32, L>;
    [L: Layout<f64, 4>] Mul mul: f64, Quaternion<f64, L>;
}

//! Operators, element by element.

use core::ops::*;

use super::{Vector, build_vector, for_each_index};
use crate::forward::{assignments, fold, for_left_scalars, operator, prefix_operator};
use crate::layout::Layout;
use crate::number::quad::{Lanes4, Quad, is_caller_optimized};
use crate::number::{Backend, Lanes, Number, Primitive, Scalar, Signed};

/// What can stand right of an operator on the vector `V`: the same vector type, a scalar,
/// or a reference to either.
#[diagnostic::on_unimplemented(
    message = "cannot combine a `{V}` with a `{Self}`",
    label = "needs a vector of the same size, scalar and layout, or one scalar of its type",
    note = "to change the size, use `.extend(..)` or `.truncate()`",
    note = "to change between packed and aligned, use `.to_layout()` or `From`",
    note = "to change the scalar, use `.cast::<f32>()` or the like",
    note = "a float literal needs its point, `2.0`; generic code writes `T::from_f64(2.0)`"
)]
pub trait Operand<V>: Copy {
    /// Returns the vector, or the scalar in every element.
    fn into_vector(self) -> V;

    #[doc(hidden)]
    const IS_SCALAR: bool = false;

    /// Writes the elements of that vector, which costs an unoptimized build fewer copies.
    #[doc(hidden)]
    #[inline(always)]
    fn write_elements(operand: &Self, vector: &mut V) {
        *vector = operand.into_vector();
    }
}

macro_rules! operands {
    ($([$($generics:tt)*] $is_scalar:literal |$value:ident: $Type:ty| -> $T:ty $body:block $(|$whole:ident, $index:ident| $element:expr)?;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, const N: usize, L: Layout<$T, N>> Operand<Vector<$T, N, L>> for $Type {
            const IS_SCALAR: bool = $is_scalar;

            #[inline(always)]
            fn into_vector(self) -> Vector<$T, N, L> {
                let $value = self;
                $body
            }

            $(#[inline(always)]
            fn write_elements($whole: &Self, result: &mut Vector<$T, N, L>) {
                for_each_index!($index < N => result.elements[$index] = $element);
            })?
        }
    )+};
}
operands! {
    [T: Scalar] false |vector: Vector<T, N, L>| -> T { vector } |vector, i| vector.elements[i];
    [T: Scalar] false |vector: &Vector<T, N, L>| -> T { *vector } |vector, i| vector.elements[i];
    [T: Scalar] true |scalar: T| -> T { Vector::splat(scalar) } |scalar, i| *scalar;
    [T: Scalar] true |scalar: &T| -> T { Vector::splat(*scalar) } |scalar, i| **scalar;
    [P: Primitive, B: Backend] true |literal: P| -> Lanes<P, B> { Vector::splat(literal.into()) };
}

macro_rules! vector_operator {
    ($Trait:ident $name:ident $Assign:ident $assign:ident [$($bound:tt)+]
        |$a:ident, $b:ident| $body:expr) => {
        impl<T: $($bound)+, const N: usize, L: Layout<T, N>, R: Operand<Vector<T, N, L>>> $Trait<R>
            for Vector<T, N, L>
        {
            type Output = Self;

            #[inline(always)]
            fn $name($a, $b: R) -> Self {
                $body
            }
        }

        impl<T: $($bound)+, const N: usize, L: Layout<T, N>, R: Operand<Vector<T, N, L>>> $Trait<R>
            for &Vector<T, N, L>
        {
            type Output = Vector<T, N, L>;

            #[inline(always)]
            fn $name(self, other: R) -> Vector<T, N, L> {
                $Trait::$name(*self, other)
            }
        }

        assignments!(
            [T: Scalar, const N: usize, L: Layout<T, N>] Vector<T, N, L>:
            $Assign $assign $Trait $name
        );
    };
}

macro_rules! arithmetic {
    ($($Trait:ident $name:ident $Assign:ident $assign:ident $scalar:ident),+) => {$(
        vector_operator!($Trait $name $Assign $assign [Number] |self, other| {
            if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
                // A scalar in every lane is one shuffle, where zero in the padding is three.
                let other: T::Quad = other.into_vector().as_quad();
                let other = if const { R::IS_SCALAR } { other.shuffle::<0, 0, 0, 0>() } else { other };
                Self::from_quad(<T::Quad as Quad<T>>::$name(self.as_quad(), other))
            } else {
                let mut result = Self::ZERO;
                if const { Self::FILLS_REGISTER } {
                    // Were `other` itself borrowed here, the arm above would load it element by element.
                    Operand::write_elements(&other.into_vector(), &mut result);
                } else {
                    R::write_elements(&other, &mut result);
                }
                for_each_index!(i < N => {
                    result.elements[i] = T::$scalar(self.elements[i], result.elements[i])
                });
                result
            }
        });
    )+};
}
arithmetic!(
    Add add AddAssign add_assign plus,
    Sub sub SubAssign sub_assign minus,
    Mul mul MulAssign mul_assign times,
    Div div DivAssign div_assign over
);

macro_rules! wherever_the_scalar_has {
    ($($Trait:ident $name:ident $Assign:ident $assign:ident),+) => {$(
        vector_operator!($Trait $name $Assign $assign [Scalar + $Trait<Output = T>] |self, other| {
            let (other, mut result) = (other.into_vector(), Self::ZERO);
            for_each_index!(i < N => result.elements[i] = self.elements[i].$name(other.elements[i]));
            result
        });
    )+};
}
wherever_the_scalar_has!(
    Rem rem RemAssign rem_assign,
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

prefix_operator!([T: Signed, const N: usize, L: Layout<T, N>] Neg neg |v: Vector<T, N, L>| {
    if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
        let [x, y, z, w] = v.as_quad::<T::Quad>().to_array();
        Self::from_quad(T::Quad::from_array([-x, -y, -z, -w]))
    } else {
        build_vector!(|i| -v.elements[i])
    }
});
prefix_operator!(
    [T: Scalar + Not<Output = T>, const N: usize, L: Layout<T, N>] Not not |v: Vector<T, N, L>| {
        build_vector!(|i| !v.elements[i])
    }
);

macro_rules! scalar_on_the_left {
    ($generics:tt $Left:ty => $T:ty) => {
        scalar_on_the_left!($generics $Left => $T: Add add, Sub sub, Mul mul, Div div);
    };
    ($generics:tt $Left:ty => $T:ty: $($Trait:ident $name:ident),+) => {$(
        scalar_on_the_left!(@one $generics $Left => $T: $Trait $name);
    )+};
    (@one [$($generics:tt)*] $Left:ty => $T:ty: $Trait:ident $name:ident) => {
        operator!(
            [$($generics)* const N: usize, L: Layout<$T, N>] $Trait $name
            |scalar: $Left, vector: Vector<$T, N, L>| -> Vector<$T, N, L> {
                $Trait::$name(Vector::<$T, N, L>::splat(scalar.into()), vector)
            }
        );
    };
}
for_left_scalars!(scalar_on_the_left);

macro_rules! remainder_of_scalar {
    ($($P:ty)+) => {$(scalar_on_the_left!([] $P => $P: Rem rem);)+};
}
remainder_of_scalar!(f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

fold!([T: Number, const N: usize, L: Layout<T, N>] Sum sum: Vector<T, N, L> = Self::ZERO, +);
fold!([T: Number, const N: usize, L: Layout<T, N>] Product product: Vector<T, N, L> = Self::ONE, *);

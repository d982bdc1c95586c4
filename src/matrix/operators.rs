//! Operators. `*` is the matrix product.

use super::{Matrix, build_matrix};
use crate::forward::{assignments, fold, for_left_scalars, operator, prefix_operator};
use crate::layout::Layout;
use crate::number::{Backend, Lanes, Number, Primitive, Signed};
use crate::vector::{Vector, build_vector};

macro_rules! column_by_column {
    ($($Trait:ident $name:ident $operator:tt),+) => {$(
        operator!(
            [T: Number, const C: usize, const R: usize, L: Layout<T, R>] $Trait $name
            |a: Matrix<T, C, R, L>, b: Matrix<T, C, R, L>| -> Matrix<T, C, R, L> {
                build_matrix!(|c| a.columns[c] $operator b.columns[c])
            }
        );
    )+};
}
column_by_column!(Add add +, Sub sub -);

macro_rules! by_a_scalar {
    ($([$($generics:tt)*] $Right:ty => $T:ty: $Trait:ident $name:ident $operator:tt;)+) => {$(
        operator!(
            [$($generics)*, const C: usize, const R: usize, L: Layout<$T, R>] $Trait $name
            |m: Matrix<$T, C, R, L>, scalar: $Right| -> Matrix<$T, C, R, L> {
                build_matrix!(|c| m.columns[c] $operator scalar)
            }
        );
    )+};
}
by_a_scalar! {
    [T: Number] T => T: Mul mul *;
    [T: Number] T => T: Div div /;
    [P: Primitive, B: Backend] P => Lanes<P, B>: Mul mul *;
    [P: Primitive, B: Backend] P => Lanes<P, B>: Div div /;
}

macro_rules! scalar_on_the_left {
    ([$($generics:tt)*] $Left:ty => $T:ty) => {
        operator!(
            [$($generics)* const C: usize, const R: usize, L: Layout<$T, R>] Mul mul
            |scalar: $Left, m: Matrix<$T, C, R, L>| -> Matrix<$T, C, R, L> { m * scalar }
        );
    };
}
for_left_scalars!(scalar_on_the_left);

/// Element by element, which is not a product with the inverse.
macro_rules! scalar_over_each {
    ([$($generics:tt)*] $Left:ty => $T:ty) => {
        operator!(
            [$($generics)* const C: usize, const R: usize, L: Layout<$T, R>] Div div
            |scalar: $Left, m: Matrix<$T, C, R, L>| -> Matrix<$T, C, R, L> { build_matrix!(|c| scalar / m.columns[c]) }
        );
    };
}
for_left_scalars!(scalar_over_each, Float: f32 f64);

operator!(
    [T: Number, const C: usize, const R: usize, L: Layout<T, R> + Layout<T, C>] Mul mul
    |m: Matrix<T, C, R, L>, v: Vector<T, C, L>| -> Vector<T, R, L> { m.weighted_sum(&v) }
);

// A vector on the left is a row, as in GLSL.
operator!(
    [T: Number, const C: usize, const R: usize, L: Layout<T, R> + Layout<T, C>] Mul mul
    |row: Vector<T, R, L>, m: Matrix<T, C, R, L>| -> Vector<T, C, L> {
        build_vector!(|c| row.dot(m.columns[c]))
    }
);

operator!(
    [T: Number, const C: usize, const R: usize, const K: usize, L: Layout<T, R> + Layout<T, C>]
    Mul mul |a: Matrix<T, C, R, L>, b: Matrix<T, K, C, L>| -> Matrix<T, K, R, L> { a.product(&b) }
);

prefix_operator!(
    [T: Signed, const C: usize, const R: usize, L: Layout<T, R>] Neg neg
    |m: Matrix<T, C, R, L>| build_matrix!(|c| -m.columns[c])
);

assignments!(
    [T: Number, const C: usize, const R: usize, L: Layout<T, R>] Matrix<T, C, R, L>:
    AddAssign add_assign Add add,
    SubAssign sub_assign Sub sub,
    MulAssign mul_assign Mul mul,
    DivAssign div_assign Div div
);

fold!(
    [T: Number, const C: usize, const R: usize, L: Layout<T, R>]
    Sum sum: Matrix<T, C, R, L> = Self::ZERO, +
);
fold!(
    [T: Number, const N: usize, L: Layout<T, N>]
    Product product: Matrix<T, N, N, L> = Self::IDENTITY, *
);

//! Seeded values in any layout, and a check that measures in their own float.

use alinea::{Float, Layout, Matrix, Quaternion, Vector};
use fastrand::Rng;

use crate::uniform;

/// Makes a test of each `fn name<T, L>()` for both floats in both layouts.
#[macro_export]
macro_rules! for_each_float_and_layout {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[test]
            fn single() {
                super::$name::<f32, alinea::Packed>();
                super::$name::<f32, alinea::Aligned>();
            }

            #[test]
            fn double() {
                super::$name::<f64, alinea::Packed>();
                super::$name::<f64, alinea::Aligned>();
            }
        }
    )+};
}

/// Asserts that no element differs by more than the tolerance.
#[macro_export]
macro_rules! assert_near {
    ($actual:expr, $expected:expr, $tolerance:expr) => {{
        let (actual, expected) = ($actual, $expected);
        assert!(actual.abs_diff_eq(expected, $tolerance), "{actual:?} is not near {expected:?}");
    }};
}

/// Returns `count` times the gap between 1 and the next float.
pub fn epsilons<T: Float>(count: u32) -> T {
    T::EPSILON * T::from_i64(count.into())
}

/// Returns `2^power`.
pub fn two_to_the<T: Float>(power: i32) -> T {
    T::from_f64(2_f64.powi(power / 2) * 2_f64.powi(power - power / 2))
}

/// Returns the exponent of the least subnormal.
pub fn least_exponent<T: Float>() -> i32 {
    1 - T::MAX_EXPONENT - T::FRACTION_BITS as i32
}

/// Returns a vector with elements from -1 to 1.
pub fn vector<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) -> Vector<T, N, L> {
    Vector::from_fn(|_| uniform(random, -1.0, 1.0))
}

/// Returns a matrix with elements from -1 to 1.
pub fn matrix<T: Float, const C: usize, const R: usize, L: Layout<T, R>>(
    random: &mut Rng,
) -> Matrix<T, C, R, L> {
    Matrix::from_fn(|_, _| uniform(random, -1.0, 1.0))
}

/// Returns a well-conditioned matrix whose largest elements lie off the diagonal.
pub fn regular<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) -> Matrix<T, N, N, L> {
    let mut columns = *(matrix::<T, N, N, L>(random)
        + Matrix::from_diagonal(Vector::splat(T::from_i64(N as i64 + 1))))
    .columns();
    random.shuffle(&mut columns);
    Matrix::from_columns(columns)
}

/// Returns a quaternion of length 1.
pub fn rotation<T: Float, L: Layout<T, 4>>(random: &mut Rng) -> Quaternion<T, L> {
    Quaternion::from_vec4(vector(random)).normalize()
}

//! Seeded vectors and rotations of either float, and a check that measures in `f64`.

use std::f64::consts::PI;

use alinea::number::Number;
use alinea::transform::Pose3;
use alinea::{DQuat, DVec3, Float, Matrix, Quat, Quaternion, Vec3, Vector};
use fastrand::Rng;

use crate::uniform;

/// Makes two tests of each `fn name<T: Float>(random: &mut Rng)`.
#[macro_export]
macro_rules! in_both_widths {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[test]
            fn single() {
                super::$name::<f32>(&mut fastrand::Rng::with_seed(32));
            }

            #[test]
            fn double() {
                super::$name::<f64>(&mut fastrand::Rng::with_seed(64));
            }
        }
    )+};
}

/// Asserts that two values of `T` or `f64` differ by at most so many epsilons of `T`.
#[macro_export]
macro_rules! assert_within {
    ($actual:expr, $expected:expr, $epsilons:expr $(, $context:expr)*) => {{
        use $crate::values::Elements as _;
        let (actual, expected) = ($actual, $expected);
        let allowed = $epsilons as f64 * $crate::values::epsilon::<T>();
        let mut pairs = actual.elements().into_iter().zip(expected.elements());
        assert!(
            pairs.all(|(a, b)| (a - b).abs() <= allowed),
            "{actual:?} is not within {allowed:e} of {expected:?}, given {:?}",
            ($(&$context,)*)
        );
    }};
}

/// `IS_SCALAR` keeps the impl for all floats apart from the others.
pub trait Elements<const IS_SCALAR: bool> {
    fn elements(&self) -> Vec<f64>;
}

impl<T: Float> Elements<true> for T {
    fn elements(&self) -> Vec<f64> {
        vec![self.convert()]
    }
}

impl<T: Float, const N: usize> Elements<false> for Vector<T, N> {
    fn elements(&self) -> Vec<f64> {
        self.cast::<f64>().to_array().to_vec()
    }
}

impl<T: Float> Elements<false> for Quaternion<T> {
    fn elements(&self) -> Vec<f64> {
        self.to_vec4().elements()
    }
}

impl<T: Float, const C: usize, const R: usize> Elements<false> for Matrix<T, C, R> {
    fn elements(&self) -> Vec<f64> {
        self.columns().iter().flat_map(|column| column.elements()).collect()
    }
}

pub fn epsilon<T: Float>() -> f64 {
    T::EPSILON.convert()
}

/// Returns `2^power`, subnormals included.
pub fn two_to_the<T: Float>(power: i32) -> T {
    T::ONE.ldexp(T::Int::from_i64(power.into()))
}

/// Returns factors from a subnormal with eight bits up to a sixteenth of the highest float.
pub fn scales<T: Float>() -> [T; 7] {
    let (top, bits) = (T::MAX_EXPONENT, T::FRACTION_BITS as i32);
    [9 - top - bits, bits - top, -top / 2 - 9, 0, top / 3 + 9, top / 2 + 9, top - 4].map(two_to_the)
}

/// Returns the angles 0, and from 1 down to far below epsilon.
pub fn small_angles<T: Float>() -> impl Iterator<Item = f64> {
    (0..T::FRACTION_BITS as i32 + 12).step_by(2).map(|power| 0.5_f64.powi(power)).chain([0.0])
}

/// Returns a vector with elements from -1 to 1.
pub fn vector<T: Float, const N: usize>(random: &mut Rng) -> Vector<T, N> {
    Vector::from_fn(|_| uniform(random, -1.0, 1.0))
}

/// Returns a matrix with elements from -1 to 1.
pub fn matrix<T: Float, const C: usize, const R: usize>(random: &mut Rng) -> Matrix<T, C, R> {
    Matrix::from_fn(|_, _| uniform(random, -1.0, 1.0))
}

/// Returns a unit vector, which now and then lies along an axis or a diagonal.
pub fn direction(random: &mut Rng) -> DVec3 {
    let any = vector::<f64, 3>(random);
    if random.u8(..4) == 0 { any.round().normalize_or(DVec3::NEG_Z) } else { any.normalize() }
}

/// Returns a unit quaternion, which now and then is a half or a quarter turn.
pub fn rotation(random: &mut Rng) -> DQuat {
    let any = vector::<f64, 4>(random);
    let parts = if random.u8(..4) == 0 { any.round() } else { any };
    DQuat::from_vec4(parts.normalize_or(Vector::W))
}

pub fn narrow<T: Float, const N: usize>(vector: Vector<f64, N>) -> Vector<T, N> {
    vector.map(T::from_f64)
}

pub fn narrow_rotation<T: Float>(rotation: DQuat) -> Quaternion<T> {
    Quaternion::from_vec4(narrow(rotation.to_vec4()))
}

/// Returns `rotation` or its negative, whichever is nearer to `other`.
pub fn beside<T: Float>(rotation: Quaternion<T>, other: Quaternion<T>) -> Quaternion<T> {
    if rotation.dot(other) < T::ZERO { -rotation } else { rotation }
}

/// Returns pairs of unit vectors with their angle, which is near 0, near π, or exactly either.
pub fn close_pairs<T: Float>(random: &mut Rng) -> Vec<(Vector<T, 3>, Vector<T, 3>, f64)> {
    let mut pairs = Vec::new();
    for angle in small_angles::<T>() {
        for _ in 0..24 {
            let a = direction(random);
            let side = a.cross(vector(random)).normalize();
            let b = a * angle.cos() + side * angle.sin();
            pairs.extend([(narrow(a), narrow(b), angle), (narrow(a), narrow(-b), PI - angle)]);
        }
    }
    pairs
}

/// Returns a pose near the origin, turned any way.
pub fn pose(random: &mut Rng) -> Pose3 {
    let spin: Vec3 = vector(random);
    Pose3::new(Quat::from_scaled_axis(spin * 3.0), vector(random))
}

//! Any result as a list of numbers, to compare results of every shape in one way.

use alinea::number::Scalar;
use alinea::{Matrix, Quaternion, Vector};

pub trait Flatten {
    fn flatten(&self) -> Vec<f64>;
}

macro_rules! exactly_f64 {
    ($($T:ty)+) => {$(
        impl Flatten for $T {
            fn flatten(&self) -> Vec<f64> {
                vec![f64::from(*self)]
            }
        }
    )+};
}
exactly_f64!(f32 f64 bool u8 u16 u32 i8 i16 i32);

impl Flatten for u64 {
    fn flatten(&self) -> Vec<f64> {
        (*self as u32, (*self >> 32) as u32).flatten()
    }
}

impl Flatten for i64 {
    fn flatten(&self) -> Vec<f64> {
        (*self as u64).flatten()
    }
}

impl<A: Flatten, B: Flatten> Flatten for (A, B) {
    fn flatten(&self) -> Vec<f64> {
        [self.0.flatten(), self.1.flatten()].concat()
    }
}

impl<T: Scalar + Flatten, const N: usize> Flatten for Vector<T, N> {
    fn flatten(&self) -> Vec<f64> {
        self.as_array().iter().flat_map(T::flatten).collect()
    }
}

impl<T: Scalar + Flatten, const C: usize, const R: usize> Flatten for Matrix<T, C, R> {
    fn flatten(&self) -> Vec<f64> {
        self.columns().iter().flat_map(Vector::flatten).collect()
    }
}

impl<T: Scalar + Flatten> Flatten for Quaternion<T> {
    fn flatten(&self) -> Vec<f64> {
        self.to_vec4().flatten()
    }
}

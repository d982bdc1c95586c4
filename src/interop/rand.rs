//! rand's generators, for the random functions of `glm`; and `rng.random()` of a vector or a rotation.

use crate::glm::{Generator, quat_rand};
use crate::number::{Float, Scalar};
use crate::{Layout, Quaternion, Vector};

macro_rules! draw_with {
    ($rand:ident::$Methods:ident as $Version:ident) => {
        pub struct $Version;

        impl<R, T> Generator<$Version, T> for R
        where
            R: ::$rand::$Methods + ?Sized,
            T: ::$rand::distr::uniform::SampleUniform + PartialOrd,
        {
            fn draw_fraction(&mut self) -> f64 {
                self.random()
            }

            #[track_caller]
            fn draw_between(&mut self, low: T, high: T) -> T {
                self.random_range(low..=high)
            }
        }

        impl<T: Float, L: Layout<T, 4>> ::$rand::distr::Distribution<Quaternion<T, L>>
            for ::$rand::distr::StandardUniform
        {
            fn sample<R: ::$rand::Rng + ?Sized>(&self, rng: &mut R) -> Quaternion<T, L> {
                quat_rand::<T, $Version>(rng).to_layout()
            }
        }

        impl<T: Scalar, const N: usize, L: Layout<T, N>>
            ::$rand::distr::Distribution<Vector<T, N, L>> for ::$rand::distr::StandardUniform
        where
            Self: ::$rand::distr::Distribution<T>,
        {
            fn sample<R: ::$rand::Rng + ?Sized>(&self, rng: &mut R) -> Vector<T, N, L> {
                Vector::from_fn(|_| ::$rand::distr::Distribution::<T>::sample(self, rng))
            }
        }
    };
}
#[cfg(feature = "rand")]
draw_with!(rand::Rng as Rand09);
#[cfg(feature = "rand-010")]
draw_with!(rand_010::RngExt as Rand010);

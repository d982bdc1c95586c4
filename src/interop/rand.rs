//! rand's generators, for the random functions of `glm`.

use crate::glm::Generator;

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
    };
}
#[cfg(feature = "rand")]
draw_with!(rand::Rng as Rand09);
#[cfg(feature = "rand-010")]
draw_with!(rand_010::RngExt as Rand010);

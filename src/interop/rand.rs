//! rand's generators, for the random functions of `glm`; and `rng.random()` of a vector or a rotation; and our `Rng` as one of theirs.

use crate::glm::{Generator, quat_rand};
use crate::number::{Float, Scalar};
use crate::random::Rng;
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

        /// A seed's bytes are `seed` and then `stream`, in little-endian order.
        impl ::$rand::SeedableRng for Rng {
            type Seed = [u8; 16];

            fn from_seed(bytes: [u8; 16]) -> Self {
                let both = u128::from_le_bytes(bytes);
                Self::new(both as u64, (both >> 64) as u64)
            }

            fn seed_from_u64(seed: u64) -> Self {
                Self::new(seed, 0)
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

#[cfg(feature = "rand")]
impl rand::RngCore for Rng {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.draw_u32()
    }

    #[inline]
    fn next_u64(&mut self) -> u64 {
        self.draw_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        fill_with_blocks(self, bytes);
    }
}

#[cfg(feature = "rand-010")]
impl rand_010::TryRng for Rng {
    type Error = core::convert::Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok(self.draw_u32())
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(self.draw_u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        fill_with_blocks(self, bytes);
        Ok(())
    }
}

/// Writes the words of whole blocks in little-endian order, and drops what is left of the last.
fn fill_with_blocks(rng: &mut Rng, bytes: &mut [u8]) {
    for piece in bytes.chunks_mut(16) {
        let block = rng.next_block().to_array().map(u32::to_le_bytes);
        piece.copy_from_slice(&block.as_flattened()[..piece.len()]);
    }
}

//! Any result as a list of words, with one word for every NaN.

use alinea::number::{Kind, Mask, Number, Primitive, Scalar};
use alinea::{Affine, DualQuaternion, Matrix, Quaternion, Real, Vector};

type Word<M> = <M as Mask>::Integer<u64>;
pub type Words<M> = Vec<Word<M>>;

/// `Shape` only keeps the impls apart.
pub trait Flatten<M: Mask, Shape> {
    fn flatten(self, words: &mut Words<M>);
}

impl<T: Number> Flatten<T::Mask, f64> for T {
    fn flatten(self, words: &mut Words<T::Mask>) {
        words.push(if T::Element::KIND == Kind::Float {
            let wide: <T::Mask as Mask>::Real<f64> = self.cast_into();
            // As integers, since the compiler may drop a choice between two NaNs.
            wide.is_nan().select(Word::<T::Mask>::MAX, wide.to_bits().cast_into::<Word<T::Mask>>())
        } else {
            self.cast_into()
        });
    }
}

impl<M: Mask> Flatten<M, bool> for M {
    fn flatten(self, words: &mut Words<M>) {
        words.push(self.select(Word::<M>::ONE, Word::<M>::ZERO));
    }
}

impl<M: Mask, S, T: Scalar + Flatten<M, S>, const N: usize> Flatten<M, [S; 1]> for Vector<T, N> {
    fn flatten(self, words: &mut Words<M>) {
        for i in 0..N {
            self[i].flatten(words);
        }
    }
}

macro_rules! by_parts {
    ($([$($size:ident),*] $Type:ty: |$value:ident| $parts:expr;)+) => {$(
        impl<T: Real $(, const $size: usize)*> Flatten<T::Mask, ()> for $Type {
            fn flatten(self, words: &mut Words<T::Mask>) {
                let $value = self;
                for part in $parts {
                    part.flatten(words);
                }
            }
        }
    )+};
}
by_parts! {
    [N] Matrix<T, N, N>: |matrix| *matrix.columns();
    [N] Affine<T, N>: |affine| [(affine.matrix, affine.translation)];
    [] Quaternion<T>: |quaternion| [quaternion.to_vec4()];
    [] DualQuaternion<T>: |motion| [motion.real, motion.dual];
}

macro_rules! tuples {
    ($(($($Part:ident $Shape:ident $index:tt),+))+) => {$(
        impl<M: Mask, $($Shape, $Part: Flatten<M, $Shape>),+> Flatten<M, ($($Shape),+)> for ($($Part),+) {
            fn flatten(self, words: &mut Words<M>) {
                $(self.$index.flatten(words);)+
            }
        }
    )+};
}
tuples! {
    (A P 0, B Q 1) (A P 0, B Q 1, C R 2) (A P 0, B Q 1, C R 2, D S 3) (A P 0, B Q 1, C R 2, D S 3, E U 4)
}

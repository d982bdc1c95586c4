//! From blocks of bits to numbers, points and rotations.
//!
//! No draw rejects and tries again, so lanes never wait for each other.

use core::f64::consts::TAU;

use super::generator::{Counter, Rng};
use super::philox;
use crate::number::elementary::precision::is_f32;
use crate::number::{Blend, Cast, Float, Mask, Number, Real, Scalar, unrolled};
use crate::{Quaternion, Vector};

/// Calls `$then!` with each draw that takes no argument: its name, its type on single values, and its formula.
macro_rules! for_each_draw {
    ($then:ident) => {
        $then! {
            /// Returns a number from 0 up to, but never, 1: a multiple of 2^-24.
            uniform -> f32 = draw_fraction::<f32>;
            /// Returns a normally distributed number, with mean 0 and standard deviation 1. It is within ±8.6.
            #[doc(alias("gaussian"))]
            normal -> f32 = draw_normal::<f32>;
            /// Returns three independent [`normal`](Self::normal) numbers at little more than the cost of one.
            /// Each is within ±5.8.
            normal_vec3 -> $crate::Vec3 = draw_normals::<f32>;
            /// Returns a unit vector in the plane, any direction as likely as another.
            on_circle -> $crate::Vec2 = draw_on_circle::<f32>;
            /// Returns a point within 1 of the origin of the plane, evenly by area.
            #[doc(alias("in_disk"))]
            in_disc -> $crate::Vec2 = draw_in_disc::<f32>;
            /// Returns a unit vector, any direction as likely as another.
            on_sphere -> $crate::Vec3 = draw_on_sphere::<f32>;
            /// Returns a point within 1 of the origin, evenly by volume.
            in_ball -> $crate::Vec3 = draw_in_ball::<f32>;
            /// Returns a unit quaternion, any orientation as likely as another.
            rotation -> $crate::Quat = draw_rotation::<f32>;

            /// [`uniform`](Self::uniform) in `f64`: a multiple of 2^-53.
            uniform_f64 -> f64 = draw_fraction::<f64>;
            /// [`normal`](Self::normal) in `f64`.
            normal_f64 -> f64 = draw_normal::<f64>;
            /// [`normal_vec3`](Self::normal_vec3) in `f64`. Each is within ±8.6.
            normal_vec3_f64 -> $crate::DVec3 = draw_normals::<f64>;
            /// [`on_circle`](Self::on_circle) in `f64`.
            on_circle_f64 -> $crate::DVec2 = draw_on_circle::<f64>;
            /// [`in_disc`](Self::in_disc) in `f64`.
            in_disc_f64 -> $crate::DVec2 = draw_in_disc::<f64>;
            /// [`on_sphere`](Self::on_sphere) in `f64`.
            on_sphere_f64 -> $crate::DVec3 = draw_on_sphere::<f64>;
            /// [`in_ball`](Self::in_ball) in `f64`.
            in_ball_f64 -> $crate::DVec3 = draw_in_ball::<f64>;
            /// [`rotation`](Self::rotation) in `f64`.
            rotation_f64 -> $crate::DQuat = draw_rotation::<f64>;

            /// Returns the first word of the next block.
            next_u32 -> u32 = draw_u32;
            /// Returns the first two words of the next block, the first in the low half.
            next_u64 -> u64 = draw_u64;
            /// Returns all four words of the next block.
            next_block -> $crate::UVec4 = draw_block;
        }
    };
}
pub(crate) use for_each_draw;

/// The float `F` in as many lanes as `S` has.
pub(super) type RealOf<S, F> = <<S as Blend>::Mask as Mask>::Real<F>;

/// Returns the top `count` bits of a word, as the fraction that they are the first digits of.
#[inline(always)]
fn digits<S: Counter, T: Real<Mask = S::Mask>>(word: S, count: u32) -> T {
    // Every instruction set converts `i32`.
    word.shr_by(32 - count).cast::<i32>().cast_into::<T>()
        * T::from_f64(1.0 / f64::from(1 << count))
}

#[inline(always)]
fn circle<T: Real>(turns: T) -> Vector<T, 2> {
    Vector::<T, 2>::from_angle((turns - T::from_f64(0.5)) * T::from_f64(TAU))
}

/// Archimedes' projection from the cylinder keeps areas.
#[inline(always)]
fn sphere<T: Real>(height: T, turns: T) -> Vector<T, 3> {
    // Half a step up, the heights are symmetric about 0.
    let z = (height + height - T::ONE) + T::epsilon() * T::from_f64(0.5);
    (circle(turns) * ((T::ONE - z) * (T::ONE + z)).sqrt()).extend(z)
}

/// Box and Muller's pair of normal numbers, for a `tail` above 0 and up to 1.
#[inline(always)]
fn normal_pair<T: Real>(tail: T, turns: T) -> Vector<T, 2> {
    circle(turns) * (tail.ln() * T::from_f64(-2.0)).sqrt()
}

impl<S: Counter> Rng<S> {
    /// Returns the words of the next block, each in the low half of an `S`.
    #[inline(always)]
    pub(super) fn words(&mut self) -> [S; 4] {
        let words = philox::block(self.seed, [self.position, self.stream]);
        self.position = self.position.wrapping_add(S::ONE);
        words
    }

    /// Returns up to four numbers from 0 to below 1. A block holds four of `f32`, or two of `f64`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn fractions<F: Float, const K: usize>(&mut self) -> [RealOf<S, F>; K] {
        let (mut words, mut fractions) = (self.words(), [Scalar::ZERO; K]);
        unrolled!(few k in 0..K => {
            fractions[k] = if const { is_f32::<F>() } {
                digits(words[k], 24)
            } else {
                if k == 2 {
                    words = self.words();
                }
                let (high, low): (RealOf<S, F>, RealOf<S, F>) = (digits(words[k % 2 * 2 + 1], 27), digits(words[k % 2 * 2], 26));
                high + low * Number::from_f64(1.0 / f64::from(1 << 27))
            };
        });
        fractions
    }

    #[inline(always)]
    pub(crate) fn draw_u32(&mut self) -> Cast<S, u32> {
        self.words()[0].cast::<u32>()
    }

    #[inline(always)]
    pub(crate) fn draw_u64(&mut self) -> S {
        let [low, high, ..] = self.words();
        high.shl_by(32) | low
    }

    #[inline(always)]
    pub(crate) fn draw_block(&mut self) -> Vector<Cast<S, u32>, 4> {
        Vector::<S, 4>::from_array(self.words()).cast::<u32>()
    }

    #[inline(always)]
    pub(crate) fn draw_fraction<F: Float>(&mut self) -> RealOf<S, F> {
        self.fractions::<F, 1>()[0]
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn draw_normal<F: Float>(&mut self) -> RealOf<S, F> {
        if const { !is_f32::<F>() } {
            let [rest, turns] = self.fractions::<F, 2>();
            return normal_pair(RealOf::<S, F>::ONE - rest, turns).x;
        }
        // With only 24 bits, the tails would end at 5.8.
        let [coarse, fine, turns] = self.fractions::<F, 3>();
        let step: RealOf<S, F> = Number::from_f64(1.0 / f64::from(1 << 24));
        normal_pair(coarse + (fine + step) * step, turns).x
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn draw_normals<F: Float>(&mut self) -> Vector<RealOf<S, F>, 3> {
        let ([a, b, c, d], one) = (self.fractions::<F, 4>(), RealOf::<S, F>::ONE);
        normal_pair(one - a, b).extend(normal_pair(one - c, d).x)
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn draw_on_circle<F: Float>(&mut self) -> Vector<RealOf<S, F>, 2> {
        circle(self.draw_fraction::<F>())
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn draw_in_disc<F: Float>(&mut self) -> Vector<RealOf<S, F>, 2> {
        let [turns, area] = self.fractions::<F, 2>();
        circle(turns) * area.sqrt()
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn draw_on_sphere<F: Float>(&mut self) -> Vector<RealOf<S, F>, 3> {
        let [height, turns] = self.fractions::<F, 2>();
        sphere(height, turns)
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn draw_in_ball<F: Float>(&mut self) -> Vector<RealOf<S, F>, 3> {
        let [height, turns, volume] = self.fractions::<F, 3>();
        sphere(height, turns) * volume.cbrt()
    }

    /// Shoemake's method: a point of the unit sphere in four dimensions, as two circles that share its length.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn draw_rotation<F: Float>(&mut self) -> Quaternion<RealOf<S, F>> {
        let [share, first, second] = self.fractions::<F, 3>();
        let (xy, zw) =
            (circle(first) * share.sqrt(), circle(second) * (RealOf::<S, F>::ONE - share).sqrt());
        Quaternion::from_array([xy.x, xy.y, zw.x, zw.y])
    }
}

//! Polynomials with as many terms as each width needs.
//!
//! Every table was fitted by the Remez exchange, in 60-digit arithmetic, to minimize the largest
//! relative error of the formula and over the range that its comment gives, and then rounded.

use super::precision::is_f32;
use crate::number::Real;

/// Coefficients for `f32` and for `f64`, constant term first. A width that is not used has none.
pub struct Polynomial<const SINGLE: usize, const DOUBLE: usize> {
    pub single: [f32; SINGLE],
    pub double: [f64; DOUBLE],
}

impl<const SINGLE: usize, const DOUBLE: usize> Polynomial<SINGLE, DOUBLE> {
    /// Evaluates by Estrin's scheme, whose short chains let a CPU overlap the terms.
    #[cfg_attr(optimized, inline(always))]
    pub fn at<T: Real>(&self, x: T) -> T {
        const { assert!(SINGLE <= 24 && DOUBLE <= 24) };
        let square = x * x;
        let fourth = square * square;
        let low = self.eight(0, x, square, fourth);
        if !Self::has::<T>(8) {
            return low;
        }
        let (eighth, mut high) = (fourth * fourth, self.eight(8, x, square, fourth));
        if Self::has::<T>(16) {
            high += eighth * self.eight(16, x, square, fourth);
        }
        low + eighth * high
    }

    #[inline(always)]
    fn eight<T: Real>(&self, first: usize, x: T, square: T, fourth: T) -> T {
        let low = self.four(first, x, square);
        if Self::has::<T>(first + 4) { low + fourth * self.four(first + 4, x, square) } else { low }
    }

    #[cfg_attr(optimized, inline(always))]
    fn four<T: Real>(&self, first: usize, x: T, square: T) -> T {
        let low = self.two(first, x);
        if Self::has::<T>(first + 2) { low + square * self.two(first + 2, x) } else { low }
    }

    #[inline(always)]
    fn two<T: Real>(&self, first: usize, x: T) -> T {
        let low: T = self.coefficient(first);
        if Self::has::<T>(first + 1) { low + x * self.coefficient(first + 1) } else { low }
    }

    #[inline(always)]
    const fn has<T: Real>(term: usize) -> bool {
        term < if is_f32::<T>() { SINGLE } else { DOUBLE }
    }

    #[inline(always)]
    fn coefficient<T: Real>(&self, i: usize) -> T {
        T::from_f64(if is_f32::<T>() { self.single[i] as f64 } else { self.double[i] })
    }
}

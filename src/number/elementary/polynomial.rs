//! Polynomials with as many terms as each width needs.
//!
//! Every table was fitted by the Remez exchange, in 60-digit arithmetic, to minimize the largest
//! relative error of the formula and over the range that its comment gives, and then rounded.

use super::precision::is_f32;
use crate::number::Real;

/// Coefficients for `f32` and for `f64`, constant term first; at least three of each.
pub struct Polynomial<const SINGLE: usize, const DOUBLE: usize> {
    pub single: [f32; SINGLE],
    pub double: [f64; DOUBLE],
}

impl<const SINGLE: usize, const DOUBLE: usize> Polynomial<SINGLE, DOUBLE> {
    #[inline(always)]
    pub fn at<T: Real>(&self, x: T) -> T {
        // Odd and even terms form two chains, which halves the wait for a single value.
        let square = x * x;
        let rest = self.every_second(1, square) + x * self.every_second(2, square);
        self.coefficient::<T>(0) + x * rest
    }

    #[inline(always)]
    fn every_second<T: Real>(&self, first: usize, square: T) -> T {
        let last = if is_f32::<T>() { SINGLE } else { DOUBLE } - 1;
        let mut i = last - (last - first) % 2;
        let mut sum = self.coefficient::<T>(i);
        while i > first {
            i -= 2;
            sum = sum * square + self.coefficient(i);
        }
        sum
    }

    #[inline(always)]
    fn coefficient<T: Real>(&self, i: usize) -> T {
        T::from_f64(if is_f32::<T>() { self.single[i] as f64 } else { self.double[i] })
    }
}

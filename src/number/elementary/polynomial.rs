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
        let square = T::times(x, x);
        let fourth = T::times(square, square);
        // Written out, these cost an unoptimized build no call and no test.
        macro_rules! terms {
            ($first:expr) => {
                T::from_f64(if const { is_f32::<T>() } { self.single[$first] as f64 } else { self.double[$first] })
            };
            ($first:expr, $half:literal by $power:expr $(, $halves:literal by $powers:expr)*) => {{
                let low = terms!($first $(, $halves by $powers)*);
                if const { Self::has::<T>($first + $half) } {
                    T::plus(low, T::times($power, terms!($first + $half $(, $halves by $powers)*)))
                } else {
                    low
                }
            }};
        }
        let low = terms!(0, 4 by fourth, 2 by square, 1 by x);
        if const { !Self::has::<T>(8) } {
            return low;
        }
        let (eighth, mut high) = (fourth * fourth, terms!(8, 4 by fourth, 2 by square, 1 by x));
        if const { Self::has::<T>(16) } {
            high += eighth * terms!(16, 4 by fourth, 2 by square, 1 by x);
        }
        low + eighth * high
    }

    const fn has<T: Real>(term: usize) -> bool {
        term < if is_f32::<T>() { SINGLE } else { DOUBLE }
    }
}

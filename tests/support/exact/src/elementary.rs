//! Elementary functions by their series, to some 400 bits.

use std::sync::LazyLock;

use crate::Exact;

static RECIPROCALS: LazyLock<Vec<Exact>> =
    LazyLock::new(|| (0..400).map(|n| Exact::ONE / f64::from(n)).collect());
static PI: LazyLock<Exact> = LazyLock::new(|| {
    // Machin's formula.
    let atan_of_reciprocal = |n: usize| odd_series(RECIPROCALS[n], -1.0);
    atan_of_reciprocal(5) * 16.0 - atan_of_reciprocal(239) * 4.0
});
static LN_2: LazyLock<Exact> = LazyLock::new(|| odd_series(RECIPROCALS[3], 1.0) * 2.0);

fn is_negligible(term: Exact, sum: Exact) -> bool {
    term.is_zero() || term.is_undefined() || term.exponent() < sum.exponent() - 440
}

/// Returns `atanh x` for a `sign` of 1, and `atan x` for -1. `x` is at most 1/3.
fn odd_series(x: Exact, sign: f64) -> Exact {
    let (step, mut power, mut sum, mut n) = (x * x * sign, x, x, 1);
    while !is_negligible(power, sum) {
        (power, n) = (power * step, n + 2);
        sum = sum + power * RECIPROCALS[n];
    }
    sum
}

/// Returns the odd and the even terms of `e^x` for a `sign` of 1; `sin x` and `cos x` for -1.
fn exponential_series(x: Exact, sign: f64) -> (Exact, Exact) {
    let (mut odd, mut even, mut term, mut n) = (x, Exact::ONE, x, 1);
    while !is_negligible(term, odd) {
        term = term * x * RECIPROCALS[n + 1] * sign;
        even = even + term;
        term = term * x * RECIPROCALS[n + 2];
        (odd, n) = (odd + term, n + 2);
    }
    (odd, even)
}

impl Exact {
    pub fn pi() -> Self {
        *PI
    }

    /// Returns the sine and the cosine; undefined above 2^200, where π has too few digits.
    pub fn sin_cos(self) -> (Self, Self) {
        if self.exponent() > 200 {
            return (Self::UNDEFINED, Self::UNDEFINED);
        }
        let quarter = PI.ldexp(-1);
        let count = (self / quarter + 0.5).floor();
        let (sin, cos) = exponential_series(self - count * quarter, -1.0);
        let quadrant = (count - count.ldexp(-2).floor().ldexp(2)).to_f64() as usize;
        [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][quadrant]
    }

    /// Returns the angle of the point (`x`, `self`); 0 at the origin.
    pub fn atan2(self, x: Self) -> Self {
        if x < Self::ZERO {
            return if self < Self::ZERO { -*PI } else { *PI } - self.atan2(-x);
        }
        if self.is_zero() && !x.is_undefined() {
            return self;
        }
        // Each step halves the angle.
        let run = (0..4).fold(x, |run, _| run + (run * run + self * self).sqrt());
        odd_series(self / run, -1.0).ldexp(4)
    }

    /// Returns `e^self`. An argument beyond a million counts as that.
    pub fn exp(self) -> Self {
        let x = self.min(1e6.into()).max((-1e6).into());
        let count = (x / *LN_2 + 0.5).floor();
        let (odd, even) = exponential_series(x - count * *LN_2, 1.0);
        (odd + even).ldexp(count.to_f64() as i64)
    }

    /// Returns the natural logarithm; undefined from zero down.
    pub fn ln(self) -> Self {
        if self <= Self::ZERO {
            return Self::UNDEFINED;
        }
        let power = (self * 1.5).exponent();
        let near_one = self.ldexp(-power);
        odd_series((near_one - 1.0) / (near_one + 1.0), 1.0) * 2.0 + *LN_2 * power as f64
    }
}

#[test]
fn rounded_results_are_those_of_f64() {
    for step in 1..400 {
        let (a, b) = (f64::from(step) * 0.173 - 30.0, f64::from(step * step % 97) * 0.31 + 0.01);
        let (x, y) = (Exact::from(a), Exact::from(b));
        let basic = [x + y, x - y, x * y, x / y, y.sqrt(), x.floor(), x.max(y)];
        assert_eq!(
            basic.map(Exact::to_f64),
            [a + b, a - b, a * b, a / b, b.sqrt(), a.floor(), a.max(b)]
        );
        let ((sin, cos), sums) = (x.sin_cos(), [a.sin(), a.cos(), b.atan2(a), a.exp(), b.ln()]);
        for (ours, theirs) in [sin, cos, y.atan2(x), x.exp(), y.ln()].into_iter().zip(sums) {
            assert!((ours.to_f64() - theirs).abs() <= f64::EPSILON * theirs.abs());
        }
        for nothing in
            [sin * sin + cos * cos - 1.0, y.ln().exp() - y, sin.atan2(cos).sin_cos().0 - sin]
        {
            assert!(nothing.exponent() < -400, "{nothing:?}");
        }
        assert_eq!((x * y / y, (y * y).sqrt()), (x, y));
    }
}

//! The number and its four operations, which cut off whatever lies below the last bit.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

const WORDS: usize = 8;
const BITS: i64 = 64 * WORDS as i64;
type Digits = [u64; WORDS];

/// `digits * 2^(exponent - 512)`, or undefined: what `x / 0`, infinity and NaN become.
#[derive(Clone, Copy)]
pub struct Exact {
    /// The highest word first. Its top bit is set, unless all are zero.
    digits: Digits,
    exponent: i64,
    negative: bool,
    undefined: bool,
}

/// Moves the digits down by `count` bits, or up if it is negative.
fn shifted(digits: Digits, count: i64) -> Digits {
    let word = |i: i64| usize::try_from(i).ok().and_then(|i| digits.get(i)).map_or(0, |&w| w);
    std::array::from_fn(|i| {
        let source = i as i64 - count.div_euclid(64);
        ((u128::from(word(source - 1)) << 64 | u128::from(word(source))) >> count.rem_euclid(64))
            as u64
    })
}

impl Exact {
    pub const ZERO: Self =
        Self { digits: [0; WORDS], exponent: i64::MIN / 4, negative: false, undefined: false };
    pub const ONE: Self =
        Self { digits: [1 << 63, 0, 0, 0, 0, 0, 0, 0], exponent: 1, ..Self::ZERO };
    pub const UNDEFINED: Self = Self { undefined: true, ..Self::ZERO };

    fn normalized(digits: Digits, exponent: i64, negative: bool) -> Self {
        let Some(first) = digits.iter().position(|&word| word != 0) else { return Self::ZERO };
        let zeros = 64 * first as i64 + i64::from(digits[first].leading_zeros());
        let digits = if zeros == 0 { digits } else { shifted(digits, -zeros) };
        Self { digits, exponent: exponent - zeros, negative, undefined: false }
    }

    pub fn is_undefined(self) -> bool {
        self.undefined
    }

    pub fn is_zero(self) -> bool {
        self.digits[0] == 0 && !self.undefined
    }

    /// Returns `floor(log2 |self|)`; something very low for zero.
    pub fn exponent(self) -> i64 {
        self.exponent - 1
    }

    /// Returns `self * 2^power`.
    pub fn ldexp(self, power: i64) -> Self {
        if self.digits[0] == 0 { self } else { Self { exponent: self.exponent + power, ..self } }
    }

    pub fn abs(self) -> Self {
        Self { negative: false, ..self }
    }

    /// Returns the larger; undefined if either is.
    pub fn max(self, other: Self) -> Self {
        if self.undefined || self > other { self } else { other }
    }

    /// Returns the smaller; undefined if either is.
    pub fn min(self, other: Self) -> Self {
        -(-self).max(-other)
    }

    pub fn trunc(self) -> Self {
        if self.undefined || self.exponent >= BITS {
            return self;
        }
        Self::normalized(shifted(self.digits, BITS - self.exponent), BITS, self.negative)
    }

    pub fn floor(self) -> Self {
        if self < self.trunc() { self.trunc() - 1.0 } else { self.trunc() }
    }

    /// Rounds to the nearest `f64`; a subnormal one may be one step off.
    pub fn to_f64(self) -> f64 {
        if self.undefined {
            return f64::NAN;
        }
        let sticky = u64::from(self.digits[1..].iter().any(|&word| word != 0));
        let power = self.exponent.clamp(-1200, 1200) as i32;
        let fraction = (self.digits[0] | sticky) as f64 / 2_f64.powi(64);
        let magnitude = fraction * 2_f64.powi(power / 2) * 2_f64.powi(power - power / 2);
        if self.negative { -magnitude } else { magnitude }
    }

    /// Rounds off the last word, so that a quotient or a root that is short comes out exact.
    fn polished(self) -> Self {
        let half = Self { negative: self.negative, ..Self::ONE }.ldexp(self.exponent - BITS + 63);
        let mut rounded = self + half;
        rounded.digits[WORDS - 1] = 0;
        rounded
    }

    /// Returns the square root; undefined below zero.
    pub fn sqrt(self) -> Self {
        if self.digits[0] == 0 {
            return self;
        }
        let power = self.exponent.div_euclid(2);
        let near_one = self.ldexp(-2 * power);
        let mut inverse = Self::from(near_one.to_f64().sqrt().recip());
        for _ in 0..4 {
            inverse = inverse + (inverse * (Self::ONE - near_one * inverse * inverse)).ldexp(-1);
        }
        (near_one * inverse).ldexp(power).polished()
    }
}

impl From<f64> for Exact {
    fn from(value: f64) -> Self {
        if !value.is_finite() {
            return Self::UNDEFINED;
        }
        let (field, mut digits) = (value.abs().to_bits() >> 52, [0; WORDS]);
        digits[0] = value.to_bits() & (u64::MAX >> 12) | u64::from(field > 0) << 52;
        Self::normalized(digits, field.max(1) as i64 - 1075 + 64, value < 0.0)
    }
}

impl From<f32> for Exact {
    fn from(value: f32) -> Self {
        f64::from(value).into()
    }
}

impl Neg for Exact {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: !self.negative && self.digits[0] != 0, ..self }
    }
}

impl Add for Exact {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.undefined || other.undefined {
            return Self::UNDEFINED;
        }
        let first_larger = (self.exponent, self.digits) >= (other.exponent, other.digits);
        let (large, small) = if first_larger { (self, other) } else { (other, self) };
        // One bit down leaves room for the carry.
        let mut digits = shifted(large.digits, 1);
        let addend = shifted(small.digits, large.exponent - small.exponent + 1);
        let sign = if large.negative == small.negative { 1 } else { -1 };
        let mut carry = 0_i128;
        for i in (0..WORDS).rev() {
            carry += i128::from(digits[i]) + sign * i128::from(addend[i]);
            (digits[i], carry) = (carry as u64, carry >> 64);
        }
        Self::normalized(digits, large.exponent + 1, large.negative)
    }
}

impl Sub for Exact {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Exact {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.undefined || other.undefined {
            return Self::UNDEFINED;
        }
        let mut product = [0_u64; 2 * WORDS];
        for i in (0..WORDS).rev().filter(|&i| self.digits[i] != 0) {
            let mut carry = 0_u128;
            for j in (0..WORDS).rev() {
                carry += u128::from(self.digits[i]) * u128::from(other.digits[j]);
                carry += u128::from(product[i + j + 1]);
                (product[i + j + 1], carry) = (carry as u64, carry >> 64);
            }
            product[i] = carry as u64;
        }
        let digits = std::array::from_fn(|i| product[i]);
        Self::normalized(digits, self.exponent + other.exponent, self.negative != other.negative)
    }
}

impl Div for Exact {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if other.digits[0] == 0 {
            return Self::UNDEFINED;
        }
        let near_one = other.ldexp(-other.exponent);
        let mut inverse = Self::from(near_one.to_f64().recip());
        for _ in 0..4 {
            inverse = inverse + inverse * (Self::ONE - near_one * inverse);
        }
        let quotient = (self * inverse).ldexp(-other.exponent);
        if quotient.is_zero() { quotient } else { quotient.polished() }
    }
}

macro_rules! with_a_literal {
    ($($Trait:ident $name:ident),+) => {$(
        impl $Trait<f64> for Exact {
            type Output = Self;

            fn $name(self, other: f64) -> Self {
                self.$name(Self::from(other))
            }
        }
    )+};
}
with_a_literal!(Add add, Sub sub, Mul mul, Div div);

impl std::iter::Sum for Exact {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let by_size = (self.exponent, self.digits).cmp(&(other.exponent, other.digits));
        let by_value = if self.negative { by_size.reverse() } else { by_size };
        let defined = !self.undefined && !other.undefined;
        defined.then(|| other.negative.cmp(&self.negative).then(by_value))
    }
}

impl fmt::Debug for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.digits[0] == 0 || self.exponent.abs() < 1024 {
            write!(f, "{:e}", self.to_f64())
        } else {
            write!(f, "{} * 2^{}", self.ldexp(-self.exponent).to_f64(), self.exponent)
        }
    }
}

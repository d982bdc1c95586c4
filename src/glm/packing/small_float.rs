//! Floats with five exponent bits: IEEE halves, and their unsigned kin of 11 and 10 bits.

use crate::glm::bits::field::extract;
use crate::glm::bits::width;
use crate::number::{FloatFormat, Integer, Mask, Number, Real};

const BIAS: i32 = 15;
const HALF_FRACTION_BITS: u32 = 10;
const SMALLEST_NORMAL: f64 = 1.0 / (1 << (BIAS - 1)) as f64;

/// How a small float with some number of fraction bits lines up with `T`.
struct Format<T: Real> {
    /// The fraction bits of `T` that the small float lacks.
    dropped: u32,
    /// The difference of the two biases, in the exponent field of `T`.
    rebias: T::Bits,
    /// The code of infinity.
    infinity: T::Bits,
    /// The power of two whose last place is the smallest subnormal.
    subnormal_counter: T,
}

impl<T: Real> Format<T> {
    #[inline(always)]
    fn new(fraction_bits: u32) -> Self {
        let dropped = T::Element::FRACTION_BITS - fraction_bits;
        let rebias = ((T::Element::MAX_EXPONENT - BIAS) as i64) << T::Element::FRACTION_BITS;
        Self {
            dropped,
            rebias: T::Bits::from_i64(rebias),
            infinity: T::Bits::from_i64(0b11111 << fraction_bits),
            subnormal_counter: T::from_f64(SMALLEST_NORMAL * (1_u64 << dropped) as f64),
        }
    }

    /// Rounds a magnitude to the nearest code, ties to the even one.
    #[inline(always)]
    fn encode(&self, magnitude: T) -> T::Bits {
        let counter = self.subnormal_counter;
        let subnormal = (magnitude + counter).to_bits().wrapping_sub(counter.to_bits());
        let bits = magnitude.to_bits().wrapping_sub(self.rebias);
        let almost_half = T::Bits::from_i64((1 << (self.dropped - 1)) - 1);
        let rounded = bits.wrapping_add(almost_half + extract(bits, self.dropped, 1));
        let normal = rounded.shr_by(self.dropped).min_num(self.infinity);
        let code = magnitude.cmplt(T::from_f64(SMALLEST_NORMAL)).select(subnormal, normal);
        magnitude.is_nan().select(self.infinity | self.infinity.shr_by(1), code)
    }

    #[inline(always)]
    fn decode(&self, code: T::Bits) -> T {
        let counter = self.subnormal_counter;
        let subnormal = T::from_bits(counter.to_bits() | code) - counter;
        let normal = T::from_bits(code.shl_by(self.dropped) + self.rebias);
        let finite = normal.cmplt(T::from_f64(SMALLEST_NORMAL)).select(subnormal, normal);
        let special = code.cmpeq(self.infinity).select(T::INFINITY, T::NAN);
        code.cmplt(self.infinity).select(finite, special)
    }
}

#[inline(always)]
pub fn encode_half<T: Real, I: Integer<Mask = T::Mask>>(x: T) -> I {
    // Processors disagree on the sign of a NaN that they make.
    let sign = x.is_nan().select(T::ZERO, x).to_bits().shr_by(width::<T>() - 1).shl_by(15);
    (Format::new(HALF_FRACTION_BITS).encode(x.abs()) | sign).cast_into()
}

#[inline(always)]
pub fn decode_half<I: Integer, T: Real<Mask = I::Mask>>(code: I) -> T {
    let code: T::Bits = code.cast_into();
    let magnitude = Format::<T>::new(HALF_FRACTION_BITS).decode(extract(code, 0, 15));
    T::from_bits(magnitude.to_bits() | code.shr_by(15).shl_by(width::<T>() - 1))
}

/// Encodes with no sign bit: a negative value gives 0, and a finite one stays finite.
#[inline(always)]
pub fn encode_unsigned<T: Real>(x: T, fraction_bits: u32) -> T::Bits {
    let format = Format::new(fraction_bits);
    let code = format.encode(x.cmplt(T::ZERO).select(T::ZERO, x.abs()));
    x.is_finite().select(code.min_num(format.infinity - T::Bits::ONE), code)
}

#[inline(always)]
pub fn decode_unsigned<T: Real>(code: T::Bits, fraction_bits: u32) -> T {
    Format::new(fraction_bits).decode(code)
}

//! Single floats.

use super::elementary::precision::exact_sum;
use super::extended::Extended;
use super::operation::{Binary, Constants, Unary};
use super::precise::Fractional;
use super::primitive::{impl_number, primitive_casts};
use super::quad::F32Quad;
use super::{Int, Kind, Mask, Primitive, Real, Signed};

/// One plain float, `f32` or `f64`: a [`Real`] that `if` and `Option` can work with.
pub trait Float: Real<Bits: Int, Int: Int> + Primitive + FloatFormat {}

/// The constants of a float's encoding. Generic code reads them from `T::Element`.
pub trait FloatFormat {
    /// The gap between 1 and the next float.
    const EPSILON: Self;
    /// The smallest positive float that is not subnormal.
    const MIN_POSITIVE: Self;
    /// The number of stored fraction bits: 23 or 52.
    const FRACTION_BITS: u32;
    /// The exponent of the highest finite value, which is also the bias: 127 or 1023.
    const MAX_EXPONENT: i32;

    #[doc(hidden)]
    type Precise<M: Mask>: Fractional<Mask = M>;
}

/// Whether LLVM may turn a choice by comparing with a constant float into a `min` or `max`
/// instruction that tells -0 from 0, and lets a signalling NaN through. These targets have none.
const MISREADS_CHOICES: bool =
    !cfg!(any(target_arch = "x86", target_arch = "x86_64", target_family = "wasm"));

#[cfg(all(feature = "std", not(optimized)))]
macro_rules! forward_to_std {
    ($T:ident: $($name:ident)+) => {$(
        #[inline(always)]
        fn $name(self) -> Self {
            $T::$name(self)
        }
    )+};
}

macro_rules! impl_float {
    ($T:ident, $Bits:ty, $Int:ty, $Quad:ty, $Precise:ty, $widen:ident, $sqrt:path, $fma:path) => {
        // With `min` in it, the comparison is no longer of the two values that are chosen from.
        impl_number!(
            $T,
            $Quad,
            |a, b| if MISREADS_CHOICES { $T::min(a, b) < b } else { a < b },
            if MISREADS_CHOICES { ($T::min(a, b) < b) | (a == b) } else { a <= b }
        );

        impl Float for $T {}

        impl FloatFormat for $T {
            const EPSILON: Self = $T::EPSILON;
            const MIN_POSITIVE: Self = $T::MIN_POSITIVE;
            const FRACTION_BITS: u32 = $T::MANTISSA_DIGITS - 1;
            const MAX_EXPONENT: i32 = $T::MAX_EXP - 1;

            type Precise<M: Mask> = $Precise;
        }

        impl Signed for $T {
            const NEG_ONE: Self = -1.0;

            #[inline(always)]
            fn abs(self) -> Self {
                $T::abs(self)
            }

            #[inline(always)]
            fn signum(self) -> Self {
                $T::signum(self)
            }
        }

        impl Real for $T {
            type Bits = $Bits;
            type Int = $Int;

            const NAN: Self = $T::NAN;
            const INFINITY: Self = $T::INFINITY;
            const NEG_INFINITY: Self = $T::NEG_INFINITY;

            #[inline(always)]
            fn sqrt(self) -> Self {
                $sqrt(self)
            }

            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                $fma(self, factor, addend)
            }

            #[inline(always)]
            fn join_sign(magnitude: Self, sign: Self) -> Self {
                $T::copysign(magnitude, sign)
            }

            #[inline(always)]
            fn is_surely_between(x: Self, low: f64, high: Self) -> bool {
                low as $T <= x && x <= high
            }

            // Unoptimized, the formulas are dozens of calls. These are exact, so they have the same bits.
            #[cfg(all(feature = "std", not(optimized)))]
            forward_to_std!($T: round_ties_even round floor ceil trunc);

            #[inline(always)]
            fn to_bits(self) -> $Bits {
                $T::to_bits(self)
            }

            #[inline(always)]
            fn from_bits(bits: $Bits) -> Self {
                $T::from_bits(bits)
            }
        }

        impl Primitive for $T {
            const KIND: Kind = Kind::Float;

            type In<M: Mask> = M::Real<$T>;

            primitive_casts!($T, $widen);

            #[inline(always)]
            fn unary(operation: Unary, a: Self) -> Self {
                match operation {
                    Unary::Neg => -a,
                    Unary::Abs => a.abs(),
                    Unary::Sqrt => $sqrt(a),
                    _ => unreachable!("only integers offer bit operations"),
                }
            }

            #[inline(always)]
            fn binary(operation: Binary, a: Self, b: Self) -> Self {
                match operation {
                    Binary::Add => a + b,
                    Binary::Sub => a - b,
                    Binary::Mul => a * b,
                    Binary::Div => a / b,
                    _ => unreachable!("only integers offer bit operations"),
                }
            }

            #[inline(always)]
            fn fused(a: Self, b: Self, c: Self) -> Self {
                $fma(a, b, c)
            }
        }
    };
}

// `core` has no square root or fused multiply-add. Every source here rounds correctly.
macro_rules! impl_floats {
    ($sqrt32:path, $sqrt64:path, $fma32:path, $fma64:path) => {
        impl_float!(f32, u32, i32, F32Quad, M::Real<f64>, cast_from_f32, $sqrt32, $fma32);
        impl_float!(
            f64,
            u64,
            i64,
            [f64; 4],
            Extended<M::Real<f64>>,
            cast_from_f64,
            $sqrt64,
            $fma64
        );
    };
}
cfg_select! {
    target_arch = "nvptx64" => {
        use core::intrinsics::{fmaf32, fmaf64, sqrtf32, sqrtf64};
        impl_floats!(sqrtf32, sqrtf64, fmaf32, fmaf64);
    }
    all(feature = "std", any(target_arch = "aarch64", target_feature = "fma")) => {
        impl_floats!(f32::sqrt, f64::sqrt, f32::mul_add, f64::mul_add);
    }
    feature = "std" => {
        impl_floats!(f32::sqrt, f64::sqrt, mul_add_in_f64, libm::fma);
    }
    _ => {
        impl_floats!(libm::sqrtf, libm::sqrt, mul_add_in_f64, libm::fma);
    }
}

/// Returns `a * b + c`, rounded once. C libraries, and Rust's own, round a subnormal result twice.
#[allow(dead_code, reason = "some targets have an instruction for this")]
#[inline]
fn mul_add_in_f64(a: f32, b: f32, c: f32) -> f32 {
    // The product is exact. An inexact sum gets an odd last bit, so that it never looks like a tie
    // to the second rounding, as Boldo and Melquiond showed in 2008.
    let (sum, error) = exact_sum(f64::from(a) * f64::from(b), f64::from(c));
    let inexact = error.abs() > 0.0;
    let too_far = inexact & ((error < 0.0) != (sum < 0.0));
    f64::from_bits((sum.to_bits() - u64::from(too_far)) | u64::from(inexact)) as f32
}

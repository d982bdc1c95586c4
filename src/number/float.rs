//! Single floats.

use super::operation::{Binary, Constants, Unary};
use super::primitive::{impl_number, primitive_casts};
use super::quad::{F32Quad, F64Quad};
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
}

/// Returns `a` if `b` is NaN, or if neither is and `a` lies on that `side` of `b`; otherwise `b`.
///
/// It compares integers. On aarch64, LLVM turns a choice by comparing with a constant float into
/// `fminnm` or `fmaxnm`, which tell -0 from 0 and let a signalling NaN through.
#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn further<T: Float>(a: T, b: T, side: core::cmp::Ordering) -> T {
    use super::{Integer, Number, Scalar};
    #[inline(always)]
    fn rank<T: Float>(x: T) -> (T::Int, bool) {
        let bits: T::Int = x.to_bits().cast_into();
        let magnitude = bits & T::Int::MAX;
        let is_nan = magnitude > T::INFINITY.to_bits().cast_into();
        (if bits < T::Int::ZERO { T::Int::ZERO.wrapping_sub(magnitude) } else { magnitude }, is_nan)
    }
    let ((a_rank, a_is_nan), (b_rank, b_is_nan)) = (rank(a), rank(b));
    if b_is_nan | (!a_is_nan & (a_rank.cmp(&b_rank) == side)) { a } else { b }
}

macro_rules! impl_float {
    ($T:ident, $Bits:ty, $Int:ty, $Quad:ty, $widen:ident, $sqrt:path, $fma:path) => {
        impl_number!($T, $Quad, {
            #[cfg(target_arch = "aarch64")]
            #[inline(always)]
            fn min_num(self, other: Self) -> Self {
                further(self, other, core::cmp::Ordering::Less)
            }

            #[cfg(target_arch = "aarch64")]
            #[inline(always)]
            fn max_num(self, other: Self) -> Self {
                further(self, other, core::cmp::Ordering::Greater)
            }
        });

        impl Float for $T {}

        impl FloatFormat for $T {
            const EPSILON: Self = $T::EPSILON;
            const MIN_POSITIVE: Self = $T::MIN_POSITIVE;
            const FRACTION_BITS: u32 = $T::MANTISSA_DIGITS - 1;
            const MAX_EXPONENT: i32 = $T::MAX_EXP - 1;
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

// `core` has no square root or fused multiply-add. All three sources round correctly.
cfg_select! {
    target_arch = "nvptx64" => {
        use core::intrinsics::{fmaf32, fmaf64, sqrtf32, sqrtf64};
        impl_float!(f32, u32, i32, F32Quad, cast_from_f32, sqrtf32, fmaf32);
        impl_float!(f64, u64, i64, F64Quad, cast_from_f64, sqrtf64, fmaf64);
    }
    feature = "std" => {
        impl_float!(f32, u32, i32, F32Quad, cast_from_f32, f32::sqrt, f32::mul_add);
        impl_float!(f64, u64, i64, F64Quad, cast_from_f64, f64::sqrt, f64::mul_add);
    }
    _ => {
        impl_float!(f32, u32, i32, F32Quad, cast_from_f32, libm::sqrtf, libm::fmaf);
        impl_float!(f64, u64, i64, F64Quad, cast_from_f64, libm::sqrt, libm::fma);
    }
}

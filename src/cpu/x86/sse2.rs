//! Four lanes, on every x86-64 CPU.

use core::arch::x86_64::*;

use super::forward::*;
use super::intrinsics::*;
use crate::cpu::InstructionSet;
use crate::cpu::shuffle::Shuffles;
use crate::number::lanes::isa::{Class, Isa, lanewise};
use crate::number::operation::{Binary, Comparison, Extreme, Logic, Unary};
use crate::number::{Backend, Primitive, Sealed};

#[derive(Clone, Copy, Debug)]
pub struct Sse2;

const SET: u8 = InstructionSet::Sse2 as u8;

impl Sealed for Sse2 {}

macro_rules! compare {
    ($name:ident $Register:ty: $equal:ident $less:ident $less_or_equal:ident) => {
        #[inline(always)]
        fn $name(comparison: Comparison, a: $Register, b: $Register) -> $Register {
            match comparison {
                Comparison::Equal => apply!(@register 0, $equal; a, b),
                Comparison::Less => apply!(@register 0, $less; a, b),
                Comparison::LessOrEqual => apply!(@register 0, $less_or_equal; a, b),
            }
        }
    };
}
compare!(compare_ps __m128: _mm_cmpeq_ps _mm_cmplt_ps _mm_cmple_ps);
compare!(compare_pd __m128d: _mm_cmpeq_pd _mm_cmplt_pd _mm_cmple_pd);

#[inline]
#[target_feature(enable = "sse2")]
fn select(if_false: __m128, if_true: __m128, flags: __m128) -> __m128 {
    _mm_or_ps(_mm_and_ps(flags, if_true), _mm_andnot_ps(flags, if_false))
}

#[inline]
#[target_feature(enable = "sse2")]
fn equal_long(a: __m128i, b: __m128i) -> __m128i {
    let words = _mm_cmpeq_epi32(a, b);
    _mm_and_si128(words, _mm_shuffle_epi32::<0b10_11_00_01>(words))
}

/// Where the high words are equal, the borrow from the low ones decides.
#[inline]
#[target_feature(enable = "sse2")]
fn greater_long(a: __m128i, b: __m128i) -> __m128i {
    let borrows = _mm_and_si128(_mm_cmpeq_epi32(a, b), _mm_sub_epi64(b, a));
    _mm_shuffle_epi32::<0b11_11_01_01>(_mm_or_si128(_mm_cmpgt_epi32(a, b), borrows))
}

#[inline(always)]
fn narrow(flags: [i64; 4]) -> [i32; 4] {
    let [low, high] = lanes(flags);
    lanes(Sse2::shuffle::<0b10_00_10_00>(low, high))
}

#[inline(always)]
fn widen(flags: [i32; 4]) -> [i64; 4] {
    let flags = lanes(flags);
    lanes([
        Sse2::shuffle::<0b01_01_00_00>(flags, flags),
        Sse2::shuffle::<0b11_11_10_10>(flags, flags),
    ])
}

impl Isa for Sse2 {
    forward_to_intrinsics! {
        width 4, features "sse2",
        f32 [_mm_add_ps _mm_sub_ps _mm_mul_ps _mm_div_ps _mm_sqrt_ps _mm_min_ps _mm_max_ps]
        f64 [_mm_add_pd _mm_sub_pd _mm_mul_pd _mm_div_pd _mm_sqrt_pd _mm_min_pd _mm_max_pd]
        integers [_mm_add_epi32 _mm_sub_epi32 _mm_add_epi64 _mm_sub_epi64]
        logic [_mm_and_si128 _mm_or_si128 _mm_xor_si128]
    }

    flags_in_a_register! {
        4, _mm_movemask_ps, _mm_cvttps_epi32,
        floats [compare_ps compare_pd] integers [_mm_cmpeq_epi32 _mm_cmpgt_epi32]
        long [equal_long greater_long]
        flags [select narrow widen]
    }

    #[inline(always)]
    fn kept_whole(flags: [i32; 4]) -> [i32; 4] {
        lanes(opaque_sse2(lanes(flags)))
    }
}

impl Shuffles for Sse2 {
    const IS_FAST: bool = true;
    /// The test costs as much as a gather of four, and nearly every CPU leaves this set only its last elements.
    const READS_RUNS: bool = false;

    long_products!(4, _mm_mul_epu32 _mm_add_epi64 _mm_shuffle_epi32);

    #[inline(always)]
    fn shuffle<const CONTROL: i32>(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
        lanes(apply!(@register 0, _mm_shuffle_ps::<CONTROL>; a, b))
    }

    #[inline(always)]
    fn join_fours(four: impl Fn(usize) -> [f32; 4]) -> [f32; 4] {
        four(0)
    }

    #[inline(always)]
    fn four(lanes: [f32; 4], _: usize) -> [f32; 4] {
        lanes
    }
}

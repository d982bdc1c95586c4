//! Sixteen lanes, on a CPU with AVX-512 F, BW, DQ and VL.

use core::arch::x86_64::*;

use super::forward::*;
use super::intrinsics::*;
use crate::cpu::InstructionSet;
use crate::cpu::shuffle::{Shuffles, lane_numbers};
use crate::number::lanes::isa::{Class, Isa, lanewise};
use crate::number::operation::{Binary, Comparison, Extreme, Logic, Unary};
use crate::number::{Backend, Kind, Lanes, Primitive, Sealed, unrolled};

#[derive(Clone, Copy, Debug)]
pub struct Avx512;

const SET: u8 = InstructionSet::Avx512 as u8;

impl Sealed for Avx512 {}

compare_by_predicate!(compare_f32 _mm512_cmp_ps_mask __m512 => u16);
compare_by_predicate!(compare_f64 _mm512_cmp_pd_mask __m512d => u8);

macro_rules! compare_integers {
    ($($name:ident $intrinsic:ident $Flags:ty),+) => {$(
        compare_by_predicate!(
            $name $intrinsic __m512i => $Flags: _MM_CMPINT_EQ _MM_CMPINT_LT _MM_CMPINT_LE
        );
    )+};
}
compare_integers!(
    compare_i32 _mm512_cmp_epi32_mask u16,
    compare_u32 _mm512_cmp_epu32_mask u16,
    compare_i64 _mm512_cmp_epi64_mask u8,
    compare_u64 _mm512_cmp_epu64_mask u8
);

/// Selects two fours of `a` and then two of `b`, by two bits of `CONTROL` each.
#[inline(always)]
fn shuffle_fours<const CONTROL: i32>(a: [f32; 16], b: [f32; 16]) -> [f32; 16] {
    lanes(apply!(@register 0, _mm512_shuffle_f32x4::<CONTROL>; a, b))
}

impl Isa for Avx512 {
    forward_to_intrinsics! {
        width 16, features "avx512f,avx512bw,avx512dq,avx512vl",
        f32 [_mm512_add_ps _mm512_sub_ps _mm512_mul_ps _mm512_div_ps _mm512_sqrt_ps _mm512_min_ps _mm512_max_ps]
        f64 [_mm512_add_pd _mm512_sub_pd _mm512_mul_pd _mm512_div_pd _mm512_sqrt_pd _mm512_min_pd _mm512_max_pd]
        integers [_mm512_add_epi32 _mm512_sub_epi32 _mm512_add_epi64 _mm512_sub_epi64]
        logic [_mm512_and_si512 _mm512_or_si512 _mm512_xor_si512]
        fused [_mm512_fmadd_ps _mm512_fmadd_pd] mul [_mm512_mullo_epi32]
        extremes [_mm512_min_epi32 _mm512_max_epi32 _mm512_min_epu32 _mm512_max_epu32]
        shifts [_mm512_sllv_epi32 _mm512_srlv_epi32 _mm512_srav_epi32 _mm512_sllv_epi64 _mm512_srlv_epi64]
    }

    crate::number::lanes::isa::flags_as_bits!();

    #[inline(always)]
    fn compare_lanes<T: Primitive>(comparison: Comparison, a: &[T; 16], b: &[T; 16]) -> u16 {
        macro_rules! in_halves {
            ($compare:ident) => {
                u16::from_le_bytes([
                    $compare(comparison, register(a, 0), register(b, 0)),
                    $compare(comparison, register(a, 1), register(b, 1)),
                ])
            };
        }
        match const { Class::of::<T>() } {
            Class::F32 => compare_f32(comparison, register(a, 0), register(b, 0)),
            Class::I32 => compare_i32(comparison, register(a, 0), register(b, 0)),
            Class::U32 => compare_u32(comparison, register(a, 0), register(b, 0)),
            Class::F64 => in_halves!(compare_f64),
            Class::I64 => in_halves!(compare_i64),
            Class::U64 => in_halves!(compare_u64),
            Class::Narrow => lanewise::compare::<Self, T>(comparison, a, b),
        }
    }

    /// LLVM 22 can give a wrong truth table to the one masked `vpternlog` that it makes of
    /// `a & K | b & !K` and a selection. Hiding where the lanes came from keeps the two apart.
    #[inline(always)]
    fn selectable<T: Primitive>(values: [T; 16]) -> [T; 16] {
        let first = opaque_avx512(register(&values, 0));
        if const { size_of::<T>() == 4 } {
            lanes(first)
        } else {
            lanes([first, opaque_avx512(register(&values, 1))])
        }
    }

    #[inline(always)]
    fn select_lanes<T: Primitive>(flags: u16, a: &[T; 16], b: &[T; 16]) -> [T; 16] {
        // Floats were made so when they were made of bits, and their arithmetic may take the mask.
        let (a, b) = if const { matches!(T::KIND, Kind::Float) } {
            (a, b)
        } else {
            (&Self::selectable(*a), &Self::selectable(*b))
        };
        if const { size_of::<T>() == 4 } {
            apply!(1 _mm512_mask_blend_ps; flags, *b, *a)
        } else {
            apply!(2 _mm512_mask_blend_pd; flags, *b, *a)
        }
    }

    #[inline(always)]
    fn try_truncate(a: [f32; 16]) -> Option<[i32; 16]> {
        Some(saturate::<Self>(a, apply!(1 _mm512_cvttps_epi32; a)))
    }

    #[inline(always)]
    fn try_resize<A: Primitive, B: Primitive>(a: [A; 16]) -> Option<[B; 16]> {
        Some(match const { (size_of::<A>(), size_of::<B>(), A::KIND) } {
            (1, 4, Kind::Signed) => apply!(1 _mm512_cvtepi8_epi32; a),
            (1, 4, _) => apply!(1 _mm512_cvtepu8_epi32; a),
            (2, 4, Kind::Signed) => apply!(1 _mm512_cvtepi16_epi32; a),
            (2, 4, _) => apply!(1 _mm512_cvtepu16_epi32; a),
            (4, 1, _) => apply!(1 _mm512_cvtepi32_epi8; a),
            (4, 2, _) => apply!(1 _mm512_cvtepi32_epi16; a),
            (4, 8, Kind::Signed) => apply!(2 _mm512_cvtepi32_epi64; a),
            (4, 8, _) => apply!(2 _mm512_cvtepu32_epi64; a),
            (8, 4, _) => apply!(2 _mm512_cvtepi64_epi32; a),
            _ => return None,
        })
    }
}

impl Shuffles for Avx512 {
    const IS_FAST: bool = true;

    #[inline(always)]
    fn shuffle<const CONTROL: i32>(a: [f32; 16], b: [f32; 16]) -> [f32; 16] {
        lanes(apply!(@register 0, _mm512_shuffle_ps::<CONTROL>; a, b))
    }

    #[inline(always)]
    fn join_fours(four: impl Fn(usize) -> [f32; 4]) -> [f32; 16] {
        let [a, b, c, d] = [four(0), four(1), four(2), four(3)];
        let low = apply!(@register 0, _mm512_broadcast_f32x4; a);
        let low = apply!(@register 0, _mm512_insertf32x4::<1>; low, b);
        let low = apply!(@register 0, _mm512_insertf32x4::<2>; low, c);
        lanes(apply!(@register 0, _mm512_insertf32x4::<3>; low, d))
    }

    #[inline(always)]
    fn four(sixteen: [f32; 16], q: usize) -> [f32; 4] {
        lanes(match q {
            0 => apply!(@register 0, _mm512_extractf32x4_ps::<0>; sixteen),
            1 => apply!(@register 0, _mm512_extractf32x4_ps::<1>; sixteen),
            2 => apply!(@register 0, _mm512_extractf32x4_ps::<2>; sixteen),
            _ => apply!(@register 0, _mm512_extractf32x4_ps::<3>; sixteen),
        })
    }

    #[inline(always)]
    fn read_lanes(bytes: &[u8]) -> [f32; 16] {
        read_masked(bytes)
    }

    #[inline(always)]
    fn write_lanes(floats: [f32; 16], bytes: &mut [u8]) {
        write_masked(floats, bytes);
    }

    #[inline(always)]
    fn transpose_fours([a, b, c, d]: [[f32; 16]; 4]) -> [[f32; 16]; 4] {
        let (ab_low, ab_high) = (shuffle_fours::<0x44>(a, b), shuffle_fours::<0xEE>(a, b));
        let (cd_low, cd_high) = (shuffle_fours::<0x44>(c, d), shuffle_fours::<0xEE>(c, d));
        [
            shuffle_fours::<0x88>(ab_low, cd_low),
            shuffle_fours::<0xDD>(ab_low, cd_low),
            shuffle_fours::<0x88>(ab_high, cd_high),
            shuffle_fours::<0xDD>(ab_high, cd_high),
        ]
    }

    #[inline(always)]
    fn fixed_flags(bits: u16) -> u16 {
        opaque(bits.into()) as u16
    }

    spills_indices!();
    long_products!(16, _mm512_mul_epu32 _mm512_add_epi64 _mm512_shuffle_epi32);

    #[inline(always)]
    fn rotate(a: [f32; 16], by: usize) -> [f32; 16] {
        let sources = (lane_numbers::<Self>() + by as u32).0;
        apply!(1 _mm512_permutexvar_ps; sources, a)
    }

    const PERMUTES: bool = true;

    #[inline(always)]
    fn permute(a: [f32; 16], indices: [u32; 16]) -> [f32; 16] {
        // Written out, the compiler can cancel it against another; not so the intrinsic.
        let (a, mut permuted) = (Lanes::<f32, Self>(a).into_register().0, a);
        unrolled!(for lane in 0..16 => { permuted[lane] = a[indices[lane] as usize % 16] });
        Lanes::<f32, Self>(permuted).into_register().0
    }

    const LOOKS_UP: bool = true;

    #[inline(always)]
    fn look_up(numbers: &[f32; 32], indices: [u32; 16]) -> [f32; 16] {
        let (low, high): (__m512, __m512) = (register(numbers, 0), register(numbers, 1));
        lanes(apply!(@register 0, _mm512_permutex2var_ps; low, indices, high))
    }
}

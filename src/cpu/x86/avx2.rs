//! Eight lanes, on a CPU with AVX2 and FMA.

use core::arch::x86_64::*;

use super::forward::*;
use super::intrinsics::*;
use crate::cpu::InstructionSet;
use crate::cpu::shuffle::{Shuffles, lane_numbers};
use crate::number::lanes::isa::{Class, Isa, lanewise};
use crate::number::operation::{Binary, Comparison, Extreme, Logic, Unary};
use crate::number::{Backend, Kind, Primitive, Sealed};

#[derive(Clone, Copy, Debug)]
pub struct Avx2;

const SET: u8 = InstructionSet::Avx2 as u8;

impl Sealed for Avx2 {}

compare_by_predicate!(compare_ps _mm256_cmp_ps __m256 => __m256);
compare_by_predicate!(compare_pd _mm256_cmp_pd __m256d => __m256d);

#[inline(always)]
fn narrow(flags: [i64; 8]) -> [i32; 8] {
    let [low, high] = lanes(flags);
    let crossed = Avx2::shuffle::<0b10_00_10_00>(low, high);
    lanes(apply!(@register 0, _mm256_permute4x64_pd::<0b11_01_10_00>; crossed))
}

#[inline(always)]
fn widen(flags: [i32; 8]) -> [i64; 8] {
    lanes([
        apply!(@register 0, _mm256_cvtepi32_epi64; flags),
        apply!(@register 1, _mm256_cvtepi32_epi64; flags),
    ])
}

impl Isa for Avx2 {
    forward_to_intrinsics! {
        width 8, features "avx2,fma",
        f32 [_mm256_add_ps _mm256_sub_ps _mm256_mul_ps _mm256_div_ps _mm256_sqrt_ps _mm256_min_ps _mm256_max_ps]
        f64 [_mm256_add_pd _mm256_sub_pd _mm256_mul_pd _mm256_div_pd _mm256_sqrt_pd _mm256_min_pd _mm256_max_pd]
        integers [_mm256_add_epi32 _mm256_sub_epi32 _mm256_add_epi64 _mm256_sub_epi64]
        logic [_mm256_and_si256 _mm256_or_si256 _mm256_xor_si256]
        fused [_mm256_fmadd_ps _mm256_fmadd_pd] mul [_mm256_mullo_epi32]
        extremes [_mm256_min_epi32 _mm256_max_epi32 _mm256_min_epu32 _mm256_max_epu32]
        shifts [_mm256_sllv_epi32 _mm256_srlv_epi32 _mm256_srav_epi32 _mm256_sllv_epi64 _mm256_srlv_epi64]
    }

    flags_in_a_register! {
        8, _mm256_movemask_ps, _mm256_cvttps_epi32,
        floats [compare_ps compare_pd] integers [_mm256_cmpeq_epi32 _mm256_cmpgt_epi32]
        long [_mm256_cmpeq_epi64 _mm256_cmpgt_epi64]
        flags [_mm256_blendv_ps narrow widen]
    }

    #[inline(always)]
    fn kept_whole(flags: [i32; 8]) -> [i32; 8] {
        lanes(opaque_avx2(lanes(flags)))
    }

    #[inline(always)]
    fn try_resize<A: Primitive, B: Primitive>(a: [A; 8]) -> Option<[B; 8]> {
        const LOW_BYTES: [[u8; 4]; 8] = [[0, 4, 8, 12]; 8];
        const TWICE: [u32; 16] = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7];
        const LOW_HALVES: [[u8; 8]; 4] = [[0, 1, 4, 5, 8, 9, 12, 13]; 4];
        // Each word picks the two bytes of one number. An index of 0x80 gives a zero byte.
        const SPREAD: [u32; 8] = [
            0x8080_0100,
            0x8080_0302,
            0x8080_0504,
            0x8080_0706,
            0x8080_0908,
            0x8080_0b0a,
            0x8080_0d0c,
            0x8080_0f0e,
        ];
        Some(match const { (size_of::<A>(), size_of::<B>(), A::KIND) } {
            (1, 4, Kind::Signed) => apply!(1 _mm256_cvtepi8_epi32; padded(a)),
            (1, 4, _) => apply!(1 _mm256_cvtepu8_epi32; padded(a)),
            (4, 1, _) => {
                let fours = apply!(@register 0, _mm256_shuffle_epi8; a, LOW_BYTES);
                apply!(1 _mm256_permutevar8x32_epi32; fours, [[0, 4]; 4])
            }
            (2, 4, Kind::Signed) => apply!(1 _mm256_cvtepi16_epi32; a),
            // Unlike an extension, a shuffle merges with the one that narrowed the numbers.
            (2, 4, _) => {
                let twice = apply!(@register 0, _mm256_broadcastsi128_si256; a);
                apply!(1 _mm256_shuffle_epi8; twice, SPREAD)
            }
            (4, 2, _) => {
                let fours = apply!(@register 0, _mm256_shuffle_epi8; a, LOW_HALVES);
                apply!(1 _mm256_permute4x64_epi64::<0b10_00>; fours)
            }
            (4, 8, Kind::Signed) => apply!(2 _mm256_cvtepi32_epi64; a),
            // Taken from halves, equal lanes might not look equal to the compiler.
            (4, 8, _) => {
                let doubled: [u64; 8] = apply!(2 _mm256_permutevar8x32_epi32; [a; 2], TWICE);
                apply!(2 _mm256_and_si256; doubled, [0xffff_ffff_u64; 8])
            }
            (8, 4, _) => lanes(narrow(lanes(a))),
            _ => return None,
        })
    }
}

impl Shuffles for Avx2 {
    const IS_FAST: bool = true;

    #[inline(always)]
    fn shuffle<const CONTROL: i32>(a: [f32; 8], b: [f32; 8]) -> [f32; 8] {
        lanes(apply!(@register 0, _mm256_shuffle_ps::<CONTROL>; a, b))
    }

    #[inline(always)]
    fn join_fours(four: impl Fn(usize) -> [f32; 4]) -> [f32; 8] {
        let (low, high) = (four(0), four(1));
        lanes(apply!(@register 0, _mm256_set_m128; high, low))
    }

    #[inline(always)]
    fn four(eight: [f32; 8], q: usize) -> [f32; 4] {
        lanes(match q {
            0 => apply!(@register 0, _mm256_extractf128_ps::<0>; eight),
            _ => apply!(@register 0, _mm256_extractf128_ps::<1>; eight),
        })
    }

    spills_indices!();
    long_products!(8, _mm256_mul_epu32 _mm256_add_epi64 _mm256_shuffle_epi32);

    #[inline(always)]
    fn rotate(a: [f32; 8], by: usize) -> [f32; 8] {
        let sources = (lane_numbers::<Self>() + by as u32).0;
        apply!(1 _mm256_permutevar8x32_ps; a, sources)
    }

    const PERMUTES: bool = true;

    #[inline(always)]
    fn permute(a: [f32; 8], indices: [u32; 16]) -> [f32; 8] {
        lanes(apply!(@register 0, _mm256_permutevar8x32_ps; a, indices))
    }
}

//! The one way to an instruction that the CPU may lack.
//!
//! Type inference lets safe code reach any type that a `fuse!` body sees, so hiding the lane types
//! would prove nothing. Instead every instruction is behind [`require`], which costs nothing in a
//! body. The macros require the `SET` of the file that uses them, which names no other intrinsics.
#![allow(unsafe_code)]

use core::arch::asm;
use core::arch::x86_64::{__m128, __m256i, __m512, _mm512_mask_storeu_ps, _mm512_maskz_loadu_ps};
use core::sync::atomic::{AtomicU8, Ordering};

use crate::batch::span::Unaligned;
use crate::cpu::InstructionSet;
use crate::number::unrolled;

/// The best set that the CPU is known to have. It only ever grows.
static KNOWN: AtomicU8 = AtomicU8::new(InstructionSet::Sse2 as u8);

/// Asks the CPU for its best set, and lets the lanes of that and the lesser ones compute.
pub fn best_supported() -> InstructionSet {
    use std::is_x86_feature_detected as has;
    let best = if !(has!("avx2") && has!("fma")) {
        InstructionSet::Sse2
    } else if has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl") {
        InstructionSet::Avx512
    } else {
        InstructionSet::Avx2
    };
    KNOWN.store(best as u8, Ordering::SeqCst);
    best
}

/// Panics unless the CPU is known to have the [`InstructionSet`] `SET`.
///
/// The compiler takes the answer for a constant, so it keeps only the first check in a function:
/// in a body, that of [`enter_with`].
#[inline(always)]
pub fn require<const SET: u8>() {
    if const { SET > InstructionSet::Sse2 as u8 } {
        let known: u32;
        #[allow(clippy::pointers_in_nomem_asm_block, reason = "see below")]
        // SAFETY: this is an atomic load of a static. `nomem` lets the compiler move and merge it,
        // which can only give an older value, and each is a set that the CPU has.
        unsafe {
            asm!(
                "movzx {known:e}, byte ptr [{address}]",
                address = in(reg) &raw const KNOWN,
                known = lateout(reg) known,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        if known < SET as u32 {
            refuse();
        }
    }
}

#[cold]
fn refuse() -> ! {
    panic!("these lanes need an instruction set that `fuse!` has not found on this CPU")
}

/// Implements `Isa::enter` and `Isa::enter_inline` for the set with these features.
macro_rules! enter_with {
    ($features:literal) => {
        // The compiler ignores `inline(never)` beside `target_feature`, so it stands out here.
        #[inline(never)]
        #[allow(unsafe_code)]
        fn enter<V>(code: impl FnOnce() -> V) -> V {
            #[target_feature(enable = $features)]
            fn with_features<V>(code: impl FnOnce() -> V) -> V {
                // Aligns the stack, or each spilled register may straddle two cache lines.
                core::hint::black_box(&mut core::mem::MaybeUninit::<__m512>::uninit());
                require::<SET>();
                code()
            }
            require::<SET>();
            // SAFETY: the CPU has the features.
            unsafe { with_features(code) }
        }

        #[inline(always)]
        fn enter_small<V>(code: impl FnOnce() -> V) -> V {
            Self::enter_inline(code)
        }

        #[inline(always)]
        #[allow(unsafe_code)]
        fn enter_inline<V>(code: impl FnOnce() -> V) -> V {
            #[inline]
            #[target_feature(enable = $features)]
            fn with_features<V>(code: impl FnOnce() -> V) -> V {
                require::<SET>();
                code()
            }
            require::<SET>();
            // SAFETY: the CPU has the features.
            unsafe { with_features(code) }
        }
    };
}
pub(super) use enter_with;

/// Applies an intrinsic to lanes of 32 bits, which fill one register, or of 64, which fill two.
macro_rules! apply {
    (1 $intrinsic:expr; $($operand:expr),+) => {
        lanes(apply!(@register 0, $intrinsic; $($operand),+))
    };
    (2 $intrinsic:expr; $($operand:expr),+) => {
        lanes([
            apply!(@register 0, $intrinsic; $($operand),+),
            apply!(@register 1, $intrinsic; $($operand),+),
        ])
    };
    (@register $index:literal, $intrinsic:expr; $($operand:expr),+) => {{
        require::<SET>();
        #[allow(unsafe_code)]
        // SAFETY: the CPU has the set, and these intrinsics touch no memory.
        unsafe { $intrinsic($(register(&$operand, $index)),+) }
    }};
}
pub(super) use apply;

/// Reads the `index`th register's worth of `lanes`.
#[inline(always)]
pub fn register<R: Copy, A: Copy>(lanes: &A, index: usize) -> R {
    assert!(index < const { size_of::<A>() / size_of::<R>() });
    // SAFETY: the read is in bounds, and callers pass only registers and arrays of numbers, which
    // take any bits.
    unsafe { (*(lanes as *const A as *const Unaligned<[R; 4]>)).0[index] }
}

/// Reads all of `registers` as lanes.
#[inline(always)]
pub fn lanes<A: Copy, R: Copy>(registers: R) -> A {
    register(&registers, 0)
}

#[inline(always)]
fn lanes_within(bytes: &[u8]) -> u16 {
    ((1_u32 << (bytes.len() / 4).min(16)) - 1) as u16
}

/// Reads as many of 16 lanes as `bytes` holds, with zero in the rest.
#[inline(always)]
pub fn read_masked(bytes: &[u8]) -> [f32; 16] {
    require::<{ InstructionSet::Avx512 as u8 }>();
    // SAFETY: the CPU has the set, and only lanes within the slice are read.
    lanes(unsafe { _mm512_maskz_loadu_ps(lanes_within(bytes), bytes.as_ptr().cast()) })
}

/// Writes as many of 16 lanes as `bytes` holds.
#[inline(always)]
pub fn write_masked(floats: [f32; 16], bytes: &mut [u8]) {
    require::<{ InstructionSet::Avx512 as u8 }>();
    // SAFETY: the CPU has the set, and only lanes within the slice are written.
    unsafe { _mm512_mask_storeu_ps(bytes.as_mut_ptr().cast(), lanes_within(bytes), lanes(floats)) }
}

/// Stores 32 bytes at a time. On Intel, the upper half of a store of 64 is not forwarded to a load.
#[inline(always)]
pub fn store_in_pieces<A: bytemuck::Pod>(lanes: A, memory: &mut A) {
    assert!(size_of::<A>().is_multiple_of(32));
    unrolled!(few piece in 0..size_of::<A>() / 32 => {
        let place = (&raw mut *memory).cast::<__m256i>().wrapping_add(piece);
        assert!(place.is_aligned());
        // SAFETY: the piece is aligned and lies within `memory`, which takes any bits.
        unsafe { place.write_volatile(register(&lanes, piece)) };
    });
}

/// Returns `bits`, which the compiler cannot see.
#[inline(always)]
pub fn opaque(mut bits: usize) -> usize {
    // SAFETY: it does nothing.
    unsafe { asm!("/* {} */", inout(reg) bits, options(pure, nomem, nostack, preserves_flags)) };
    bits
}

/// Declares functions that return their register, which the compiler cannot see.
macro_rules! opaque_registers {
    ($($name:ident: $Register:ty, $class:ident, $set:ident, $feature:literal;)+) => {$(
        #[inline(always)]
        pub fn $name(register: $Register) -> $Register {
            #[inline]
            #[target_feature(enable = $feature)]
            fn hide(mut register: $Register) -> $Register {
                // SAFETY: it does nothing.
                unsafe {
                    asm!("/* {} */", inout($class) register, options(pure, nomem, nostack, preserves_flags));
                }
                register
            }
            require::<{ InstructionSet::$set as u8 }>();
            // SAFETY: the CPU has the set.
            unsafe { hide(register) }
        }
    )+};
}
opaque_registers! {
    opaque_sse2: __m128, xmm_reg, Sse2, "sse2";
    opaque_avx2: __m256i, ymm_reg, Avx2, "avx2";
    opaque_avx512: __m512, zmm_reg, Avx512, "avx512f";
}

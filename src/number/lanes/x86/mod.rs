//! Lanes in the registers of SSE2, AVX2 and AVX-512.
//!
//! Type inference lets safe code reach any type that a `fuse!` body sees, so hiding these would
//! prove nothing. Instead every instruction is behind [`require`], which costs nothing in a body.
#![allow(unsafe_code)]

mod avx2;
mod avx512;
mod sse2;

pub use avx2::Avx2;
pub use avx512::Avx512;
pub use sse2::Sse2;

use core::sync::atomic::{AtomicU8, Ordering};

use super::isa::Isa;
use super::{Backend, Lanes};
use crate::number::operation::{Binary, Logic};
use crate::number::{Kind, Mask, Number, Primitive};

/// The lanes of the widest set that the CPU is known to have. It only ever grows.
static KNOWN_WIDTH: AtomicU8 = AtomicU8::new(4);

/// Asks the CPU for the lanes of its widest set, and lets those that it has compute.
pub fn widest() -> usize {
    use std::is_x86_feature_detected as has;
    let width = if !(has!("avx2") && has!("fma")) {
        Sse2::WIDTH
    } else if has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl") {
        Avx512::WIDTH
    } else {
        Avx2::WIDTH
    };
    KNOWN_WIDTH.store(width as u8, Ordering::SeqCst);
    width
}

/// Panics unless the CPU is known to have the set `I`.
///
/// The compiler takes the answer for a constant, so it keeps only the first check in a function:
/// in a body, that of [`Isa::enter`].
#[inline(always)]
fn require<I: Isa>() {
    if const { I::WIDTH > Sse2::WIDTH } {
        let known: u32;
        #[allow(clippy::pointers_in_nomem_asm_block, reason = "see below")]
        // SAFETY: this is an atomic load of a static. `nomem` lets the compiler move and merge it,
        // which can only give an older value, and each is a width that the CPU has.
        unsafe {
            core::arch::asm!(
                "movzx {known:e}, byte ptr [{address}]",
                address = in(reg) &raw const KNOWN_WIDTH,
                known = lateout(reg) known,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        if known < I::WIDTH as u32 {
            refuse();
        }
    }
}

#[cold]
fn refuse() -> ! {
    panic!("these lanes need an instruction set that `fuse!` has not found on this CPU")
}

/// Reads the `index`th register's worth of `lanes`.
#[inline(always)]
fn register<R: Copy, A: Copy>(lanes: &A, index: usize) -> R {
    assert!((index + 1) * size_of::<R>() <= size_of::<A>());
    // SAFETY: the read is in bounds, and callers pass only registers and arrays of numbers, which
    // take any bits.
    unsafe { (lanes as *const A).cast::<R>().add(index).read_unaligned() }
}

/// Reads all of `registers` as lanes.
#[inline(always)]
fn lanes<A: Copy, R: Copy>(registers: R) -> A {
    register(&registers, 0)
}

/// Takes each count modulo the width, as `wrapping_shl` does and the instructions do not.
#[inline(always)]
fn shift_counts<T: Primitive, const WIDTH: usize>(mut counts: [T; WIDTH]) -> [T; WIDTH] {
    let (highest, mut lane) = (T::from_i64(8 * size_of::<T>() as i64 - 1), 0);
    while lane < WIDTH {
        counts[lane] = T::binary(Binary::Logic(Logic::And), counts[lane], highest);
        lane += 1;
    }
    counts
}

/// Applies an intrinsic to lanes of 32 bits, which fill one register, or of 64, which fill two.
macro_rules! apply {
    (1 $intrinsic:expr; $($operand:expr),+) => {
        Some(super::lanes(apply!(@register 0, $intrinsic; $($operand),+)))
    };
    (2 $intrinsic:expr; $($operand:expr),+) => {
        Some(super::lanes([
            apply!(@register 0, $intrinsic; $($operand),+),
            apply!(@register 1, $intrinsic; $($operand),+),
        ]))
    };
    (@register $index:literal, $intrinsic:expr; $($operand:expr),+) => {{
        super::require::<Set>();
        // SAFETY: the CPU has `Set`, whose intrinsics are the only ones that its file names.
        unsafe { $intrinsic($(super::register(&$operand, $index)),+) }
    }};
}
use apply;

/// The items of `Isa` that differ between the sets only in the names of their intrinsics.
macro_rules! forward_to_intrinsics {
    (
        width $width:literal, features $features:literal,
        f32 [$add_ps:ident $sub_ps:ident $mul_ps:ident $div_ps:ident $sqrt_ps:ident $shuffle:ident]
        f64 [$add_pd:ident $sub_pd:ident $mul_pd:ident $div_pd:ident $sqrt_pd:ident]
        integers [$add32:ident $sub32:ident $add64:ident $sub64:ident]
        logic [$and:ident $or:ident $xor:ident]
        $(
            fused [$fused_ps:ident $fused_pd:ident] mul [$mul32:ident]
            shifts [$shl32:ident $shr32:ident $sar32:ident $shl64:ident $shr64:ident]
        )?
    ) => {
        const WIDTH: usize = $width;
        const SHUFFLES: bool = true;
        type Array<T: Primitive> = [T; $width];

        // The compiler ignores `inline(never)` beside `target_feature`, so it stands out here.
        #[inline(never)]
        fn enter<V>(code: impl FnOnce() -> V) -> V {
            #[target_feature(enable = $features)]
            fn with_features<V>(code: impl FnOnce() -> V) -> V {
                // Aligns the stack, or each spilled register may straddle two cache lines.
                core::hint::black_box(&mut core::mem::MaybeUninit::<__m512>::uninit());
                super::require::<Set>();
                code()
            }
            super::require::<Set>();
            // SAFETY: the CPU has the features.
            unsafe { with_features(code) }
        }

        #[inline(always)]
        fn try_unary<T: Primitive>(operation: Unary, a: [T; $width]) -> Option<[T; $width]> {
            let sign = [T::unary(Unary::Neg, T::ZERO); $width];
            match const { Class::of::<T>() } {
                Class::F32 => match operation {
                    Unary::Sqrt => apply!(1 $sqrt_ps; a),
                    Unary::Neg => apply!(1 $xor; a, sign),
                    _ => apply!(1 $and; a, [i32::MAX; $width]),
                },
                Class::F64 => match operation {
                    Unary::Sqrt => apply!(2 $sqrt_pd; a),
                    Unary::Neg => apply!(2 $xor; a, sign),
                    _ => apply!(2 $and; a, [i64::MAX; $width]),
                },
                _ => None,
            }
        }

        #[inline(always)]
        fn try_binary<T: Primitive>(
            operation: Binary,
            [a, b]: [[T; $width]; 2],
        ) -> Option<[T; $width]> {
            match const { Class::of::<T>() } {
                Class::F32 => match operation {
                    Binary::Add => apply!(1 $add_ps; a, b),
                    Binary::Sub => apply!(1 $sub_ps; a, b),
                    Binary::Mul => apply!(1 $mul_ps; a, b),
                    _ => apply!(1 $div_ps; a, b),
                },
                Class::F64 => match operation {
                    Binary::Add => apply!(2 $add_pd; a, b),
                    Binary::Sub => apply!(2 $sub_pd; a, b),
                    Binary::Mul => apply!(2 $mul_pd; a, b),
                    _ => apply!(2 $div_pd; a, b),
                },
                Class::I32 | Class::U32 => {
                    match operation {
                        Binary::Add => apply!(1 $add32; a, b),
                        Binary::Sub => apply!(1 $sub32; a, b),
                        Binary::Logic(Logic::And) => apply!(1 $and; a, b),
                        Binary::Logic(Logic::Or) => apply!(1 $or; a, b),
                        Binary::Logic(Logic::Xor) => apply!(1 $xor; a, b),
                        $(
                            Binary::Mul => apply!(1 $mul32; a, b),
                            Binary::Shl => apply!(1 $shl32; a, super::shift_counts(b)),
                            Binary::Shr if T::KIND == Kind::Signed => apply!(1 $sar32; a, super::shift_counts(b)),
                            Binary::Shr => apply!(1 $shr32; a, super::shift_counts(b)),
                        )?
                        _ => None,
                    }
                }
                Class::I64 | Class::U64 => match operation {
                    Binary::Add => apply!(2 $add64; a, b),
                    Binary::Sub => apply!(2 $sub64; a, b),
                    Binary::Logic(Logic::And) => apply!(2 $and; a, b),
                    Binary::Logic(Logic::Or) => apply!(2 $or; a, b),
                    Binary::Logic(Logic::Xor) => apply!(2 $xor; a, b),
                    $(
                        Binary::Shl => apply!(2 $shl64; a, super::shift_counts(b)),
                        Binary::Shr if T::KIND == Kind::Unsigned => apply!(2 $shr64; a, super::shift_counts(b)),
                    )?
                    _ => None,
                },
                Class::Narrow => None,
            }
        }

        $(
            #[inline(always)]
            fn try_fused<T: Primitive>([a, b, c]: [[T; $width]; 3]) -> Option<[T; $width]> {
                match const { Class::of::<T>() } {
                    Class::F32 => apply!(1 $fused_ps; a, b, c),
                    Class::F64 => apply!(2 $fused_pd; a, b, c),
                    _ => None,
                }
            }
        )?

        #[inline(always)]
        fn shuffle<const PICKS: i32>(a: [f32; $width], b: [f32; $width]) -> [f32; $width] {
            super::lanes(apply!(@register 0, $shuffle::<PICKS>; a, b))
        }
    };
}
use forward_to_intrinsics;

/// The items of `Isa` for a set whose flags are a register of 32-bit lanes, all ones or all zeros.
///
/// `$compare` and `$select` work on one register; `$narrow` and `$widen` turn the flags of two
/// registers of 64-bit lanes into those of one, and back.
macro_rules! flags_in_a_register {
    (
        $width:literal, $movemask:ident, $truncate:ident,
        floats [$compare_ps:ident $compare_pd:ident] integers [$equal32:ident $greater32:ident]
        $(long [$equal64:ident $greater64:ident])?
        flags [$select:ident $narrow:ident $widen:ident]
    ) => {
        type Flags = [i32; $width];

        const ALL: Self::Flags = [-1; $width];
        const NONE: Self::Flags = [0; $width];

        #[inline(always)]
        fn flags_to_bits(flags: Self::Flags) -> u16 {
            apply!(@register 0, $movemask; flags) as u16
        }

        #[inline(always)]
        fn flags_from_bits(bits: u16) -> Self::Flags {
            let own_bit: [i32; $width] = super::lanes(const { [1, 2, 4, 8, 16, 32, 64, 128] });
            let kept = Self::combine_flags(Logic::And, [bits as i32; $width], own_bit);
            super::lanes(apply!(@register 0, $equal32; kept, own_bit))
        }

        #[inline(always)]
        fn combine_flags(operation: Logic, a: Self::Flags, b: Self::Flags) -> Self::Flags {
            <Self as Backend>::binary::<i32>(Binary::Logic(operation), a, b)
        }

        #[inline(always)]
        fn try_compare<T: Primitive>(
            comparison: Comparison,
            [a, b]: [[T; $width]; 2],
        ) -> Option<Self::Flags> {
            match const { Class::of::<T>() } {
                Class::F32 => {
                    Some(super::lanes($compare_ps(comparison, super::lanes(a), super::lanes(b))))
                }
                Class::F64 => Some($narrow(super::lanes([
                    $compare_pd(comparison, super::register(&a, 0), super::register(&b, 0)),
                    $compare_pd(comparison, super::register(&a, 1), super::register(&b, 1)),
                ]))),
                Class::I32 | Class::U32 => {
                    let [a, b] = super::in_signed_order::<Self, T>([a, b]);
                    match comparison {
                        Comparison::Equal => apply!(1 $equal32; a, b),
                        Comparison::Less => apply!(1 $greater32; b, a),
                        Comparison::LessOrEqual => {
                            Some(Self::combine_flags(Logic::Xor, apply!(1 $greater32; a, b)?, Self::ALL))
                        }
                    }
                }
                $(
                    Class::I64 | Class::U64 => {
                        let [a, b] = super::in_signed_order::<Self, T>([a, b]);
                        Some(match comparison {
                            Comparison::Equal => $narrow(apply!(2 $equal64; a, b)?),
                            Comparison::Less => $narrow(apply!(2 $greater64; b, a)?),
                            Comparison::LessOrEqual => {
                                let greater = $narrow(apply!(2 $greater64; a, b)?);
                                Self::combine_flags(Logic::Xor, greater, Self::ALL)
                            }
                        })
                    }
                )?
                _ => None,
            }
        }

        #[inline(always)]
        fn try_select<T: Primitive>(
            flags: Self::Flags,
            [a, b]: [[T; $width]; 2],
        ) -> Option<[T; $width]> {
            if const { size_of::<T>() == 4 } {
                apply!(1 $select; b, a, flags)
            } else {
                let flags = $widen(flags);
                apply!(2 $select; b, a, flags)
            }
        }

        #[inline(always)]
        fn try_truncate(a: [f32; $width]) -> Option<[i32; $width]> {
            Some(super::saturate::<Self>(a, apply!(1 $truncate; a)?))
        }
    };
}
use flags_in_a_register;

/// Flips the top bit of unsigned lanes, so that a signed comparison orders them.
#[inline(always)]
fn in_signed_order<I: Isa, T: Primitive>([a, b]: [I::Array<T>; 2]) -> [I::Array<T>; 2] {
    if const { matches!(T::KIND, Kind::Signed) } {
        return [a, b];
    }
    let top_bit = I::splat(T::cast_from_u64(1 << (8 * size_of::<T>() - 1)));
    let flip = Binary::Logic(Logic::Xor);
    [I::binary::<T>(flip, a, top_bit), I::binary::<T>(flip, b, top_bit)]
}

/// Turns the instruction's result, `i32::MIN` for whatever is out of range, into that of `as`.
#[inline(always)]
fn saturate<I: Isa>(floats: I::Array<f32>, truncated: I::Array<i32>) -> I::Array<i32> {
    let (floats, truncated) = (Lanes::<f32, I>(floats), Lanes::<i32, I>(truncated));
    let in_range = floats.cmpge(2_147_483_648.0).select(Lanes::<i32, I>::MAX, truncated);
    floats.cmpeq(floats).select(in_range, 0).0
}

/// Declares a comparison of one register by an intrinsic that takes the predicate as a constant.
macro_rules! compare_by_predicate {
    ($name:ident $intrinsic:ident $Register:ty => $Flags:ty) => {
        super::compare_by_predicate!(
            $name $intrinsic $Register => $Flags: _CMP_EQ_OQ _CMP_LT_OQ _CMP_LE_OQ
        );
    };
    ($name:ident $intrinsic:ident $Register:ty => $Flags:ty: $equal:ident $less:ident $at_most:ident) => {
        #[inline(always)]
        fn $name(comparison: Comparison, a: $Register, b: $Register) -> $Flags {
            match comparison {
                Comparison::Equal => apply!(@register 0, $intrinsic::<$equal>; a, b),
                Comparison::Less => apply!(@register 0, $intrinsic::<$less>; a, b),
                Comparison::LessOrEqual => apply!(@register 0, $intrinsic::<$at_most>; a, b),
            }
        }
    };
}
use compare_by_predicate;

//! Four lanes in the registers that every CPU of the target has, through `wide`.

use bytemuck::Pod;
use wide::{f32x4, f64x4, i32x4, i64x4, u32x4, u64x4};

use super::isa::{Class, Isa, lanewise};
use crate::number::operation::{Binary, Comparison, Extreme, Logic, Unary};
use crate::number::{Primitive, Sealed};

/// The back end of batches on NEON and WebAssembly, and of a single vector's elements anywhere.
#[derive(Clone, Copy, Debug)]
pub struct Simd128;

impl Sealed for Simd128 {}

const IS_NEON: bool = cfg!(all(target_arch = "aarch64", target_feature = "neon"));

/// `bytemuck::cast`, which with debug assertions goes through memory to reach a more aligned type.
#[inline(always)]
fn cast<A: Pod, B: Pod>(value: A) -> B {
    #[repr(align(32))]
    struct Aligned<A>(A);
    *bytemuck::cast_ref(&Aligned(value).0)
}

/// Evaluates `$result` with the operands as the register for `$T`, or `$otherwise` if none is listed.
macro_rules! in_registers {
    ($T:ty as $($Class:pat => $Register:ty),+; |$($operand:ident),+| $result:expr, else $otherwise:expr) => {
        in_registers!(@each $T, [$($Class => $Register),+], ($($operand),+), $result, $otherwise)
    };
    (@each $T:ty, [$($Class:pat => $Register:ty),+], $operands:tt, $result:expr, $otherwise:expr) => {
        match const { Class::of::<$T>() } {
            $($Class => in_registers!(@one $Register, $operands, $result),)+
            _ => $otherwise,
        }
    };
    (@one $Register:ty, ($($operand:ident),+), $result:expr) => {{
        $(let $operand: $Register = cast(*$operand);)+
        cast($result)
    }};
}

macro_rules! in_floats {
    ($T:ty, $($formula:tt)+) => {
        in_registers!($T as Class::F32 => f32x4, Class::F64 => f64x4; $($formula)+)
    };
}

macro_rules! in_integers {
    ($T:ty, $($formula:tt)+) => {
        in_registers!(
            $T as Class::I32 => i32x4, Class::U32 => u32x4, Class::I64 => i64x4, Class::U64 => u64x4;
            $($formula)+
        )
    };
}

impl Isa for Simd128 {
    const WIDTH: usize = 4;
    type Array<T: Primitive> = [T; 4];
    type Flags = i32x4;

    const ALL: i32x4 = i32x4::splat(-1);
    const NONE: i32x4 = i32x4::splat(0);

    #[inline(always)]
    fn flags_to_bits(flags: i32x4) -> u16 {
        flags.to_bitmask() as u16
    }

    #[inline(always)]
    fn flags_from_bits(bits: u16) -> i32x4 {
        let own_bit = i32x4::from_array([1, 2, 4, 8]);
        (i32x4::splat(bits.into()) & own_bit).simd_eq(own_bit)
    }

    #[inline(always)]
    fn combine_flags(operation: Logic, a: i32x4, b: i32x4) -> i32x4 {
        operation.apply(a, b)
    }

    #[inline(always)]
    fn any(flags: i32x4) -> bool {
        flags.any()
    }

    #[inline(always)]
    fn all(flags: i32x4) -> bool {
        flags.all()
    }

    #[inline(never)]
    fn enter<V>(code: impl FnOnce() -> V) -> V {
        code()
    }

    #[inline(always)]
    fn unary_lanes<T: Primitive>(operation: Unary, a: &[T; 4]) -> [T; 4] {
        in_floats!(T, |a| match operation {
            Unary::Sqrt => a.sqrt(),
            Unary::Neg => -a,
            _ => a.abs(),
        }, else lanewise::unary::<Self, T>(operation, a))
    }

    #[inline(always)]
    fn binary_lanes<T: Primitive>(operation: Binary, a: &[T; 4], b: &[T; 4]) -> [T; 4] {
        if const { Class::of::<T>().is_float() } {
            return in_floats!(T, |a, b| match operation {
                Binary::Add => a + b,
                Binary::Sub => a - b,
                Binary::Mul => a * b,
                _ => a / b,
            }, else unreachable!());
        }
        let (first, second) = (a, b);
        in_integers!(T, |a, b| match operation {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Logic(logic) => logic.apply(a, b),
            _ => return lanewise::binary::<Self, T>(operation, first, second),
        }, else lanewise::binary::<Self, T>(operation, a, b))
    }

    #[inline(always)]
    fn fused_lanes<T: Primitive>(a: &[T; 4], b: &[T; 4], c: &[T; 4]) -> [T; 4] {
        // Elsewhere `wide` may round twice.
        if !IS_NEON {
            return lanewise::fused::<Self, T>(a, b, c);
        }
        in_floats!(T, |a, b, c| a.mul_add(b, c), else lanewise::fused::<Self, T>(a, b, c))
    }

    #[inline(always)]
    fn try_extreme<T: Primitive>(extreme: Extreme, a: &[T; 4], b: &[T; 4]) -> Option<[T; 4]> {
        if const { !Class::of::<T>().is_float() } {
            return Some(
                in_registers!(T as Class::I32 => i32x4, Class::U32 => u32x4; |a, b| match extreme {
                Extreme::Least => a.min(b),
                Extreme::Greatest => a.max(b),
            }, else return None),
            );
        }
        cfg_select! {
            target_feature = "sse2" => Some(float_extreme(extreme, *a, *b)),
            _ => None,
        }
    }

    #[inline(always)]
    fn compare_lanes<T: Primitive>(comparison: Comparison, a: &[T; 4], b: &[T; 4]) -> i32x4 {
        let flags: [T; 4] = if const { Class::of::<T>().is_float() } {
            // See `MISREADS_CHOICES`. `min` ignores a NaN in `a`, and `b` is not below itself.
            in_floats!(T, |a, b| match comparison {
                Comparison::Equal => a.simd_eq(b),
                Comparison::Less if IS_NEON => a.min(b).simd_lt(b),
                Comparison::LessOrEqual if IS_NEON => a.min(b).simd_lt(b) | a.simd_eq(b),
                Comparison::Less => a.simd_lt(b),
                Comparison::LessOrEqual => a.simd_le(b),
            }, else unreachable!())
        } else {
            in_integers!(T, |a, b| match comparison {
                Comparison::Equal => a.simd_eq(b),
                Comparison::Less => a.simd_lt(b),
                Comparison::LessOrEqual => a.simd_le(b),
            }, else unreachable!())
        };
        if const { size_of::<T>() == 4 } {
            cast(flags)
        } else {
            let [x, _, y, _, z, _, w, _]: [i32; 8] = cast(flags);
            i32x4::from_array([x, y, z, w])
        }
    }

    #[inline(always)]
    fn select_lanes<T: Primitive>(flags: i32x4, &a: &[T; 4], &b: &[T; 4]) -> [T; 4] {
        if const { size_of::<T>() == 4 } {
            cast(cast::<_, f32x4>(flags).select::<f32x4>(cast(a), cast(b)))
        } else {
            let [x, y, z, w] = flags.to_array();
            cast(cast::<_, f64x4>([x, x, y, y, z, z, w, w]).select::<f64x4>(cast(a), cast(b)))
        }
    }

    #[inline(always)]
    fn try_truncate(a: [f32; 4]) -> Option<[i32; 4]> {
        Some(f32x4::from_array(a).trunc_int().to_array())
    }
}

/// x86 defines `minps` and its kin to return their second operand for NaN and for two zeros.
/// `wide`'s `fast_min` may return either, and the compiler does not find them in a selection.
#[cfg(target_feature = "sse2")]
#[inline(always)]
fn float_extreme<T: Primitive>(extreme: Extreme, a: [T; 4], b: [T; 4]) -> [T; 4] {
    macro_rules! choose {
        ($min:ident, $max:ident, $a:expr, $b:expr) => {
            match extreme {
                Extreme::Least => safe_arch::$min($a, $b),
                Extreme::Greatest => safe_arch::$max($a, $b),
            }
        };
    }
    if const { size_of::<T>() == 4 } {
        return cast(choose!(min_m128, max_m128, cast(a), cast(b)));
    }
    cfg_select! {
        target_feature = "avx" => cast(choose!(min_m256d, max_m256d, cast(a), cast(b))),
        _ => {{
            let [a, b]: [[safe_arch::m128d; 2]; 2] = [cast(a), cast(b)];
            cast([choose!(min_m128d, max_m128d, a[0], b[0]), choose!(min_m128d, max_m128d, a[1], b[1])])
        }}
    }
}

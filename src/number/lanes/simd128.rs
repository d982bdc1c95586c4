//! Four lanes in the registers that every CPU of the target has, through `wide`.

use bytemuck::cast;
use wide::{f32x4, f64x4, i32x4, i64x4, u32x4, u64x4};

use super::isa::{Class, Isa};
use crate::number::operation::{Binary, Comparison, Extreme, Logic, Unary};
use crate::number::{Primitive, Sealed};

/// The back end of batches on NEON and WebAssembly, and of a single vector's elements anywhere.
#[derive(Clone, Copy, Debug)]
pub struct Simd128;

impl Sealed for Simd128 {}

const IS_NEON: bool = cfg!(all(target_arch = "aarch64", target_feature = "neon"));

/// Evaluates `$result` with the operands as the register for `$T`, or gives `None` if none is listed.
macro_rules! in_registers {
    ($T:ty as $($Class:pat => $Register:ty),+; |$($operand:ident),+| $result:expr) => {
        in_registers!(@each $T, [$($Class => $Register),+], ($($operand),+), $result)
    };
    (@each $T:ty, [$($Class:pat => $Register:ty),+], $operands:tt, $result:expr) => {
        match const { Class::of::<$T>() } {
            $($Class => in_registers!(@one $Register, $operands, $result),)+
            _ => None,
        }
    };
    (@one $Register:ty, ($($operand:ident),+), $result:expr) => {{
        $(let $operand: $Register = cast($operand);)+
        Some(cast($result))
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
    fn try_unary<T: Primitive>(operation: Unary, a: [T; 4]) -> Option<[T; 4]> {
        in_floats!(T, |a| match operation {
            Unary::Sqrt => a.sqrt(),
            Unary::Neg => -a,
            _ => a.abs(),
        })
    }

    #[inline(always)]
    fn try_binary<T: Primitive>(operation: Binary, [a, b]: [[T; 4]; 2]) -> Option<[T; 4]> {
        if const { Class::of::<T>().is_float() } {
            return in_floats!(T, |a, b| match operation {
                Binary::Add => a + b,
                Binary::Sub => a - b,
                Binary::Mul => a * b,
                _ => a / b,
            });
        }
        in_integers!(T, |a, b| match operation {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Logic(logic) => logic.apply(a, b),
            _ => return None,
        })
    }

    #[inline(always)]
    fn try_fused<T: Primitive>([a, b, c]: [[T; 4]; 3]) -> Option<[T; 4]> {
        // Elsewhere `wide` may round twice.
        if IS_NEON { in_floats!(T, |a, b, c| a.mul_add(b, c)) } else { None }
    }

    #[inline(always)]
    fn try_extreme<T: Primitive>(extreme: Extreme, [a, b]: [[T; 4]; 2]) -> Option<[T; 4]> {
        if const { !Class::of::<T>().is_float() } {
            return in_registers!(T as Class::I32 => i32x4, Class::U32 => u32x4; |a, b| match extreme {
                Extreme::Least => a.min(b),
                Extreme::Greatest => a.max(b),
            });
        }
        // Only these instructions return their second operand for NaN.
        if !cfg!(target_feature = "sse2") {
            return None;
        }
        in_floats!(T, |a, b| match extreme {
            Extreme::Least => a.fast_min(b),
            Extreme::Greatest => a.fast_max(b),
        })
    }

    #[inline(always)]
    fn try_compare<T: Primitive>(comparison: Comparison, [a, b]: [[T; 4]; 2]) -> Option<i32x4> {
        let flags: [T; 4] = if const { Class::of::<T>().is_float() } {
            // See `MISREADS_CHOICES`. On NEON `fast_min` and `fast_max` keep a NaN.
            in_floats!(T, |a, b| match comparison {
                Comparison::Equal => a.simd_eq(b),
                Comparison::Less => if IS_NEON { a.fast_min(b) } else { a }.simd_lt(b),
                Comparison::LessOrEqual => if IS_NEON { a.fast_max(b) } else { a }.simd_le(b),
            })
        } else {
            in_integers!(T, |a, b| match comparison {
                Comparison::Equal => a.simd_eq(b),
                Comparison::Less => a.simd_lt(b),
                Comparison::LessOrEqual => a.simd_le(b),
            })
        }?;
        Some(if const { size_of::<T>() == 4 } {
            cast(flags)
        } else {
            let [x, _, y, _, z, _, w, _]: [i32; 8] = cast(flags);
            i32x4::from_array([x, y, z, w])
        })
    }

    #[inline(always)]
    fn try_select<T: Primitive>(flags: i32x4, [a, b]: [[T; 4]; 2]) -> Option<[T; 4]> {
        Some(if const { size_of::<T>() == 4 } {
            cast(cast::<_, f32x4>(flags).select::<f32x4>(cast(a), cast(b)))
        } else {
            let [x, y, z, w] = flags.to_array();
            cast(cast::<_, f64x4>([x, x, y, y, z, z, w, w]).select::<f64x4>(cast(a), cast(b)))
        })
    }

    #[inline(always)]
    fn try_truncate(a: [f32; 4]) -> Option<[i32; 4]> {
        Some(f32x4::from_array(a).trunc_int().to_array())
    }
}

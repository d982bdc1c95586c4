//! What the three sets do alike: macros that take the names of a set's intrinsics.

use crate::number::lanes::isa::Isa;
use crate::number::operation::{Binary, Logic};
use crate::number::{Backend, Kind, Lanes, Mask, Number, Primitive};

/// Takes each count modulo the width, as `wrapping_shl` does and the instructions do not.
#[inline(always)]
pub fn shift_counts<T: Primitive, const WIDTH: usize>(mut counts: [T; WIDTH]) -> [T; WIDTH] {
    let (highest, mut lane) = (T::from_i64(8 * size_of::<T>() as i64 - 1), 0);
    while lane < WIDTH {
        counts[lane] = T::binary(Binary::Logic(Logic::And), counts[lane], highest);
        lane += 1;
    }
    counts
}

/// Repeats narrow lanes until they fill at least 16 bytes.
#[inline(always)]
pub fn padded<A: Copy>(lanes: A) -> [A; 4] {
    [lanes; 4]
}

/// The items of `Isa` that differ between the sets only in the names of their intrinsics.
macro_rules! forward_to_intrinsics {
    (
        width $width:literal, features $features:literal,
        f32 [$add_ps:ident $sub_ps:ident $mul_ps:ident $div_ps:ident $sqrt_ps:ident $min_ps:ident $max_ps:ident]
        f64 [$add_pd:ident $sub_pd:ident $mul_pd:ident $div_pd:ident $sqrt_pd:ident $min_pd:ident $max_pd:ident]
        integers [$add32:ident $sub32:ident $add64:ident $sub64:ident]
        logic [$and:ident $or:ident $xor:ident]
        $(
            fused [$fused_ps:ident $fused_pd:ident] mul [$mul32:ident]
            extremes [$min_i32:ident $max_i32:ident $min_u32:ident $max_u32:ident]
            shifts [$shl32:ident $shr32:ident $sar32:ident $shl64:ident $shr64:ident]
        )?
    ) => {
        const WIDTH: usize = $width;
        type Array<T: Primitive> = [T; $width];

        enter_with!($features);

        #[inline(always)]
        fn unary_lanes<T: Primitive>(operation: Unary, a: &[T; $width]) -> [T; $width] {
            match const { Class::of::<T>() } {
                Class::F32 => match operation {
                    Unary::Sqrt => apply!(1 $sqrt_ps; *a),
                    Unary::Neg => apply!(1 $xor; *a, [i32::MIN; $width]),
                    _ => apply!(1 $and; *a, [i32::MAX; $width]),
                },
                Class::F64 => match operation {
                    Unary::Sqrt => apply!(2 $sqrt_pd; *a),
                    Unary::Neg => apply!(2 $xor; *a, [i64::MIN; $width]),
                    _ => apply!(2 $and; *a, [i64::MAX; $width]),
                },
                _ => lanewise::unary::<Self, T>(operation, a),
            }
        }

        #[inline(always)]
        fn binary_lanes<T: Primitive>(
            operation: Binary,
            a: &[T; $width],
            b: &[T; $width],
        ) -> [T; $width] {
            match const { Class::of::<T>() } {
                Class::F32 => match operation {
                    Binary::Add => apply!(1 $add_ps; *a, *b),
                    Binary::Sub => apply!(1 $sub_ps; *a, *b),
                    Binary::Mul => apply!(1 $mul_ps; *a, *b),
                    _ => apply!(1 $div_ps; *a, *b),
                },
                Class::F64 => match operation {
                    Binary::Add => apply!(2 $add_pd; *a, *b),
                    Binary::Sub => apply!(2 $sub_pd; *a, *b),
                    Binary::Mul => apply!(2 $mul_pd; *a, *b),
                    _ => apply!(2 $div_pd; *a, *b),
                },
                Class::I32 | Class::U32 => {
                    match operation {
                        Binary::Add => apply!(1 $add32; *a, *b),
                        Binary::Sub => apply!(1 $sub32; *a, *b),
                        Binary::Logic(Logic::And) => apply!(1 $and; *a, *b),
                        Binary::Logic(Logic::Or) => apply!(1 $or; *a, *b),
                        Binary::Logic(Logic::Xor) => apply!(1 $xor; *a, *b),
                        $(
                            Binary::Mul => apply!(1 $mul32; *a, *b),
                            Binary::Shl => apply!(1 $shl32; *a, shift_counts(*b)),
                            Binary::Shr if T::KIND == Kind::Signed => apply!(1 $sar32; *a, shift_counts(*b)),
                            Binary::Shr => apply!(1 $shr32; *a, shift_counts(*b)),
                        )?
                        _ => lanewise::binary::<Self, T>(operation, a, b),
                    }
                }
                Class::I64 | Class::U64 => match operation {
                    Binary::Add => apply!(2 $add64; *a, *b),
                    Binary::Sub => apply!(2 $sub64; *a, *b),
                    Binary::Logic(Logic::And) => apply!(2 $and; *a, *b),
                    Binary::Logic(Logic::Or) => apply!(2 $or; *a, *b),
                    Binary::Logic(Logic::Xor) => apply!(2 $xor; *a, *b),
                    $(
                        Binary::Shl => apply!(2 $shl64; *a, shift_counts(*b)),
                        Binary::Shr if T::KIND == Kind::Unsigned => apply!(2 $shr64; *a, shift_counts(*b)),
                    )?
                    _ => lanewise::binary::<Self, T>(operation, a, b),
                },
                // Lane by lane, the compiler takes eight bytes for one number, and masks off its carries.
                Class::Narrow => {
                    let (x, y) = (padded(*a), padded(*b));
                    match (operation, const { size_of::<T>() }) {
                        (Binary::Add, 1) => apply!(1 _mm_add_epi8; x, y),
                        (Binary::Sub, 1) => apply!(1 _mm_sub_epi8; x, y),
                        _ => lanewise::binary::<Self, T>(operation, a, b),
                    }
                }
            }
        }

        #[inline(always)]
        fn try_extreme<T: Primitive>(extreme: Extreme, a: &[T; $width], b: &[T; $width]) -> Option<[T; $width]> {
            match const { Class::of::<T>() } {
                Class::F32 => match extreme {
                    Extreme::Least => Some(apply!(1 $min_ps; *a, *b)),
                    Extreme::Greatest => Some(apply!(1 $max_ps; *a, *b)),
                },
                Class::F64 => match extreme {
                    Extreme::Least => Some(apply!(2 $min_pd; *a, *b)),
                    Extreme::Greatest => Some(apply!(2 $max_pd; *a, *b)),
                },
                $(
                    Class::I32 => match extreme {
                        Extreme::Least => Some(apply!(1 $min_i32; *a, *b)),
                        Extreme::Greatest => Some(apply!(1 $max_i32; *a, *b)),
                    },
                    Class::U32 => match extreme {
                        Extreme::Least => Some(apply!(1 $min_u32; *a, *b)),
                        Extreme::Greatest => Some(apply!(1 $max_u32; *a, *b)),
                    },
                )?
                _ => None,
            }
        }

        $(
            #[inline(always)]
            fn fused_lanes<T: Primitive>(a: &[T; $width], b: &[T; $width], c: &[T; $width]) -> [T; $width] {
                match const { Class::of::<T>() } {
                    Class::F32 => apply!(1 $fused_ps; *a, *b, *c),
                    Class::F64 => apply!(2 $fused_pd; *a, *b, *c),
                    _ => lanewise::fused::<Self, T>(a, b, c),
                }
            }
        )?
    };
}
pub(super) use forward_to_intrinsics;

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
            let own_bit: [i32; $width] = lanes(const { [1, 2, 4, 8, 16, 32, 64, 128] });
            let kept = Self::combine_flags(Logic::And, [bits as i32; $width], own_bit);
            lanes(apply!(@register 0, $equal32; kept, own_bit))
        }

        #[inline(always)]
        fn combine_flags(operation: Logic, a: Self::Flags, b: Self::Flags) -> Self::Flags {
            <Self as Backend>::binary::<i32>(Binary::Logic(operation), &a, &b)
        }

        #[inline(always)]
        fn compare_lanes<T: Primitive>(comparison: Comparison, a: &[T; $width], b: &[T; $width]) -> Self::Flags {
            match const { Class::of::<T>() } {
                Class::F32 => lanes($compare_ps(comparison, register(a, 0), register(b, 0))),
                Class::F64 => $narrow(lanes([
                    $compare_pd(comparison, register(a, 0), register(b, 0)),
                    $compare_pd(comparison, register(a, 1), register(b, 1)),
                ])),
                Class::I32 | Class::U32 => {
                    let [a, b] = in_signed_order::<Self, T>(a, b);
                    match comparison {
                        Comparison::Equal => apply!(1 $equal32; a, b),
                        Comparison::Less => apply!(1 $greater32; b, a),
                        Comparison::LessOrEqual => {
                            Self::combine_flags(Logic::Xor, apply!(1 $greater32; a, b), Self::ALL)
                        }
                    }
                }
                $(
                    Class::I64 | Class::U64 => {
                        let [a, b] = in_signed_order::<Self, T>(a, b);
                        match comparison {
                            Comparison::Equal => $narrow(apply!(2 $equal64; a, b)),
                            Comparison::Less => $narrow(apply!(2 $greater64; b, a)),
                            Comparison::LessOrEqual => {
                                let greater = $narrow(apply!(2 $greater64; a, b));
                                Self::combine_flags(Logic::Xor, greater, Self::ALL)
                            }
                        }
                    }
                )?
                _ => lanewise::compare::<Self, T>(comparison, a, b),
            }
        }

        #[inline(always)]
        fn select_lanes<T: Primitive>(flags: Self::Flags, a: &[T; $width], b: &[T; $width]) -> [T; $width] {
            if const { size_of::<T>() == 4 } {
                apply!(1 $select; *b, *a, flags)
            } else {
                let flags = $widen(flags);
                apply!(2 $select; *b, *a, flags)
            }
        }

        #[inline(always)]
        fn try_truncate(a: [f32; $width]) -> Option<[i32; $width]> {
            Some(saturate::<Self>(a, apply!(1 $truncate; a)))
        }
    };
}
pub(super) use flags_in_a_register;

/// The items of `Shuffles` for a set of 8 or 16 lanes.
macro_rules! spills_indices {
    () => {
        const SPILLS: bool = true;

        #[inline(always)]
        fn spill<T: Primitive>(lanes: Self::Array<T>, memory: &mut Self::Array<T>) {
            store_in_pieces(lanes, memory);
        }

        #[inline(always)]
        fn kept_scalar(index: usize) -> usize {
            opaque(index)
        }
    };
}
pub(super) use spills_indices;

/// The items of `Shuffles` that multiply 32 bits by 32, which an instruction does for every other lane.
macro_rules! long_products {
    ($width:literal, $mul:ident $add:ident $shuffle:ident) => {
        #[inline(always)]
        fn high_words(a: [u32; $width], factor: u32, addend: u32) -> [u32; $width] {
            let factor: [f32; $width] = lanes(Self::splat(factor));
            let addend = Self::splat(u64::from(addend));
            let odd = apply!(@register 0, $shuffle::<0b11_11_01_01>; a);
            let (even, odd) =
                (apply!(@register 0, $mul; a, factor), apply!(@register 0, $mul; odd, factor));
            let (even, odd) = (apply!(1 $add; even, addend), apply!(1 $add; odd, addend));
            let high = Self::shuffle::<0b11_01_11_01>(even, odd);
            apply!(1 $shuffle::<0b11_01_10_00>; high)
        }

        #[inline(always)]
        fn long_products(a: [u64; $width], b: [u64; $width]) -> [u64; $width] {
            apply!(2 $mul; a, b)
        }
    };
}
pub(super) use long_products;

/// Flips the top bit of unsigned lanes, so that a signed comparison orders them.
#[inline(always)]
pub fn in_signed_order<I: Isa, T: Primitive>(a: &I::Array<T>, b: &I::Array<T>) -> [I::Array<T>; 2] {
    if const { matches!(T::KIND, Kind::Signed) } {
        return [*a, *b];
    }
    let top_bit = I::splat(T::cast_from_u64(1 << (8 * size_of::<T>() - 1)));
    let flip = Binary::Logic(Logic::Xor);
    [I::binary::<T>(flip, a, &top_bit), I::binary::<T>(flip, b, &top_bit)]
}

/// Turns the instruction's result, `i32::MIN` for whatever is out of range, into that of `as`.
#[inline(always)]
pub fn saturate<I: Isa>(floats: I::Array<f32>, truncated: I::Array<i32>) -> I::Array<i32> {
    let (floats, truncated) = (Lanes::<f32, I>(floats), Lanes::<i32, I>(truncated));
    let in_range = floats.cmpge(2_147_483_648.0).select(Lanes::<i32, I>::MAX, truncated);
    floats.cmpeq(floats).select(in_range, 0).0
}

/// Declares a comparison of one register by an intrinsic that takes the predicate as a constant.
macro_rules! compare_by_predicate {
    ($name:ident $intrinsic:ident $Register:ty => $Flags:ty) => {
        compare_by_predicate!(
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
pub(super) use compare_by_predicate;

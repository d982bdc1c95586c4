//! Four `f32` in a register.
//!
//! This code is compiled with the crate that calls it, which may be unoptimized. So on x86 each
//! everyday operation is one intrinsic, with no layers of calls around it.

#[cfg(target_feature = "sse2")]
use safe_arch::*;

use super::{InEachLane, Lanes4, Quad};
use crate::number::lanes::simd128::Simd128;
use crate::number::operation::{Comparison, Extreme};
use crate::number::{Lanes, Scalar};

pub type Register = cfg_select! {
    target_feature = "sse2" => m128,
    _ => wide::f32x4,
};

/// For each four bits, the register whose lanes are all ones where those are set.
const MASKS: &[Register; 16] = &{
    let (mut all, mut bits) = ([[0_i32; 4]; 16], 0);
    while bits < 16 {
        all[bits as usize] = [-(bits & 1), -(bits >> 1 & 1), -(bits >> 2 & 1), -(bits >> 3)];
        bits += 1;
    }
    bytemuck::must_cast(all)
};

#[inline(always)]
fn as_lanes(register: Register) -> Lanes<f32, Simd128> {
    Lanes(Lanes4::to_array(register))
}

macro_rules! operators {
    ($($name:ident $operator:tt),+) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            self $operator other
        }
    )+};
}

impl Quad<f32> for Register {
    const IS_REGISTER: bool = true;

    operators!(add +, sub -, mul *, div /);

    #[inline(always)]
    fn zero_last(self) -> Self {
        cfg_select! {
            // Of two 16-bit halves the compiler makes one AND, and drops even that where nothing reads the
            // lane. Of an AND it would make two shuffles.
            all(target_feature = "sse2", not(target_feature = "sse4.1")) => {{
                let halves = cast_to_m128i_from_m128(self);
                cast_to_m128_from_m128i(insert_i16_from_i32_m128i::<7>(insert_i16_from_i32_m128i::<6>(halves, 0), 0))
            }}
            _ => self & const { MASKS[0b0111] },
        }
    }

    #[inline(always)]
    fn transpose(quads: [Self; 4]) -> [Self; 4] {
        cfg_select! {
            target_feature = "sse2" => {{
                let [mut a, mut b, mut c, mut d] = quads;
                transpose_four_m128(&mut a, &mut b, &mut c, &mut d);
                [a, b, c, d]
            }}
            _ => Self::transpose(quads),
        }
    }

    #[inline(always)]
    fn in_each_lane<F: InEachLane<K>, const K: usize>(quads: [Self; K]) -> Self {
        let (mut lanes, mut k) = ([Lanes::ZERO; K], 0);
        while k < K {
            lanes[k] = as_lanes(quads[k]);
            k += 1;
        }
        Lanes4::from_array(F::apply(lanes).0)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self & const { bytemuck::must_cast::<_, Self>([i32::MAX; 4]) }
    }

    #[inline(always)]
    fn extreme(self, extreme: Extreme, other: Self) -> Self {
        cfg_select! {
            target_feature = "sse2" => match extreme {
                Extreme::Least => min_m128(self, other),
                Extreme::Greatest => max_m128(self, other),
            },
            _ => Lanes4::from_array(extreme.choose(as_lanes(self), as_lanes(other)).0),
        }
    }

    #[inline(always)]
    fn compare(self, comparison: Comparison, other: Self) -> u32 {
        cfg_select! {
            target_feature = "sse2" => move_mask_m128(match comparison {
                Comparison::Equal => cmp_eq_mask_m128(self, other),
                Comparison::Less => cmp_lt_mask_m128(self, other),
                Comparison::LessOrEqual => cmp_le_mask_m128(self, other),
            }) as u32,
            _ => {{
                use crate::number::Backend;
                Simd128::compare::<f32>(comparison, &as_lanes(self).0, &as_lanes(other).0).to_bitmask()
            }}
        }
    }

    #[inline(always)]
    fn nans(self) -> u32 {
        cfg_select! {
            target_feature = "sse2" => move_mask_m128(cmp_unord_mask_m128(self, self)) as u32,
            _ => self.is_nan().to_bitmask(),
        }
    }

    #[inline(always)]
    fn select([x, y, z, w]: [bool; 4], if_true: Self, if_false: Self) -> Self {
        let mask = MASKS[(x as u32 | (y as u32) << 1 | (z as u32) << 2 | (w as u32) << 3) as usize];
        if_false ^ (mask & (if_true ^ if_false))
    }
}

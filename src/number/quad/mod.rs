//! Four of one number: how single values reach registers without specialization.

#[cfg(all(feature = "simd", optimized, not(target_arch = "nvptx64")))]
pub(crate) mod register;

use super::operation::{Comparison, Extreme};
use super::{Number, Real};

/// A formula on `K` numbers, which a register can apply to four at once.
pub trait InEachLane<const K: usize> {
    fn apply<R: Real>(operands: [R; K]) -> R;
}

/// Converts between a register and its lanes. `vector/cast.rs` does it, with no call.
pub trait Lanes4<T>: Copy {
    fn from_array(lanes: [T; 4]) -> Self;
    fn to_array(self) -> [T; 4];
}

/// Exactly four numbers, with no padding between or after them. Each lane rounds as the scalar
/// operation does.
pub trait Quad<T: Copy>: Lanes4<T> {
    /// Whether this is a hardware register, where an unused lane costs nothing.
    const IS_REGISTER: bool;

    fn zero_last(self) -> Self;
    fn transpose(quads: [Self; 4]) -> [Self; 4];
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;

    fn in_each_lane<F: InEachLane<K>, const K: usize>(_: [Self; K]) -> Self {
        unreachable!("only a register is asked")
    }

    fn abs(self) -> Self {
        unreachable!("only a register is asked")
    }

    fn extreme(self, _: Extreme, _other: Self) -> Self {
        unreachable!("only a register is asked")
    }

    /// Returns a bit for each lane where the comparison holds.
    fn compare(self, _: Comparison, _other: Self) -> u32 {
        unreachable!("only a register is asked")
    }

    /// Returns a bit for each lane that is NaN.
    fn nans(self) -> u32 {
        unreachable!("only a register is asked")
    }

    fn select(_: [bool; 4], _if_true: Self, _if_false: Self) -> Self {
        unreachable!("only a register is asked")
    }

    #[inline(always)]
    fn shuffle<const A: usize, const B: usize, const C: usize, const D: usize>(self) -> Self {
        let lanes = self.to_array();
        Self::from_array([lanes[A], lanes[B], lanes[C], lanes[D]])
    }
}

macro_rules! forward_to_each_lane {
    ($($name:ident $scalar:ident),+) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            [
                T::$scalar(self[0], other[0]),
                T::$scalar(self[1], other[1]),
                T::$scalar(self[2], other[2]),
                T::$scalar(self[3], other[3]),
            ]
        }
    )+};
}

impl<T: Number> Lanes4<T> for [T; 4] {
    #[inline(always)]
    fn from_array(lanes: Self) -> Self {
        lanes
    }

    #[inline(always)]
    fn to_array(self) -> Self {
        self
    }
}

impl<T: Number> Quad<T> for [T; 4] {
    const IS_REGISTER: bool = false;

    #[inline(always)]
    fn zero_last(self) -> Self {
        [self[0], self[1], self[2], T::ZERO]
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        [
            [a[0], b[0], c[0], d[0]],
            [a[1], b[1], c[1], d[1]],
            [a[2], b[2], c[2], d[2]],
            [a[3], b[3], c[3], d[3]],
        ]
    }

    forward_to_each_lane!(add plus, sub minus, mul times, div over);
}

// Unoptimized, an operation on a register is a call, and its operands stall on their way from memory.
// Four operations on an array are faster.
cfg_select! {
    all(feature = "simd", optimized, not(target_arch = "nvptx64")) => {
        pub type F32Quad = register::Register;
    }
    _ => {
        pub type F32Quad = [f32; 4];
    }
}

/// Tests whether the calling crate, with which generic code is compiled, is optimized too. Some development
/// profiles optimize only dependencies, and there arrays are twice as fast as registers.
///
/// The optimizer makes a positive NaN of 0/0, and so a constant of this. An x86 CPU makes a negative one.
/// A wrong answer costs only time.
#[inline(always)]
pub fn is_caller_optimized<T: Number>() -> bool {
    if cfg!(not(all(debug_assertions, target_arch = "x86_64"))) {
        return true;
    }
    // An unoptimized build reads an array from memory, where it would fold a plain constant.
    let mut zeros = [0.0_f32; 2];
    zeros[size_of::<T>() % 2] = 0.0;
    (zeros[0] / zeros[1]).to_bits() >> 31 == 0
}

/// Names the instructions that single `f32` values use in this build: `"AVX"`, `"SSE2"`, `"NEON"` or
/// `"plain arrays"`.
pub const fn single_value_instructions() -> &'static str {
    if !<F32Quad as Quad<f32>>::IS_REGISTER {
        "plain arrays"
    } else if cfg!(target_feature = "avx") {
        "AVX"
    } else if cfg!(target_feature = "sse2") {
        "SSE2"
    } else if cfg!(target_feature = "neon") {
        "NEON"
    } else {
        "plain arrays"
    }
}

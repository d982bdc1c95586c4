//! Four of one number: how single values reach SSE and AVX without specialization.

use super::{Number, Real};

/// A formula on `K` numbers, which a register can apply to four at once.
pub trait InEachLane<const K: usize> {
    fn apply<R: Real>(operands: [R; K]) -> R;
}

/// Like [`InEachLane`], for a test.
pub trait TestOfEachLane<const K: usize> {
    fn apply<R: Real>(operands: [R; K]) -> R::Mask;
}

/// Exactly four numbers, with no padding between or after them. Each lane rounds as the scalar
/// operation does.
pub trait Quad<T: Copy>: Copy {
    /// Whether this is a hardware register, where an unused lane costs nothing.
    const IS_REGISTER: bool;

    fn from_array(lanes: [T; 4]) -> Self;
    fn to_array(self) -> [T; 4];
    fn zero_last(self) -> Self;
    fn transpose(quads: [Self; 4]) -> [Self; 4];
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;

    fn in_each_lane<F: InEachLane<K>, const K: usize>(_: [Self; K]) -> Self {
        unreachable!("only a register is asked")
    }

    fn test_each_lane<F: TestOfEachLane<K>, const K: usize>(_: [Self; K]) -> [bool; 4] {
        unreachable!("only a register is asked")
    }

    fn has_nan(_: Self, _: Self) -> bool {
        unreachable!("only a register is asked")
    }

    fn is_nan_in_either(self, _lane: usize, _other_lane: usize) -> bool {
        unreachable!("only a register is asked")
    }

    fn select(_: [bool; 4], _if_true: Self, _if_false: Self) -> Self {
        unreachable!("only a register is asked")
    }

    #[inline(always)]
    fn splat(value: T) -> Self {
        Self::from_array([value, value, value, value])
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

impl<T: Number> Quad<T> for [T; 4] {
    const IS_REGISTER: bool = false;

    #[inline(always)]
    fn from_array(lanes: Self) -> Self {
        lanes
    }

    #[inline(always)]
    fn to_array(self) -> Self {
        self
    }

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

#[cfg(all(feature = "simd", not(target_arch = "nvptx64")))]
mod registers {
    use super::{InEachLane, Quad, TestOfEachLane};
    use crate::number::lanes::isa::Isa;
    use crate::number::lanes::simd128::Simd128;
    use crate::number::{Backend, Lanes, Primitive, Scalar};

    /// The flags for each four bits.
    const FLAGS: &[wide::i32x4; 16] = &{
        let (mut all, mut bits) = ([Simd128::NONE; 16], 0);
        while bits < 16 {
            let b = bits as i32;
            all[bits] =
                wide::i32x4::from_array([-(b & 1), -(b >> 1 & 1), -(b >> 2 & 1), -(b >> 3)]);
            bits += 1;
        }
        all
    };

    #[inline(always)]
    fn as_lanes<T: Primitive, Q: Quad<T>, const K: usize>(quads: [Q; K]) -> [Lanes<T, Simd128>; K] {
        let mut lanes = [Lanes::ZERO; K];
        for k in 0..K {
            lanes[k] = Lanes(quads[k].to_array());
        }
        lanes
    }

    macro_rules! forward_to_wide {
        ($T:ty, $Wide:ty) => {
            impl Quad<$T> for $Wide {
                const IS_REGISTER: bool = true;

                #[inline(always)]
                fn from_array(lanes: [$T; 4]) -> Self {
                    <$Wide>::from_array(lanes)
                }

                #[inline(always)]
                fn to_array(self) -> [$T; 4] {
                    <$Wide>::to_array(self)
                }

                #[inline(always)]
                fn zero_last(self) -> Self {
                    // On SSE2 this is one AND, where rebuilding the array is two shuffles.
                    self.replace_const::<3>(0.0)
                }

                #[inline(always)]
                fn transpose(quads: [Self; 4]) -> [Self; 4] {
                    <$Wide>::transpose(quads)
                }

                #[inline(always)]
                fn in_each_lane<F: InEachLane<K>, const K: usize>(quads: [Self; K]) -> Self {
                    Self::from_array(F::apply(as_lanes(quads)).0)
                }

                #[inline(always)]
                fn test_each_lane<F: TestOfEachLane<K>, const K: usize>(quads: [Self; K]) -> [bool; 4] {
                    let bits = Simd128::flags_to_bits(F::apply(as_lanes(quads)).0);
                    [bits & 1 != 0, bits & 2 != 0, bits & 4 != 0, bits & 8 != 0]
                }

                #[inline(always)]
                fn has_nan(a: Self, b: Self) -> bool {
                    (a.is_nan() | b.is_nan()).any()
                }

                #[inline(always)]
                fn is_nan_in_either(self, lane: usize, other_lane: usize) -> bool {
                    self.to_array()[lane].is_nan() | self.to_array()[other_lane].is_nan()
                }

                #[inline(always)]
                fn select([x, y, z, w]: [bool; 4], if_true: Self, if_false: Self) -> Self {
                    let flags = FLAGS[usize::from(x) | usize::from(y) << 1 | usize::from(z) << 2 | usize::from(w) << 3];
                    Self::from_array(Simd128::select(flags, if_true.to_array(), if_false.to_array()))
                }

                forward_to_wide!(@operators add +, sub -, mul *, div /);
            }
        };
        (@operators $($name:ident $operator:tt),+) => {$(
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                self $operator other
            }
        )+};
    }
    forward_to_wide!(f32, wide::f32x4);
    forward_to_wide!(f64, wide::f64x4);
}

// Unoptimized, each operation on a register is four nested calls, and ten times as slow as the
// four operations on an array.
cfg_select! {
    all(feature = "simd", not(target_arch = "nvptx64"), optimized) => {
        pub type F32Quad = wide::f32x4;
        pub type F64Quad = wide::f64x4;
    }
    _ => {
        pub type F32Quad = [f32; 4];
        pub type F64Quad = [f64; 4];
    }
}

/// Names the instructions that single values use in this build: `"AVX"`, `"SSE2"`, `"NEON"` or
/// `"plain arrays"`. A build with debug assertions uses plain arrays, which are faster unoptimized.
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

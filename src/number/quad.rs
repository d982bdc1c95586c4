//! Four of one number: how single values reach SSE and AVX without specialization.

use super::Number;

/// Numbers operated on side by side. Each lane rounds as the scalar operation does.
pub trait Lanewise<T>: Copy {
    fn splat(value: T) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
}

/// Exactly four numbers, with no padding between or after them.
pub trait Quad<T: Copy>: Lanewise<T> {
    /// Whether this is a hardware register, where an unused lane costs nothing.
    const IS_REGISTER: bool;

    fn from_array(lanes: [T; 4]) -> Self;
    fn to_array(self) -> [T; 4];

    #[inline(always)]
    fn shuffle<const A: usize, const B: usize, const C: usize, const D: usize>(self) -> Self {
        let lanes = self.to_array();
        Self::from_array([lanes[A], lanes[B], lanes[C], lanes[D]])
    }
}

macro_rules! forward_to_each_lane {
    ($($name:ident $operator:tt),+) => {$(
        #[inline(always)]
        fn $name(mut self, other: Self) -> Self {
            let mut i = 0;
            while i < N {
                self[i] $operator other[i];
                i += 1;
            }
            self
        }
    )+};
}

impl<T: Number, const N: usize> Lanewise<T> for [T; N] {
    #[inline(always)]
    fn splat(value: T) -> Self {
        [value; N]
    }

    forward_to_each_lane!(add +=, sub -=, mul *=, div /=);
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
}

cfg_select! {
    all(feature = "simd", not(target_arch = "nvptx64")) => {
        pub type F32Quad = wide::f32x4;
        pub type F64Quad = wide::f64x4;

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
                }

                impl Lanewise<$T> for $Wide {
                    #[inline(always)]
                    fn splat(value: $T) -> Self {
                        <$Wide>::from_array([value; 4])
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
        forward_to_wide!(f32, F32Quad);
        forward_to_wide!(f64, F64Quad);
    }
    _ => {
        pub type F32Quad = [f32; 4];
        pub type F64Quad = [f64; 4];
    }
}

/// Names the instructions that single values use in this build: `"AVX"`, `"SSE2"`, `"NEON"` or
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

//! How the four lanes of NEON and WebAssembly move about.

use super::shuffle::Shuffles;
use crate::number::lanes::simd128::Simd128;

impl Shuffles for Simd128 {
    const IS_FAST: bool = true;

    /// From plain code the compiler would make other shuffles, for which an engine has no one instruction.
    #[cfg(target_family = "wasm")]
    #[inline(always)]
    fn shuffle<const CONTROL: i32>(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
        let (a, b) = (wide::f32x4::from_array(a).into(), wide::f32x4::from_array(b).into());
        // A generic argument cannot be computed from `CONTROL`, so each of its four fields is matched.
        macro_rules! with_control {
            ([$($lane:tt)*]) => { core::arch::wasm32::i32x4_shuffle::<$($lane),*>(a, b) };
            ([$($lane:tt)*] $shift:literal from $first:literal $($rest:tt)*) => {
                match const { CONTROL >> $shift & 3 } {
                    0 => with_control!([$($lane)* { $first }] $($rest)*),
                    1 => with_control!([$($lane)* { $first + 1 }] $($rest)*),
                    2 => with_control!([$($lane)* { $first + 2 }] $($rest)*),
                    _ => with_control!([$($lane)* { $first + 3 }] $($rest)*),
                }
            };
        }
        wide::f32x4::from(with_control!([] 0 from 0 2 from 0 4 from 4 6 from 4)).to_array()
    }

    /// Between two registers, the compiler finds the instruction for this.
    #[cfg(not(target_family = "wasm"))]
    #[inline(always)]
    fn shuffle<const CONTROL: i32>(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
        use crate::number::Lanes;
        let (a, b) =
            (Lanes::<f32, Self>(a).into_register().0, Lanes::<f32, Self>(b).into_register().0);
        let control = CONTROL as usize;
        Lanes::<f32, Self>([
            a[control & 3],
            a[control >> 2 & 3],
            b[control >> 4 & 3],
            b[control >> 6],
        ])
        .into_register()
        .0
    }

    #[inline(always)]
    fn join_fours(four: impl Fn(usize) -> [f32; 4]) -> [f32; 4] {
        four(0)
    }

    #[inline(always)]
    fn four(lanes: [f32; 4], _: usize) -> [f32; 4] {
        lanes
    }
}

//! How the four lanes of NEON and WebAssembly move about.

use super::shuffle::Shuffles;
use crate::number::lanes::simd128::Simd128;

impl Shuffles for Simd128 {
    const IS_FAST: bool = true;

    /// From plain code the compiler would make other shuffles, for which an engine has no one instruction.
    #[cfg(target_family = "wasm")]
    #[inline(always)]
    fn shuffle<const PICKS: i32>(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
        let (a, b) = (wide::f32x4::from_array(a).into(), wide::f32x4::from_array(b).into());
        // A generic argument cannot be computed from `PICKS`, so each of its four fields is matched.
        macro_rules! with_picks {
            ([$($lane:tt)*]) => { core::arch::wasm32::i32x4_shuffle::<$($lane),*>(a, b) };
            ([$($lane:tt)*] $shift:literal from $first:literal $($rest:tt)*) => {
                match const { PICKS >> $shift & 3 } {
                    0 => with_picks!([$($lane)* { $first }] $($rest)*),
                    1 => with_picks!([$($lane)* { $first + 1 }] $($rest)*),
                    2 => with_picks!([$($lane)* { $first + 2 }] $($rest)*),
                    _ => with_picks!([$($lane)* { $first + 3 }] $($rest)*),
                }
            };
        }
        wide::f32x4::from(with_picks!([] 0 from 0 2 from 0 4 from 4 6 from 4)).to_array()
    }

    /// Between two registers, the compiler finds the instruction for this.
    #[cfg(not(target_family = "wasm"))]
    #[inline(always)]
    fn shuffle<const PICKS: i32>(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
        use crate::number::Lanes;
        let (a, b) =
            (Lanes::<f32, Self>(a).into_register().0, Lanes::<f32, Self>(b).into_register().0);
        let picks = PICKS as usize;
        Lanes::<f32, Self>([a[picks & 3], a[picks >> 2 & 3], b[picks >> 4 & 3], b[picks >> 6]])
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

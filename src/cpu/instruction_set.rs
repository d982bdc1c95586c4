//! The names of the instruction sets.

use core::fmt;

/// The instructions that `fuse!` runs on, from the slowest up. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// Plain code, on a CPU with none of the others, or without the feature `simd`.
    Plain = 1,
    /// 4 lanes, in WebAssembly that is built with `-C target-feature=+simd128`.
    Simd128,
    /// 4 lanes, on aarch64.
    Neon,
    /// 4 lanes.
    Sse2,
    /// 8 lanes. It needs FMA too.
    Avx2,
    /// 16 lanes. It needs the F, BW, DQ and VL parts.
    Avx512,
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Plain => "plain code",
            Self::Simd128 => "SIMD128",
            Self::Neon => "NEON",
            Self::Sse2 => "SSE2",
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
        })
    }
}

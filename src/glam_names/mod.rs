//! glam's names for what an operator, `cast` or `to_layout` already does. Each only forwards.

#[cfg(feature = "aligned")]
mod aligned;
mod casts;
#[cfg(feature = "aligned")]
mod mixed;
mod operators;

use crate::layout::Layout;
use crate::number::Real;
use crate::vector::Vector;

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Whether one value of this type is computed in SSE2 or AVX registers.
    pub const USES_SSE2: bool = Self::FILLS_REGISTER && cfg!(target_feature = "sse2");
    /// Whether one value of this type is computed in NEON registers.
    pub const USES_NEON: bool = Self::FILLS_REGISTER && cfg!(target_feature = "neon");
    /// Whether one value of this type is computed in WebAssembly's SIMD registers.
    pub const USES_WASM_SIMD: bool = Self::FILLS_REGISTER && cfg!(target_feature = "simd128");
    /// False: no type uses `core::simd`.
    pub const USES_CORE_SIMD: bool = false;
    /// Whether one value of this type is computed element by element.
    pub const USES_SCALAR_MATH: bool =
        !(Self::USES_SSE2 || Self::USES_NEON || Self::USES_WASM_SIMD);
}

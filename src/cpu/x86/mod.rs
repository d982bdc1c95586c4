//! Lanes in the registers of SSE2, AVX2 and AVX-512.

mod avx2;
mod avx512;
mod forward;
mod intrinsics;
mod sse2;

pub use avx2::Avx2;
pub use avx512::Avx512;
pub use intrinsics::best_supported;
pub use sse2::Sse2;

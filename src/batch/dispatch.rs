//! Choosing the instruction set at run time.

use core::fmt;
use core::sync::atomic::{AtomicU8, Ordering};

/// The instructions that `fuse!` runs on, from the slowest up. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InstructionSet {
    /// Plain code, on a CPU other than x86-64 or without the feature `simd`.
    Plain = 1,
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
            Self::Sse2 => "SSE2",
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
        })
    }
}

cfg_select! {
    all(target_arch = "x86_64", feature = "simd") => {
        pub use crate::number::lanes::x86::{Avx2 as Medium, Avx512 as Wide, Sse2 as Narrow};

        const BASELINE: InstructionSet = InstructionSet::Sse2;

        pub fn is_intel() -> bool {
            static INTEL: std::sync::LazyLock<bool> =
                std::sync::LazyLock::new(|| core::arch::x86_64::__cpuid(0).ebx.to_le_bytes() == *b"Genu");
            *INTEL
        }

        fn best_supported() -> InstructionSet {
            match crate::number::lanes::x86::widest() {
                16 => InstructionSet::Avx512,
                8 => InstructionSet::Avx2,
                _ => BASELINE,
            }
        }
    }
    _ => {
        pub use crate::number::{Portable as Medium, Portable as Narrow, Portable as Wide};

        const BASELINE: InstructionSet = InstructionSet::Plain;

        pub fn is_intel() -> bool {
            false
        }

        fn best_supported() -> InstructionSet {
            BASELINE
        }
    }
}

/// Whether there is anything to choose; if not, the wider loops need no compiling.
pub(crate) const DISPATCHES: bool = !matches!(BASELINE, InstructionSet::Plain);

/// Zero until the CPU has been asked. It never exceeds what the CPU supports.
static CHOSEN: AtomicU8 = AtomicU8::new(0);

/// Returns the instruction set that `fuse!` uses: the CPU's best, unless it was capped.
#[inline]
#[must_use]
pub fn instruction_set() -> InstructionSet {
    match CHOSEN.load(Ordering::Relaxed) {
        4 => InstructionSet::Avx512,
        3 => InstructionSet::Avx2,
        0 => detect(),
        _ => BASELINE,
    }
}

#[cold]
fn detect() -> InstructionSet {
    // Failure means that another thread has set a cap, which must stay.
    let _ =
        CHOSEN.compare_exchange(0, best_supported() as u8, Ordering::Relaxed, Ordering::Relaxed);
    instruction_set()
}

/// Makes `fuse!` use nothing above `highest`, in the whole program, and returns the set now in use.
///
/// A cap of [`Avx512`](InstructionSet::Avx512) lifts it. On x86-64 nothing is below SSE2.
pub fn cap_instruction_set(highest: InstructionSet) -> InstructionSet {
    let chosen = highest.clamp(BASELINE, best_supported());
    CHOSEN.store(chosen as u8, Ordering::Relaxed);
    chosen
}

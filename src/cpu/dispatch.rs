//! Choosing the instruction set at run time.

use core::sync::atomic::{AtomicU8, Ordering};

use super::InstructionSet;

// The CPU's back ends. Every CPU of the target has the first.
cfg_select! {
    all(target_arch = "x86_64", feature = "simd") => {
        use super::x86::{Avx2, Avx512, Sse2, best_supported};

        pub type Baseline = Sse2;
        pub type BackEnds = (Sse2, (Avx2, (Avx512,)));
        pub const BASELINE: InstructionSet = InstructionSet::Sse2;
    }
    _ => {
        pub type Baseline = crate::number::Portable;
        pub type BackEnds = (Baseline,);
        pub const BASELINE: InstructionSet = InstructionSet::Plain;

        fn best_supported() -> InstructionSet {
            BASELINE
        }
    }
}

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

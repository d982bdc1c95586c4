//! Choosing the instruction set at run time.

use core::sync::atomic::{AtomicU8, Ordering};

use super::InstructionSet;
use crate::number::lanes::isa::Isa;
use crate::number::quad::is_caller_optimized;

// The CPU's back ends. Every CPU of the target has the first.
cfg_select! {
    all(target_arch = "x86_64", feature = "simd") => {
        use super::x86::{Avx2, Avx512, Sse2, best_supported};

        pub type Baseline = Sse2;
        pub type BackEnds = (Sse2, (Avx2, (Avx512,)));
        pub const BASELINE: InstructionSet = InstructionSet::Sse2;
    }
    all(feature = "simd", any(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"), target_feature = "simd128")) => {
        pub type Baseline = crate::number::lanes::simd128::Simd128;
        pub type BackEnds = (Baseline,);
        pub const BASELINE: InstructionSet =
            if cfg!(target_feature = "neon") { InstructionSet::Neon } else { InstructionSet::Simd128 };
    }
    _ => {
        pub type Baseline = crate::number::Portable;
        pub type BackEnds = (Baseline,);
        pub const BASELINE: InstructionSet = InstructionSet::Plain;
    }
}

#[cfg(not(all(target_arch = "x86_64", feature = "simd")))]
fn best_supported() -> InstructionSet {
    BASELINE
}

/// Zero until the CPU has been asked. It never exceeds what the CPU supports.
static CHOSEN: AtomicU8 = AtomicU8::new(0);

/// Returns the instruction set that `fuse!` uses: the CPU's best, unless it was capped.
///
/// Where this crate is optimized and its caller is not, it is the narrowest.
#[inline]
#[must_use]
pub fn instruction_set() -> InstructionSet {
    // Such a caller inlines long formulas but gives every temporary a slot, so wide lanes overflow its stack.
    if cfg!(optimized) && !is_caller_optimized::<f32>() {
        return BASELINE;
    }
    match CHOSEN.load(Ordering::Relaxed) {
        set if set == InstructionSet::Avx512 as u8 => InstructionSet::Avx512,
        set if set == InstructionSet::Avx2 as u8 => InstructionSet::Avx2,
        0 => detect(),
        _ => BASELINE,
    }
}

/// Work that fills lanes in its own way, and is compiled for each instruction set.
pub trait OnLanes {
    fn run<I: Isa>(self);
}

/// Runs `work` on the [`instruction_set`].
#[inline(always)]
pub fn on_best_lanes(work: impl OnLanes) {
    #[inline(always)]
    fn on<I: Isa>(work: impl OnLanes) {
        I::enter(
            #[inline(always)]
            move || work.run::<I>(),
        );
    }
    match instruction_set() {
        #[cfg(all(target_arch = "x86_64", feature = "simd"))]
        InstructionSet::Avx512 => on::<Avx512>(work),
        #[cfg(all(target_arch = "x86_64", feature = "simd"))]
        InstructionSet::Avx2 => on::<Avx2>(work),
        _ => on::<Baseline>(work),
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
/// A cap of [`Avx512`](InstructionSet::Avx512) lifts it. Only x86-64 has a choice, and there
/// nothing is below SSE2.
pub fn cap_instruction_set(highest: InstructionSet) -> InstructionSet {
    let chosen = highest.clamp(BASELINE, best_supported());
    CHOSEN.store(chosen as u8, Ordering::Relaxed);
    chosen
}

//! Running a test on each instruction set in turn.

use std::sync::Mutex;

use alinea::batch::InstructionSet::{Avx2, Avx512, Plain, Sse2};
use alinea::batch::cap_instruction_set;

/// Runs `test` under each instruction set of this build, or says that the CPU lacks it.
pub fn on_every_instruction_set(mut test: impl FnMut()) {
    static CAP: Mutex<()> = Mutex::new(());
    let _only_user = CAP.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let is_x86 = cfg!(all(target_arch = "x86_64", feature = "simd"));
    for &set in if is_x86 { &[Sse2, Avx2, Avx512][..] } else { &[Plain] } {
        if cap_instruction_set(set) == set {
            println!("on {set}");
            test();
        } else {
            crate::say_skipped(&format!("the part on {set}, which this CPU lacks"));
        }
    }
}

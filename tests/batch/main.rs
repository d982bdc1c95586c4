//! Batches, views, masks and `fuse!`, against the plain loop.

#[path = "../support/elements.rs"]
mod elements;
#[path = "../support/mod.rs"]
mod support;

mod allocation;
mod bodies;
mod layouts;
mod leaks;
mod masks;
mod primitives;
mod reductions;
mod storage;
mod views;

use std::sync::Mutex;

use alinea::batch::{InstructionSet, cap_instruction_set};
use elements::{assert_same, random_elements, scalars};

/// Empty, ragged for each width, and around a block, a word of a mask and two blocks.
const LENGTHS: [usize; 14] = [0, 1, 3, 4, 7, 8, 13, 15, 16, 17, 31, 45, 64, 95];

/// Runs `test` under each instruction set that this CPU has.
fn on_every_instruction_set(mut test: impl FnMut()) {
    static CAP: Mutex<()> = Mutex::new(());
    let _only_user = CAP.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let mut previous = None;
    for cap in [InstructionSet::Sse2, InstructionSet::Avx2, InstructionSet::Avx512] {
        let used = cap_instruction_set(cap);
        if previous.replace(used) != Some(used) {
            println!("on {used}");
            test();
        }
    }
}

#[test]
fn the_cap_lowers_the_instruction_set_and_never_raises_it() {
    let mut seen = Vec::new();
    on_every_instruction_set(|| seen.push(alinea::batch::instruction_set()));
    assert!(seen.is_sorted());
    #[cfg(all(target_arch = "x86_64", feature = "simd"))]
    {
        assert_eq!(seen[0], InstructionSet::Sse2);
        assert_eq!(seen.contains(&InstructionSet::Avx2), is_x86_feature_detected!("avx2"));
        assert_eq!(seen.contains(&InstructionSet::Avx512), is_x86_feature_detected!("avx512vl"));
    }
}

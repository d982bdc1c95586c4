//! Batches, views, masks and `fuse!`, against the plain loop.

mod allocation;
mod bodies;
mod componentwise;
mod custom_elements;
mod layouts;
mod leaks;
mod masks;
mod narrowing;
mod primitives;
mod reductions;
mod sizes;
mod storage;
mod structs;
mod views;

use support::elements::{assert_same, random_elements, scalars};
use support::instruction_sets::on_every_instruction_set;
use support::integer_sums;

/// Empty, ragged for each width, and around a block, a word of a mask and two blocks.
const LENGTHS: [usize; 14] = [0, 1, 3, 4, 7, 8, 13, 15, 16, 17, 31, 45, 64, 95];

#[test]
fn the_cap_lowers_the_instruction_set_and_never_raises_it() {
    let mut seen = Vec::new();
    on_every_instruction_set(|| seen.push(alinea::batch::instruction_set()));
    assert!(seen.is_sorted());
    #[cfg(all(target_arch = "x86_64", feature = "simd"))]
    {
        use alinea::batch::InstructionSet;
        assert_eq!(seen[0], InstructionSet::Sse2);
        assert_eq!(seen.contains(&InstructionSet::Avx2), is_x86_feature_detected!("avx2"));
        assert_eq!(seen.contains(&InstructionSet::Avx512), is_x86_feature_detected!("avx512vl"));
    }
}

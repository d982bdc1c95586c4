//! Batches, views, masks and `fuse!`, against the plain loop.

#[path = "../support/mod.rs"]
mod support;

mod allocation;
mod bodies;
mod layouts;
mod masks;
mod primitives;
mod reductions;
mod storage;
mod views;

use std::sync::Mutex;

use alinea::batch::{Element, InstructionSet, cap_instruction_set};
use alinea::number::{Number, Primitive};
use fastrand::Rng;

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

fn scalars<E: Element>(element: &E) -> Vec<E::Scalar> {
    let slots: &[E::Scalar] = bytemuck::cast_slice(std::slice::from_ref(element));
    let columns = slots.chunks(E::COLUMN_STRIDE / size_of::<E::Scalar>()).take(E::COLUMNS);
    columns.flat_map(|column| column[..E::ROWS].to_vec()).collect()
}

/// Returns elements with components from -100 to 100, and zero in their padding.
fn random_elements<E: Element>(random: &mut Rng, len: usize) -> Vec<E> {
    let mut elements = vec![E::zeroed(); len];
    for element in &mut elements {
        let slots: &mut [E::Scalar] = bytemuck::cast_slice_mut(std::slice::from_mut(element));
        for column in slots.chunks_mut(E::COLUMN_STRIDE / size_of::<E::Scalar>()).take(E::COLUMNS) {
            column[..E::ROWS].fill_with(|| E::Scalar::from_f64(random.f64() * 200.0 - 100.0));
        }
    }
    elements
}

/// Asserts equal bits, except in the payload of a NaN.
#[track_caller]
fn assert_same<E: Element>(actual: &[E], expected: &[E]) {
    assert_eq!(actual.len(), expected.len());
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        let (actual, expected) = (scalars(actual), scalars(expected));
        let same = actual.iter().zip(&expected).all(|(a, b)| {
            bytemuck::bytes_of(a) == bytemuck::bytes_of(b)
                || (a.convert::<f64>().is_nan() && b.convert::<f64>().is_nan())
        });
        assert!(same, "element {index}: {actual:?} is not {expected:?}");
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

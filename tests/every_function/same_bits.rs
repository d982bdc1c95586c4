//! Every operation gives the same bits packed, aligned, in lanes and through `fuse!`.

use alinea::batch::Batch;
use alinea::layout::Stored;
use alinea::number::Mask;
use alinea::{Aligned, Float, Packed, Real, fuse};
use fastrand::Rng;

use support::catalog::operations::{self, Numbers};
use support::catalog::trials::assert_same_bits;
use support::in_both_widths;

fn aligned_equals_packed<T: Float + Stored>(_: &mut Rng) {
    let operations = operations::all::<T, Aligned>();
    assert_same_bits::<T>(160, |index, arguments| {
        arguments.iter().map(|x| (operations[index].run)(x.as_array())).collect()
    });
}

/// Optimizing every operation on 16 plain lanes takes many minutes. `.ci/optimized/other-cpus.sh`
/// tests optimized plain lanes where `fuse!` uses them.
#[cfg(debug_assertions)]
fn lanes_equal_single_values<T: Float>(_: &mut Rng) {
    use alinea::number::Lanes;

    let operations = operations::all::<Lanes<T>, Packed>();
    assert_same_bits::<T>(160, |index, arguments| {
        let run = |chunk: &[Numbers<T>]| {
            let slot =
                |i| Lanes::from_array(std::array::from_fn(|lane| chunk[lane % chunk.len()][i]));
            let results = (operations[index].run)(&std::array::from_fn(slot));
            (0..chunk.len()).map(move |lane| results.map(|lanes| lanes.to_array()[lane]))
        };
        arguments.chunks(16).flat_map(run).collect()
    });
}

/// Runs the operation whose index is `chosen`, which a `fuse!` body cannot capture.
fn run_chosen<T: Real>(chosen: T, arguments: Numbers<T>) -> Numbers<T> {
    let mut results = Numbers::ZERO;
    for (index, operation) in operations::all::<T, Packed>().into_iter().enumerate() {
        let wanted = chosen.cmpeq(T::from_i64(index as i64));
        results = wanted.branch(|| (operation.run)(arguments.as_array()), || results);
    }
    results
}

fn fused_equals_single_values<T: Float>(_: &mut Rng) {
    assert_same_bits::<T>(160, |index, arguments| {
        let (mut x, chosen) = (Batch::<_>::from_slice(arguments), T::from_i64(index as i64));
        fuse!(|mut x, chosen| x = run_chosen(chosen, x)).unwrap();
        x.to_vec()
    });
}

#[cfg(debug_assertions)]
in_both_widths!(lanes_equal_single_values);

in_both_widths!(aligned_equals_packed, fused_equals_single_values);

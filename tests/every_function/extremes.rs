//! Every formula on extreme arguments: no panic, and the same bits however it is run.

use std::array::from_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};

use alinea::number::{Lanes, Number};
use alinea::{Float, Real};

use support::catalog::arguments::{Arguments, Case, GROUP, cases};
use support::catalog::calls::{self, Call, WithWords};
use support::catalog::flatten::Words;

fn run<T: Real>(call: &Call<T>, arguments: &Arguments<T>) -> Option<Words<T::Mask>> {
    let mut words = Vec::new();
    catch_unwind(AssertUnwindSafe(|| (call.run)(arguments, &mut words))).ok().map(|()| words)
}

/// Returns the case with another sign and payload in each NaN.
fn with_other_nans<T: Float>(mut case: Case<T>) -> Case<T> {
    let other = T::from_bits(T::Bits::MAX - T::Bits::from_i64(0x1234));
    case.floats = case.floats.map(|x| if x.is_nan() { other } else { x });
    case
}

fn in_lanes<T: Float>(group: &[Case<T>]) -> Arguments<Lanes<T>> {
    Arguments::new(&Case {
        floats: from_fn(|i| Lanes::from_array(from_fn(|lane| group[lane].floats[i]))),
        integers: from_fn(|i| Lanes::from_array(from_fn(|lane| group[lane].integers[i]))),
        count: group[0].count,
    })
}

fn no_formula_panics_or_depends_on_lanes_or_on_the_bits_of_a_nan<T: Float + WithWords>() {
    let cases = cases::<T>();
    let singles: Vec<_> = cases.iter().map(Arguments::new).collect();
    let others: Vec<_> = cases.iter().map(|case| Arguments::new(&with_other_nans(*case))).collect();
    let lanes: Vec<_> = cases.chunks(GROUP).map(in_lanes).collect();

    let first_fault = |(single, wide): (Call<T>, Call<Lanes<T>>)| {
        let wide: Vec<_> = lanes.iter().map(|arguments| run(&wide, arguments)).collect();
        cases.iter().enumerate().find_map(|(index, case)| {
            let lane = |words: &Vec<Lanes<u64>>| -> Vec<u64> {
                words.iter().map(|word| word.to_array()[index % GROUP]).collect()
            };
            let (expected, lane) =
                (run(&single, &singles[index]), wide[index / GROUP].as_ref().map(lane));
            let has_nan = case.floats.iter().any(|x| x.is_nan());
            let fault = if expected.is_none() || lane.is_none() {
                "panics"
            } else if lane != expected {
                "differs in lanes"
            } else if has_nan && run(&single, &others[index]) != expected {
                "shows the bits of a NaN"
            } else {
                return None;
            };
            Some(format!("`{}` {fault}, given {case:?}", single.text))
        })
    };
    let faults: Vec<_> =
        calls::all().into_iter().zip(calls::all()).filter_map(first_fault).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn single() {
    no_formula_panics_or_depends_on_lanes_or_on_the_bits_of_a_nan::<f32>();
}

#[test]
fn double() {
    no_formula_panics_or_depends_on_lanes_or_on_the_bits_of_a_nan::<f64>();
}

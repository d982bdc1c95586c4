//! Each case of `cases/hard-inputs.json` gets its expected answer.

use alinea::layout::Stored;
use alinea::{Aligned, Float, Packed, SmallLayout};

use support::catalog::cases::{Case, load};
use support::catalog::operations;

fn check<T: Float, L: SmallLayout<T>>(cases: &[Case]) {
    let operations = operations::all::<T, L>();
    let mut failures = Vec::new();
    for case in cases.iter().filter(|case| size_of::<T>() == 4 || !case.is_about_f32()) {
        let operation = operations.iter().find(|operation| operation.name == case.operation);
        let run = operation.unwrap_or_else(|| panic!("no operation `{}`", case.operation)).run;
        let results = run(&case.arguments.map(T::cast_from_f32));
        if !case.passes(results.cast::<f64>()) {
            failures.push(format!("{}: {results} for {:?}", case.id, case.expected));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn check_both_layouts<T: Float + Stored>() {
    let Some(cases) = load() else { return };
    check::<T, Packed>(&cases);
    check::<T, Aligned>(&cases);
}

#[test]
fn every_case_passes() {
    check_both_layouts::<f32>();
}

#[test]
fn the_cases_pass_in_f64_too() {
    check_both_layouts::<f64>();
}

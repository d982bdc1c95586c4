//! Seeded inputs through the system's GLM, compiled with `g++`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use crate::glm_cases::{Case, Input, doubles, floats, packing};
use crate::support::{skip, uniform};

/// Returns GLM's result for each case of each input, or skips the test.
fn ask_glm(inputs: &[Input]) -> Option<Vec<Vec<f64>>> {
    let probe = ["-E", "-x", "c++", "-include", "glm/glm.hpp", "/dev/null"];
    if !Command::new("g++").args(probe).output().is_ok_and(|output| output.status.success()) {
        skip("g++ or GLM's headers (Debian: libglm-dev) are missing");
        return None;
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("glm");
    fs::create_dir_all(&folder).unwrap();
    let listed = |cases: Vec<Case>| {
        cases.iter().map(|case| format!("CASE({})\n", case.cpp)).collect::<String>()
    };
    let (any_width, packing) = (listed(floats(&inputs[0])), listed(packing(&inputs[0])));
    let source = format!("{any_width}if constexpr (sizeof(T) == 4) {{\n{packing}}}\n");
    fs::write(folder.join("cases.inc"), source).unwrap();
    let lines = inputs
        .iter()
        .map(|(word, numbers)| format!("{word} {}\n", numbers.map(|n| n.to_string()).join(" ")));
    fs::write(folder.join("inputs.txt"), lines.collect::<String>()).unwrap();

    let compiler = Command::new("g++")
        .args(["-std=c++17", "-ffp-contract=off", "-I.", "-o", "oracle"])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/glm/oracle.cpp"))
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(compiler.status.success(), "{}", String::from_utf8_lossy(&compiler.stderr));
    let inputs = File::open(folder.join("inputs.txt")).unwrap();
    let oracle = Command::new(folder.join("oracle")).stdin(inputs).output().unwrap();
    assert!(oracle.status.success(), "{}", String::from_utf8_lossy(&oracle.stderr));
    let parsed = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    Some(String::from_utf8(oracle.stdout).unwrap().lines().map(parsed).collect())
}

fn agrees(case: &Case, expected: &[f64], epsilon: f64) -> bool {
    let scale = expected.iter().filter(|x| x.is_finite()).fold(1.0, |scale, x| x.abs().max(scale));
    case.ours.len() == expected.len()
        && case.ours.iter().zip(expected).all(|(ours, theirs)| {
            ours == theirs
                || (ours.is_nan() && theirs.is_nan())
                || (ours - theirs).abs() <= case.tolerance * epsilon * scale
        })
}

#[test]
fn ordinary_inputs_give_what_glm_gives() {
    let mut random = Rng::with_seed(1);
    let input = |_| (random.u64(..), [(); 24].map(|()| uniform(&mut random, -1.2, 1.2)));
    let inputs: Vec<Input> = (0..200).map(input).collect();
    let Some(expected) = ask_glm(&inputs) else { return };

    let mut expected = expected.iter();
    let mut failed = BTreeSet::new();
    for input in &inputs {
        let single = f32::EPSILON as f64;
        for (cases, epsilon) in
            [(floats(input), single), (packing(input), single), (doubles(input), f64::EPSILON)]
        {
            for case in cases {
                let expected = expected.next().unwrap();
                if !agrees(&case, expected, epsilon) && failed.insert(case.cpp) {
                    println!(
                        "{}, epsilon {epsilon:e}:\n  {:?}\n  {expected:?} in GLM",
                        case.cpp, case.ours
                    );
                }
            }
        }
    }
    assert_eq!(expected.count(), 0);
    assert!(failed.is_empty(), "{failed:#?}");
}

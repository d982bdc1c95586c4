//! Common mistakes do not compile, and the compiler's message says what to do.
//!
//! In the files beside this one, each error needs a `//~ ERROR:` comment with words of its message, or a
//! `/regex/`. There are no snapshots, which would change with the library's internals.

mod own_methods;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use ui_test::diagnostics::rustc::rustc_diagnostics_extractor;
use ui_test::diagnostics::{Diagnostics, Level};
use ui_test::status_emitter::Text;
use ui_test::{Config, OutputConflictHandling, ignore_output_conflict};

const SCRATCH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/compile-errors");

/// Returns the metadata of alinea with these features alone, whichever the tests were built with.
fn alinea_with(features: &str) -> String {
    let output = Command::new(env!("CARGO"))
        .args(["check", "--offline", "--message-format=json", "--package=alinea"])
        .args(["--no-default-features", "--features", features, "--target-dir", SCRATCH])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let library = messages.map(Result::unwrap).find(|message| {
        message["reason"] == "compiler-artifact" && message["target"]["name"] == "alinea"
    });
    library.unwrap()["filenames"][0].as_str().unwrap().to_owned()
}

/// Lets a comment match all that the user reads of an error: its labels and notes too.
fn whole_errors(file: &Path, stderr: &[u8]) -> Diagnostics {
    let mut all = Diagnostics::default();
    let mut each: Vec<_> = stderr
        .split_inclusive(|&byte| byte == b'\n')
        .map(|json| rustc_diagnostics_extractor(file, json))
        .collect();
    // Cargo too shows identical messages once.
    each.dedup_by(|a, b| a.rendered == b.rendered);
    for one in each {
        // The quoted source may hold the very words that are looked for.
        let is_source = |line: &&str| line.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let text = String::from_utf8_lossy(&one.rendered);
        let words: String = text.lines().filter(|line| !is_source(line)).collect();
        let messages =
            one.messages.into_iter().flatten().chain(one.messages_from_unknown_file_or_line);
        for mut error in messages.filter(|message| message.level >= Level::Error) {
            error.message = words.clone();
            match error.line {
                Some(line) => {
                    all.messages.resize_with(all.messages.len().max(line + 1), Vec::new);
                    all.messages[line].push(error);
                }
                None => all.messages_from_unknown_file_or_line.push(error),
            }
        }
        all.rendered.extend(one.rendered);
    }
    all
}

/// Compiles a file against its comments. `inspect` then sees the compiler's whole output.
fn check(file: &str, features: &str, inspect: OutputConflictHandling) {
    let mut config = Config::rustc(Path::new("package/compile_errors").join(file));
    config.out_dir = Path::new(SCRATCH).join("out");
    config.diagnostic_extractor = whole_errors;
    config.output_conflict_handling = inspect;
    // The defaults ask for an older edition, and apply the compiler's suggestions.
    let defaults = config.comment_defaults.base();
    defaults.custom.clear();
    defaults.compile_flags = vec![
        "--edition=2024".into(),
        "--emit=metadata".into(),
        format!("--extern=alinea={}", alinea_with(features)),
        format!("-Ldependency={SCRATCH}/debug/deps"),
    ];
    let (filter, per_file) = (ui_test::default_file_filter, ui_test::default_per_file_config);
    ui_test::run_tests_generic(vec![config], filter, per_file, Text::verbose()).unwrap();
}

const USUAL: &str = "default,aligned";

#[test]
fn a_mistake_with_single_values_gets_a_message_without_lanes() {
    check("single_values.rs", USUAL, |_, output, _, _| {
        let text = String::from_utf8_lossy(output);
        assert!(!text.contains("Lanes") && !text.contains("fuse!"), "{text}");
    });
}

#[test]
fn a_mistake_in_fuse_gets_a_helpful_message() {
    check("fuse.rs", USUAL, ignore_output_conflict);
}

#[test]
fn what_cannot_be_an_element_gets_one_error() {
    check("elements.rs", USUAL, ignore_output_conflict);
}

#[test]
fn what_a_formula_cannot_hold_gets_one_error() {
    check("formulas.rs", USUAL, ignore_output_conflict);
}

#[test]
fn a_method_that_hides_the_one_on_lanes_is_refused() {
    check("hiding.rs", USUAL, ignore_output_conflict);
    check("hiding_in_a_body.rs", USUAL, ignore_output_conflict);
}

#[test]
fn a_write_that_does_not_fit_its_operand_gets_one_error() {
    check("operands.rs", USUAL, ignore_output_conflict);
}

#[test]
fn a_wrong_type_in_a_formula_is_reported_first_in_plain_terms() {
    check("mistyped_formula.rs", USUAL, |path, output, _, _| {
        if path.extension().is_some_and(|stream| stream == "stderr") {
            let text = String::from_utf8_lossy(output);
            let errors: Vec<_> =
                text.split("\nerror").filter(|error| !error.starts_with(": aborting")).collect();
            assert!(errors[0].contains("expected `f32`, found `Vector<f32, 3>`"), "{text}");
            assert!(!errors[0].contains("Lanes") && errors.len() <= 2, "{text}");
        }
    });
}

#[test]
fn a_wrong_layout_gets_one_helpful_error() {
    check("gpu_layout.rs", "derive", ignore_output_conflict);
}

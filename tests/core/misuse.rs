//! Common mistakes do not compile, and the compiler's message says what to do.

use std::process::Command;

use serde_json::Value;

/// Returns the compiler's errors for a program in `tests/standalone`.
fn errors_of(program: &str) -> Vec<Value> {
    let output = Command::new(env!("CARGO"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/standalone"))
        .args(["check", "--offline", "--message-format=json", "--features=usual", "--bin", program])
        .args(["--target-dir", concat!(env!("CARGO_TARGET_TMPDIR"), "/mistakes")])
        .output()
        .unwrap();
    let mut errors: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map(|line| line.unwrap()["message"].take())
        .filter(|message| message["level"] == "error")
        .collect();
    // Cargo too shows identical messages once.
    errors.dedup_by(|a, b| a["rendered"] == b["rendered"]);
    assert!(!errors.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    errors
}

/// Checks that the errors for each line say what its comment lists, and returns the number of such lines.
fn check_messages(errors: &[Value], file: &str, source: &str) -> usize {
    let mut commented = 0;
    for (line, number) in source.lines().zip(1..) {
        let Some((code, phrases)) = line.split_once(" // ") else { continue };
        commented += 1;
        let message: String = errors
            .iter()
            .map(|error| error["rendered"].as_str().unwrap())
            .filter(|rendered| rendered.contains(&format!("{file}:{number}:")))
            .flat_map(str::lines)
            // The message quotes the source, with the very phrases that are looked for.
            .filter(|text| !text.contains(" // "))
            .collect();
        for phrase in phrases.split(" | ") {
            assert!(message.contains(phrase), "`{code}` lacks \"{phrase}\":\n{message}");
        }
    }
    commented
}

#[test]
fn each_mistake_gets_a_helpful_message() {
    let source = include_str!("../standalone/mistakes.rs");
    let errors = errors_of("mistakes");
    check_messages(&errors, "mistakes.rs", source);

    // The first mistakes are with single values.
    let before_batches = source.lines().take_while(|line| !line.contains("fuse!")).count();
    let is_early = |span: &Value| {
        span["file_name"] == "mistakes.rs"
            && span["line_start"].as_u64() < Some(before_batches as u64)
    };
    let early: Vec<_> = errors.iter().filter(|error| is_early(&error["spans"][0])).collect();
    assert!(early.len() > 10);
    for error in early {
        let text = error["rendered"].as_str().unwrap();
        assert!(!text.contains("Lanes") && !text.contains("fuse!"), "{text}");
    }
}

#[test]
fn what_cannot_be_an_element_gets_one_error() {
    let (errors, source) =
        (errors_of("wrong_elements"), include_str!("../standalone/wrong_elements.rs"));
    assert_eq!(errors.len(), check_messages(&errors, "wrong_elements.rs", source), "{errors:#?}");
}

#[test]
fn what_a_formula_cannot_hold_gets_one_error() {
    let (errors, source) =
        (errors_of("wrong_formulas"), include_str!("../standalone/wrong_formulas.rs"));
    let rendered: String = errors.iter().filter_map(|error| error["rendered"].as_str()).collect();
    assert_eq!(errors.len(), check_messages(&errors, "wrong_formulas.rs", source), "{rendered}");
}

#[test]
fn a_wrong_type_in_a_formula_is_reported_first_in_plain_terms() {
    let errors = errors_of("mistyped_formula");
    let first = errors[0]["rendered"].as_str().unwrap();
    assert!(first.contains("expected `f32`, found `Vector<f32, 3>`"), "{first}");
    assert!(!first.contains("Lanes") && errors.len() <= 2, "{errors:#?}");
}

//! Common mistakes do not compile, and the compiler's message says what to do.

use std::process::Command;

use serde_json::Value;

#[test]
fn each_mistake_gets_a_helpful_message() {
    let output = Command::new(env!("CARGO"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/standalone"))
        .args(["check", "--offline", "--message-format=json", "--bin=mistakes", "--features=usual"])
        .args(["--target-dir", concat!(env!("CARGO_TARGET_TMPDIR"), "/mistakes")])
        .output()
        .unwrap();
    let errors: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map(|line| line.unwrap()["message"].take())
        .filter(|message| message["level"] == "error")
        .collect();
    assert!(!errors.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));

    for (line, number) in include_str!("../standalone/mistakes.rs").lines().zip(1..) {
        let Some((code, phrases)) = line.split_once(" // ") else { continue };
        let message: String = errors
            .iter()
            .map(|error| error["rendered"].as_str().unwrap())
            .filter(|rendered| rendered.contains(&format!("mistakes.rs:{number}:")))
            .flat_map(str::lines)
            // The message quotes the source, with the very phrases that are looked for.
            .filter(|text| !text.contains(" // "))
            .collect();
        for phrase in phrases.split(" | ") {
            assert!(message.contains(phrase), "`{code}` lacks \"{phrase}\":\n{message}");
        }
    }
}

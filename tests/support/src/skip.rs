//! Skipping a test that lacks a compiler, a GPU or the outside data.
#![allow(dead_code, reason = "the kernel tests include this file, and use only a part")]

use std::io::Write;
use std::path::PathBuf;

/// Says that a test lacks a tool, or fails it when `ALINEA_STRICT` is set, as it is in CI.
pub fn skip(missing: &str) {
    assert!(std::env::var_os("ALINEA_STRICT").is_none(), "ALINEA_STRICT is set, but {missing}");
    say_skipped(missing);
}

/// Says that a test has no GPU to run on, or fails it when `ALINEA_REQUIRE_GPU` is set.
pub fn skip_gpu(reason: impl std::fmt::Display) {
    let is_required = std::env::var_os("ALINEA_REQUIRE_GPU").is_some();
    assert!(!is_required, "ALINEA_REQUIRE_GPU is set, but {reason}");
    say_skipped(&format!("the part on a GPU, since {reason}"));
}

/// Says that a test was skipped, past the harness's capture of `eprintln!`.
#[allow(clippy::explicit_write, reason = "the harness would capture `eprintln!`")]
pub fn say_skipped(missing: &str) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    writeln!(std::io::stderr(), "SKIPPED {test}: {missing}").unwrap();
}

/// Returns the path of an outside data file under `ALINEA_SHARED`, or skips the test if that is not set.
pub fn shared(file: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("ALINEA_SHARED") else {
        say_skipped("ALINEA_SHARED does not name the folder of outside data");
        return None;
    };
    let path = PathBuf::from(folder).join(file);
    assert!(path.exists(), "{} is missing", path.display());
    Some(path)
}

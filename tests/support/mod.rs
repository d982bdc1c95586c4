//! What the test programs share: outside data, skipping, and comparing bits.
#![allow(dead_code, reason = "each test program uses its own part")]

use std::io::Write;
use std::path::PathBuf;

use alinea::Float;

/// Says that a test cannot run here, or fails it when `ALINEA_STRICT` is set, as it is in CI.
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

/// Returns the path of an outside data file under `ALINEA_SHARED`, or skips the test.
pub fn shared(file: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("ALINEA_SHARED") else {
        skip("ALINEA_SHARED does not name the folder of outside data");
        return None;
    };
    let path = PathBuf::from(folder).join(file);
    assert!(path.exists(), "{} is missing", path.display());
    Some(path)
}

/// Returns the bits of `value`, with one pattern for every NaN: payloads may differ.
pub fn bits<T: Float>(value: T) -> u64 {
    let wide: f64 = value.convert();
    if wide.is_nan() { u64::MAX } else { wide.to_bits() }
}

/// Returns a value spread evenly over `low..high`.
pub fn uniform<T: Float>(random: &mut fastrand::Rng, low: f64, high: f64) -> T {
    T::from_f64(low + random.f64() * (high - low))
}

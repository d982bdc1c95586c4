//! Batch calls in a process that has its own threads, its own floating-point mode, or little memory.
#![cfg(feature = "rayon")]

#[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "aarch64"))]
mod float_modes;
mod memory;
mod threads;

/// Runs `test` in a process of its own, which has no global pool yet, with these variables set.
fn in_new_process(variables: &[(&str, &str)], test: impl FnOnce()) {
    const CHILD: &str = "ALINEA_TEST_CHILD";
    if std::env::var_os(CHILD).is_some() {
        return test();
    }
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--test-threads=1"]);
    command.env(CHILD, "1").env("RAYON_NUM_THREADS", "3").envs(variables.iter().copied());
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        printed.contains("ok. 1 passed"),
        "{printed}{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

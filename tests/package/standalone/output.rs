//! Printing a digest, on WebAssembly too, where `println!` goes nowhere.

pub fn print_digest(digest: u64, name: &str) {
    print(&format!("{digest:016x} {name}"));
}

#[cfg(not(target_arch = "wasm32"))]
fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_arch = "wasm32")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Supplied by `run-wasm.mjs`, which checks the range.
        safe fn print_line(start: *const u8, len: usize);
    }
    print_line(line.as_ptr(), line.len());
}

//! Starting rayon's threads.

use core::error::Error;
use std::sync::LazyLock;

use crate::batch::float_mode::in_default_mode;

/// Whether the global pool runs. Left to start itself, it would panic where the system has no memory
/// for a thread's stack.
static IS_RUNNING: LazyLock<bool> = LazyLock::new(|| {
    // Only when left to itself does rayon make do with the calling thread there.
    if cfg!(target_family = "wasm") {
        return true;
    }
    // The threads keep the mode that they start in, for the program's own work too.
    let started = in_default_mode(|| rayon::ThreadPoolBuilder::new().build_global());
    // An error with no cause says that it was running already.
    started.err().is_none_or(|error| error.source().is_none())
});

/// Returns how many threads a call can use, and starts them if need be. With 1, it must not use rayon.
pub fn threads() -> usize {
    let is_in_pool = rayon::current_thread_index().is_some();
    if is_in_pool || *IS_RUNNING { rayon::current_num_threads() } else { 1 }
}

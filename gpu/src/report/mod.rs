//! Results as tables and charts.

mod page;
mod table;

pub use alinea_report::chart::{Chart, Panel};
pub use page::{Page, rewrite};
pub use table::Table;

/// The time of one kernel, beside that of a copy of as many bytes.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// Milliseconds for one launch.
    pub ms: f64,
    /// The bytes that it must read and write: each element once, and no padding.
    pub useful_bytes: usize,
    /// Milliseconds for the device to copy so that it reads and writes `useful_bytes` in all.
    pub copy_ms: f64,
}

impl Timing {
    /// Returns the useful bytes moved, in 10^9 a second.
    pub fn gigabytes_per_second(&self) -> f64 {
        self.useful_bytes as f64 / self.ms / 1e6
    }

    /// Returns the useful rate as a percentage of the copy's.
    pub fn percent_of_copy(&self) -> f64 {
        100.0 * self.copy_ms / self.ms
    }
}

/// What the bars of a chart of kernels measure.
pub const SHARE_OF_COPY: &str =
    "Useful bytes a second, as a share of the rate at which the device copies as many";

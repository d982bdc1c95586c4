//! The `fuse!` benchmark: each layout beside a copy, a naive kernel and a tuned one.

mod call;
mod measure;
mod operation;

pub use operation::{OPERATIONS, Operation};

use alinea::cuda::Gpu;
use anyhow::{Context, Result};

use crate::device::Device;
use crate::report::{Table, Timing};
use crate::settings::Settings;
use measure::{Bench, Fused, PERIOD, Row};

/// Runs every operation, then prints the tables. Fails on any wrong result.
pub fn run(device: &Device, settings: &Settings) -> Result<()> {
    let gpu = Gpu::from_context(device.stream.context());
    let bench = Bench { device, gpu, elements: settings.elements };
    println!("fuse! on {}, {} elements\n", device.name, settings.elements);
    let mut speeds = Table::new([
        "operation",
        "copy ms",
        "naive",
        "tuned",
        "`Aos`",
        "`Soa`",
        "`Blocked`",
        "`Soa` / tuned",
        "naive / `Aos`",
    ]);
    let mut kernels = Table::new(["operation", "first call ms", "registers", "shared bytes"]);
    for operation in OPERATIONS {
        let Row { bytes, copy, naive, tuned, fused } =
            (operation.measure)(&bench, operation).context(operation.title)?;
        let share = |ms| {
            format!("{:.0}%", Timing { ms, useful_bytes: bytes, copy_ms: copy }.percent_of_copy())
        };
        let [aos, soa, blocked] = fused.each_ref().map(|fused| fused.ms);
        speeds.push([
            operation.title.into(),
            format!("{copy:.3}"),
            naive.map(share).join(", "),
            share(tuned),
            share(aos),
            share(soa),
            share(blocked),
            format!("{:.3}", soa / tuned),
            naive.map(|naive| format!("{:.1}", naive / aos)).join(", "),
        ]);
        let each = |figure: fn(&Fused) -> String| fused.each_ref().map(figure).join(" / ");
        kernels.push([
            operation.title.into(),
            each(|fused| format!("{:.0}", fused.first_call_ms)),
            each(|fused| fused.kernel.registers().unwrap_or_default().to_string()),
            each(|fused| fused.kernel.shared_memory().to_string()),
        ]);
    }
    println!("{speeds}");
    println!(
        "Shares are of the rate of a copy of as many bytes; the last two columns divide times."
    );
    println!(
        "The naive kernel is shown reading through references, then copying its structs first."
    );
    println!("The first and last {PERIOD} results of each kernel were checked against the host.\n");
    println!("{kernels}\nEach cell is for Aos / Soa / Blocked.\n");

    let alone = call::microseconds(&bench.gpu)?;
    let _stream = bench.gpu.new_stream()?;
    let with_stream = call::microseconds(&bench.gpu)?;
    println!(
        "A later call of a particle step takes the host {alone:.1} microseconds, \
         or {with_stream:.1} while a copy stream exists."
    );
    Ok(())
}

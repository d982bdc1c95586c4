//! The `fuse!` benchmark: each layout beside a copy, a naive kernel and a tuned one.

mod call;
mod formula;
mod measure;
mod operation;
mod sample;

pub use operation::{OPERATIONS, Operation};

use alinea::cuda::Gpu;
use anyhow::{Context, Result};

use crate::device::Device;
use crate::report::{Chart, Page, Panel, Table, Timing};
use crate::settings::Settings;
use measure::{Bench, Fused, Row};
use sample::PERIOD;

/// Runs every operation, then prints the tables and saves the chart. Fails on any wrong result.
pub fn run(device: &Device, settings: &Settings) -> Result<Page> {
    let bench = Bench { device, elements: settings.elements };
    let title = format!("fuse! on {}, {} elements", device.name, settings.elements);
    println!("{title}\n");
    let rows: Vec<Row> = OPERATIONS
        .iter()
        .map(|operation| operation.measure(&bench).context(operation.title))
        .collect::<Result<_>>()?;
    let (speeds, host) = (speeds(&rows), host_times(&device.gpu, &rows)?);
    println!("{speeds}");
    println!(
        "Shares are of the rate of a copy of as many bytes; the last two columns divide times."
    );
    println!(
        "The naive kernel is shown reading through references, then copying its structs first."
    );
    println!("The first and last {PERIOD} results of each kernel were checked against the host.\n");
    println!("{}\nEach cell is for Aos / Soa / Blocked.\n\n{host}", kernels(&rows));

    let chart = Chart {
        subtitle: crate::report::SHARE_OF_COPY.into(),
        title,
        series: vec![],
        panels: rows.iter().map(panel).collect(),
    };
    chart.save(&settings.out.join("fused.svg"))?;
    let parts = vec![
        ("fused hardware", device.describe(settings.elements)?),
        ("fused", speeds.to_string()),
        ("host time", host.to_string()),
    ];
    Ok(Page { file: "cuda.md", parts, charts: vec![("fused.svg", chart)] })
}

fn percent_of_copy(row: &Row, ms: f64) -> f64 {
    Timing { ms, useful_bytes: row.bytes, copy_ms: row.copy }.percent_of_copy()
}

fn speeds(rows: &[Row]) -> Table<9> {
    let mut table = Table::new([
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
    for row in rows {
        let share = |ms| format!("{:.0}%", percent_of_copy(row, ms));
        let [aos, soa, blocked] = row.fused.each_ref().map(|fused| fused.ms);
        table.push([
            row.title.into(),
            format!("{:.3}", row.copy),
            row.naive.map(share).join(", "),
            share(row.tuned),
            share(aos),
            share(soa),
            share(blocked),
            format!("{:.3}", soa / row.tuned),
            row.naive.map(|naive| format!("{:.1}", naive / aos)).join(", "),
        ]);
    }
    table
}

fn kernels(rows: &[Row]) -> Table<4> {
    let mut table = Table::new(["operation", "first call ms", "registers", "shared bytes"]);
    for row in rows {
        let each = |figure: fn(&Fused) -> String| row.fused.each_ref().map(figure).join(" / ");
        table.push([
            row.title.into(),
            each(|fused| format!("{:.0}", fused.first_call_ms)),
            each(|fused| fused.kernel.registers().unwrap_or_default().to_string()),
            each(|fused| fused.kernel.shared_memory().to_string()),
        ]);
    }
    table
}

fn host_times(gpu: &Gpu, rows: &[Row]) -> Result<Table<2>> {
    let first_calls = || rows.iter().flat_map(|row| &row.fused).map(|fused| fused.first_call_ms);
    let (least, most) = (first_calls().fold(f64::MAX, f64::min), first_calls().fold(0.0, f64::max));
    let (alone, long) = (call::particle_step(gpu)?, call::long_body(gpu)?);
    let _stream = gpu.new_stream()?;
    let with_stream = call::particle_step(gpu)?;

    let mut table = Table::new(["call", "host time"]);
    table.push(["the first call of a kernel above".into(), format!("{least:.0} to {most:.0} ms")]);
    table.push([
        "a later call of a particle step".into(),
        format!("{alone:.1} microseconds; {with_stream:.1} while a `Stream` exists"),
    ]);
    table.push(["a later call of a `DMat4` inverse".into(), format!("{long:.1} microseconds")]);
    Ok(table)
}

fn panel(row: &Row) -> Panel {
    let [aos, soa, blocked] = row.fused.each_ref().map(|fused| fused.ms);
    let bars = [
        ("naive, by reference", row.naive[0]),
        ("naive, by value", row.naive[1]),
        ("tuned", row.tuned),
        ("fuse! over Aos", aos),
        ("fuse! over Soa", soa),
        ("fuse! over Blocked", blocked),
    ];
    let rows = bars.map(|(label, ms)| (label.into(), vec![percent_of_copy(row, ms)]));
    Panel { title: row.title.into(), rows: rows.into() }
}

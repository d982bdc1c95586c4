//! The charts. They are drawn from the page's tables, so they agree with them after any run.

use std::path::PathBuf;

use alinea_report::chart::{Chart, Panel};
use anyhow::Result;

use crate::page;

/// As many characters as fit before the bars.
const LONGEST_LABEL: usize = 24;

/// Returns the path and the text of each.
pub fn all(page: &str) -> Result<Vec<(PathBuf, String)>> {
    let charts =
        [("single", single(page)?), ("batch", batch(page)?), ("elementary", elementary(page)?)];
    Ok(charts
        .map(|(name, chart)| (format!("docs/speed-{name}.svg").into(), chart.to_string()))
        .into())
}

fn single(page: &str) -> Result<Chart> {
    let panel = |mode: &str| {
        let column = page::column(page, "single ratios", &format!("{mode}: best / fastest peer"))?;
        anyhow::Ok(panel(mode, [column], f64::recip))
    };
    Ok(Chart {
        title: "Single values".into(),
        subtitle: "Speed of alinea's faster layout. The fastest peer at each operation is 100%; longer is better.".into(),
        series: vec!["default build"],
        panels: vec![panel("throughput")?, panel("chain")?],
    })
}

fn batch(page: &str) -> Result<Chart> {
    const ON_SLICES: &str = "slice, against peers on slices";
    let panel = |title, name| {
        let [soa, blocked, slice, like] = ["`Soa`, times as fast", "`Blocked`", "slice", ON_SLICES]
            .map(|heading| page::column(page, name, heading));
        anyhow::Ok(panel(title, [soa?, blocked?, slice?, like?], |speed| speed))
    };
    Ok(Chart {
        title: "Batches in cache".into(),
        subtitle: "Speed of fuse!. The fastest peer at each job, in its best layout, is 100%; longer is better.".into(),
        series: vec!["Soa", "Blocked", "slice", ON_SLICES],
        panels: vec![
            panel("default build, on AVX-512", "batch-avx512 cache")?,
            panel("default build, on AVX2", "batch-avx2 cache")?,
            panel("everything built for this CPU", "batch-native cache")?,
        ],
    })
}

fn elementary(page: &str) -> Result<Chart> {
    let panel = |width| {
        let column = |way| page::column(page, "elementary functions", &format!("{width} {way}"));
        anyhow::Ok(panel(width, [column("lanes")?, column("single")?], |speed| speed))
    };
    Ok(Chart {
        title: "Elementary functions".into(),
        subtitle: "Speed over 1,024 values. A loop that calls std is 100%; longer is better."
            .into(),
        series: vec!["in lanes, by fuse!", "one value at a time"],
        panels: vec![panel("f32")?, panel("f64")?],
    })
}

/// Gives each row of the first column a bar from every column, for the `speed` of its figure.
fn panel<const N: usize>(
    title: &str,
    columns: [Vec<(String, f64)>; N],
    speed: fn(f64) -> f64,
) -> Panel {
    let row = |(label, _): &(String, f64)| {
        let cells = columns.iter().map_while(|column| column.iter().find(|(row, _)| row == label));
        (shortened(label), cells.map(|(_, figure)| 100.0 * speed(*figure)).collect())
    };
    Panel { title: title.into(), rows: columns[0].iter().map(row).collect() }
}

fn shortened(label: &str) -> String {
    match label.chars().count() > LONGEST_LABEL {
        true => label.chars().take(LONGEST_LABEL - 2).chain(['…']).collect(),
        false => label.into(),
    }
}

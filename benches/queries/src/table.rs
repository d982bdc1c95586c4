//! Prints the times as a Markdown table.

use crate::race::Entry;
use crate::rows::{Target, plain_target, target};

pub struct Table {
    pub columns: Vec<&'static str>,
    pub on_gpu: bool,
}

impl Table {
    pub fn print_head(&self, mesh: &str) {
        let mut heads = [&[mesh], &self.columns[..], &["times as fast (aim)"]].concat();
        heads.extend((!self.on_gpu).then_some("plain (aim)"));
        println!("\n| {} |\n|{}", heads.join(" | "), " --- |".repeat(heads.len()));
    }

    pub fn print_row(&self, row: &str, entries: &[Entry]) {
        let best = |columns: &[&str]| {
            let within = entries.iter().filter(|entry| columns.contains(&entry.column));
            within.map(milliseconds).reduce(f64::min)
        };
        let ratio = |own: &str, target: Option<Target>| {
            let (peers, aim) = target?;
            let ratio = best(peers)? / best(&[own])?;
            let mark = if ratio < aim { "**" } else { "" };
            Some(format!("{mark}{ratio:.2}{mark} ({aim:.2})"))
        };
        let mut cells: Vec<_> =
            self.columns.iter().map(|&c| best(&[c]).map(three_digits)).collect();
        cells.push(ratio("alinea", target(row, self.on_gpu)));
        cells.extend((!self.on_gpu).then(|| ratio("plain", plain_target(row))));
        let cells: Vec<_> = cells.into_iter().map(Option::unwrap_or_default).collect();
        println!("| {row} | {} |", cells.join(" | "));
    }
}

pub fn milliseconds(entry: &Entry) -> f64 {
    entry.best.as_secs_f64() * 1e3
}

pub fn three_digits(number: f64) -> String {
    format!("{number:.*}", (2.0 - number.log10().floor()).clamp(0.0, 5.0) as usize)
}

//! Loops of everyday game code over single values, by the plain names, beside glam.
//!
//! `docs/performance.md` has the commands and the results.

mod by_hand;
mod crates;
mod job;
#[path = "../support/mod.rs"]
mod support;

use job::{ITEMS, Job};
use support::{Bench, Contestant, Table, figure, geometric_mean};

/// Returns alinea's time over glam's for each job, once their results are seen to agree.
fn race(bench: &mut Bench, pairs: impl Iterator<Item = (Job, Job)>) -> Vec<(&'static str, f64)> {
    let ratio = |(mut ours, mut theirs): (Job, Job)| {
        let (name, found, expected) = (ours.name, (ours.run)(), (theirs.run)());
        assert!(
            (found - expected).abs() <= 1e-3 * expected.abs().max(1.0),
            "{name}: {found}, not {expected}"
        );
        let contestant = |name, mut job: Job| Contestant::new(name, move || _ = (job.run)());
        let times =
            bench.race(name, ITEMS, vec![contestant("alinea", ours), contestant("glam", theirs)]);
        Some((name, times.ratio(&["alinea"], &["glam"])?))
    };
    pairs.filter_map(ratio).collect()
}

fn main() {
    let bench = &mut Bench::from_args();
    let ported = crates::on_alinea::game::jobs().into_iter().zip(crates::on_glam::game::jobs());
    let groups = [
        ("the same source", race(bench, ported)),
        ("our types, against glam by hand", race(bench, by_hand::pairs())),
    ];
    let mut means =
        Table::new(["alinea's time over glam's", "loops", "geometric mean", "best", "worst"]);
    let mut all = Table::new(["loop", "alinea's time over glam's"]);
    for (group, rows) in groups {
        let extremes = [
            rows.iter().min_by(|a, b| a.1.total_cmp(&b.1)),
            rows.iter().max_by(|a, b| a.1.total_cmp(&b.1)),
        ];
        if let [Some(best), Some(worst)] =
            extremes.map(|row| row.map(|(name, ratio)| format!("{ratio:.2} ({name})")))
        {
            means.row(
                group,
                [
                    rows.len().to_string(),
                    figure(geometric_mean(rows.iter().map(|row| row.1))),
                    best,
                    worst,
                ],
            );
        }
        rows.iter().for_each(|&(name, ratio)| all.row(name, [figure(Some(ratio))]));
    }
    let build = format!("On {}:", alinea::number::single_value_instructions());
    all.print("ratios", &build);
    means.print("means", &build);
}

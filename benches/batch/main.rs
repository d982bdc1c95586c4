//! `fuse!` beside glam, nalgebra, ultraviolet, GLM and Eigen.
//!
//! `cargo bench --bench batch -- FILTER` runs part of it. `ALINEA_CAP=sse2` or `avx2` caps the
//! instruction set.

#[path = "../support/mod.rs"]
mod support;

mod cpp;
mod data;
mod fused;
mod gathers;
mod others;
mod peers;

use alinea::batch::{InstructionSet, cap_instruction_set, instruction_set};
use data::{Entry, Work};
use support::cpp::WHOLE_MATRIX;
use support::{Bench, Contestant, Table, Times, figure, geometric_mean};

const LAYOUTS: [&str; 3] = ["Soa", "Blocked", "slice"];

/// Races the entries, once their first results are seen to agree.
fn race(bench: &mut Bench, job: &str, len: usize, entries: Vec<Entry>) -> Times {
    for entry in &entries {
        assert!(entry.agrees_with(&entries[0]), "{} computes something else in {job}", entry.name);
    }
    let contestants = entries.into_iter().map(|entry| Contestant::new(entry.name, entry.routine));
    bench.race(job, len, contestants.collect())
}

/// Returns our ratios, and the time of every contestant.
fn in_cache(bench: &mut Bench) -> (Table, Table) {
    let (mut races, mut speeds) = (Vec::new(), Vec::new());
    let mut table = Table::new([
        "in cache",
        "fastest peer",
        "its ns",
        "`Soa` ns",
        "`Soa`, times as fast",
        "`Blocked`",
        "slice",
        "slice, against peers on slices",
    ]);
    for work in Work::ALL {
        let len = work.cached_len();
        let mut entries = fused::entries(work, len);
        let mut peers = peers::entries(work, len);
        peers.extend(cpp::entries(work, len));
        let all: Vec<&str> = peers.iter().map(|peer| peer.name).collect();
        let on_slices: Vec<&str> = all
            .iter()
            .copied()
            .filter(|name| !name.contains(" x") && !WHOLE_MATRIX.contains(name))
            .collect();
        entries.extend(peers);
        let times = race(bench, &format!("cache/{}", work.name()), len, entries);
        let Some((peer, peer_time)) = times.fastest(&all) else { continue };
        let figures = [Some(peer_time), times.of("Soa")]
            .into_iter()
            .chain(LAYOUTS.map(|layout| times.ratio(&all, &[layout])))
            .chain([times.ratio(&on_slices, &["slice"])]);
        table.row(work.name(), [peer.to_owned()].into_iter().chain(figures.map(figure)));
        speeds.extend(times.ratio(&all, &["Soa"]));
        races.push((work.name(), times));
    }
    if !speeds.is_empty() {
        let mean = format!("**{}**", figure(geometric_mean(speeds)));
        table.row(
            "**geometric mean**",
            (0..7).map(|cell| if cell == 3 { mean.clone() } else { String::new() }),
        );
    }
    (table, every_time(&races))
}

fn every_time(races: &[(&str, Times)]) -> Table {
    let mut table = Table::new(["ns"].into_iter().chain(races.iter().map(|(work, _)| *work)));
    let mut listed = Vec::new();
    for (name, _) in races.iter().flat_map(|(_, times)| &times.0) {
        if !listed.contains(&name) {
            listed.push(name);
            table.row(name, races.iter().map(|(_, times)| figure(times.of(name))));
        }
    }
    table
}

fn from_memory(bench: &mut Bench) -> Table {
    let mut table = Table::new([
        "from memory",
        "copy GB/s",
        "`Soa` ns",
        "`Soa`, share of the copy's rate",
        "`Blocked`",
        "slice",
    ]);
    for work in Work::ALL.into_iter().filter(|work| !work.is_unguarded_twin()) {
        // Forty million matrices in three layouts would not fit most machines.
        for millions in if work.bytes() <= 36 { &[4, 40][..] } else { &[4] } {
            let (job, len) = (format!("memory/{}/{millions}M", work.name()), millions * 1_000_000);
            if !others::selected(&job) {
                continue;
            }
            let mut entries = fused::entries(work, len);
            entries.push(others::copy(work.bytes() * len / 2));
            let times = race(bench, &job, len, entries);
            let shares = LAYOUTS.map(|layout| times.ratio(&["copy"], &[layout]));
            let rate = times.of("copy").map(|time| work.bytes() as f64 / time);
            let row = format!("{}, {millions}M", work.name());
            table.row(&row, [rate, times.of("Soa")].into_iter().chain(shares).map(figure));
        }
    }
    table
}

fn eight_elements(bench: &mut Bench) -> Table {
    let mut table = Table::new([
        "8 elements",
        "plain loop ns a call",
        "`Soa`, time over the loop's",
        "`Blocked`",
        "slice",
    ]);
    for work in Work::ALL {
        let mut entries = fused::entries(work, 8);
        entries.extend(peers::entries(work, 8).into_iter().filter(|peer| peer.name == "glam"));
        let times = race(bench, &format!("eight/{}", work.name()), 1, entries);
        if times.0.is_empty() {
            continue;
        }
        let ratios = LAYOUTS.map(|layout| times.ratio(&[layout], &["glam"]));
        table.row(work.name(), [times.of("glam")].into_iter().chain(ratios).map(figure));
    }
    table
}

fn main() {
    match std::env::var("ALINEA_CAP").as_deref() {
        Ok("sse2") => _ = cap_instruction_set(InstructionSet::Sse2),
        Ok("avx2") => _ = cap_instruction_set(InstructionSet::Avx2),
        Ok(other) => panic!("ALINEA_CAP is `{other}`, not `sse2` or `avx2`"),
        Err(_) => {}
    }
    let bench = &mut Bench::from_args();
    let (cache, cache_times) = in_cache(bench);
    let tables = [
        ("cache", "In cache", cache),
        ("cache-times", "Every contestant in cache", cache_times),
        ("eight", "Short batches", eight_elements(bench)),
        ("memory", "From memory", from_memory(bench)),
        ("others", "Other work", others::table(bench)),
        ("padding", "Padding between columns", others::padding(bench)),
    ];
    for (name, subject, table) in tables {
        table.print(name, &format!("{subject}, with `fuse!` on {}:", instruction_set()));
    }
}

//! `fuse!` beside glam, nalgebra, ultraviolet and hand-written intrinsics.
//!
//! `cargo bench --bench batch -- FILTER` runs part of it. `ALINEA_CAP=sse2` or `avx2` caps the
//! instruction set.

#[path = "../support/mod.rs"]
mod support;

mod by_hand;
mod data;
mod fused;
mod others;
mod peers;

use alinea::batch::{InstructionSet, cap_instruction_set, instruction_set};
use data::{Entry, Work};
use support::{Bench, Contestant, Table, Times, figure};

const LAYOUTS: [&str; 3] = ["Soa", "Blocked", "slice"];

/// Races the entries, once their first results are seen to agree.
fn race(bench: &mut Bench, job: &str, len: usize, entries: Vec<Entry>) -> Times {
    let expected = &entries[0].sample;
    for Entry { name, sample, .. } in entries.iter().filter(|entry| !entry.sample.is_empty()) {
        let close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-3 * b.abs().max(1.0);
        assert!(sample.iter().zip(expected).all(close), "{name} computes something else in {job}");
    }
    let contestants = entries.into_iter().map(|entry| Contestant::new(entry.name, entry.routine));
    bench.race(job, len, contestants.collect())
}

fn in_cache(bench: &mut Bench) -> Table {
    let mut table = Table::new([
        "in cache",
        "fastest peer",
        "its ns",
        "`Soa` ns",
        "`Soa`, times as fast",
        "`Blocked`",
        "slice",
        "slice, against peers on slices",
        "`Soa` time over intrinsics",
        "`Blocked` time over intrinsics",
    ]);
    for work in Work::ALL {
        let len = work.cached_len();
        let mut entries = fused::entries(work, len);
        let peers = peers::entries(work, len);
        let all: Vec<&str> = peers.iter().map(|peer| peer.name).collect();
        let on_slices: Vec<&str> =
            all.iter().copied().filter(|name| !name.contains(" x")).collect();
        entries.extend(peers.into_iter().chain(by_hand::entry(work, len)));
        let times = race(bench, &format!("cache/{}", work.name()), len, entries);
        let Some((peer, peer_time)) = times.fastest(&all) else { continue };
        let figures = [Some(peer_time), times.of("Soa")]
            .into_iter()
            .chain(LAYOUTS.map(|layout| times.ratio(&all, &[layout])))
            .chain([times.ratio(&on_slices, &["slice"])])
            .chain(["Soa", "Blocked"].map(|layout| times.ratio(&[layout], &["intrinsics"])));
        table.row(work.name(), [peer.to_owned()].into_iter().chain(figures.map(figure)));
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
    let tables = [
        in_cache(bench),
        eight_elements(bench),
        from_memory(bench),
        others::table(bench),
        others::padding(bench),
    ];
    println!("\nfuse! on {}; times are for one element\n", instruction_set());
    tables.iter().for_each(|table| println!("{table}"));
}

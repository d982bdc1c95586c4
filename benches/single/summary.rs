//! The tables of `docs/performance.md`.

use crate::job::Mode;
use crate::libraries::{ALIGNED, GLAM_ALIGNED, GLAM_PACKED, NALGEBRA, PACKED, ULTRAVIOLET};
use crate::operations::Operation;
use crate::support::cpp::{EIGEN, GLM_ALIGNED, GLM_PACKED};
use crate::support::{Table, Times, figure, geometric_mean};

pub type Races = Vec<(&'static Operation, Times)>;

const OURS: [&str; 2] = [PACKED, ALIGNED];
const GLAM: [&str; 2] = [GLAM_PACKED, GLAM_ALIGNED];
const PEERS: [&str; 7] =
    [GLAM_PACKED, GLAM_ALIGNED, NALGEBRA, ULTRAVIOLET, GLM_PACKED, GLM_ALIGNED, EIGEN];
const RIVALS: [(&str, &[&str]); 6] = [
    ("glam", &GLAM),
    ("nalgebra", &[NALGEBRA]),
    ("ultraviolet", &[ULTRAVIOLET]),
    ("C++ GLM", &[GLM_PACKED, GLM_ALIGNED]),
    ("Eigen", &[EIGEN]),
    ("the fastest at each operation", &PEERS),
];

type Ratio = fn(&Times) -> Option<f64>;

const RATIOS: [(&str, Ratio); 4] = [
    ("best / glam's best", |times| times.ratio(&OURS, &GLAM)),
    // Where glam has only an aligned type, that is the twin of both layouts.
    ("packed / twin", |times| {
        times.ratio(&[PACKED], &[GLAM_PACKED]).or(times.ratio(&[PACKED], &[GLAM_ALIGNED]))
    }),
    ("aligned / twin", |times| times.ratio(&[ALIGNED], &[GLAM_ALIGNED])),
    ("best / fastest peer", |times| times.ratio(&OURS, &PEERS)),
];

pub fn print(results: &[(Mode, Races)]) {
    let measured = |races: &Races| races.iter().any(|(_, times)| !times.0.is_empty());
    let build = format!("On {}", alinea::number::single_value_instructions());
    let mut means =
        Table::new(["alinea's time over"].into_iter().chain(RIVALS.map(|(rival, _)| rival)));
    for (mode, races) in results.iter().filter(|(_, races)| measured(races)) {
        let name = mode.name();
        comparison(races).print(name, &format!("{build}, {name}:"));
        guards(races).print(&format!("{name}-guards"), "What the guards cost there:");
        let against = |(_, rival)| figure(mean(races, |times| times.ratio(&OURS, rival)));
        means.row(name, RIVALS.map(against));
    }
    if let [(_, throughput), (_, chain)] = results {
        ratios(throughput, chain).print("ratios", &format!("{build}:"));
    }
    means.print("means", &format!("{build}:"));
}

fn ratios(throughput: &Races, chain: &Races) -> Table {
    let [to_glam, _, aligned, to_fastest] = RATIOS;
    let shown = [to_glam, aligned, to_fastest];
    let headings =
        ["throughput", "chain"].map(|mode| shown.map(|(heading, _)| format!("{mode}: {heading}")));
    let mut table = Table::new(["alinea's time".to_owned()].into_iter().chain(headings.concat()));
    for ((operation, first), (_, second)) in throughput.iter().zip(chain) {
        if operation.has_peer && !first.0.is_empty() {
            table.row(
                operation.label,
                [first, second].map(|times| shown.map(|(_, ratio)| figure(ratio(times)))).concat(),
            );
        }
    }
    table
}

fn mean(races: &Races, ratio: impl Fn(&Times) -> Option<f64>) -> Option<f64> {
    let compared = races.iter().filter(|(operation, _)| operation.has_peer);
    geometric_mean(compared.filter_map(|(_, times)| ratio(times)))
}

fn comparison(races: &Races) -> Table {
    let ran = |library: &&str| races.iter().any(|(_, times)| times.of(library).is_some());
    let libraries = || OURS.into_iter().chain(PEERS).filter(ran);
    let headings = libraries().map(|library| format!("{library}, ns"));
    let headings = headings.chain(RATIOS.map(|(heading, _)| heading.to_owned()));
    let mut table = Table::new(["operation".to_owned()].into_iter().chain(headings));
    let cells = |times: &Times| {
        let ratios = RATIOS.map(|(_, ratio)| ratio(times));
        libraries().map(|library| times.of(library)).chain(ratios).map(figure).collect::<Vec<_>>()
    };

    let (compared, others): (Vec<_>, Vec<_>) =
        races.iter().partition(|(operation, _)| operation.has_peer);
    for (operation, times) in &compared {
        table.row(operation.label, cells(times));
    }
    let means = RATIOS.map(|(_, ratio)| format!("**{}**", figure(mean(races, ratio))));
    table.row("**geometric mean**", libraries().map(|_| String::new()).chain(means));
    for (operation, times) in &others {
        table.row(&format!("{}, against no guard", operation.label), cells(times));
    }
    table
}

fn guards(races: &Races) -> Table {
    let libraries = [PACKED, ALIGNED, GLAM_PACKED, GLAM_ALIGNED];
    let mut table = Table::new(["guarded / unguarded"].into_iter().chain(libraries));
    for (operation, guarded) in races {
        let twin = races.iter().find(|(twin, _)| Some(twin.name) == operation.unguarded);
        if let Some((_, unguarded)) = twin {
            let cost = |library| {
                let has_guard = operation.has_peer || OURS.contains(&library);
                has_guard.then_some(guarded.of(library)? / unguarded.of(library)?)
            };
            table.row(operation.label, libraries.map(cost).map(figure));
        }
    }
    table
}

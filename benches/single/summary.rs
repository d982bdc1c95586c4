//! The tables of `docs/performance.md`.

use crate::job::Mode;
use crate::libraries::{ALIGNED, GLAM_ALIGNED, GLAM_PACKED, NALGEBRA, PACKED, ULTRAVIOLET};
use crate::operations::Operation;
use crate::support::{Table, Times, figure, geometric_mean};

pub type Races = Vec<(&'static Operation, Times)>;

const OURS: [&str; 2] = [PACKED, ALIGNED];
const GLAM: [&str; 2] = [GLAM_PACKED, GLAM_ALIGNED];
const PEERS: [&str; 4] = [GLAM_PACKED, GLAM_ALIGNED, NALGEBRA, ULTRAVIOLET];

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
    let build = if cfg!(debug_assertions) { "unoptimized" } else { "optimized" };
    let instructions = alinea::number::single_value_instructions();
    for (mode, races) in results.iter().filter(|(_, races)| measured(races)) {
        println!("\n### {}, {build}, {instructions}\n", mode.name());
        println!("{}\n{}", comparison(races), guards(races));
    }
}

fn comparison(races: &Races) -> Table {
    let libraries = || OURS.into_iter().chain(PEERS);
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
    let means = RATIOS.map(|(_, ratio)| {
        let mean = geometric_mean(compared.iter().filter_map(|(_, times)| ratio(times)));
        format!("**{}**", figure(mean))
    });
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

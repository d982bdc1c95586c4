//! Times queries of meshes and points beside other libraries. `compare.py` says how to run it.

mod ours;
#[cfg(feature = "peers")]
mod peers;
mod race;
mod rows;
mod scenes;
mod table;
mod warp;

use std::process::ExitCode;

use alinea::batch::{InstructionSet, cap_instruction_set};
use race::Library;
use rows::Work;
use scenes::Scene;
use table::{Table, milliseconds, three_digits};

const LIBRARIES: [&str; 6] = ["alinea", "embree", "obvhs", "parry", "kiddo", "warp"];

/// Libraries disagree on queries that graze an edge or meet a sliver. More than this share gets a note.
const USUAL_DISAGREEMENT: f64 = 0.001;
/// More than this is an error.
const MOST_DISAGREEMENT: f64 = 0.01;

struct Arguments {
    words: Vec<String>,
    on_gpu: bool,
    side: u32,
}

impl Arguments {
    fn parse() -> Result<Self, String> {
        let words: Vec<String> = std::env::args().skip(1).map(|word| word.to_lowercase()).collect();
        let known =
            [&scenes::NAMES[..], &rows::NAMES, &LIBRARIES, &["gpu", "avx2", "variants"]].concat();
        let on_gpu = words.iter().any(|word| word == "gpu");
        let mut side = if on_gpu { 2048 } else { 512 };
        for word in words.iter().filter(|word| !known.contains(&word.as_str())) {
            let Some(number) = word.strip_prefix("side=") else {
                return Err(format!("`{word}` is none of {}, side=N", known.join(", ")));
            };
            let valid = number.parse().ok().filter(|n| (4..=8192).contains(n) && n % 4 == 0);
            side = valid.ok_or("the side must be a multiple of 4, from 4 to 8192")?;
        }
        Ok(Self { words, on_gpu, side })
    }

    fn has(&self, name: &str) -> bool {
        self.words.iter().any(|word| word == name)
    }

    /// Those of `names` that were given, or all if none was.
    fn chosen(&self, names: &[&'static str]) -> Vec<&'static str> {
        let given: Vec<_> = names.iter().copied().filter(|name| self.has(name)).collect();
        if given.is_empty() { names.to_vec() } else { given }
    }
}

/// A library, and the columns that it fills.
type Opened = (Box<dyn Library>, &'static [&'static str]);

fn open(name: &str, on_gpu: bool) -> Result<Opened, String> {
    Ok(match (name, on_gpu) {
        ("alinea", false) => (Box::new(ours::Alinea::open(on_gpu)?), &["alinea", "plain"]),
        ("alinea", true) => (Box::new(ours::Alinea::open(on_gpu)?), &["alinea"]),
        ("warp", false) => (Box::new(warp::Warp::open(on_gpu)?), &["Warp"]),
        ("warp", true) => {
            (Box::new(warp::Warp::open(on_gpu)?), &["Warp", "Warp SAH", "Warp cuBQL"])
        }
        #[cfg(feature = "peers")]
        ("embree", _) => (Box::new(peers::Embree::open()?), &["Embree", "packets"]),
        #[cfg(feature = "peers")]
        ("obvhs", _) => (Box::new(peers::Obvhs), &["obvhs"]),
        #[cfg(feature = "peers")]
        ("parry", _) => (Box::new(peers::Parry), &["parry"]),
        #[cfg(feature = "peers")]
        ("kiddo", _) => (Box::new(peers::Kiddo), &["kiddo"]),
        _ => return Err("this program was built without the feature `peers`".into()),
    })
}

fn compare(arguments: &Arguments) -> Result<(), String> {
    let &Arguments { on_gpu, side, .. } = arguments;
    if arguments.has("avx2") {
        cap_instruction_set(InstructionSet::Avx2);
    }
    // The others' answers are checked against the first library's.
    let mut libraries = vec![open("alinea", on_gpu)?];
    let is_peer = |name: &&str| *name != "alinea" && (!on_gpu || *name == "warp");
    for name in arguments.chosen(&LIBRARIES).into_iter().filter(is_peer) {
        libraries.extend(open(name, on_gpu).map_err(|why| println!("Skipped {name}: {why}")));
    }
    let table =
        Table { columns: libraries.iter().flat_map(|one| one.1).copied().collect(), on_gpu };
    println!("Milliseconds for {} queries, and a sixteenth as many in `far`.", side * side);

    let mut all_agree = true;
    for name in arguments.chosen(&scenes::NAMES) {
        let Ok(scene) = Scene::named(name).map_err(|why| println!("\nSkipped {name}: {why}"))
        else {
            continue;
        };
        table.print_head(&format!("{name}, {} triangles", scene.triangles.len()));
        let mut notes = Vec::new();
        for row in arguments.chosen(&rows::NAMES) {
            let work = Work::new(row, &scene, side);
            let mut entries: Vec<_> =
                libraries.iter().flat_map(|one| one.0.entries(&scene, &work)).collect();
            race::run(&mut entries);
            table.print_row(row, &entries);
            for (entry, share) in entries.iter().zip(race::disagreements(&entries, &scene)) {
                all_agree &= share <= MOST_DISAGREEMENT;
                if share > USUAL_DISAGREEMENT || arguments.has("variants") {
                    let (label, time) = (
                        [entry.column, &entry.variant].join(" "),
                        three_digits(milliseconds(entry)),
                    );
                    notes.push(format!(
                        "{row}, {}: {time} ms, {:.4}% of answers differ",
                        label.trim(),
                        share * 100.0
                    ));
                }
            }
        }
        notes.iter().for_each(|note| println!("- {note}"));
    }
    if all_agree { Ok(()) } else { Err("the libraries' answers differ; see above".into()) }
}

fn main() -> ExitCode {
    match Arguments::parse().and_then(|arguments| compare(&arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

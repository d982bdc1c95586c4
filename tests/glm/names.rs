//! docs/porting-glm.md and the comparisons, against GLM's list of functions and ours.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::against_glm::compared_functions;
use support::shared;

pub const GUIDE: &str = include_str!("../../docs/porting-glm.md");

const RANDOM: &str = "it draws from another generator than GLM's; random.rs checks its moments";
const NOT_COMPARED: [(&str, &str); 7] = [
    ("ball_rand", RANDOM),
    ("circular_rand", RANDOM),
    ("disk_rand", RANDOM),
    ("gauss_rand", RANDOM),
    ("linear_rand", RANDOM),
    ("spherical_rand", RANDOM),
    ("value_ptr", "it returns an address"),
];

static FUNCTIONS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    compared_functions().into_iter().chain(NOT_COMPARED.map(|(name, _)| name)).collect()
});

fn is_exported(name: &str) -> bool {
    FUNCTIONS.contains(name)
}

/// Returns the lower-case words of the Rust files in `folder` and below.
fn words_in(folder: &Path) -> BTreeSet<String> {
    let words_of = |path: PathBuf| {
        if path.is_dir() {
            return words_in(&path);
        }
        let text = fs::read_to_string(path).unwrap();
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.filter(|word| word.starts_with(char::is_lowercase)).map(String::from).collect()
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| words_of(entry.unwrap().path())).collect()
}

/// Macros declare most functions, so only the compiler can list them. It is asked about each word
/// of the source, and names those that are no function of `glm`.
#[test]
fn each_public_function_is_compared_with_glm_or_has_a_reason() {
    let library = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut words = words_in(&library.join("src/glm"));
    words.retain(|word| !["self", "super", "crate"].contains(&word.as_str()));
    let words = Vec::from_iter(words);
    // The import fails for what is not public. A type's name is its constructor, and is left out.
    let line = |word| format!("#[allow(unused_imports)] use alinea::glm::r#{word} as _;\n");
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("glm-names");
    let manifest = format!(
        "[package]\nname = 'names'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n[dependencies]\n\
         alinea = {{ path = '{}', default-features = false, features = ['rand'] }}\n",
        library.display()
    );
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::write(package.join("lib.rs"), words.iter().map(line).collect::<String>()).unwrap();
    fs::copy(library.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let arguments = "check --offline --message-format=short --color=never --target-dir=target";
    let cargo =
        Command::new(env!("CARGO")).args(arguments.split(' ')).current_dir(package).output();
    let log = String::from_utf8(cargo.unwrap().stderr).unwrap();

    let line_number = |line: &str| line.strip_prefix("lib.rs:")?.split(':').next()?.parse().ok();
    let refused: BTreeSet<usize> = log.lines().filter_map(line_number).collect();
    assert!(!refused.is_empty(), "{log}");
    let types = fs::read_to_string(library.join("src/glm/types.rs")).unwrap();
    let code = types.lines().filter(|line| !line.trim_start().starts_with("//"));
    let types: BTreeSet<&str> = code.flat_map(|line| line.split([' ', ',', '}'])).collect();
    let public: BTreeSet<&str> = (words.iter().zip(1..))
        .filter(|(word, line)| !refused.contains(line) && !types.contains(word.as_str()))
        .map(|(word, _)| word.as_str())
        .collect();
    assert_eq!(public.symmetric_difference(&FUNCTIONS).collect::<Vec<_>>(), [] as [&&str; 0]);
}

/// The guide's rule: a word starts at a capital that follows or precedes a small letter or
/// follows a digit.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = format!("_{name}_").chars().collect();
    let mut snake = String::new();
    for window in letters.windows(3) {
        let ends_acronym = window[0].is_uppercase() && window[2].is_lowercase();
        let follows_word = window[0].is_lowercase() || window[0].is_numeric();
        if window[1].is_uppercase() && (ends_acronym || follows_word) {
            snake.push('_');
        }
        snake.push(window[1].to_ascii_lowercase());
    }
    snake
}

/// Returns the start of each piece of code in one column of the guide's tables.
fn names_in_column(column: usize) -> impl Iterator<Item = &'static str> {
    let cells =
        GUIDE.lines().filter_map(move |line| line.strip_prefix('|')?.split('|').nth(column));
    cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .filter_map(|code| code.split('(').next())
}

#[test]
fn each_name_of_glm_follows_the_rule_or_is_listed() {
    let Some(path) = shared("names/glm.tsv") else { return };
    let list = fs::read_to_string(path).unwrap();
    let rows: Vec<_> = list.lines().filter_map(|line| line.split_once('\t')).skip(1).collect();
    assert!(rows.len() > 900);
    let listed: Vec<_> = names_in_column(0).collect();
    let missing = rows.iter().filter(|(header, name)| {
        let whole_header = header.starts_with("gtx/") && listed.contains(header);
        !(is_exported(&snake_case(name)) || listed.contains(name) || whole_header)
    });
    assert_eq!(missing.collect::<Vec<_>>(), [] as [&(&str, &str); 0]);
}

#[test]
fn each_function_that_the_guide_offers_exists() {
    let offered: Vec<_> =
        names_in_column(1).filter_map(|code| code.strip_prefix("glm::")).collect();
    assert!(offered.contains(&"modulo"));
    assert_eq!(offered.into_iter().find(|name| !is_exported(name)), None);
}

//! Each name of `names/glam.tsv` is either called in `glam_calls.rs` or an exception in the guide.

use std::collections::HashSet;

use crate::against_glam::ours;
use support::shared;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_alphanumeric() || c == '_'))
}

/// Returns each module and name in the first two columns of the guide's table of exceptions.
fn exceptions() -> HashSet<(&'static str, &'static str)> {
    let guide = include_str!("../../../docs/porting.md");
    let section = guide.split("\n## ").find(|section| section.starts_with("Exceptions")).unwrap();
    let quoted = |cell: &'static str| cell.split('`').skip(1).step_by(2);
    let mut pairs = HashSet::new();
    for row in section.lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<&str> = row.split('|').collect();
        pairs.extend(
            quoted(cells[1]).flat_map(|owner| quoted(cells[2]).map(move |name| (owner, name))),
        );
    }
    pairs
}

#[test]
fn the_guide_lists_exactly_the_names_that_differ() {
    let Some(path) = shared("names/glam.tsv") else { return };
    let list = std::fs::read_to_string(path).unwrap();
    let rows = list.lines().filter(|line| !line.starts_with('#')).skip(1);
    let listed = rows.map(|row| row.split_once('\t').unwrap());
    let calls = ours::all(&[0.5; 40]).0;
    let called: HashSet<_> =
        calls.iter().flat_map(|call| words(call.text).map(|word| (call.owner, word))).collect();
    let uncalled: HashSet<_> = listed
        .filter(|&(owner, name)| !called.contains(&(owner.trim_start_matches("camera::"), name)))
        .collect();
    let exceptions = exceptions();
    let differences: Vec<_> = uncalled.symmetric_difference(&exceptions).collect();
    assert!(differences.is_empty(), "missing from the guide, or needless there: {differences:?}");
}

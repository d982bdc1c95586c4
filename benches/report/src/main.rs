//! Runs the CPU benchmarks, and writes their headline tables and charts into `docs/performance.md`,
//! and every table into `target/performance`.

mod charts;
mod hardware;
mod page;
mod parts;

use std::path::Path;
use std::{env, fs};

use alinea_report::markers;
use anyhow::{Context, Result, ensure};
use parts::{PARTS, Part};

const PAGE: &str = "docs/performance.md";
const DETAILS: &str = "target/performance";

fn main() -> Result<()> {
    let names: Vec<String> = env::args().skip(1).collect();
    if names.iter().any(|name| name == "--help" || name == "-h") {
        println!("{}", usage());
        return Ok(());
    }
    let parts = chosen(&names)?;
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;

    // Whatever can fail does so before the minutes of measuring.
    let page = fs::read_to_string(PAGE).context(PAGE)?;
    for name in parts.iter().flat_map(|part| part.sections()) {
        page::section(&page, &name).context(PAGE)?;
    }
    let hardware = hardware::updated(page::section(&page, "hardware")?, &parts)?;
    parts.iter().try_for_each(|part| part.build())?;

    let mut sections = vec![("hardware".to_owned(), hardware)];
    let mut files = Vec::new();
    for part in parts {
        let (shown, all) = part.measure()?;
        sections.extend(shown);
        files.push((format!("{DETAILS}/{}.md", part.name).into(), all));
    }

    // Read again, since the prose may have been edited meanwhile.
    let sections: Vec<_> = sections.iter().map(|(name, text)| (&**name, text.clone())).collect();
    let page = markers::rewritten(Path::new(PAGE), &sections)?;
    fs::create_dir_all(DETAILS).context(DETAILS)?;
    files.extend(charts::all(&page)?);
    files.push((PAGE.into(), page));
    markers::write_all(&files)?;
    files.iter().for_each(|(path, _)| println!("Wrote {}", path.display()));
    Ok(())
}

fn chosen(names: &[String]) -> Result<Vec<&'static Part>> {
    let find = |name: &String| {
        let part = PARTS.iter().find(|part| part.name == name);
        let part = part.with_context(|| format!("there is no part `{name}`\n{}", usage()))?;
        ensure!(part.can_run(), "this CPU lacks the instructions of `{name}`");
        Ok(part)
    };
    if names.is_empty() {
        Ok(PARTS.iter().filter(|part| part.can_run()).collect())
    } else {
        names.iter().map(find).collect()
    }
}

fn usage() -> String {
    let names = PARTS.map(|part| part.name).join(", ");
    format!("usage: cargo run -p alinea-report -- [PART]...\nThe parts, all by default: {names}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = include_str!("../../../docs/performance.md");

    #[test]
    fn the_page_has_a_place_for_every_table() {
        for name in PARTS.iter().flat_map(Part::sections) {
            markers::replace(TEXT, &name, "new").unwrap();
        }
    }

    #[test]
    fn the_charts_show_the_tables_of_the_page() {
        for (path, svg) in charts::all(TEXT).unwrap() {
            let saved = fs::read_to_string(Path::new("../..").join(&path)).unwrap();
            assert!(saved == svg, "{} is stale: run any part again", path.display());
        }
    }

    #[test]
    fn an_unknown_part_is_named() {
        let error = chosen(&["single".into(), "bach".into()]).err().unwrap();
        assert!(error.to_string().starts_with("there is no part `bach`"));
    }
}

//! Reading marked sections, and the tables in them.

use anyhow::{Context, Result};

/// Returns the text between the markers of `name`.
pub fn section<'a>(page: &'a str, name: &str) -> Result<&'a str> {
    let (begin, end) = (format!("<!-- begin {name} -->"), format!("<!-- end {name} -->"));
    let inside = page.split_once(&begin).and_then(|(_, rest)| rest.split_once(&end));
    Ok(inside.with_context(|| format!("there is no {begin} followed by {end}"))?.0.trim())
}

/// Returns the label and the figure of each row under `heading`, in the table of section `name`.
pub fn column(page: &str, name: &str, heading: &str) -> Result<Vec<(String, f64)>> {
    let lines = section(page, name)?.lines().filter_map(|line| line.strip_prefix('|'));
    let mut rows = lines.map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    let Some(headings) = rows.next() else { return Ok(Vec::new()) };
    let index = headings.iter().position(|found| *found == heading);
    let index = index.with_context(|| format!("the table `{name}` has no column `{heading}`"))?;
    let entry = |row: Vec<&str>| {
        let figure = row.get(index)?.trim_matches('*').parse().ok()?;
        Some((row[0].trim_matches('*').replace('`', ""), figure))
    };
    Ok(rows.filter_map(entry).collect())
}

#[test]
fn a_column_has_the_rows_with_a_figure() {
    let page = "<!-- begin a -->\nTimes:\n\n| job | x | y |\n| --- | ---: | ---: |\n\
        | `p * q` | 1 | **2.5** |\n| r | 3 | - |\n<!-- end a -->\n| s | 4 | 5 |";
    assert_eq!(column(page, "a", "y").unwrap(), [("p * q".to_owned(), 2.5)]);
    assert!(column(page, "a", "z").is_err() && column(page, "b", "x").is_err());
}

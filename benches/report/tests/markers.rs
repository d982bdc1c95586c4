//! Rewriting the marked parts of a page.

use std::fs;
use std::path::Path;

use alinea_report::markers::{replace, rewritten, write_all};

const PAGE: &str =
    "a\n<!-- begin x -->old<!-- end x -->\nb\n<!-- begin x y -->\n<!-- end x y -->\n";

#[test]
fn only_the_named_part_changes_and_a_second_time_changes_nothing() {
    let page = replace(PAGE, "x", "new\n").unwrap();
    assert_eq!(page, PAGE.replace("old", "\n\nnew\n\n"));
    assert_eq!(replace(&page, "x", "new\n").unwrap(), page);
}

#[test]
fn missing_repeated_reversed_and_nested_markers_are_refused() {
    for (page, cause) in [
        ("<!-- begin x -->", "<!-- end x --> occurs 0 times"),
        (&PAGE.repeat(2), "<!-- begin x --> occurs 2 times"),
        ("<!-- end x --><!-- begin x -->", "out of order"),
        (&PAGE.replace("old", "<!-- begin z -->"), "out of order"),
    ] {
        let error = replace(page, "x", "new").unwrap_err().to_string();
        assert!(error.ends_with(cause), "{error}");
    }
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("markers");
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join("page.md");
    fs::write(&path, PAGE).unwrap();
    let page = (path.clone(), rewritten(&path, &[("x", "new".into())]).unwrap());

    let error = write_all(&[page.clone(), (folder.join("missing/chart.svg"), String::new())]);
    assert!(error.unwrap_err().to_string().contains("chart.svg"));
    assert_eq!(fs::read_to_string(&path).unwrap(), PAGE);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    write_all(std::slice::from_ref(&page)).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), page.1);
}

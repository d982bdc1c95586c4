//! The source keeps the shape that `docs/architecture.md` describes.

mod imports;

use std::collections::BTreeSet;

use imports::Sources;

/// A file may import from its own row and those above it.
const ROWS: [&[&str]; 14] = [
    &["number"],
    &["layout", "forward"],
    &[
        "vector",
        "matrix",
        "quaternion",
        "transform",
        "camera",
        "decompose",
        "geometry",
        "records",
        "alias",
        "align_to",
        "glam_names",
    ],
    &["glm"],
    &["gpu_layout"],
    &["batch"],
    &["fuse"],
    &["formula"],
    &["cpu"],
    &["trace"],
    &["cuda"],
    &["device"],
    &["spatial"],
    &["interop", "prelude", "lib"],
];

/// The traits of numbers, and the types of the formulas, refer to each other by nature.
const FIRST_WITHOUT_CIRCLES: &str = "gpu_layout";
const MOST_UNSAFE_FILES: usize = 16;

fn row(file: &str) -> usize {
    let folder = file.split(['/', '.']).next().unwrap();
    let found = ROWS.iter().position(|row| row.contains(&folder));
    found.unwrap_or_else(|| panic!("`{folder}` has no row here or in docs/architecture.md"))
}

#[test]
fn imports_point_up_the_list_of_folders() {
    let sources = Sources::read();
    assert!(
        sources.imported_by("cpu/copy.rs").contains("batch/view.rs"),
        "re-exports are followed"
    );
    for file in sources.files() {
        for imported in sources.imported_by(file) {
            assert!(row(imported) <= row(file), "src/{file} imports from src/{imported}");
        }
    }
}

fn assert_no_circle<'a>(sources: &'a Sources, path: &[&'a str], clear: &mut BTreeSet<&'a str>) {
    let file = *path.last().unwrap();
    if row(file) >= row(FIRST_WITHOUT_CIRCLES) && !clear.contains(file) {
        for imported in sources.imported_by(file) {
            let longer = [path, &[imported]].concat();
            assert!(!path.contains(&imported), "these import in a circle: {longer:?}");
            assert_no_circle(sources, &longer, clear);
        }
        clear.insert(file);
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let (sources, mut clear) = (Sources::read(), BTreeSet::new());
    sources.files().for_each(|file| assert_no_circle(&sources, &[file], &mut clear));
}

#[test]
fn unsafe_code_stays_in_a_few_files() {
    let sources = Sources::read();
    let is_unsafe =
        |pair: &[String]| pair[0] == "unsafe" && ["{", "fn", "impl"].contains(&&*pair[1]);
    let has_unsafe = |file: &&str| sources.tokens(file).windows(2).any(is_unsafe);
    let files: Vec<_> = sources.files().filter(has_unsafe).collect();
    assert!((1..=MOST_UNSAFE_FILES).contains(&files.len()), "{files:#?}");
}

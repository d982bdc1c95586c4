//! The source keeps the shape that `docs/architecture.md` describes.

mod imports;

use std::collections::BTreeSet;

use imports::Sources;

/// A file may import from its own row and those above it.
const ROWS: [&[&str]; 16] = [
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
        "random",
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
    &["ir"],
    &["trace"],
    &["runtime"],
    &["drivers"],
    &["device"],
    &["spatial"],
    &["interop", "prelude", "lib"],
];

/// The traits of numbers, and the types of the formulas, refer to each other by nature.
const FIRST_WITHOUT_CIRCLES: &str = "gpu_layout";
const MOST_UNSAFE_FILES: usize = 16;
const MOST_FEATURE_CONDITIONS: usize = 8;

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
    // The word also stands in a list of the shader languages' reserved ones.
    let is_keyword = |pair: &[String]| {
        pair[0] == "unsafe" && ["{", "(", "fn", "impl", "trait", "extern"].contains(&&*pair[1])
    };
    let has_unsafe = |file: &&str| sources.tokens(file).windows(2).any(is_keyword);
    let files: Vec<_> = sources.files().filter(has_unsafe).collect();
    assert!((1..=MOST_UNSAFE_FILES).contains(&files.len()), "{files:#?}");
}

#[test]
fn the_code_above_the_drivers_hardly_asks_for_features() {
    let sources = Sources::read();
    let is_above =
        |file: &&str| ["device", "spatial", "fuse", "formula"].map(row).contains(&row(file));
    let conditions = sources.files().filter(is_above).flat_map(|file| {
        sources.tokens(file).windows(2).filter(|pair| *pair == ["feature", "="]).map(move |_| file)
    });
    let files: Vec<_> = conditions.collect();
    assert!((1..=MOST_FEATURE_CONDITIONS).contains(&files.len()), "{files:#?}");
}

#[test]
fn no_trait_of_the_lowering_hides_a_method_of_a_borrowed_vector() {
    let sources = Sources::read();
    let rows = alinea::__private::formula::METHODS.iter();
    let by_value = rows.filter(|row| ["Vector", "Quaternion"].contains(&row.0));
    let names: BTreeSet<_> = by_value.flat_map(|row| row.3.split_whitespace()).collect();
    let tokens = sources.tokens("formula/index.rs");
    let methods: Vec<_> =
        tokens.windows(2).filter(|pair| pair[0] == "fn").map(|pair| &*pair[1]).collect();
    assert!(methods.contains(&"item_at"), "vectors implement the traits of this file");
    assert_eq!(methods.into_iter().find(|method| names.contains(method)), None);
}

#[test]
fn a_gpu_knows_every_method_of_the_math_as_our_own() {
    let sources = Sources::read();
    let listed = alinea::__private::formula::METHODS.iter();
    let known: BTreeSet<_> = listed.flat_map(|row| row.3.split_whitespace()).collect();
    let mut methods = BTreeSet::new();
    for file in sources.files().filter(|file| row(file) < row("gpu_layout")) {
        // Each public function that returns a value has this attribute.
        for item in sources.tokens(file).split(|token| token == "must_use").skip(1) {
            let mut signature = item.iter().skip_while(|token| *token != "fn").skip(1);
            let name = signature.next();
            let mut parameters = signature.skip_while(|token| *token != "(").take(4);
            methods.extend(name.filter(|_| parameters.any(|token| token == "self")));
        }
    }
    assert!(methods.len() > 100, "{methods:?}");
    let take_the_mask = ["clamp", "col", "col_mut", "row", "div_euclid", "rem_euclid", "range"];
    let only_aligned = ["as_vec3a", "to_vec3", "to_vec3a"];
    // These are a macro's parameter, a swizzle, and a method of `ClipSpace`, which holds no numbers.
    let others = ["$", "xyz", "left_handed"];
    let exempt = [&take_the_mask[..], &only_aligned, &others].concat();
    methods.retain(|name| !known.contains(name.as_str()) && !exempt.contains(&name.as_str()));
    assert!(methods.is_empty(), "formula/own_methods.rs lacks {methods:?}");
}

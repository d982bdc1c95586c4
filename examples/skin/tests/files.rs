//! The forms that a model is saved in, and what the outputs may and may not replace.

use std::collections::BTreeMap;

use super::*;

fn data_uri(bytes: &[u8]) -> String {
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let encode = |three: &[u8]| {
        let word = (0..3).fold(0, |word, i| word << 8 | *three.get(i).unwrap_or(&0) as usize);
        [0, 1, 2, 3]
            .map(|i| if i > three.len() { '=' } else { digits[word >> (18 - 6 * i) & 63] as char })
    };
    "data:application/octet-stream;base64,"
        .chars()
        .chain(bytes.chunks(3).flat_map(encode))
        .collect()
}

fn with_uri(uri: &str) -> Builder {
    let mut file = triangle();
    file.set("/buffers/0", json!({ "uri": uri }));
    file
}

impl Scratch {
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    #[track_caller]
    fn assert_skins_the_triangle(&self, model: &str) {
        self.run(&[model, "--time", "3", "--out", "@out"]).unwrap();
        let positions = read_positions(&fs::read(self.path("out")).unwrap());
        assert_eq!(positions, Vec3::AXES.map(|corner| corner + Vec3::X * 4.0));
    }

    #[track_caller]
    fn assert_fails_and_changes_nothing(&self, words: &[&str], message: &str) {
        let before = self.contents();
        assert_refused(self.run(words), message);
        assert_eq!(self.contents(), before, "{words:?}");
    }
}

#[test]
fn external_buffers_are_found_from_the_models_folder() {
    for (uri, name) in [
        ("mesh.bin", "model/mesh.bin"),
        ("./my%20m%C3%A9sh%2B%25.bin", "model/my mésh+%.bin"),
        ("100% mésh #1.bin", "model/100% mésh #1.bin"),
        ("../data/mesh.bin", "data/mesh.bin"),
        ("data\\mesh.bin", "model/data/mesh.bin"),
    ] {
        let (scratch, file) = (Scratch::new(), with_uri(uri));
        scratch.write(name, &file.buffer);
        scratch.write("model/a.gltf", file.document.to_string());
        scratch.assert_skins_the_triangle("@model/a.gltf");
    }
}

#[test]
fn text_may_have_a_bom_any_line_ends_and_integers_with_a_point() {
    let scratch = Scratch::new();
    let text = format!("{:#}", with_uri(&data_uri(&triangle().buffer)).document);
    for text in [
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        format!("{}{text}", " \n".repeat(20)),
        text.replace("\"count\": 3", "\"count\": 3.0").replace("5126", "5.126e3"),
    ] {
        scratch.write("a.gltf", text);
        scratch.assert_skins_the_triangle("@a.gltf");
    }
}

#[test]
fn one_glb_may_mix_its_chunk_a_data_uri_and_a_file() {
    let (scratch, mut file) = (Scratch::new(), triangle());
    let (positions, weights) = (file.buffer[..36].to_vec(), file.buffer[48..96].to_vec());
    file.buffer[..36].fill(0);
    file.buffer[48..96].fill(0);
    let embedded = file.push("buffers", json!({ "byteLength": 36, "uri": data_uri(&positions) }));
    let external = file.push("buffers", json!({ "byteLength": 48, "uri": "weights" }));
    file.set("/bufferViews/0", json!({ "buffer": embedded }));
    file.set("/bufferViews/2", json!({ "buffer": external, "byteOffset": 0 }));
    scratch.write("weights", weights);
    scratch.write("a.glb", file.to_glb());
    scratch.assert_skins_the_triangle("@a.glb");
}

#[test]
fn a_buffer_that_cannot_be_had_is_named() {
    let scratch = Scratch::new();
    scratch.write("short", [0; 5]);
    let absolute = scratch.path("short").to_str().unwrap().to_owned();
    for (uri, message) in [
        (
            "https://example.invalid/a.bin",
            "\"https://example.invalid/a.bin\" is not a relative URI",
        ),
        ("//example.invalid/a.bin", "is not a relative URI"),
        ("%5C%5Cexample.invalid%5Ca.bin", "is not a relative URI"),
        (&absolute, "is not a relative URI"),
        ("missing%0A.bin", "buffer 0: cannot read \"missing%0A.bin\""),
        (".", "it is not a plain file"),
        ("%FF", "is not UTF-8"),
        ("short", "\"short\" is cut off after 5 of"),
        ("data:;base64,AAAA", "its data URI is cut off after 3 of"),
        ("data:;base64,A*A", "bad base64"),
    ] {
        scratch.write("a.gltf", with_uri(uri).document.to_string());
        scratch.assert_fails_and_changes_nothing(&["@a.gltf", "--out", "@out"], message);
    }
    assert_refused(run_on(triangle().document.to_string().as_bytes(), &[]), "it has no URI");
    assert_refused(run_on(b"{\"caf\xe9\": 1}", &[]), "must be saved as UTF-8");
    let mut file = with_uri("short");
    file.set("/buffers/0", json!({ "byteLength": u64::MAX }));
    assert_refused(run_on(&file.to_glb(), &[]), "the model is too large");
}

/// Returns a folder with `a.gltf`, its buffer and its image, and an earlier output.
fn folder_of_a_model() -> Scratch {
    let (scratch, mut file) = (Scratch::new(), with_uri("a%20b.bin"));
    file.set("", json!({ "images": [{ "uri": "a.png" }] }));
    scratch.write("a.gltf", file.document.to_string());
    scratch.write("a b.bin", &file.buffer);
    scratch.write("a.png", "an image");
    scratch.write("out", "earlier");
    scratch
}

#[test]
fn no_name_of_an_input_or_of_the_other_output_is_written() {
    for name in ["a.gltf", "a b.bin", "a.png", "out"] {
        let scratch = folder_of_a_model();
        fs::hard_link(scratch.path(name), scratch.path("hard")).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(name, scratch.path("soft")).unwrap();
        let aliases = [
            &format!("@{name}"),
            &format!("@./{name}"),
            "@hard",
            #[cfg(unix)]
            "@soft",
        ];
        for alias in aliases {
            for [out, svg] in [[alias, "@out"], ["@out", alias]] {
                let words = ["@a.gltf", "--out", out, "--svg", svg];
                scratch.assert_fails_and_changes_nothing(&words, "would be overwritten");
            }
        }
    }
}

#[test]
fn a_late_failure_restores_the_outputs() {
    let scratch = folder_of_a_model();
    for svg in [
        "@no/folder",
        "@",
        #[cfg(target_os = "linux")]
        "/dev/full",
    ] {
        for out in ["@out", "@new"] {
            scratch.assert_fails_and_changes_nothing(&["--out", out, "--svg", svg], "cannot write");
        }
    }
    let before = scratch.contents();
    let words = ["--out".into(), scratch.path("out"), "--svg".into(), scratch.path("new")];
    let mut full_terminal: &mut [u8] = &mut [];
    let result = crate::run(words.into_iter().map(Into::into), Duration::ZERO, &mut full_terminal);
    assert_refused(result, "cannot print");
    assert_eq!(scratch.contents(), before);
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scratch = folder_of_a_model();
    symlink("new", scratch.path("dangling")).unwrap();
    scratch
        .assert_fails_and_changes_nothing(&["--out", "@dangling", "--svg", "@new"], "named twice");

    symlink("out", scratch.path("link")).unwrap();
    fs::set_permissions(scratch.path("out"), PermissionsExt::from_mode(0o640)).unwrap();
    let files = scratch.contents().len();
    scratch.run(&["@a.gltf", "--out", "@link", "--svg", "@dangling"]).unwrap();
    assert_eq!(scratch.contents().len(), files + 1);
    assert_eq!(read_positions(&fs::read(scratch.path("out")).unwrap()), Vec3::AXES);
    assert!(fs::read(scratch.path("new")).unwrap().starts_with(b"<svg"));
    let mode = |name| fs::metadata(scratch.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("out"), mode("new")), (0o640, mode("a.png")));
}

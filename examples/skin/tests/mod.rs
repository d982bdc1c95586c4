//! The example's tests, and what they share.

mod bad_input;
mod exports;
mod files;
mod models;
mod morphs;
#[cfg(feature = "glam")]
mod reference;

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use alinea::{Mat4, Vec3, Vec4};
use gltf::json::accessor::{FLOAT, UNSIGNED_BYTE};
use serde_json::{Value, json};

use crate::Result;
use crate::files::builder::Builder;

/// A folder that is removed afterwards.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs the example; `@name` stands for a file in this folder.
    fn run(&self, words: &[&str]) -> Result<String> {
        let resolve = |word: &&str| match word.strip_prefix('@') {
            Some(name) => self.path(name).into(),
            None => OsString::from(word),
        };
        let mut report = Vec::new();
        crate::run(words.iter().map(resolve), Duration::ZERO, &mut report)
            .inspect_err(|problem| assert!(!problem.contains(char::is_control), "{problem:?}"))?;
        Ok(String::from_utf8(report).unwrap())
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let problem = result.err().unwrap_or_else(|| panic!("accepted, despite \"{words}\""));
    assert!(problem.contains(words), "\"{problem}\" lacks \"{words}\"");
}

struct Output {
    report: String,
    positions: Vec<Vec3>,
    svg: String,
}

/// Runs the example on a file with these bytes, and checks that a failure writes nothing.
fn run_on(glb: &[u8], options: &[&str]) -> Result<Output> {
    let scratch = Scratch::new();
    fs::write(scratch.path("model.glb"), glb).unwrap();
    let words = [&["@model.glb", "--out", "@out", "--svg", "@svg"], options].concat();
    let report = scratch.run(&words).inspect_err(|problem| {
        assert_eq!(fs::read_dir(&scratch.0).unwrap().count(), 1, "a file is left after: {problem}");
    })?;
    let positions = read_positions(&fs::read(scratch.path("out")).unwrap());
    Ok(Output { report, positions, svg: fs::read_to_string(scratch.path("svg")).unwrap() })
}

fn read_positions(bytes: &[u8]) -> Vec<Vec3> {
    let numbers: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    bytemuck::cast_slice(&numbers).to_vec()
}

#[track_caller]
fn assert_near(actual: &[Vec3], expected: &[Vec3], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    for (vertex, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!(
            actual.abs_diff_eq(*expected, tolerance),
            "vertex {vertex}: {actual}, not {expected}"
        );
    }
}

/// Returns a triangle with corners on the axes. Node 0 is the root joint. Its child, node 1, is the
/// joint that all corners follow, and moves by 4 in x from 1 s to 3 s. Node 2 holds the mesh.
///
/// Accessors 0 to 6 are positions, joints, weights, indices, inverse binds, times and values.
fn triangle() -> Builder {
    let mut file = Builder::new();
    file.document["meshes"] = json!([{ "primitives": [{
        "attributes": {
            "POSITION": file.accessor("VEC3", FLOAT, &Vec3::AXES),
            "JOINTS_0": file.accessor("VEC4", UNSIGNED_BYTE, &[[1_u8, 0, 0, 0]; 3]),
            "WEIGHTS_0": file.accessor("VEC4", FLOAT, &[Vec4::X; 3]),
        },
        "indices": file.accessor("SCALAR", UNSIGNED_BYTE, &[0_u8, 1, 2]),
    }] }]);
    file.document["nodes"] = json!([{ "children": [1] }, {}, { "mesh": 0, "skin": 0 }]);
    let inverse_binds = file.accessor("MAT4", FLOAT, &[Mat4::IDENTITY; 2]);
    file.document["skins"] = json!([{ "joints": [0, 1], "inverseBindMatrices": inverse_binds }]);
    file.document["animations"] = json!([{
        "samplers": [{
            "input": file.accessor("SCALAR", FLOAT, &[1.0_f32, 3.0]),
            "output": file.accessor("VEC3", FLOAT, &[Vec3::ZERO, Vec3::X * 4.0]),
        }],
        "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
    }]);
    file
}

const PRIMITIVE: &str = "/meshes/0/primitives/0";
const ATTRIBUTES: &str = "/meshes/0/primitives/0/attributes";
const SAMPLER: &str = "/animations/0/samplers/0";
const TARGET: &str = "/animations/0/channels/0/target";

impl Builder {
    /// Sets fields of the object at a JSON pointer; null removes one.
    fn set(&mut self, pointer: &str, fields: Value) {
        let object = self.document.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
        object.extend(fields.as_object().unwrap().clone());
        object.retain(|_, value| !value.is_null());
    }

    /// Stores integers that stand for -1 to 1.
    fn normalized<E: bytemuck::Pod>(
        &mut self,
        shape: &str,
        component: u32,
        elements: &[E],
    ) -> usize {
        let index = self.accessor(shape, component, elements);
        self.document["accessors"][index]["normalized"] = true.into();
        index
    }

    /// Moves the triangle's last corner to `position` through a sparse accessor.
    fn move_last_corner(&mut self, position: Vec3) {
        let sparse = json!({
            "count": 1,
            "indices": { "bufferView": 3, "byteOffset": 2, "componentType": UNSIGNED_BYTE },
            "values": { "bufferView": self.accessor("VEC3", FLOAT, &[position]) },
        });
        self.set("/accessors/0", json!({ "sparse": sparse }));
    }
}

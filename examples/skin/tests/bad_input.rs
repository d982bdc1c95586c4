//! Bad arguments and bad files get one clear line, and leave no output.

use fastrand::Rng;

use super::*;

#[test]
fn bad_arguments_are_named() {
    let scratch = Scratch::new();
    let cases: [(&[&str], &str); _] = [
        (&["--time", "NaN"], "--time needs a finite number of seconds, not \"NaN\""),
        (&["--time", "1e99"], "--time needs a finite number"),
        (&["--time"], "--time needs a value"),
        (&["--svg", "--time", "1"], "--svg needs a value"),
        (&["--animation", "-1"], "--animation needs a whole number"),
        (&["--animation", "1"], "there is no animation 1: the file has 0 to 0"),
        (&["--fast\n"], "unknown option \"--fast\\n\""),
        (&["a.glb", "b.glb"], "one model at a time"),
        (&["@missing.glb"], "missing.glb: cannot read it"),
        (&["@"], "cannot read it"),
        (&["--svg", "@no/such/folder"], "cannot write"),
        (&["--svg", "@out"], "is named twice"),
    ];
    for (words, message) in cases {
        assert_refused(scratch.run(&[&["--out", "@out"], words].concat()), message);
        assert_eq!(fs::read_dir(&scratch.0).unwrap().count(), 0, "{words:?}");
    }
    assert!(scratch.run(&["--help"]).unwrap().starts_with("usage: skin"));
}

#[test]
fn bad_documents_are_explained() {
    let sparse = |count: u64| {
        let indices = json!({ "bufferView": 0, "componentType": 5125 });
        json!({ "sparse": { "count": count, "indices": indices, "values": { "bufferView": 0 } } })
    };
    let cases = [
        ("/nodes/2", json!({ "skin": null }), "there is no skinned mesh"),
        ("/nodes/2", json!({ "skin": 9 }), "there is no skin 9"),
        ("/nodes/2", json!({ "mesh": 9 }), "there is no mesh 9"),
        (ATTRIBUTES, json!({ "POSITION": null }), "there is no skinned mesh with positions"),
        ("/asset", json!({ "version": "1.0" }), "glTF 1.0 is not supported"),
        ("/bufferViews/0", json!({ "buffer": 1 }), "there is no buffer 1"),
        ("/nodes/1", json!({ "children": [0] }), "the nodes form a cycle"),
        ("/nodes/2", json!({ "children": [2] }), "the nodes form a cycle"),
        ("/nodes/2", json!({ "children": [1] }), "node 1 has two parents"),
        ("/nodes/1", json!({ "children": [9] }), "there is no node 9"),
        ("/nodes/1", json!({ "matrix": Mat4::IDENTITY.to_cols_array() }), "must not have a matrix"),
        ("/nodes/0", json!({ "scale": [1e300, 1, 1] }), "vertex 0 has no finite position"),
        ("/nodes/0", json!({ "scale": "big" }), "not a valid glTF document"),
        ("/skins/0", json!({ "joints": [0] }), "a vertex uses joint 1 of only 1"),
        ("/skins/0", json!({ "joints": [0, 9] }), "there is no node 9"),
        ("/skins/0", json!({ "joints": [0, 1, 2] }), "3 joints have 2 inverse bind matrices"),
        (ATTRIBUTES, json!({ "WEIGHTS_0": null }), "a primitive has no WEIGHTS_0"),
        (ATTRIBUTES, json!({ "JOINTS_0": 2 }), "the joints are not unsigned integers"),
        (
            ATTRIBUTES,
            json!({ "POSITION": 2 }),
            "POSITION in accessor 2: the type is Vec4, not Vec3",
        ),
        (ATTRIBUTES, json!({ "POSITION": 6 }), "differ in count"),
        (PRIMITIVE, json!({ "indices": 99 }), "there is no accessor 99"),
        ("/bufferViews/3", json!({ "byteOffset": 0 }), "an index names vertex 128 of only 3"),
        ("/bufferViews/0", json!({ "byteOffset": u64::MAX }), "does not fit buffer view 0"),
        ("/bufferViews/0", json!({ "byteStride": 4 }), "a stride of 4"),
        ("/accessors/0", json!({ "count": 4 }), "does not fit buffer view 0"),
        ("/accessors/0", json!({ "count": 1_u64 << 40, "bufferView": null }), "is impossible"),
        ("/accessors/0", json!({ "componentType": 1 }), "unknown component type"),
        (
            "/accessors/0",
            json!({ "componentType": 5125, "normalized": true }),
            "cannot be normalized",
        ),
        ("/accessors/0", sparse(1), "the sparse index 1065353216 is out of range"),
        ("/accessors/0", sparse(u64::MAX), "more sparse values than elements"),
        (
            "/accessors/5",
            json!({ "bufferView": 0 }),
            "the key times in accessor 5 are not in order",
        ),
        ("/buffers/0", json!({ "uri": "mesh.bin" }), "buffer 0: cannot read \"mesh.bin\""),
        (SAMPLER, json!({ "interpolation": "CUBICSPLINE" }), "2 keys need 6 values, not 2"),
        (SAMPLER, json!({ "interpolation": "BOUNCY" }), "unknown interpolation"),
        ("", json!({ "extensionsRequired": ["KHR_draco_mesh_compression"] }), "KHR_draco"),
    ];
    for (pointer, fields, message) in cases {
        let mut file = triangle();
        file.set(pointer, fields);
        assert_refused(run_on(&file.to_glb(), &[]), message);
    }
}

#[test]
fn a_small_file_cannot_ask_for_endless_work() {
    let mut file = triangle();
    let matrices = file.accessor("MAT4", FLOAT, &vec![Mat4::IDENTITY; 4000]);
    let skin = json!({ "joints": [0, 1], "inverseBindMatrices": matrices });
    file.set("", json!({ "skins": vec![skin; 2000] }));
    assert_refused(run_on(&file.to_glb(), &[]), "the model is too large");
}

#[test]
fn a_deep_skeleton_needs_no_stack() {
    let mut file = triangle();
    for child in [0].into_iter().chain(3..20_002) {
        file.push("nodes", json!({ "children": [child], "translation": [0, 1, 0] }));
    }
    assert_eq!(run_on(&file.to_glb(), &[]).unwrap().positions[1], Vec3::Y * 20_001.0);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let glb = triangle().to_glb();
    for length in 0..glb.len() {
        let mut cut = glb[..length].to_vec();
        assert_refused(
            run_on(&cut, &[]),
            if length < 12 { "neither a .glb nor a .gltf" } else { "cut off" },
        );
        if let Some(promised) = cut.get_mut(8..12) {
            promised.copy_from_slice(&(length as u32).to_le_bytes());
            assert!(run_on(&cut, &[]).is_err(), "{length}");
        }
    }
}

/// Runs on each corrupt file, and checks that some get through with a sound result and some do not.
fn survives(files: impl Iterator<Item = Vec<u8>>) {
    let mut counts = [0; 2];
    for (case, glb) in files.enumerate() {
        let result = run_on(&glb, &["--time", "2"]);
        if let Ok(Output { positions, svg, .. }) = &result {
            assert!(positions.iter().all(|position| position.is_finite()), "case {case}");
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "case {case}: {svg}");
        }
        counts[usize::from(result.is_ok())] += 1;
    }
    assert!(counts.iter().all(|count| *count > 50), "{counts:?}");
}

#[test]
fn corrupt_bytes_never_panic() {
    let (glb, mut random) = (triangle().to_glb(), Rng::with_seed(1));
    let data = glb.len() - triangle().buffer.len();
    survives((0..900).map(|case| {
        let mut glb = glb.clone();
        for _ in 0..random.usize(1..6) {
            let at = random.usize([0..20, 0..data, data..glb.len()][case % 3].clone());
            glb[at] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
        }
        glb
    }));
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

#[test]
fn corrupt_numbers_never_panic() {
    let mut original = triangle();
    original.move_last_corner(Vec3::ONE);
    original.set("/bufferViews/0", json!({ "byteStride": 12 }));
    original.set("/accessors/2", json!({ "byteOffset": 0 }));
    let numbers = [0, 1, 2, 3, 4, 5, 13, 5120, 5122, 5125, 5126, u32::MAX.into(), u64::MAX];
    let mut random = Rng::with_seed(2);
    survives((0..1500).map(|_| {
        let mut file = original.clone();
        let mut leaves = leaves(&mut file.document);
        leaves.retain(|leaf| leaf.is_number());
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..leaves.len());
            *leaves[at] = random.choice(numbers).unwrap().into();
        }
        file.to_glb()
    }));
}

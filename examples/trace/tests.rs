//! The example's tests.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use alinea::batch::{InstructionSet, cap_instruction_set};
use alinea::device::Device;
use alinea::spatial::Mesh;
use alinea::{UVec2, Vec3, uvec2, vec2, vec3};
use gltf::json::accessor::FLOAT;
use serde_json::{Value, json};

use crate::files::asset::Asset;
use crate::files::builder::Builder;
use crate::light::{Material, World};
use crate::scene::Scene;
use crate::{built_in, checksum, import, render};

fn draw(device: &Device, scene: &Scene, size: UVec2, samples: u32) -> Vec<Vec3> {
    render(device, scene, size, samples, |_| ()).unwrap()
}

/// Runs the example; `@name` stands for a file in `folder`.
fn run(folder: &Path, words: &[&str]) -> Result<String, String> {
    let resolve = |word: &&str| {
        word.strip_prefix('@').map_or(OsString::from(word), |name| folder.join(name).into())
    };
    let mut report = Vec::new();
    crate::run(words.iter().map(resolve), &mut report).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(report).unwrap())
}

/// A model with no skin: a triangle with corners on the axes, once for each of `nodes` that has the mesh.
fn static_model(nodes: Value) -> Builder {
    let mut file = Builder::new();
    let attributes = json!({ "POSITION": file.accessor("VEC3", FLOAT, &Vec3::AXES) });
    file.document["meshes"] = json!([{ "primitives": [{ "attributes": attributes }] }]);
    file.document["nodes"] = nodes;
    file
}

fn load(file: &Builder) -> Scene {
    import::scene(&Asset::in_memory(&file.to_glb()).unwrap()).unwrap()
}

/// The model lies within the picture and above the floor, and fills most of one side.
fn assert_framed(scene: &Scene, size: UVec2) {
    let (camera, mut widest) = (scene.camera(size), 0.0_f32);
    let forward = camera.right.cross(camera.down).normalize();
    assert!(camera.eye.y > 0.0);
    for &vertex in &scene.vertices[4..] {
        let depth = (vertex - camera.eye).dot(forward);
        let on_film = (vertex - camera.eye) / depth - camera.corner;
        let pixel = vec2(on_film.dot(camera.right), on_film.dot(camera.down))
            / camera.right.length_squared();
        let from_middle = (pixel / size.as_vec2() * 2.0 - 1.0).abs().max_element();
        assert!(vertex.y > 0.0 && depth > 0.0 && from_middle < 1.0, "{vertex} is at {pixel}");
        widest = widest.max(from_middle);
    }
    assert!(widest > 0.8, "{widest}");
}

#[test]
fn every_device_gives_the_checksum_of_the_plain_loop() {
    let (scene, size, samples) = (built_in::still_life(), uvec2(29, 18), 2);
    let (mesh, camera) =
        (Mesh::new(&scene.vertices, &scene.triangles).unwrap(), scene.camera(size));
    let world = World { mesh: &mesh, faces: &scene.faces, materials: &scene.materials };
    let mean =
        |pixel| (0..samples).map(|i| world.sample(camera, pixel, i)).sum::<Vec3>() / samples as f32;
    let plain: Vec<Vec3> = (0..size.x * size.y).map(mean).collect();
    assert!(plain.iter().all(|pixel| pixel.is_finite()));
    let agrees =
        |device: &Device| checksum(&draw(device, &scene, size, samples)) == checksum(&plain);

    for set in [InstructionSet::Sse2, InstructionSet::Avx2, InstructionSet::Avx512] {
        cap_instruction_set(set);
        assert!(agrees(&Device::cpu()), "{set}");
    }
    #[cfg(feature = "cuda")]
    assert!(agrees(&Device::simulated()) && agrees(&Device::best()));
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_changes_no_bit() {
    let scene = built_in::still_life();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| checksum(&draw(&Device::cpu(), &scene, uvec2(64, 40), 2)))
    });
    assert_eq!(one, three);
}

/// A wholly rough metal scatters as a diffuse surface does, but finds the sun only by chance.
#[test]
fn looking_at_the_sun_changes_only_the_noise() {
    let mut scene = load(&static_model(json!([{ "mesh": 0 }])));
    let colour = Vec3::splat(0.6);
    let [asked, by_chance] =
        [Material::Diffuse(colour), Material::Metal { colour, roughness: 1.0 }].map(|material| {
            scene.materials.fill(material);
            draw(&Device::cpu(), &scene, uvec2(32, 20), 24).into_iter().sum::<Vec3>()
        });
    assert!((asked / by_chance).abs_diff_eq(Vec3::ONE, 0.05), "{asked}, {by_chance}");
}

#[test]
fn static_meshes_follow_their_nodes() {
    let scene = load(&static_model(json!([
        { "translation": [0, 2, 0], "children": [1] },
        { "mesh": 0, "scale": [-1, 2, 2] },
        { "mesh": 0 },
    ])));
    // The bounds are 2 by 4 by 2, and their foot is at (0, 0, 1).
    let world =
        [vec3(-1.0, 2.0, 0.0), vec3(0.0, 4.0, 0.0), vec3(0.0, 2.0, 2.0), Vec3::X, Vec3::Y, Vec3::Z];
    assert_eq!(scene.vertices.len(), 4 + world.len());
    for (placed, world) in scene.vertices[4..].iter().zip(world) {
        assert!(placed.abs_diff_eq((world - Vec3::Z) / 6.0_f32.sqrt(), 2e-3), "{placed}, {world}");
    }
}

#[test]
fn models_of_any_size_and_shape_are_framed() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let size = 10_f64.powi(random.i32(-15..15));
        let scale = [0; 3].map(|_| size * 10_f64.powi(random.i32(-2..2)));
        let translation = [0; 3].map(|_| size * random.f64() * 100.0);
        let scene =
            load(&static_model(json!([{ "mesh": 0, "scale": scale, "translation": translation }])));
        assert_framed(&scene, uvec2(random.u32(20..200), random.u32(20..200)));
    }
}

#[test]
#[allow(clippy::explicit_write, reason = "the harness would capture `eprintln!`")]
fn real_models_show_in_the_picture() {
    use std::io::Write;

    let Some(folder) = std::env::var_os("ALINEA_SHARED").map(PathBuf::from) else {
        let why = "ALINEA_SHARED does not name the folder of outside data";
        return writeln!(std::io::stderr(), "SKIPPED real models: {why}").unwrap();
    };
    for name in [
        "Fox",
        "Fox_quantized",
        "second/RiggedFigure",
        "second/RiggedFigure_quantized",
        "second/RobotExpressive",
    ] {
        let asset = Asset::read(&folder.join(format!("models/{name}.glb"))).unwrap();
        let (mut scene, size) = (import::scene(&asset).unwrap(), uvec2(24, 24));
        assert_framed(&scene, size);
        scene.materials[1..].fill(Material::Light(Vec3::X));
        let covered =
            draw(&Device::cpu(), &scene, size, 1).into_iter().filter(|pixel| *pixel == Vec3::X);
        assert!((30..400).contains(&covered.count()), "{name}");
    }
}

#[test]
fn a_file_s_materials_become_the_nearest_of_ours() {
    let surface = |fields: Value| json!({ "pbrMetallicRoughness": fields });
    let glass = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 }, "KHR_materials_ior": { "ior": 1.25 } });
    for (file, ours) in [
        (
            surface(json!({ "baseColorFactor": [0.5, -3, 9, 1], "metallicFactor": 0 })),
            Material::Diffuse(vec3(0.5, 0.0, 1.0)),
        ),
        (
            surface(json!({ "roughnessFactor": 0.25 })),
            Material::Metal { colour: Vec3::ONE, roughness: 0.25 },
        ),
        (surface(json!({ "baseColorTexture": { "index": 0 } })), import::CLAY),
        (
            json!({ "extensions": glass }),
            Material::Glass { tint: Vec3::ONE, refractive_index: 1.25 },
        ),
        (json!({ "emissiveFactor": [0, 1, 0] }), Material::Light(Vec3::Y)),
    ] {
        let mut model = static_model(json!([{ "mesh": 0 }]));
        model.document["materials"] = json!([{}, file]);
        model.document["meshes"][0]["primitives"][0]["material"] = 1.into();
        assert_eq!(load(&model).materials[1], ours);
    }
}

#[test]
fn the_file_holds_the_pixels_of_the_checksum() {
    let folder = tempfile::tempdir().unwrap();
    let report =
        run(folder.path(), &["--cpu", "--size", "7x5", "--samples", "3", "--picture", "@a.png"]);
    let pixels = draw(&Device::cpu(), &built_in::still_life(), uvec2(7, 5), 3);
    assert!(report.unwrap().ends_with(&format!("checksum {:016x}\n", checksum(&pixels))));

    let file = fs::read(folder.path().join("a.png")).unwrap();
    assert!(file.starts_with(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x07\0\0\0\x05\x08\x02"));
    assert!(file.ends_with(b"\0\0\0\0IEND\xae\x42\x60\x82"));
    let rows = miniz_oxide::inflate::decompress_to_vec_zlib(&file[41..file.len() - 16]).unwrap();
    let stored = rows.chunks(1 + 3 * 7).flat_map(|row| row.strip_prefix(&[0]).unwrap().to_vec());
    assert!(stored.eq(pixels.iter().flat_map(|pixel| pixel.to_array()).map(crate::light::to_byte)));
}

#[test]
fn bad_input_gets_one_line_and_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut wrong_material = static_model(json!([{ "mesh": 0 }]));
    wrong_material.document["meshes"][0]["primitives"][0]["material"] = 2.into();
    let files = [
        ("old.png", b"an older picture".to_vec()),
        ("model.png", static_model(json!([{ "mesh": 0 }])).to_glb()),
        ("empty.glb", static_model(json!([{}])).to_glb()),
        ("point.glb", static_model(json!([{ "mesh": 0, "scale": [0, 0, 0] }])).to_glb()),
        (
            "huge.glb",
            static_model(
                json!([{ "mesh": 0, "scale": [3e38, 1, 1], "translation": [3e38, 0, 0] }]),
            )
            .to_glb(),
        ),
        ("material.glb", wrong_material.to_glb()),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());

    for (words, problem) in [
        (&["--size", "0x5"][..], "--size needs WIDTHxHEIGHT"),
        (&["--size", "9000x9000"], "from 1 to 8192"),
        (&["--samples", "-1"], "--samples needs a number"),
        (&["--samples"], "--samples needs a value"),
        (&["--lanes", "mmx"], "sse2 or avx2"),
        (&["--fast"], "unknown option"),
        (&["a.glb", "b.glb"], "one model at a time"),
        (&["--picture", "@a.jpg"], "ends in .png"),
        (&["--picture", "@no/a.png"], "cannot write"),
        (&["@model.png", "--picture", "@model.png"], "would be overwritten"),
        (&["@missing.glb"], "missing.glb: cannot read it"),
        (&["@old.png"], "neither a .glb nor a .gltf"),
        (&["@empty.glb"], "no triangles"),
        (&["@point.glb"], "no triangles"),
        (&["@huge.glb"], "no finite position"),
        (&["@material.glb"], "there is no material 2"),
    ] {
        let error = run(folder.path(), &[&["--picture", "@old.png"], words].concat()).unwrap_err();
        assert!(error.contains(problem) && !error.contains('\n'), "{error}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), files.len());
    files
        .iter()
        .for_each(|(name, bytes)| assert_eq!(&fs::read(folder.path().join(name)).unwrap(), bytes));
}

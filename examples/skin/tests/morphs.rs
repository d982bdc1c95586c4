//! Morph targets, against the glTF rule written out in `f64`.

use alinea::Quat;
use fastrand::Rng;
use gltf::json::accessor::SHORT;

use super::*;

const TIMES: [f32; 3] = [0.5, 1.0, 3.0];

fn numbers(random: &mut Rng, count: usize) -> Vec<f32> {
    (0..count).map(|_| (random.f64() * 2.0 - 1.0) as f32).collect()
}

/// Adds a target stored in one of four ways, and returns it with the nine offsets that it means.
fn add_target(file: &mut Builder, random: &mut Rng) -> (Value, Vec<f64>) {
    let mut offsets = numbers(random, 9);
    let accessor = match random.u8(..4) {
        0 => return (json!({ "NORMAL": 0 }), vec![0.0; 9]),
        1 => file.accessor("VEC3", FLOAT, offsets.as_chunks::<3>().0),
        2 => {
            let codes: Vec<i16> = offsets.iter().map(|x| (x * 32767.0) as i16).collect();
            offsets = codes.iter().map(|code| f32::from(*code) / 32767.0).collect();
            file.normalized("VEC3", SHORT, codes.as_chunks::<3>().0)
        }
        _ => {
            offsets[..3].fill(0.0);
            let sparse = json!({
                "count": 2,
                "indices": { "bufferView": 3, "byteOffset": 1, "componentType": UNSIGNED_BYTE },
                "values": { "bufferView": file.accessor("VEC3", FLOAT, offsets[3..].as_chunks::<3>().0) },
            });
            let index = file.accessor("VEC3", FLOAT, &[Vec3::NAN; 3]);
            file.set(
                &format!("/accessors/{index}"),
                json!({ "bufferView": null, "sparse": sparse }),
            );
            index
        }
    };
    (json!({ "POSITION": accessor }), offsets.into_iter().map(f64::from).collect())
}

fn animate_weights(file: &mut Builder, interpolation: &str, keys: &[f32]) {
    let (input, output) =
        (file.accessor("SCALAR", FLOAT, &TIMES), file.accessor("SCALAR", FLOAT, keys));
    file.set(SAMPLER, json!({ "input": input, "output": output, "interpolation": interpolation }));
    file.set(TARGET, json!({ "node": 2, "path": "weights" }));
}

/// Returns one target's weight at `time`, given its stored number of each value.
fn sampled(interpolation: &str, stored: impl Fn(usize) -> f64, time: f64) -> f64 {
    let key = usize::from(time >= f64::from(TIMES[1]));
    let span = f64::from(TIMES[key + 1] - TIMES[key]);
    let t = ((time - f64::from(TIMES[key])) / span).clamp(0.0, 1.0);
    match interpolation {
        "STEP" => stored(key + t as usize),
        "LINEAR" => (1.0 - t) * stored(key) + t * stored(key + 1),
        _ => {
            let (t2, t3) = (t * t, t * t * t);
            (2.0 * t3 - 3.0 * t2 + 1.0) * stored(3 * key + 1)
                + span * (t3 - 2.0 * t2 + t) * stored(3 * key + 2)
                + (3.0 * t2 - 2.0 * t3) * stored(3 * key + 4)
                + span * (t3 - t2) * stored(3 * key + 3)
        }
    }
}

#[test]
fn the_animation_overrides_the_node_and_the_node_the_mesh_before_skinning() {
    let mut random = Rng::with_seed(3);
    for case in 0..240 {
        let (mut file, count) = (triangle(), random.usize(1..7));
        let time = f64::from(random.u8(..32)) / 8.0;
        file.set(TARGET, json!({ "node": 2 }));
        let quarter_turn = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2).to_array();
        file.set("/nodes/1", json!({ "rotation": quarter_turn, "translation": [5, 0, 0] }));
        let (targets, offsets): (Vec<_>, Vec<_>) =
            (0..count).map(|_| add_target(&mut file, &mut random)).unzip();
        file.set(PRIMITIVE, json!({ "targets": targets }));

        let mut weights = vec![0.0; count];
        for (bit, owner) in [(1, "/meshes/0"), (2, "/nodes/2")] {
            if case & bit != 0 {
                weights = numbers(&mut random, count).into_iter().map(f64::from).collect();
                file.set(owner, json!({ "weights": weights }));
            }
        }
        if let Some(interpolation) = ["STEP", "LINEAR", "CUBICSPLINE"].get(case / 4 % 4) {
            let keys =
                numbers(&mut random, count * if *interpolation == "CUBICSPLINE" { 9 } else { 3 });
            animate_weights(&mut file, interpolation, &keys);
            for (target, weight) in weights.iter_mut().enumerate() {
                *weight = sampled(interpolation, |value| keys[value * count + target].into(), time);
            }
        }

        let expected = [0, 1, 2].map(|corner| {
            let [x, y, z] = [0, 1, 2].map(|axis| {
                let shares = offsets
                    .iter()
                    .zip(&weights)
                    .map(|(target, weight)| target[3 * corner + axis] * weight);
                f64::from(axis == corner) + shares.sum::<f64>()
            });
            Vec3::from([5.0 - y, x, z].map(|number| number as f32))
        });
        let output = run_on(&file.to_glb(), &["--time", &time.to_string()]).unwrap();
        assert_near(&output.positions, &expected, 3e-6);
    }
}

#[test]
fn nodes_that_share_a_mesh_have_their_own_weights() {
    let mut file = triangle();
    file.set(PRIMITIVE, json!({ "targets": [{ "POSITION": 0 }] }));
    file.set("/meshes/0", json!({ "weights": [1] }));
    file.push("nodes", json!({ "mesh": 0, "skin": 0, "weights": [0] }));
    let expected = [2.0, 1.0].map(|scale| Vec3::AXES.map(|corner| corner * scale));
    assert_eq!(run_on(&file.to_glb(), &[]).unwrap().positions, expected.as_flattened());
}

#[test]
fn counts_that_disagree_are_refused() {
    let mut file = triangle();
    file.set(PRIMITIVE, json!({ "targets": [{ "POSITION": 6 }] }));
    file.set("/nodes/2", json!({ "weights": [1] }));
    assert_refused(run_on(&file.to_glb(), &[]), "accessor 6 and its positions differ in count");
    animate_weights(&mut file, "LINEAR", &[1.0; 6]);
    assert_refused(run_on(&file.to_glb(), &[]), "1 morph targets have 2 weights");
    animate_weights(&mut file, "LINEAR", &[1.0; 4]);
    assert_refused(run_on(&file.to_glb(), &[]), "3 keys need a multiple of 3 weights, not 4");
}

//! The model that runs when no file is given: a sea anemone, written as a glTF file in memory.

use std::f32::consts::TAU;

use alinea::{Mat4, Quat, Vec3, Vec4, vec4};
use gltf::json::accessor::{FLOAT, UNSIGNED_SHORT};
use serde_json::json;

use crate::files::builder::Builder;

const ARMS: u16 = 5;
const JOINTS_IN_ARM: u16 = 13;
const RINGS: u16 = 35;
const SIDES: u16 = 12;
const KEYS: u16 = 17;
const SECONDS: f32 = 2.0;

/// Returns arms that stand upright in a circle, one unit between joints, and sway outwards.
pub fn anemone() -> Builder {
    let mut file = Builder::new();
    let joints = || (0..ARMS).flat_map(|arm| (0..JOINTS_IN_ARM).map(move |joint| (arm, joint)));
    let times: Vec<f32> = (0..KEYS).map(|key| SECONDS * share(key, KEYS - 1)).collect();
    let input = file.accessor("SCALAR", FLOAT, &times);

    let (mut nodes, mut samplers, mut channels) = (Vec::new(), Vec::new(), Vec::new());
    for (node, (arm, joint)) in joints().enumerate() {
        let offset = if joint == 0 { foot(arm) } else { Vec3::Y };
        let children = Vec::from_iter((joint + 1 < JOINTS_IN_ARM).then_some(node + 1));
        nodes.push(json!({ "translation": offset.to_array(), "children": children }));
        let keys: Vec<Quat> = times.iter().map(|time| sway(arm, joint, *time)).collect();
        samplers.push(json!({ "input": input, "output": file.accessor("VEC4", FLOAT, &keys) }));
        channels.push(json!({ "sampler": node, "target": { "node": node, "path": "rotation" } }));
    }
    let inverse_binds: Vec<Mat4> = joints()
        .map(|(arm, joint)| {
            Mat4::from_translation(foot(arm) + Vec3::Y * f32::from(joint)).inverse()
        })
        .collect();
    file.document["skins"] = json!([{
        "joints": Vec::from_iter(0..nodes.len()),
        "inverseBindMatrices": file.accessor("MAT4", FLOAT, &inverse_binds),
    }]);
    nodes.push(json!({ "mesh": 0, "skin": 0 }));
    file.document["nodes"] = nodes.into();
    file.document["animations"] =
        json!([{ "name": "Sway", "samplers": samplers, "channels": channels }]);
    add_mesh(&mut file);
    file
}

fn add_mesh(file: &mut Builder) {
    let (mut positions, mut joints, mut weights) = (Vec::new(), Vec::new(), Vec::<Vec4>::new());
    let mut indices = Vec::new();
    for (arm, ring) in (0..ARMS).flat_map(|arm| (0..RINGS).map(move |ring| (arm, ring))) {
        let along = share(ring, RINGS - 1);
        let (height, radius) = (along * f32::from(JOINTS_IN_ARM), 0.5 * (1.0 - along).sqrt());
        // Halfway between two joints a ring follows one bone; towards a joint it blends two.
        let bone = (height - 0.5).clamp(0.0, f32::from(JOINTS_IN_ARM - 1));
        let lower = arm * JOINTS_IN_ARM + bone.floor() as u16;
        let upper = arm * JOINTS_IN_ARM + bone.ceil() as u16;
        let first = positions.len() as u16;
        for side in 0..SIDES {
            positions.push(foot(arm) + Vec3::Y * height + outwards(share(side, SIDES)) * radius);
            joints.push([lower, upper, 0, 0]);
            weights.push(vec4(1.0 - bone.fract(), bone.fract(), 0.0, 0.0));
            if ring + 1 < RINGS {
                let (here, beside) = (first + side, first + (side + 1) % SIDES);
                indices.extend([here, beside, beside + SIDES, here, beside + SIDES, here + SIDES]);
            }
        }
    }
    file.document["meshes"] = json!([{ "primitives": [{
        "attributes": {
            "POSITION": file.accessor("VEC3", FLOAT, &positions),
            "JOINTS_0": file.accessor("VEC4", UNSIGNED_SHORT, &joints),
            "WEIGHTS_0": file.accessor("VEC4", FLOAT, &weights),
        },
        "indices": file.accessor("SCALAR", UNSIGNED_SHORT, &indices),
    }] }]);
}

fn share(part: u16, whole: u16) -> f32 {
    f32::from(part) / f32::from(whole)
}

fn outwards(turns: f32) -> Vec3 {
    Quat::from_rotation_y(TAU * turns) * Vec3::X
}

fn foot(arm: u16) -> Vec3 {
    outwards(share(arm, ARMS)) * 1.1
}

/// A wave runs up each arm, and around the circle.
fn sway(arm: u16, joint: u16, time: f32) -> Quat {
    let around = share(arm, ARMS);
    let phase = TAU * (time / SECONDS + 2.0 * around) - 0.8 * f32::from(joint);
    let bend = share(joint, JOINTS_IN_ARM).sqrt() * (0.35 + 0.5 * phase.sin());
    Quat::from_axis_angle(Vec3::Y.cross(outwards(around)), bend)
}

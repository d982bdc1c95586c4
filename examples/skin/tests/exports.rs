//! The parts of glTF that exporters use, each on one triangle.

use std::f32::consts::FRAC_PI_8;

use alinea::{Quat, vec3};
use gltf::json::accessor::{BYTE, SHORT, UNSIGNED_INT, UNSIGNED_SHORT};

use super::*;
use crate::{Asset, Model};

fn at(file: &Builder, time: f32) -> Vec<Vec3> {
    run_on(&file.to_glb(), &["--time", &time.to_string()]).unwrap().positions
}

fn moved(offset: Vec3) -> [Vec3; 3] {
    Vec3::AXES.map(|corner| corner + offset)
}

#[test]
fn linear_keys_interpolate_and_hold_outside_the_clip() {
    for (time, x) in [(-5.0, 0.0), (1.0, 0.0), (1.5, 1.0), (3.0, 4.0), (1e30, 4.0)] {
        assert_eq!(at(&triangle(), time), moved(Vec3::X * x), "{time}");
    }
}

#[test]
fn step_keys_hold() {
    let mut file = triangle();
    file.set(SAMPLER, json!({ "interpolation": "STEP" }));
    file.set(TARGET, json!({ "path": "scale" }));
    assert_eq!(at(&file, 2.99), [Vec3::ZERO; 3]);
    assert_eq!(at(&file, 3.0), [Vec3::X * 4.0, Vec3::ZERO, Vec3::ZERO]);
}

#[test]
fn a_spline_reproduces_a_cubic() {
    let (curve, slope) =
        (|t: f32| vec3(t * t * t, t * t, t), |t: f32| vec3(3.0 * t * t, 2.0 * t, 1.0));
    let unused = Vec3::splat(99.0);
    let keys = [unused, curve(1.0), slope(1.0), slope(3.0), curve(3.0), unused];
    let mut file = triangle();
    let output = file.accessor("VEC3", FLOAT, &keys);
    file.set(SAMPLER, json!({ "interpolation": "CUBICSPLINE", "output": output }));
    for time in [0.0, 1.3, 2.0, 2.9, 4.0] {
        assert_near(&at(&file, time), &moved(curve(time.clamp(1.0, 3.0))), 1e-5);
    }
}

#[test]
fn quantized_rotations_turn_steadily_the_short_way() {
    let mut file = triangle();
    file.set(TARGET, json!({ "path": "rotation" }));
    let shorts = file.normalized("VEC4", SHORT, &[[0, 0, 0, 32767_i16], [0, 0, -23170, -23170]]);
    let bytes = file.normalized("VEC4", BYTE, &[[0, 0, 0, -128_i8], [0, 0, 90, 90]]);
    for output in [shorts, bytes] {
        file.set(SAMPLER, json!({ "output": output }));
        let turn = Quat::from_rotation_z(FRAC_PI_8);
        assert_near(&at(&file, 1.5), &Vec3::AXES.map(|corner| turn * corner), 1e-6);
    }
}

#[test]
fn positions_may_be_any_integers() {
    let mut file = triangle();
    let cases = [
        (file.normalized("VEC3", BYTE, &[[-128_i8, 127, 1]; 3]), vec3(-1.0, 1.0, 1.0 / 127.0)),
        (file.normalized("VEC3", UNSIGNED_BYTE, &[[255_u8, 51, 0]; 3]), vec3(1.0, 0.2, 0.0)),
        (file.normalized("VEC3", SHORT, &[[-32768_i16, 32767, 0]; 3]), vec3(-1.0, 1.0, 0.0)),
        (file.normalized("VEC3", UNSIGNED_SHORT, &[[65535_u16, 13107, 0]; 3]), vec3(1.0, 0.2, 0.0)),
        (file.accessor("VEC3", BYTE, &[[-128_i8, 2, 3]; 3]), vec3(-128.0, 2.0, 3.0)),
        (file.accessor("VEC3", UNSIGNED_BYTE, &[[255_u8, 2, 3]; 3]), vec3(255.0, 2.0, 3.0)),
        (file.accessor("VEC3", SHORT, &[[-300_i16, 2, 3]; 3]), vec3(-300.0, 2.0, 3.0)),
        (file.accessor("VEC3", UNSIGNED_SHORT, &[[40000_u16, 2, 3]; 3]), vec3(40000.0, 2.0, 3.0)),
    ];
    for (accessor, expected) in cases {
        file.set(ATTRIBUTES, json!({ "POSITION": accessor }));
        assert_eq!(at(&file, 0.0), [expected; 3]);
    }
}

#[test]
fn a_second_joint_set_adds_its_share_and_idle_joints_are_ignored() {
    let mut file = triangle();
    let attributes = json!({
        "WEIGHTS_0": file.accessor("VEC4", FLOAT, &[Vec4::Y * 0.8; 3]),
        "JOINTS_1": file.accessor("VEC4", UNSIGNED_SHORT, &[[65535_u16, 2, 0, 1]; 3]),
        "WEIGHTS_1": file.normalized("VEC4", UNSIGNED_SHORT, &[[0_u16, 0, 0, 13107]; 3]),
    });
    file.set(ATTRIBUTES, attributes);
    assert_near(&at(&file, 3.0), &moved(Vec3::X * 0.8), 1e-6);
}

#[test]
fn primitives_and_nodes_come_in_file_order_each_with_its_skin() {
    let mut file = triangle();
    let mut second = file.document.pointer(PRIMITIVE).unwrap().clone();
    second["attributes"]["POSITION"] = file.accessor("VEC3", FLOAT, &moved(Vec3::Y)).into();
    file.document["meshes"][0]["primitives"].as_array_mut().unwrap().push(second);
    let skin = file.push("skins", json!({ "joints": [1, 0] }));
    file.push("nodes", json!({ "mesh": 0, "translation": [0, 0, 1] }));
    file.push("nodes", json!({ "mesh": 0, "skin": skin }));
    let offsets =
        [Vec3::X * 4.0, Vec3::X * 4.0 + Vec3::Y, Vec3::Z, Vec3::Z + Vec3::Y, Vec3::ZERO, Vec3::Y];
    assert_eq!(at(&file, 3.0), offsets.map(moved).as_flattened());
}

#[test]
fn weights_are_normalized_over_all_sets() {
    let mut file = triangle();
    let first = [Vec4::new(0.1, 0.1, 0.0, 0.0), Vec4::new(3e38, 3e38, 0.0, 0.0), Vec4::ZERO];
    let weights = file.accessor("VEC4", FLOAT, &first);
    file.set(ATTRIBUTES, json!({ "WEIGHTS_0": weights }));
    let shifted = |shifts: [f32; 3]| [0, 1, 2].map(|i| Vec3::AXES[i] + Vec3::X * shifts[i]);
    assert_near(&at(&file, 3.0), &shifted([2.0, 2.0, 4.0]), 1e-6);

    let second = file.normalized("VEC4", UNSIGNED_BYTE, &[[51_u8, 0, 0, 0], [0; 4], [0; 4]]);
    file.set(ATTRIBUTES, json!({ "JOINTS_1": 1, "WEIGHTS_1": second }));
    assert_near(&at(&file, 3.0), &shifted([3.0, 2.0, 4.0]), 1e-6);
}

#[test]
fn a_vertex_with_no_weight_needs_its_first_joint() {
    let mut file = triangle();
    let weights = file.accessor("VEC4", FLOAT, &[Vec4::ZERO; 3]);
    file.set(ATTRIBUTES, json!({ "WEIGHTS_0": weights }));
    file.set("/skins/0", json!({ "joints": [0] }));
    assert_refused(run_on(&file.to_glb(), &[]), "a vertex uses joint 1 of only 1");
}

#[test]
fn a_rigid_mesh_morphs_and_follows_its_node_with_no_inverse_bind() {
    let mut file = triangle();
    let inverse_binds = file.accessor("MAT4", FLOAT, &[Mat4::from_translation(Vec3::Z); 2]);
    file.set("/skins/0", json!({ "inverseBindMatrices": inverse_binds }));
    let primitive = json!({ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 0 }] });
    let mesh = file.push("meshes", json!({ "primitives": [primitive] }));
    let hat = file.push("nodes", json!({ "mesh": mesh, "scale": [1, 3, 1] }));
    file.set("/nodes/1", json!({ "mesh": mesh, "children": [hat] }));
    let output = file.accessor("SCALAR", FLOAT, &[0.0_f32, 2.0]);
    let animation = &mut file.document["animations"][0];
    animation["samplers"].as_array_mut().unwrap().push(json!({ "input": 5, "output": output }));
    let channel = json!({ "sampler": 1, "target": { "node": hat, "path": "weights" } });
    animation["channels"].as_array_mut().unwrap().push(channel);

    let Output { report, positions, .. } = run_on(&file.to_glb(), &["--time", "2"]).unwrap();
    let hat = Vec3::AXES.map(|corner| corner * vec3(2.0, 6.0, 2.0) + Vec3::X * 2.0);
    assert_eq!(positions, [moved(Vec3::X * 2.0), moved(vec3(2.0, 0.0, 1.0)), hat].as_flattened());
    assert!(report.contains("9 vertices, 2 joints"), "{report}");
}

#[test]
fn a_primitive_with_no_joints_is_rigid_in_a_skinned_mesh_too() {
    let mut file = triangle();
    let primitives = file.document["meshes"][0]["primitives"].as_array_mut().unwrap();
    primitives.push(json!({ "attributes": { "POSITION": 0 } }));
    file.set("/nodes/2", json!({ "translation": [0, 5, 0] }));
    assert_eq!(at(&file, 3.0), [Vec3::X * 4.0, Vec3::Y * 5.0].map(moved).as_flattened());
}

#[test]
fn a_primitive_with_no_positions_is_skipped() {
    let mut file = triangle();
    let primitives = file.document["meshes"][0]["primitives"].as_array_mut().unwrap();
    primitives.insert(0, json!({ "attributes": { "NORMAL": 0 }, "indices": 3 }));
    primitives.push(json!({ "attributes": {} }));
    assert_eq!(at(&file, 3.0), moved(Vec3::X * 4.0));
}

#[test]
fn parents_apply_in_any_order_but_the_meshs_own_node_does_not() {
    let mut file = triangle();
    let matrix = Mat4::from_scale(vec3(2.0, 3.0, 1.0)).to_cols_array();
    file.push("nodes", json!({ "children": [0], "matrix": matrix }));
    file.set("/nodes/0", json!({ "translation": [0, 1, 0] }));
    file.set("/nodes/2", json!({ "translation": [50, 50, 50] }));
    assert_eq!(at(&file, 3.0), moved(vec3(4.0, 1.0, 0.0)).map(|p| p * vec3(2.0, 3.0, 1.0)));
}

#[test]
fn sparse_accessors_replace_elements() {
    let mut file = triangle();
    file.move_last_corner(Vec3::splat(7.0));
    assert_eq!(at(&file, 0.0), [Vec3::X, Vec3::Y, Vec3::splat(7.0)]);
    file.set("/accessors/0", json!({ "bufferView": null }));
    assert_eq!(at(&file, 0.0), [Vec3::ZERO, Vec3::ZERO, Vec3::splat(7.0)]);
}

#[test]
fn strips_and_fans_become_triangles() {
    let mut file = triangle();
    let indices = file.accessor("SCALAR", UNSIGNED_INT, &[0_u32, 1, 2, 1]);
    let modes = [vec![], vec![[0, 1, 2]], vec![[0, 1, 2], [1, 1, 2]], vec![[0, 1, 2], [0, 2, 1]]];
    for (mode, expected) in (3..).zip(modes) {
        file.set(PRIMITIVE, json!({ "mode": mode, "indices": indices }));
        let asset = Asset::in_memory(&file.to_glb()).unwrap();
        assert_eq!(Model::load(&asset, None, 0.0).unwrap().parts[0].triangles, expected);
    }
}

#[test]
fn what_moves_no_vertex_is_ignored() {
    let mut file = triangle();
    let zeros = file.accessor("SCALAR", FLOAT, &[0.0_f32; 2]);
    let animation = &mut file.document["animations"][0];
    animation["samplers"].as_array_mut().unwrap().push(json!({ "input": 5, "output": zeros }));
    animation["channels"].as_array_mut().unwrap().extend([
        json!({ "sampler": 1, "target": { "path": "pointer" } }),
        json!({ "sampler": 1, "target": { "node": 2, "path": "weights" } }),
    ]);
    file.set("/meshes/0", json!({ "weights": [0] }));
    let extensions = ["KHR_texture_basisu", "KHR_materials_unlit"];
    file.set("", json!({ "extensionsRequired": extensions, "textures": [{}], "scenes": [{}] }));
    assert_eq!(at(&file, 3.0), moved(Vec3::X * 4.0));
}

#[test]
fn a_file_with_no_animation_gives_its_rest_pose() {
    let mut file = triangle();
    file.set("", json!({ "animations": null }));
    file.set("/nodes/1", json!({ "translation": [0, 2, 0] }));
    assert_eq!(at(&file, 1.0), moved(Vec3::Y * 2.0));
    let problem = run_on(&file.to_glb(), &["--animation", "0"]).err().unwrap();
    assert!(problem.ends_with("there is no animation 0: the file has none"));
}

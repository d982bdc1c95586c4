//! The glTF rule again, in `f64` through the `gltf` crate's readers and glam, for plain files.

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;
use gltf::{Gltf, Node};

/// Returns the positions of every mesh. No morph target may have a weight.
pub fn pose(glb: &[u8], animation: usize, time: f32) -> Vec<alinea::Vec3> {
    let file = Gltf::from_slice(glb).unwrap();
    let buffer = |_: gltf::Buffer| file.blob.as_deref();
    let vector = |xyz: [f32; 3]| Vec3::from(xyz).as_dvec3();
    let quaternion = |xyzw: [f32; 4]| Quat::from_array(xyzw).as_dquat().normalize();

    let mut locals: Vec<(DVec3, DQuat, DVec3)> = (file.nodes())
        .map(|node| node.transform().decomposed())
        .map(|(offset, turn, scale)| (vector(offset), quaternion(turn), vector(scale)))
        .collect();
    for channel in file.animations().nth(animation).unwrap().channels() {
        let (reader, local) =
            (channel.reader(buffer), &mut locals[channel.target().node().index()]);
        let times: Vec<f32> = reader.read_inputs().unwrap().collect();
        let key = times.iter().rposition(|key| *key <= time).unwrap_or(0);
        let next = (key + 1).min(times.len() - 1);
        let t = f64::from(time - times[key]) / f64::from(times[next] - times[key]);
        let t = if next == key { 0.0 } else { t.max(0.0) };
        let lerp = |keys: Vec<[f32; 3]>| vector(keys[key]).lerp(vector(keys[next]), t);
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(keys) => local.0 = lerp(keys.collect()),
            ReadOutputs::Scales(keys) => local.2 = lerp(keys.collect()),
            ReadOutputs::Rotations(keys) => {
                let keys: Vec<DQuat> = keys.into_f32().map(quaternion).collect();
                local.1 = keys[key].slerp(keys[next], t);
            }
            ReadOutputs::MorphTargetWeights(keys) => assert!(keys.into_f32().all(|key| key == 0.0)),
        }
    }

    let parent = |child: &Node| {
        file.nodes().find(|node| node.children().any(|own| own.index() == child.index()))
    };
    let global = |node: usize| {
        std::iter::successors(file.nodes().nth(node), parent).fold(
            DMat4::IDENTITY,
            |inner, node| {
                let (offset, turn, scale) = locals[node.index()];
                DMat4::from_scale_rotation_translation(scale, turn, offset) * inner
            },
        )
    };

    let mut world = Vec::new();
    for node in file.nodes() {
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            let reader = primitive.reader(buffer);
            let positions = reader.read_positions().unwrap().map(vector);
            let Some(skin) = node.skin() else {
                let matrix = global(node.index());
                world.extend(positions.map(|position| matrix.transform_point3(position)));
                continue;
            };
            let matrices: Vec<DMat4> = (skin.joints())
                .zip(skin.reader(buffer).read_inverse_bind_matrices().unwrap())
                .map(|(joint, inverse_bind)| {
                    global(joint.index()) * Mat4::from_cols_array_2d(&inverse_bind).as_dmat4()
                })
                .collect();
            let influences = reader
                .read_joints(0)
                .unwrap()
                .into_u16()
                .zip(reader.read_weights(0).unwrap().into_f32());
            world.extend(positions.zip(influences).map(|(position, (joints, weights))| {
                let moved = joints.map(|joint| matrices[joint as usize].transform_point3(position));
                let weights = weights.map(f64::from);
                (0..4).map(|k| moved[k] * weights[k]).sum::<DVec3>() / weights.iter().sum::<f64>()
            }));
        }
    }
    world.into_iter().map(|position| position.as_vec3().to_array().into()).collect()
}

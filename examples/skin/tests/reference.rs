//! The glTF rule again, in `f64` through the `gltf` crate's readers and glam, for plain files.

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;
use gltf::{Gltf, Node};

/// Returns the positions of the one skinned primitive. `time` must lie within every channel's keys.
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
        let key = times.iter().rposition(|key| *key <= time).unwrap();
        let t = f64::from(time - times[key]) / f64::from(times[key + 1] - times[key]);
        let lerp = |keys: Vec<[f32; 3]>| vector(keys[key]).lerp(vector(keys[key + 1]), t);
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(keys) => local.0 = lerp(keys.collect()),
            ReadOutputs::Scales(keys) => local.2 = lerp(keys.collect()),
            ReadOutputs::Rotations(keys) => {
                let keys: Vec<DQuat> = keys.into_f32().map(quaternion).collect();
                local.1 = keys[key].slerp(keys[key + 1], t);
            }
            ReadOutputs::MorphTargetWeights(_) => unreachable!("these models have none"),
        }
    }

    let parent = |child: &Node| {
        file.nodes().find(|node| node.children().any(|own| own.index() == child.index()))
    };
    let skin = file.skins().next().unwrap();
    let matrices: Vec<DMat4> = (skin.joints())
        .zip(skin.reader(buffer).read_inverse_bind_matrices().unwrap())
        .map(|(joint, inverse_bind)| {
            let inverse_bind = Mat4::from_cols_array_2d(&inverse_bind).as_dmat4();
            std::iter::successors(Some(joint), parent).fold(inverse_bind, |inner, node| {
                let (offset, turn, scale) = locals[node.index()];
                DMat4::from_scale_rotation_translation(scale, turn, offset) * inner
            })
        })
        .collect();

    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(buffer);
    let influences =
        reader.read_joints(0).unwrap().into_u16().zip(reader.read_weights(0).unwrap().into_f32());
    (reader.read_positions().unwrap().zip(influences))
        .map(|(position, (joints, weights))| {
            let moved =
                joints.map(|joint| matrices[joint as usize].transform_point3(vector(position)));
            let world: DVec3 = (0..4).map(|k| moved[k] * f64::from(weights[k])).sum();
            world.as_vec3().to_array().into()
        })
        .collect()
}

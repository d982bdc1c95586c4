//! Work that reads tables at indices that differ: a mesh's face normals, skinning, and rays through a BVH.

use alinea::batch::{Batch, Soa};
use alinea::{Element, Mat4, UVec3, Vec3, formula, fuse, uvec3, vec3};

use crate::data::{self, Entry};

/// A rolling landscape of `2 * (side - 1)^2` triangles over the unit square.
fn landscape(side: u32) -> (Vec<Vec3>, Vec<UVec3>) {
    let point = |i: u32| {
        let (x, z) = ((i % side) as f32 / side as f32, (i / side) as f32 / side as f32);
        vec3(x, 0.08 * (11.0 * x).sin() * (7.0 * z).cos(), z)
    };
    let squares = (0..side * (side - 1)).filter(|i| i % side != side - 1);
    let faces =
        squares.flat_map(|i| [uvec3(i, i + 1, i + side), uvec3(i + 1, i + side + 1, i + side)]);
    ((0..side * side).map(point).collect(), faces.collect())
}

#[formula]
fn face_normal(face: UVec3, points: &[Vec3]) -> Vec3 {
    let a = points[face.x as usize];
    (points[face.y as usize] - a).cross(points[face.z as usize] - a).normalize()
}

pub const FACES: usize = 2 * 32 * 32;

pub fn face_normals<const TABLE_IN_SOA: bool>(_: usize) -> Vec<Entry> {
    let (points, faces) = landscape(33);
    let theirs: Vec<glam::Vec3> = points.iter().map(|p| p.to_array().into()).collect();
    let ours =
        (vec![Vec3::ZERO; FACES], faces.clone(), Batch::<_, Soa>::from_slice(&points), points);
    vec![
        Entry::new(
            "ours",
            ours,
            |(out, face, columns, points)| match TABLE_IN_SOA {
                true => {
                    fuse!(|mut out, face, table columns| out = face_normal(face, columns)).unwrap()
                }
                false => {
                    fuse!(|mut out, face, table points| out = face_normal(face, points)).unwrap()
                }
            },
            |state| bytemuck::pod_collect_to_vec(&state.0),
        ),
        Entry::new(
            "other",
            (vec![glam::Vec3::ZERO; FACES], faces, theirs),
            |(out, faces, points)| {
                for (out, face) in out.iter_mut().zip(&*faces) {
                    let a = points[face.x as usize];
                    *out = (points[face.y as usize] - a)
                        .cross(points[face.z as usize] - a)
                        .normalize();
                }
            },
            |state| state.0.iter().flat_map(glam::Vec3::to_array).collect(),
        ),
    ]
}

/// Every other vertex marks its fourth joint as unused, by an index out of range.
pub fn stray_joints(len: usize) -> Vec<Entry> {
    let (poses, mut joints) = (data::transforms(60), data::joints(len, 60));
    joints.iter_mut().step_by(2).for_each(|joints| joints.w = u16::MAX);
    let (points, weights) = (data::points(len), data::weights(len));
    let theirs = (
        vec![glam::Vec3A::ZERO; len],
        points.iter().map(|p| glam::Vec3A::from(p.to_array())).collect::<Vec<_>>(),
        joints.clone(),
        weights.clone(),
        bytemuck::pod_collect_to_vec(&poses)
            .iter()
            .map(glam::Mat4::from_cols_array)
            .collect::<Vec<_>>(),
    );
    let ours = (
        Batch::<Vec3, Soa>::zeros(len),
        Batch::<_, Soa>::from_slice(&points),
        Batch::<_, Soa>::from_slice(&joints),
        Batch::<_, Soa>::from_slice(&weights),
        poses,
    );
    vec![
        Entry::new(
            "ours",
            ours,
            |(out, p, joints, weights, poses)| {
                fuse!(|mut out, p, joints, weights, table poses| {
                    out = poses.gather_weighted(joints, weights, Mat4::ZERO).transform_point3(p);
                })
                .unwrap()
            },
            |state| state.0.iter().flat_map(|p| p.to_array()).collect(),
        ),
        Entry::new(
            "other",
            theirs,
            |(out, points, joints, weights, poses)| {
                for ((out, &p), (j, w)) in
                    out.iter_mut().zip(&*points).zip(joints.iter().zip(&*weights))
                {
                    let term = |k: usize| {
                        *poses.get(usize::from(j[k])).unwrap_or(&glam::Mat4::ZERO) * w[k]
                    };
                    *out = (term(0) + term(1) + term(2) + term(3)).transform_point3a(p);
                }
            },
            |state| state.0.iter().flat_map(glam::Vec3A::to_array).collect(),
        ),
    ]
}

/// A leaf holds `count` triangles from `first` on. Any other node has its children at `first`.
#[derive(Clone, Copy, Element)]
struct Node {
    low: Vec3,
    first: u32,
    high: Vec3,
    count: u32,
}

#[derive(Clone, Copy, Element)]
struct Face {
    corner: Vec3,
    left: Vec3,
    right: Vec3,
}

fn split(nodes: &mut Vec<Node>, at: usize, faces: &mut [Face], first: usize) {
    let corners = faces.iter().flat_map(|f| [f.corner, f.corner + f.left, f.corner + f.right]);
    let (low, high) =
        corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), p| (low.min(p), high.max(p)));
    nodes[at] = Node { low, high, first: first as u32, count: faces.len() as u32 };
    if faces.len() > 4 {
        let (axis, children) = ((high - low).max_position(), nodes.len());
        faces.sort_by(|a, b| a.corner[axis].total_cmp(&b.corner[axis]));
        (nodes[at].first, nodes[at].count) = (children as u32, 0);
        nodes.extend([nodes[at]; 2]);
        let (left, right) = faces.split_at_mut(faces.len() / 2);
        split(nodes, children + 1, right, first + left.len());
        split(nodes, children, left, first);
    }
}

#[formula]
fn nearest_hit(origin: Vec3, direction: Vec3, nodes: &[Node], faces: &[Face]) -> f32 {
    let (scale, mut nearest) = (direction.recip(), 100.0_f32);
    let (mut stack, mut depth) = ([0_u32; 32], 1_u32);
    while depth > 0 {
        depth -= 1;
        let node = nodes[stack[depth as usize] as usize];
        let (a, b) = ((node.low - origin) * scale, (node.high - origin) * scale);
        let enter = a.min_fast(b).max_element_fast().max(0.0);
        if enter > a.max_fast(b).min_element_fast().min(nearest) {
            continue;
        }
        if node.count == 0 {
            stack[depth as usize] = node.first;
            stack[depth as usize + 1] = node.first + 1;
            depth += 2;
        }
        for i in node.first..node.first + node.count {
            let face = faces[i as usize];
            let (across, offset) = (direction.cross(face.right), origin - face.corner);
            let (along, inverse) = (offset.cross(face.left), 1.0 / face.left.dot(across));
            let (u, v) = (offset.dot(across) * inverse, direction.dot(along) * inverse);
            let t = face.right.dot(along) * inverse;
            if u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t > 0.0 && t < nearest {
                nearest = t;
            }
        }
    }
    nearest
}

/// Every sixteenth row of a picture of 512 by 512.
pub const RAYS: usize = 512 * 32;

/// The rays of a camera, row by row, or else rays from anywhere to anywhere.
pub fn rays<const OF_CAMERA: bool>(_: usize) -> Vec<Entry> {
    let (points, corners) = landscape(64);
    let face = |corners: &UVec3| {
        let [a, b, c] = corners.to_array().map(|i| points[i as usize]);
        Face { corner: a, left: b - a, right: c - a }
    };
    let mut faces: Vec<Face> = corners.iter().map(face).collect();
    let mut nodes = vec![Node { low: Vec3::ZERO, high: Vec3::ZERO, first: 0, count: 0 }];
    split(&mut nodes, 0, &mut faces, 0);

    let mut random = fastrand::Rng::with_seed(8);
    let mut anywhere = || Vec3::from_fn(|_| random.f32());
    let ray = |i: usize| match OF_CAMERA {
        true => (
            vec3(0.5, 0.6, -0.3),
            vec3((i % 512) as f32 / 512.0 - 0.499, (i / 512) as f32 / 48.0 - 1.1, 1.0),
        ),
        false => (anywhere(), anywhere() - vec3(0.5, 1.0, 0.5)),
    };
    let (origins, directions): (Vec<_>, Vec<_>) = (0..RAYS).map(ray).unzip();
    let state = (vec![0.0; RAYS], origins, directions, nodes, faces);
    vec![
        Entry::new(
            "ours",
            state.clone(),
            |(t, o, d, nodes, faces)| {
                fuse!(|mut t, o, d, table nodes, table faces| t = nearest_hit(o, d, nodes, faces))
                    .unwrap()
            },
            |state| state.0.clone(),
        ),
        Entry::new(
            "other",
            state,
            |(t, o, d, nodes, faces)| {
                t.iter_mut()
                    .zip(o.iter().zip(d))
                    .for_each(|(t, (&o, d))| *t = nearest_hit(o, *d, nodes, faces));
            },
            |state| state.0.clone(),
        ),
    ]
}

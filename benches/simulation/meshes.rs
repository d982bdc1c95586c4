//! Culling instances and smoothing a mesh's normals, beside plain glam loops.

use alinea::batch::{Aos, Batch, Groups, Soa};
use alinea::device::{Device, Error};
use alinea::{UVec3, Vec3, Vec4, formula, fuse, uvec3, vec3, vec4};

use crate::time;

/// They leave about a quarter of the unit cube.
const PLANES: [Vec4; 6] = [
    vec4(0.8, 0.0, 0.6, -0.4),
    vec4(-0.8, 0.0, 0.6, 0.4),
    vec4(0.0, 0.8, 0.6, -0.4),
    vec4(0.0, -0.8, 0.6, 0.4),
    vec4(0.0, 0.0, 1.0, -0.1),
    vec4(0.0, 0.0, -1.0, 0.7),
];

#[formula]
fn is_seen(ball: Vec4, planes: &[Vec4]) -> bool {
    let mut is_seen = true;
    for plane in planes {
        is_seen &= plane.truncate().dot(ball.truncate()) + plane.w >= ball.w * -0.01;
    }
    is_seen
}

pub fn cull(device: &Device, balls: &[Vec4]) -> Result<(), Error> {
    let (all, planes, mut seen) =
        (device.upload(balls)?, device.upload(&PLANES)?, device.zero_mask(balls.len())?);
    let mut kept = device.zeros::<Vec4, Aos>(0)?;
    time("cull", device, || {
        fuse!(|mut seen, all, table planes| seen = is_seen(all, planes))?;
        all.filter_into(&seen, &mut kept)
    })?;

    let to_glam = |v: &Vec4| glam::Vec4::from_array(v.to_array());
    let (all, mut theirs): (Vec<_>, Vec<_>) = (balls.iter().map(to_glam).collect(), Vec::new());
    let planes = std::hint::black_box(PLANES.each_ref().map(to_glam));
    time("cull_glam", device, || {
        let is_seen = |ball: &glam::Vec4| {
            planes
                .iter()
                .all(|plane| plane.truncate().dot(ball.truncate()) + plane.w >= ball.w * -0.01)
        };
        theirs.clear();
        theirs.extend(all.iter().copied().filter(is_seen));
        Ok(())
    })?;
    assert!(kept.to_vec()?.iter().map(to_glam).eq(theirs));
    Ok(())
}

#[formula]
fn area_normal(face: UVec3, points: &[Vec3]) -> Vec3 {
    let a = points[face.x as usize];
    (points[face.y as usize] - a).cross(points[face.z as usize] - a)
}

#[formula]
fn vertex_normal(vertex: u32, corners: &Groups, faces: &[Vec3]) -> Vec3 {
    let mut sum = Vec3::ZERO;
    for &corner in corners.group(vertex as usize) {
        sum += faces[(corner / 3) as usize];
    }
    sum.normalize()
}

pub fn normals(device: &Device) -> Result<(), Error> {
    const SIDE: u32 = 256;
    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<_> = (0..SIDE * SIDE)
        .map(|i| vec3((i % SIDE) as f32, (i / SIDE) as f32, random.f32()))
        .collect();
    let squares = (0..SIDE * (SIDE - 1)).filter(|i| i % SIDE != SIDE - 1);
    let faces: Vec<_> = squares
        .flat_map(|i| [uvec3(i, i + 1, i + SIDE), uvec3(i + 1, i + SIDE + 1, i + SIDE)])
        .collect();

    let corners =
        Groups::new(&device.upload(bytemuck::cast_slice::<_, u32>(&faces))?, points.len())?;
    let (table, face) =
        (device.upload(&points)?, device.upload(&Batch::<_, Soa>::from_slice(&faces))?);
    let (mut areas, mut normal) =
        (device.zeros::<Vec3, Aos>(faces.len())?, device.zeros::<Vec3, Aos>(points.len())?);
    time("normals", device, || {
        fuse!(|mut areas, face, table table| areas = area_normal(face, table))?;
        fuse!(|mut normal, index i, table corners, table areas| normal = vertex_normal(i, corners, areas))
    })?;

    let points: Vec<_> = points.iter().map(|p| glam::Vec3::from_array(p.to_array())).collect();
    let mut theirs = points.clone();
    time("normals_glam", device, || {
        theirs.fill(glam::Vec3::ZERO);
        for face in &faces {
            let [a, b, c] = face.to_array().map(|corner| corner as usize);
            let area = (points[b] - points[a]).cross(points[c] - points[a]);
            [a, b, c].into_iter().for_each(|vertex| theirs[vertex] += area);
        }
        theirs.iter_mut().for_each(|normal| *normal = normal.normalize());
        Ok(())
    })?;
    let agree =
        |(ours, theirs): (&Vec3, glam::Vec3)| ours.distance(theirs.to_array().into()) < 1e-6;
    assert!(normal.to_vec()?.iter().zip(theirs).all(agree));
    Ok(())
}

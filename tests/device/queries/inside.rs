//! Inside and outside, against the winding number from every triangle's solid angle.

use std::f64::consts::{PI, TAU};

use alinea::spatial::Mesh;
use alinea::{DVec3, UVec3, Vec3, fuse, uvec3, vec3};
use support::devices::on_every_device;

type Surface = (Vec<Vec3>, Vec<UVec3>);

/// Returns a ball with no vertex shared, less `open` of its 8 rings at each pole.
fn ball(centre: Vec3, open: u32) -> Surface {
    let at = |ring: u32, step: u32| {
        let (down, round) = (PI * f64::from(ring) / 8.0, TAU * f64::from(step % 8) / 8.0);
        centre
            + DVec3::new(down.sin() * round.cos(), down.sin() * round.sin(), down.cos()).as_vec3()
    };
    let quads = (open..8 - open).flat_map(|ring| (0..8).map(move |step| (ring, step)));
    let vertices: Vec<_> = quads
        .flat_map(|(ring, step)| {
            [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|(i, j)| at(ring + i, step + j))
        })
        .collect();
    let corners = (0..vertices.len() as u32 / 3).map(|i| uvec3(0, 1, 2) + 3 * i).collect();
    (vertices, corners)
}

fn winding_number((vertices, corners): &Surface, p: Vec3) -> f64 {
    let solid_angle = |corner: &UVec3| {
        let [a, b, c] = corner
            .to_array()
            .map(|at| (vertices[at as usize].as_dvec3() - p.as_dvec3()).normalize());
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    corners.iter().map(solid_angle).sum::<f64>() / (2.0 * TAU)
}

fn points(len: usize, centre: Vec3, reach: f32) -> Vec<Vec3> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..len).map(|_| centre + Vec3::from_fn(|_| random.f32() * 2.0 - 1.0) * reach).collect()
}

fn assert_follows_winding_number(surface: &Surface, points: &[Vec3]) {
    let (mesh, mut inside) = (Mesh::new(&surface.0, &surface.1).unwrap(), 0);
    for &p in points {
        let (winding, distance) =
            (winding_number(surface, p).abs(), mesh.closest(p, f32::INFINITY).unwrap().distance);
        // In the mouth of a hole either answer is fair.
        assert!(
            (winding - 0.5).abs() < 0.15 || mesh.contains(p) == (winding > 0.5),
            "{winding} at {p}"
        );
        assert_eq!(mesh.signed_distance(p), if mesh.contains(p) { -distance } else { distance });
        inside += usize::from(mesh.contains(p));
    }
    assert!(inside > points.len() / 20);
}

#[test]
fn inside_is_where_the_surface_winds_around() {
    let (closed, open, moved) = (ball(Vec3::ZERO, 0), ball(Vec3::ZERO, 2), ball(Vec3::X * 0.7, 1));
    let inside_out = (open.0.clone(), open.1.iter().map(|corner| corner.zyx()).collect());
    let later = moved.1.iter().map(|&corner| corner + closed.0.len() as u32);
    let overlapping =
        ([&closed.0[..], &moved.0].concat(), closed.1.iter().copied().chain(later).collect());
    for surface in [closed, open, inside_out, overlapping] {
        assert_follows_winding_number(&surface, &points(400, Vec3::ZERO, 1.2));
    }
}

#[test]
fn the_bunny_has_an_inside_despite_its_holes() {
    let Some(folder) = support::shared("meshes") else { return };
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let bunny: Surface = (
        bytemuck::pod_collect_to_vec(&read("bunny.vertices.f32")),
        bytemuck::pod_collect_to_vec(&read("bunny.triangles.u32")),
    );
    let near_holes = points(20, vec3(0.5, 0.05, 0.45), 0.15);
    assert_follows_winding_number(
        &bunny,
        &[points(20, Vec3::splat(0.45), 0.4), near_holes].concat(),
    );
}

#[test]
fn the_surface_is_inside_and_nothing_is_inside_no_mesh() {
    let (vertices, corners) = ball(Vec3::ZERO, 2);
    let mesh = Mesh::new(&vertices, &corners).unwrap();
    assert!(vertices.iter().all(|&p| mesh.contains(p) && mesh.signed_distance(p).to_bits() == 0));
    assert!(!mesh.contains(Vec3::NAN) && mesh.signed_distance(Vec3::NAN).is_nan());
    let empty = Mesh::new(&vertices, &corners[..0]).unwrap();
    assert!(!empty.contains(Vec3::ZERO) && empty.signed_distance(Vec3::ZERO) == f32::INFINITY);
}

#[test]
fn every_device_gives_the_same_side_and_distance() {
    let (vertices, corners) = ball(Vec3::ZERO, 2);
    let points = [&points(33, Vec3::ZERO, 1.0)[..], &vertices[..2]].concat();
    let plain = Mesh::new(&vertices, &corners).unwrap();
    let sides = |&p: &Vec3| (p.x > 0.0 && plain.contains(p), plain.signed_distance(p));
    on_every_device(|device| {
        let mesh = Mesh::new(device.upload(&vertices)?, device.upload(&corners)?)?;
        let (p, mut side) = (device.upload(&points)?, device.upload(&[(false, 0.0); 35])?);
        fuse!(|mut side, p, table mesh| side = (p.x > 0.0 && mesh.contains(p), mesh.signed_distance(p)))?;
        assert_eq!(side.to_vec()?, points.iter().map(sides).collect::<Vec<_>>());
        Ok(())
    });
}

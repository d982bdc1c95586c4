//! Rays and closest points, against a test of every triangle.

use alinea::device::Device;
use alinea::geometry::{Ray, Triangle};
use alinea::spatial::{Closest, Hit, Mesh};
use alinea::{Float, Vec3, Vector, formula, fuse, uvec3, vec3};
use support::devices::{Outcome, on_every_device};

use crate::scenes::{Point, Scene, limit, scenes};
use crate::{lengths, ranking};

const PROBES: usize = 70;

fn first_hit<T: Float>(scene: &Scene<T>, ray: Ray<T>, max_t: T) -> Option<Hit<T>> {
    let hit = |&one: &Triangle<T>| ray.checked_intersect_triangle(one).0;
    let &(t, triangle) = ranking(scene.triangles.iter().map(|one| hit(one).0), max_t).first()?;
    let face = scene.triangles[triangle as usize];
    Some(Hit { t, triangle, face, weights: hit(&face).1 })
}

fn nearest<T: Float>(scene: &Scene<T>, p: Point<T>, reach: T) -> Option<(u32, Point<T>)> {
    let costs = scene.triangles.iter().map(|one| one.closest_point(p).distance_squared(p));
    let &(_, index) = ranking(costs, reach * reach).first().filter(|_| reach >= T::ZERO)?;
    Some((index, scene.triangles[index as usize].closest_point(p)))
}

fn assert_weights<T: Float>(scene: &Scene<T>, found: Closest<T>) {
    let (Triangle { a, b, c }, weights) = (scene.triangles[found.triangle as usize], found.weights);
    assert_eq!(found.face, Triangle { a, b, c });
    let margin = T::epsilon() * T::from_f64(16.0);
    let size = a.abs().max(b.abs()).max(c.abs()).max_element().max(T::MIN_POSITIVE);
    let rebuilt = a * weights.x + b * weights.y + c * weights.z;
    assert!(weights.min_element() >= T::ZERO && (weights.element_sum() - T::ONE).abs() <= margin);
    assert!(rebuilt.abs_diff_eq(found.point, size * margin), "{found:?} in {}", scene.name);
}

#[formula]
fn looked<T: Float>(mesh: &Mesh<T>, ray: Ray<T>, max_t: T) -> (u32, T, Vector<T, 3>, bool) {
    match mesh.cast(ray, max_t) {
        Some(hit) => (hit.triangle, hit.t, hit.weights + hit.face.b, mesh.is_hit(ray, max_t)),
        None => (u32::MAX, T::ZERO, ray.origin * T::ZERO, mesh.is_hit(ray, max_t)),
    }
}

#[formula]
fn snapped<T: Float>(mesh: &Mesh<T>, p: Vector<T, 3>, reach: T) -> (u32, T, [Vector<T, 3>; 2]) {
    let found = mesh.closest(p, reach);
    found.map_or((u32::MAX, reach, [p, p]), |found| {
        (found.triangle, found.distance, [found.point, found.weights])
    })
}

/// NaN equals itself here, and zeros keep their signs.
fn text(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

fn assert_exact_on_host<T: Float>() {
    for scene in lengths::<T>(&Device::cpu()).into_iter().flat_map(scenes::<T>) {
        let mesh = Mesh::new(scene.vertices(), scene.corners()).unwrap();
        for (turn, ray) in scene.rays(2 * PROBES).into_iter().enumerate() {
            let max_t = limit(turn, first_hit(&scene, ray, T::INFINITY).map(|hit| hit.t));
            let expected = first_hit(&scene, ray, max_t);
            assert_eq!(mesh.cast(ray, max_t), expected, "{ray:?} to {max_t} in {}", scene.name);
            assert_eq!(mesh.is_hit(ray, max_t), expected.is_some());
        }
        for (turn, p) in scene.points(PROBES).into_iter().enumerate() {
            let reach = limit(turn, nearest(&scene, p, T::INFINITY).map(|(_, q)| q.distance(p)));
            let found = mesh.closest(p, reach);
            let own = found.map(|found| (found.triangle, found.point));
            assert_eq!(own, nearest(&scene, p, reach), "{p:?} to {reach} in {}", scene.name);
            found.into_iter().for_each(|found| assert_weights(&scene, found));
        }
    }
}

#[test]
fn queries_give_what_the_plain_loop_gives_in_f32() {
    assert_exact_on_host::<f32>();
}

#[test]
fn queries_give_what_the_plain_loop_gives_in_f64() {
    assert_exact_on_host::<f64>();
}

fn assert_formulas_agree<T: Float>(device: &Device) -> Outcome {
    let mut mesh =
        Mesh::new(device.upload(&[Point::<T>::ZERO; 0])?, device.upload(&[alinea::UVec3::ZERO; 0])?)?;
    for len in lengths::<T>(device) {
        let all = scenes::<T>(len);
        for (number, scene) in all.iter().enumerate().filter(|&(number, _)| len > 17 || number < 2)
        {
            // Every other tree has been built for another scene.
            let (built_for, corners) = (all[number / 2 * 2].vertices(), scene.corners());
            mesh.rebuild(device.upload(&built_for)?, device.upload(&corners)?)?;
            mesh.refit(device.upload(&scene.vertices())?)?;
            let plain = Mesh::new(scene.vertices(), corners)?;

            let rays = scene.rays(PROBES);
            let hit = |ray| plain.cast(ray, T::INFINITY).map(|hit| hit.t);
            let limits: Vec<T> =
                rays.iter().enumerate().map(|(turn, &ray)| limit(turn, hit(ray))).collect();
            let expected: Vec<_> =
                rays.iter().zip(&limits).map(|(&ray, &t)| looked(&plain, ray, t)).collect();
            let mut seen = device.upload(&vec![(0, T::ZERO, Point::ZERO, false); PROBES])?;
            let (ray, max_t) = (device.upload(&rays)?, device.upload(&limits)?);
            fuse!(|mut seen, ray, max_t, table mesh| seen = looked::<T>(mesh, ray, max_t))?;
            assert_eq!(text(seen.to_vec()?), text(expected), "{} on {device:?}", scene.name);

            let points = scene.points(PROBES / 2);
            let limits: Vec<T> = (0..points.len())
                .map(|turn| limit(turn, Some(T::from_f64(scene.unit * 0.2))))
                .collect();
            let expected: Vec<_> =
                points.iter().zip(&limits).map(|(&p, &reach)| snapped(&plain, p, reach)).collect();
            let mut found = device.upload(&vec![(0, T::ZERO, [Point::ZERO; 2]); points.len()])?;
            let (p, reach) = (device.upload(&points)?, device.upload(&limits)?);
            fuse!(|mut found, p, reach, table mesh| found = snapped::<T>(mesh, p, reach))?;
            assert_eq!(text(found.to_vec()?), text(expected), "{} on {device:?}", scene.name);
        }
    }
    Ok(())
}

#[test]
fn formulas_give_the_same_on_every_device_in_f32() {
    on_every_device(assert_formulas_agree::<f32>);
}

#[test]
fn formulas_give_the_same_on_every_device_in_f64() {
    on_every_device(assert_formulas_agree::<f64>);
}

#[formula]
struct World<'a> {
    walls: &'a Mesh,
    reach: f32,
}

#[formula]
impl World<'_> {
    fn look(&self, ray: Ray) -> Option<Hit> {
        self.walls.cast(ray, self.reach)
    }
}

#[formula]
fn bounced(mut ray: Ray, walls: &Mesh) -> Vec3 {
    let world = World { walls, reach: 3.0 };
    let mut last: Option<Closest> = None;
    for bounce in 0..(ray.origin.x * 4.0) as u32 + 2 {
        let Some(Hit { t, triangle, .. }) = world.look(ray) else { break };
        ray = Ray::new(ray.at(t * 0.99), -ray.direction.zxy());
        if (triangle + bounce) % 3 == 0 {
            last = walls.closest(ray.origin, 1.0);
        }
    }
    last.map_or(ray.origin, |last| last.point)
}

#[test]
fn queries_work_in_loops_arms_and_structs() {
    let scene = &scenes::<f32>(60)[0];
    let rays: Vec<_> = scene.rays(90).into_iter().skip(40).collect();
    let plain = Mesh::new(scene.vertices(), scene.corners()).unwrap();
    let expected: Vec<_> = rays.iter().map(|&ray| bounced(ray, &plain)).collect();
    on_every_device(|device| {
        let mesh = Mesh::new(device.upload(&scene.vertices())?, device.upload(&scene.corners())?)?;
        let (ray, mut end) = (device.upload(&rays)?, device.upload(&[Vec3::ZERO; 50])?);
        fuse!(|mut end, ray, table mesh| end = bounced(ray, mesh))?;
        assert_eq!(end.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn a_corner_has_all_the_weight() {
    let corners = [vec3(0.1, 0.2, 0.3), vec3(1.3, 0.1, 0.7), vec3(0.2, 1.9, -0.4)];
    let (mesh, centre) =
        (Mesh::new(corners, [uvec3(0, 1, 2)]).unwrap(), corners.iter().sum::<Vec3>() / 3.0);
    for (corner, weights) in corners.into_iter().zip(Vec3::AXES) {
        let found = mesh.closest(corner * 2.0 - centre, 9.0).unwrap();
        assert!(
            found.point == corner && found.weights.abs_diff_eq(weights, 2.0 * f32::EPSILON),
            "{found:?}"
        );
    }
}

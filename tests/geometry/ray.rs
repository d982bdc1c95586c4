//! Ray casts at each shape, and the ray through a pixel.

use alinea::camera::ClipSpace;
use alinea::geometry::{Aabb, Plane, Ray, Sphere, Triangle};
use alinea::{DVec3, Float, Mat4, Vec3, Vector, vec2, vec3};
use fastrand::Rng;

use crate::samples::{
    BLUR, Tally, UNIT_BOX, capsule, from_capsule, from_obb, lowest, obb, point, points,
};
use support::values::{direction, narrow, pose, scales, vector};
use support::{assert_within, in_both_widths, uniform};

fn rays_hit_what_they_aim_at<T: Float>(random: &mut Rng) {
    for _ in 0..300 {
        let scale = scales::<T>()[random.usize(1..7)];
        let [a, b, c, start] = points::<T, 4>(random);
        let weights = vector::<T, 3>(random).abs() + T::from_f64(0.1);
        let weights = weights / weights.element_sum();
        let target = a * weights.x + b * weights.y + c * weights.z;
        let face = Triangle::new(a * scale, b * scale, c * scale);
        let origin = target + face.normal() * T::from_f64(2.0) + start;
        let ray = Ray::new(origin * scale, (target - origin) * scale * T::from_f64(0.5));
        let area: f64 = Triangle::new(a, b, c).area().convert();
        let (t, found) = ray.try_intersect_triangle(face).unwrap();
        assert_within!(found.extend(t), weights.extend(T::from_f64(2.0)), 64.0 / area);
        assert_within!(face.barycentric(target * scale), weights, 16.0 / area);
        assert_within!(
            ray.try_intersect_plane(Plane::from_points(face.a, face.b, face.c)).unwrap(),
            2.0,
            64
        );

        let ball = Sphere::new(target * scale, T::from_f64(0.2) * scale);
        let (enter, exit) = ray.try_intersect_sphere(ball).unwrap();
        for t in [enter, exit] {
            assert_within!(ball.signed_distance(ray.at(t)) / scale, 0.0, 16);
        }
        let (box_enter, box_exit) = ray.try_intersect_aabb(ball.aabb()).unwrap();
        assert!(box_enter < enter && enter < exit && exit < box_exit);

        let away = Ray::new(ray.origin, -ray.direction);
        assert_eq!(away.try_intersect_triangle(face), None);
        assert_eq!(away.checked_intersect_sphere(ball), ((T::INFINITY, T::INFINITY), false));
        assert_eq!(away.closest_point(ball.center), away.origin);
        assert_within!(ray.closest_point(ball.center) / scale, target, 16);
    }
}

fn no_ray_slips_between_triangles<T: Float>(random: &mut Rng) {
    for _ in 0..300 {
        let (normal, hub) = (direction(random), vector::<T, 3>(random));
        let rim = [0.0, 1.1, 2.5, 3.9, 5.3].map(|angle| {
            hub + narrow::<T, 3>(normal.any_orthonormal_vector().rotate_axis(normal, angle))
        });
        let origin = narrow::<T, 3>(normal * 40.0 + vector::<f64, 3>(random) * 9.0);
        for target in [hub, hub.lerp(rim[1], uniform::<T>(random, 0.0, 0.9))] {
            let ray = Ray::new(origin, target - origin);
            let mut fan = (0..5).map(|i| Triangle::new(hub, rim[i], rim[(i + 1) % 5]));
            assert!(fan.any(|face| ray.try_intersect_triangle(face).is_some()));
        }
    }
}

fn a_ray_beside_a_triangle_in_its_plane_misses<T: Float>(random: &mut Rng) {
    for _ in 0..2000 {
        let normal = direction(random);
        let (x, y) = normal.any_orthonormal_pair();
        let (x, y) = (x.rotate_axis(normal, 1.0), y.rotate_axis(normal, 1.0));
        let [a, b, c] =
            [(); 3].map(|()| narrow::<T, 3>(x * (1.0 + random.f64()) + y * (1.0 + random.f64())));
        let ray = Ray::new(Vector::ZERO, narrow(x));
        assert_eq!(ray.try_intersect_triangle(Triangle::new(a, b, c)), None);
    }
}

#[test]
fn rays_along_faces_and_axes_hit_boxes() {
    let cast =
        |origin: Vec3, direction: Vec3| Ray::new(origin, direction).try_intersect_aabb(UNIT_BOX);
    for zero in [0.0, -0.0] {
        let along = vec3(1.0, zero, zero);
        for (y, z) in [(0.5, 0.5), (0.0, 0.5), (1.0, 0.0), (1.0, 1.0)] {
            assert_eq!(cast(vec3(-2.0, y, z), along), Some((2.0, 3.0)));
            assert_eq!(cast(vec3(0.25, y, z), -along), Some((0.0, 0.25)));
        }
        for y in [-0.1, 1.1] {
            assert_eq!(cast(vec3(-2.0, y, 0.5), along), None);
        }
    }
    assert_eq!(cast(vec3(-1.0, 0.0, 0.5), vec3(1.0, 1.0, 0.0)), Some((1.0, 1.0)));
    assert_eq!(cast(Vec3::splat(2.0), Vec3::ONE), None);
    let flat = Aabb::new(Vec3::ZERO, vec3(1.0, 1.0, 0.0));
    assert_eq!(Ray::new(Vec3::Z, Vec3::NEG_Z).try_intersect_aabb(flat), Some((1.0, 1.0)));
    assert_eq!(Ray::new(Vec3::Z, Vec3::ONE).try_intersect_aabb(Aabb::EMPTY), None);
}

#[test]
fn a_broken_ray_hits_nothing() {
    let inside = Vec3::splat(0.25);
    let (ball, plane) = (Sphere::new(inside, 1.0), Plane::from_point_normal(inside, Vec3::Z));
    let face = Triangle::new(inside - Vec3::X, inside + Vec3::Y, inside + vec3(1.0, -1.0, 0.0));
    for (origin, direction) in [
        (inside, Vec3::ZERO),
        (inside.with_x(f32::NAN), Vec3::Z),
        (inside, Vec3::Z.with_y(f32::NAN)),
    ] {
        let ray = Ray::new(origin, direction);
        assert_eq!(
            (ray.try_intersect_aabb(UNIT_BOX), ray.try_intersect_sphere(ball)),
            (None, None)
        );
        assert_eq!(
            (ray.try_intersect_plane(plane), ray.try_intersect_triangle(face)),
            (None, None)
        );
    }
    assert_eq!(Ray::new(inside, Vec3::X).try_intersect_plane(plane), None);
}

#[test]
fn a_small_sphere_far_away_keeps_its_size() {
    let ball = Sphere::new(vec3(1e5, 0.0, 0.0), 0.5);
    let cast = |y: f32| Ray::new(vec3(0.0, y, 0.0), Vec3::X).try_intersect_sphere(ball);
    assert_eq!(
        (cast(0.0), cast(0.5), cast(0.501)),
        (Some((99999.5, 100000.5)), Some((1e5, 1e5)), None)
    );
}

#[test]
fn a_ray_enters_and_leaves_at_the_surface() {
    let (random, mut tally) = (&mut Rng::with_seed(2), Tally::default());
    for _ in 0..5000 {
        let (ray, obb, capsule) =
            (Ray::new(point(random), point(random)), obb(random), capsule(random));
        if ray.direction.length() < 0.1 {
            continue;
        }
        let solids: [(_, &dyn Fn(DVec3) -> f64); 2] = [
            (ray.try_intersect_obb(obb), &|p| from_obb(obb, p)),
            (ray.try_intersect_capsule(capsule), &|p| from_capsule(capsule, p)),
        ];
        for (span, distance) in solids {
            let at = |t: f64| distance(ray.origin.as_dvec3() + ray.direction.as_dvec3() * t);
            let deepest = lowest(99.0, at);
            tally.check(span.is_some(), at(deepest));
            if let Some((enter, exit)) =
                span.map(|(enter, exit)| (f64::from(enter), f64::from(exit)))
            {
                assert!(
                    at(exit).abs() < BLUR
                        && (at(enter).abs() < BLUR || enter == 0.0 && at(0.0) < 0.0)
                );
                assert!(
                    at(deepest) > -BLUR || (enter..=exit).contains(&deepest),
                    "{ray:?} {capsule:?}"
                );
            }
        }
    }
    assert!(tally.0[1] > 500);
}

#[test]
fn a_pixels_ray_starts_on_the_near_plane_and_projects_to_the_pixel() {
    let (random, size) = (&mut Rng::with_seed(5), vec2(1920.0, 1080.0));
    let spaces = [ClipSpace::OPENGL, ClipSpace::WGPU, ClipSpace::VULKAN];
    for clip in spaces.into_iter().flat_map(|clip| [clip, clip.left_handed()]) {
        let ahead = if clip == clip.left_handed() { 1.0 } else { -1.0 };
        for projection in [
            Mat4::perspective(1.0, 1.8, 0.5, 90.0, clip),
            Mat4::perspective(1.0, 1.8, 90.0, 0.5, clip),
            Mat4::perspective_infinite(1.0, 1.8, 0.5, clip),
            Mat4::perspective_infinite_reverse(1.0, 1.8, 0.5, clip),
            Mat4::frustum(-0.1, 0.4, 0.1, 0.3, 0.5, 90.0, clip),
            Mat4::orthographic(-3.0, 5.0, -2.0, 1.0, 0.5, 90.0, clip),
            Mat4::orthographic(-3.0, 5.0, -2.0, 1.0, 90.0, 0.5, clip),
        ] {
            let (camera, pixel) = (pose(random), size * vec2(random.f32(), random.f32()));
            let ray = Ray::through_pixel(pixel, size, camera.into(), projection, clip);
            let [near, far] = [0.0, 7.0].map(|t| camera.inverse_transform_point(ray.at(t)));
            assert!(
                (near.z * ahead - 0.5).abs() < 1e-4 && far.z * ahead > 3.0,
                "{projection} {near} {far}"
            );
            assert!(ray.direction.is_normalized());
            for point in [near, far] {
                let device = projection.project_point3(point).truncate()
                    * vec2(1.0, if clip.y_down { 1.0 } else { -1.0 });
                assert!(((device + 1.0) * size / 2.0).abs_diff_eq(pixel, 0.02));
            }
        }
    }
}

in_both_widths!(
    rays_hit_what_they_aim_at,
    no_ray_slips_between_triangles,
    a_ray_beside_a_triangle_in_its_plane_misses
);

//! Ray casts, closest points, boxes and frusta.

use alinea::camera::{ClipSpace, DepthRange};
use alinea::geometry::{Aabb, Frustum, Plane, Ray, Segment, Sphere, Triangle};
use alinea::{Affine3, DMat4, DVec3, Float, Mat4, Vec3, Vector, vec3};
use fastrand::Rng;

use crate::support::uniform;
use crate::values::{direction, narrow, scales, vector};

const UNIT_BOX: Aabb = Aabb::new(Vec3::ZERO, Vec3::ONE);

fn points<T: Float, const K: usize>(random: &mut Rng) -> [Vector<T, 3>; K] {
    [(); K].map(|()| vector(random))
}

/// Now and then makes points coincide or line up.
fn awkward_points<T: Float, const K: usize>(random: &mut Rng) -> [Vector<T, 3>; K] {
    let rounded = random.bool();
    points(random).map(|point| if rounded { point.round().with_z(T::ZERO) } else { point })
}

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

/// A point of a convex shape is the nearest one if no corner lies on the far side of it.
fn assert_nearest<T: Float>(point: Vector<T, 3>, found: Vector<T, 3>, corners: &[Vector<T, 3>]) {
    for &corner in corners {
        let gain = (point - found).dot(corner - found);
        assert!(gain <= T::EPSILON * T::from_f64(200.0), "{found} for {point} in {corners:?}");
    }
    let slack = Vector::splat(T::EPSILON);
    let bounds =
        Aabb::from_points(corners.iter().flat_map(|&corner| [corner - slack, corner + slack]));
    assert!(bounds.contains_point(found), "{found} is off {corners:?}");
}

fn closest_points_are_closest<T: Float>(random: &mut Rng) {
    for _ in 0..1500 {
        let [a, b, c, mut d] = awkward_points::<T, 4>(random);
        if random.u8(..4) == 0 {
            d = c + (b - a) * uniform::<T>(random, -1.0, 1.0);
        }
        let on_face = Triangle::new(a, b, c).closest_point(d);
        assert_nearest(d, on_face, &[a, b, c]);
        let (first, second) = Segment::new(a, b).closest_points(Segment::new(c, d));
        assert_nearest(second, first, &[a, b]);
        assert_nearest(first, second, &[c, d]);

        let scale = scales::<T>()[random.usize(1..7)];
        let scaled = Triangle::new(a * scale, b * scale, c * scale).closest_point(d * scale);
        assert_within!(scaled / scale, on_face, 64);
    }
}

in_both_widths!(
    rays_hit_what_they_aim_at,
    no_ray_slips_between_triangles,
    a_ray_beside_a_triangle_in_its_plane_misses,
    closest_points_are_closest,
);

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
fn boxes_and_spheres_combine() {
    let other = Aabb::from_points([vec3(3.0, 0.5, 2.0), vec3(1.0, 2.0, -1.0), Vec3::NAN]);
    assert_eq!((other.center(), other.size()), (vec3(2.0, 1.25, 0.5), vec3(2.0, 1.5, 3.0)));
    assert_eq!(UNIT_BOX.union(other), Aabb::new(Vec3::NEG_Z, vec3(3.0, 2.0, 2.0)));
    assert_eq!(UNIT_BOX.intersection(other), Aabb::new(vec3(1.0, 0.5, 0.0), Vec3::ONE));
    for empty in
        [Aabb::EMPTY, Aabb::new(Vec3::X * 0.5, Vec3::Y * 9.0), Aabb::new(Vec3::NAN, Vec3::ONE)]
    {
        assert_eq!((UNIT_BOX.union(empty), UNIT_BOX.intersection(empty)), (UNIT_BOX, Aabb::EMPTY));
        assert_eq!((empty.size(), empty.transformed(Affine3::IDENTITY)), (Vec3::ZERO, Aabb::EMPTY));
        assert!(!Sphere::new(Vec3::ZERO, 99.0).intersects_aabb(empty));
    }
    let ball = Sphere::new(vec3(4.0, 5.0, 0.5), 5.0);
    assert!(
        ball.intersects_aabb(UNIT_BOX) && !Sphere::new(ball.center, 4.99).intersects_aabb(UNIT_BOX)
    );
    assert!(ball.intersects_sphere(Sphere::new(vec3(4.0, -1.0, 0.5), 1.0)));
    assert!(!ball.intersects_sphere(Sphere::new(vec3(4.0, -1.1, 0.5), 1.0)));
    assert_eq!(ball.closest_point(vec3(4.0, -9.0, 0.5)), vec3(4.0, 0.0, 0.5));
    let plane = Plane::new(Vec3::Y * 4.0, -8.0);
    assert_eq!(
        (plane.signed_distance(Vec3::X), plane.closest_point(Vec3::X)),
        (-2.0, vec3(1.0, 2.0, 0.0))
    );

    let transform = Affine3::from_cols_slice(vector::<f32, 12>(&mut Rng::with_seed(1)).as_array());
    let corners = (0..8).map(|bits| Vec3::from_fn(|axis| (bits >> axis & 1) as f32));
    let expected = Aabb::from_points(corners.map(|corner| transform.transform_point3(corner)));
    let moved = UNIT_BOX.transformed(transform);
    assert!(moved.min.abs_diff_eq(expected.min, 1e-6) && moved.max.abs_diff_eq(expected.max, 1e-6));
    let everything = Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY);
    assert_eq!(everything.transformed(Affine3::IDENTITY), everything);
    let projection = Mat4::perspective(1.0, 1.0, 0.1, 9.0, ClipSpace::WGPU);
    assert!(Frustum::from_matrix(projection, DepthRange::ZeroToOne).intersects_aabb(everything));
}

#[test]
fn a_frustum_holds_what_lands_in_clip_space() {
    let mut random = Rng::with_seed(2);
    for clip in [ClipSpace::OPENGL, ClipSpace::WGPU.left_handed(), ClipSpace::VULKAN] {
        let ranges = [(0.5, 6.0), (6.0, 0.5), (0.5, f64::INFINITY), (f64::INFINITY, 0.5)];
        let lenses = ranges.map(|(near, far)| DMat4::perspective(1.5, 1.3, near, far, clip));
        for lens in
            lenses.into_iter().chain([DMat4::orthographic(-4.0, 5.0, -3.0, 6.0, 0.5, 6.0, clip)])
        {
            let [eye, center] = points::<f64, 2>(&mut random);
            let matrix = lens * DMat4::look_at_rh(eye, center, DVec3::Y);
            let frustum = Frustum::from_matrix(matrix, clip.depth);
            let mut visible = 0;
            for _ in 0..400 {
                let [point, offset] = points::<f64, 2>(&mut random).map(|point| point * 8.0);
                let p = matrix * point.extend(1.0);
                let lowest = if clip.depth == DepthRange::ZeroToOne { 0.0 } else { -p.w };
                let inside = p.xyz().abs().max_element() <= p.w && p.z >= lowest;
                assert_eq!(frustum.contains_point(point), inside);
                let around = Sphere::new(point + offset, offset.length());
                assert!(
                    !inside
                        || frustum.intersects_sphere(around)
                            && frustum.intersects_aabb(around.aabb())
                );
                assert_eq!(frustum.intersects_aabb(Sphere::new(point, 1e-9).aabb()), inside);
                visible += usize::from(inside);
            }
            assert!(visible > 5);
        }
    }
}

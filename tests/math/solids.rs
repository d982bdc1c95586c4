//! Oriented boxes, capsules, pixel rays and octahedral normals, against slow searches in `f64`.

use alinea::batch::BitMask;
use alinea::camera::ClipSpace;
use alinea::geometry::{Aabb, Capsule, Frustum, Obb, Ray, Sphere};
use alinea::{Affine3, DVec3, Mat2, Mat3, Mat4, Vec2, Vec3, fuse, vec2, vec3};
use fastrand::Rng;

use crate::poses::pose;
use crate::values::vector;

/// Nearer to touching than this, either answer is right.
const BLUR: f64 = 1e-4;

/// Half of all points lie on a coarse lattice, so that edges and axes are often parallel or of no length.
fn point(random: &mut Rng) -> Vec3 {
    let point: Vec3 = vector(random);
    if random.bool() { (point * 1.4).round() } else { point * 1.4 }
}

fn obb(random: &mut Rng) -> Obb {
    let axes =
        if random.u8(..3) == 0 { Mat3::IDENTITY } else { Mat3::from_quat(pose(random).rotation) };
    Obb::new(point(random), axes, point(random).abs() * 0.7)
}

fn capsule(random: &mut Rng) -> Capsule {
    Capsule::new(point(random), point(random), random.f32() * 0.6 + 0.01)
}

/// Returns where a convex function is least between 0 and `end`.
fn lowest(end: f64, function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, end);
    for _ in 0..45 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) { high -= third } else { low += third }
    }
    low
}

fn from_obb(obb: Obb, point: DVec3) -> f64 {
    let local = obb.axes.as_dmat3().transpose() * (point - obb.center.as_dvec3());
    let beyond = local.abs() - obb.half_size.as_dvec3();
    if beyond.max_element() > 0.0 { beyond.max(0.0).length() } else { beyond.max_element() }
}

fn least_along(start: Vec3, end: Vec3, distance: impl Fn(DVec3) -> f64) -> f64 {
    let at = |t| distance(start.as_dvec3().lerp(end.as_dvec3(), t));
    at(lowest(1.0, at))
}

fn from_capsule(capsule: Capsule, point: DVec3) -> f64 {
    let (start, along) = (capsule.start.as_dvec3(), (capsule.end - capsule.start).as_dvec3());
    let t = ((point - start).dot(along) / along.length_squared().max(1e-300)).clamp(0.0, 1.0);
    point.distance(start + along * t) - f64::from(capsule.radius)
}

fn corners(obb: Obb) -> [Vec3; 8] {
    let signs = |bits: usize| Vec3::from_fn(|axis| [-1.0, 1.0][bits >> axis & 1]);
    std::array::from_fn(|bits| obb.center + obb.axes * (obb.half_size * signs(bits)))
}

/// Two boxes meet where an edge of one meets the other.
fn gap_from_edges(edged: Obb, other: Obb) -> f64 {
    let corners = corners(edged);
    let edges = (0..8).flat_map(|i| [1, 2, 4].map(|bit| (i, i | bit))).filter(|(i, j)| i != j);
    edges
        .map(|(i, j)| least_along(corners[i], corners[j], |p| from_obb(other, p)))
        .fold(f64::MAX, f64::min)
}

/// Compares answers with signed gaps, and counts the clear ones of each kind.
#[derive(Default)]
struct Tally([u32; 2]);

impl Tally {
    #[track_caller]
    fn check(&mut self, meets: bool, gap: f64) {
        if gap.abs() > BLUR {
            assert_eq!(meets, gap < 0.0, "the gap is {gap}");
            self.0[usize::from(meets)] += 1;
        }
    }
}

#[test]
fn solids_meet_where_their_gap_is_negative() {
    let (random, mut tallies) = (&mut Rng::with_seed(1), <[Tally; 8]>::default());
    for _ in 0..1000 {
        let (a, b, c, d) = (obb(random), obb(random), capsule(random), capsule(random));
        let (ball, upright) =
            (Sphere::new(point(random), random.f32()), Obb { axes: Mat3::IDENTITY, ..b });
        let (center, radius, aabb) =
            (ball.center.as_dvec3(), f64::from(ball.radius), upright.aabb());
        let from_axis = |distance: &dyn Fn(DVec3) -> f64| {
            least_along(c.start, c.end, distance) - f64::from(c.radius)
        };
        tallies[0].check(a.intersects_obb(b), gap_from_edges(a, b).min(gap_from_edges(b, a)));
        tallies[1].check(a.intersects_sphere(ball), from_obb(a, center) - radius);
        tallies[2].check(
            a.contains_point(ball.center * 0.3),
            from_obb(a, (ball.center * 0.3).as_dvec3()),
        );
        tallies[3].check(c.intersects_capsule(d), from_axis(&|p| from_capsule(d, p)));
        tallies[4].check(c.intersects_obb(a), from_axis(&|p| from_obb(a, p)));
        tallies[5].check(c.intersects_aabb(aabb), from_axis(&|p| from_obb(upright, p)));
        tallies[6].check(c.intersects_sphere(ball), from_capsule(c, center) - radius);
        tallies[7].check(c.contains_point(ball.center), from_capsule(c, center));

        for (right, distance, closest) in [
            (from_obb(a, center), a.signed_distance(ball.center), a.closest_point(ball.center)),
            (from_capsule(c, center), c.signed_distance(ball.center), c.closest_point(ball.center)),
        ] {
            assert!((f64::from(distance) - right).abs() < 1e-5);
            assert!((f64::from(closest.distance(ball.center)) - right.max(0.0)).abs() < 1e-5);
        }
        let bounds = Aabb::from_points(corners(a));
        assert!(
            a.aabb().min.abs_diff_eq(bounds.min, 1e-5)
                && a.aabb().max.abs_diff_eq(bounds.max, 1e-5)
        );
        let moved = Affine3::from(pose(random)) * Affine3::from_scale(Vec3::splat(2.0));
        let mut pairs = corners(a.transformed(moved)).into_iter().zip(corners(a));
        assert!(
            pairs.all(|(found, corner)| found.abs_diff_eq(moved.transform_point(corner), 1e-5))
        );
    }
    assert!(tallies.iter().all(|tally| tally.0[0] > 9 && tally.0[1] > 9));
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
fn a_frustum_culls_what_lies_behind_one_plane() {
    let random = &mut Rng::with_seed(3);
    let frustum = Frustum::from_matrix(
        Mat4::perspective(0.7, 1.0, 0.2, 1.2, ClipSpace::WGPU),
        ClipSpace::WGPU,
    );
    let behind = |points: &[Vec3]| {
        let of_plane = frustum
            .planes
            .map(|plane| points.iter().map(|&p| plane.signed_distance(p)).fold(f32::MIN, f32::max));
        f64::from(-of_plane.into_iter().fold(f32::MAX, f32::min))
    };
    let mut tally = Tally::default();
    for _ in 0..1000 {
        let (obb, capsule) = (obb(random), capsule(random));
        tally.check(frustum.intersects_obb(obb), behind(&corners(obb)));
        tally.check(
            frustum.intersects_capsule(capsule),
            behind(&[capsule.start, capsule.end]) - f64::from(capsule.radius),
        );
    }
    assert!(tally.0[0] > 200 && tally.0[1] > 200);
}

#[test]
fn empty_flat_and_nan_boxes() {
    let (empty, unit) =
        (Obb::from_aabb(Aabb::EMPTY), Obb::from_aabb(Aabb::new(Vec3::ZERO, Vec3::splat(4.0))));
    assert!(empty.is_empty() && empty.aabb().is_empty() && empty.surface_area() == 0.0);
    assert!(!unit.intersects_obb(empty) && !empty.intersects_sphere(Sphere::new(Vec3::ZERO, 9.0)));
    assert!(
        !unit.intersects_aabb(Aabb::EMPTY)
            && !Capsule::new(Vec3::X, Vec3::Y, 9.0).intersects_obb(empty)
    );
    assert!(unit.signed_distance(Vec3::NAN).is_nan() && !unit.contains_point(Vec3::NAN));
    assert_eq!(
        (unit.surface_area(), Aabb::new(Vec2::ZERO, vec2(2.0, 3.0)).surface_area()),
        (96.0, 10.0)
    );
    let diamond = Obb::new(vec2(2.0, 2.0), Mat2::from_angle(0.785), Vec2::ONE);
    assert!(!diamond.intersects_aabb(Aabb::new(Vec2::ZERO, Vec2::ONE)));
    assert!(diamond.intersects_aabb(Aabb::new(Vec2::ZERO, Vec2::splat(1.4))));
}

#[test]
fn lanes_give_the_answers_of_single_solids() {
    let random = &mut Rng::with_seed(4);
    let (boxes, capsules): (Vec<_>, Vec<_>) =
        (0..300).map(|_| (obb(random), capsule(random))).unzip();
    let (ray, other) = (Ray::new(vec3(0.2, 3.0, 0.0), Vec3::NEG_Y), obb(random));
    let (mut odd, mut exits) = (BitMask::zeros(300), vec![Vec2::ZERO; 300]);
    fuse!(|mut odd, mut exits, boxes, capsules, ray, other| {
        odd = boxes.intersects_obb(other) ^ capsules.intersects_obb(boxes);
        exits =
            vec2(ray.checked_intersect_obb(boxes).0.1, ray.checked_intersect_capsule(capsules).0.1);
    })
    .unwrap();
    for (((odd, exit), obb), capsule) in odd.iter().zip(exits).zip(boxes).zip(capsules) {
        assert_eq!(odd, obb.intersects_obb(other) ^ capsule.intersects_obb(obb));
        assert_eq!(
            exit,
            vec2(ray.checked_intersect_obb(obb).0.1, ray.checked_intersect_capsule(capsule).0.1)
        );
    }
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

#[test]
fn an_infinite_direction_keeps_its_sign_in_the_fold() {
    for x in [f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(Vec3::new(x, 0.25, -1.0).to_octahedral().x, x.signum());
    }
}

#[test]
fn octahedral_normals_come_back_from_any_length() {
    let random = &mut Rng::with_seed(6);
    for _ in 0..5000 {
        let direction = point(random) * [1.0, 1e-35, 2e38][random.usize(..3)];
        let stored = direction.to_octahedral();
        assert!(
            stored.abs().max_element() <= 1.0
                && (stored.abs().element_sum() <= 1.0 + 1e-6 || direction.z < 0.0)
        );
        assert!(
            Vec3::from_octahedral(stored).abs_diff_eq(direction.normalize_or(Vec3::Z), 5e-7),
            "{direction}"
        );
    }
}

//! Oriented boxes and capsules, against slow searches in `f64`.

use alinea::batch::BitMask;
use alinea::geometry::{Aabb, Capsule, Obb, Ray, Sphere};
use alinea::{Affine3, DVec3, Mat2, Mat3, Vec2, Vec3, fuse, vec2, vec3};
use fastrand::Rng;

use crate::samples::{Tally, capsule, corners, from_capsule, from_obb, lowest, obb, point};
use support::values::pose;

fn least_along(start: Vec3, end: Vec3, distance: impl Fn(DVec3) -> f64) -> f64 {
    let at = |t| distance(start.as_dvec3().lerp(end.as_dvec3(), t));
    at(lowest(1.0, at))
}

/// Two boxes meet where an edge of one meets the other.
fn gap_from_edges(edged: Obb, other: Obb) -> f64 {
    let corners = corners(edged);
    let edges = (0..8).flat_map(|i| [1, 2, 4].map(|bit| (i, i | bit))).filter(|(i, j)| i != j);
    edges
        .map(|(i, j)| least_along(corners[i], corners[j], |p| from_obb(other, p)))
        .fold(f64::MAX, f64::min)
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

//! What a frustum holds and culls.

use alinea::camera::{ClipSpace, DepthRange};
use alinea::geometry::{Aabb, Frustum, Plane, Sphere};
use alinea::{DMat4, DVec3, Mat4, Matrix, Vec3, Vector};
use alinea_exact::Exact;
use fastrand::Rng;

use crate::samples::{Tally, capsule, corners, obb, points};
use support::accuracy::{Draw, Width, cases};
use support::for_each_width;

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

/// A box is culled exactly if one plane has all of it behind it, whichever of its sides are endless.
fn endless_boxes_are_culled<T: Width>() {
    let mut culled = 0;
    for case in 0..cases() {
        let draw = &mut Draw::<T>::new(case % 2 + 36 * case);
        let [near, far] = [T::ONE, if draw.random.bool() { T::INFINITY } else { T::from_f64(9.0) }];
        let lens = Matrix::<T, 4, 4>::perspective(T::ONE, T::ONE, near, far, ClipSpace::WGPU);
        let forward = Vector::AXES[case % 3] * T::from_f64([1.0, -1.0][draw.random.usize(..2)]);
        let view = Matrix::<T, 4, 4>::look_to_rh(
            Vector::splat(T::from_f64(0.1)),
            forward,
            Vector::AXES[(case + 1) % 3],
        );
        let frustum = Frustum::from_matrix(lens * view, DepthRange::ZeroToOne);
        let Aabb { min, max } = Aabb::from_points(draw.points::<2>());
        let mut open =
            |side: Vector<T, 3>, end: T| side.map(|x| if draw.random.bool() { end } else { x });
        let aabb = Aabb::new(open(min, T::NEG_INFINITY), open(max, T::INFINITY));
        let behind = frustum.planes.iter().any(|Plane { normal, offset }| {
            let used = (0..3).filter(|&i| normal[i] != T::ZERO);
            let terms = used.map(|i| {
                normal[i].into()
                    * if normal[i] > T::ZERO { aabb.max[i] } else { aabb.min[i] }.into()
            });
            terms.sum::<Exact>() + Into::<Exact>::into(*offset) < Exact::ZERO
        });
        assert_eq!(frustum.intersects_aabb(aabb), !behind, "{aabb:?} in {frustum:?}");
        culled += usize::from(behind);
    }
    assert!(culled > cases() / 4);
}

for_each_width!(endless_boxes_are_culled);

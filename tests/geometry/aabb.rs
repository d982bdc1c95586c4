//! Axis-aligned boxes: combined, transformed, and beside other shapes.

use alinea::camera::{ClipSpace, DepthRange};
use alinea::geometry::{Aabb, Frustum, Plane, Sphere};
use alinea::{Affine, Affine3, Mat4, Matrix, Vec3, Vector, vec3};
use alinea_exact::Exacts;
use fastrand::Rng;

use crate::samples::UNIT_BOX;
use support::accuracy::{Draw, Width, assert_no_faults, cases};
use support::values::vector;
use support::{for_each_width, properties};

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

fn boxes<T: Width>() {
    properties! {
        draw;
        1, given [a, b] = draw.points(), Aabb::from_points([a, b]).center() => (a + b) / 2.0;
        3, given ([a, b], t) = {
            let (corners, translation) = (draw.points(), draw.vector());
            (corners, Affine { matrix: Matrix::<T, 3, 3>::from_quat(draw.rotation()), translation })
        }, {
            let moved = Aabb::from_points([a, b]).transformed(t);
            (moved.min, moved.max)
        } => {
            let (center, reach) = (t.0 * (a + b) / 2.0 + t.1, t.0.abs() * (a - b).abs() / 2.0);
            (center - reach, center + reach)
        };
    }
    properties! {
        draw, Elements;
        3, given m = draw.matrix::<4>(), {
            Frustum::from_matrix(m, DepthRange::NegativeOneToOne).planes.map(|plane| (plane.normal, plane.offset))
        } => [0, 1, 2, 3, 4, 5].map(|i| {
            let row = m.transpose().0[3] + m.transpose().0[i / 2] * [1.0, -1.0][i % 2];
            let normal = Exacts([row[0], row[1], row[2]]);
            (normal.unit(), row[3] / normal.length())
        });
    }
}

fn loose_boxes<T: Width, const N: usize>() -> impl Iterator<Item = String> {
    (0..cases()).filter_map(|case| {
        let draw = &mut Draw::<T>::new(case);
        let ends = [draw.tame(2).vector::<N>(), draw.vector()];
        let transform = Affine::<T, N> { matrix: draw.matrix(), translation: draw.vector() };
        let corners = (0..1 << N).map(|bits| Vector::from_fn(|i| ends[bits >> i & 1][i]));
        let tight = Aabb::from_points(corners.map(|corner| transform.transform_point(corner)));
        let moved = Aabb::from_points(ends).transformed(transform);
        (moved != tight).then(|| format!("case {case}: {moved:?}, not {tight:?}"))
    })
}

fn a_moved_box_is_that_of_its_moved_corners<T: Width>() {
    assert_no_faults(
        loose_boxes::<T, 2>().chain(loose_boxes::<T, 3>()).chain(loose_boxes::<T, 4>()),
    );
}

for_each_width!(boxes, a_moved_box_is_that_of_its_moved_corners);

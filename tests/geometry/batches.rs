//! Shapes as batch elements and broadcast values.

use alinea::batch::{Batch, BitMask, InLanes, Numeric};
use alinea::camera::ClipSpace;
use alinea::geometry::{Aabb, Capsule, Cubic, Frustum, Obb, Plane, Ray, Segment, Sphere, Triangle};
use alinea::number::{Lanes, Portable};
use alinea::transform::{Pose2, Pose3, Srt};
use alinea::{DualQuat, Mat4, Vec3, fuse};
use fastrand::Rng;

use support::values::vector;

#[test]
fn spheres_are_culled_into_a_bit_mask() {
    let mut random = Rng::with_seed(1);
    let count = if cfg!(debug_assertions) { 20_003 } else { 1_000_003 };
    let spheres: Batch<Sphere> =
        (0..count).map(|_| Sphere::new(vector(&mut random) * 50.0, random.f32())).collect();
    let projection = Mat4::perspective(1.0, 1.5, 0.1, 40.0, ClipSpace::WGPU);
    let view = Mat4::look_at_rh(Vec3::ONE, Vec3::ZERO, Vec3::Y);
    let frustum = Frustum::from_matrix(projection * view, ClipSpace::WGPU.depth);

    let mut visible = BitMask::zeros(count);
    fuse!(|mut visible, frustum, spheres| visible = frustum.intersects_sphere(spheres)).unwrap();
    assert!(visible.iter().eq(spheres.iter().map(|sphere| frustum.intersects_sphere(sphere))));
    assert!((count / 50..count / 10).contains(&visible.count_ones()));
}

#[test]
fn the_nearest_hit_is_a_minimum() {
    let mut random = Rng::with_seed(2);
    let mut corner = || vector(&mut random);
    let mesh: Vec<Triangle> =
        (0..99).map(|_| Triangle::new(corner(), corner(), corner())).collect();
    let ray = Ray::new(Vec3::splat(3.0), Vec3::NEG_ONE);
    let nearest: f32 = fuse!(min | ray, mesh | ray.checked_intersect_triangle(mesh).0.0).unwrap();
    let hits = mesh.iter().filter_map(|&face| ray.try_intersect_triangle(face));
    assert_eq!(Some(nearest), hits.map(|(t, _)| t).reduce(f32::min));
}

/// Checks that a body sees component `i` of a value as its `i`th number in memory.
fn components_follow_memory<E: Numeric<Scalar = f32>>(last: fn(E::In<Portable>) -> Lanes<f32>) {
    let count = size_of::<E>() / 4;
    assert_eq!(E::COLUMNS * E::ROWS, count);
    let mut value = <E::In<Portable> as InLanes<Portable>>::ZERO;
    let start = &raw const value as usize;
    for index in 0..count {
        let component = value.component(index);
        assert_eq!(&raw const *component as usize - start, index * size_of::<Lanes<f32>>());
        *component = Lanes::from(index as f32);
    }
    assert_eq!(last(value).to_array()[0], count as f32 - 1.0);
}

#[test]
fn every_shape_is_an_element() {
    components_follow_memory::<Aabb>(|aabb| aabb.max.z);
    components_follow_memory::<Cubic<f32, 2>>(|curve| curve.controls[3].y);
    components_follow_memory::<DualQuat>(|motion| motion.dual.w);
    components_follow_memory::<Frustum>(|frustum| frustum.planes[5].offset);
    components_follow_memory::<Plane>(|plane| plane.offset);
    components_follow_memory::<Ray>(|ray| ray.direction.z);
    components_follow_memory::<Segment>(|line| line.end.z);
    components_follow_memory::<Sphere<f32, 2>>(|disc| disc.radius);
    components_follow_memory::<Triangle>(|face| face.c.z);
    components_follow_memory::<Capsule<f32, 2>>(|capsule| capsule.radius);
    components_follow_memory::<Obb>(|obb| obb.half_size.z);
    components_follow_memory::<Pose2>(|pose| pose.translation.y);
    components_follow_memory::<Pose3>(|pose| pose.translation.z);
    components_follow_memory::<Srt>(|node| node.translation.z);
}

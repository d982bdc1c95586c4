//! The boxes that a box or a ray meets, against a test of every box.

use alinea::device::Device;
use alinea::geometry::{Aabb, Ray};
use alinea::spatial::Bvh;
use alinea::{Float, Vector, formula, fuse};
use support::devices::{Outcome, on_every_device};

use crate::lengths;
use crate::scenes::{Scene, limit, scenes};

fn boxes<T: Float, const N: usize>(scene: &Scene<T>) -> Vec<Aabb<T, N>> {
    let around = |(i, one): (usize, &alinea::geometry::Triangle<T>)| {
        let own = Aabb::from_points([one.a, one.b, one.c].map(|p| p.resize(T::ZERO)));
        match i {
            20 => Aabb::EMPTY,
            21 => Aabb::new(own.max, own.min),
            22 => Aabb::new(Vector::NEG_INFINITY, own.max),
            _ => own,
        }
    };
    scene.triangles.iter().enumerate().map(around).collect()
}

/// Depends on the order of both lists.
#[formula]
fn digest<T: Float, const N: usize>(
    bvh: &Bvh<T, N>,
    aabb: Aabb<T, N>,
    ray: Ray<T, N>,
    max_t: T,
) -> u32 {
    let mut digest =
        bvh.along(ray, max_t).fold(7_u32, |sum, index| sum.wrapping_mul(31).wrapping_add(index));
    for index in bvh.overlapping(aabb) {
        if index % 8 == 3 {
            continue;
        }
        if index % 32 == 5 {
            break;
        }
        if index % 64 == 9 {
            return !digest;
        }
        digest = digest.wrapping_mul(31).wrapping_add(index);
    }
    digest ^ bvh.overlapping(aabb).skip(1).find(|&index| index % 2 == 0).unwrap_or(1)
}

fn assert_exact<T: Float, const N: usize>(device: &Device) -> Outcome {
    let everything = Aabb::new(Vector::NEG_INFINITY, Vector::INFINITY);
    for len in lengths::<T>(device) {
        let all = scenes::<T>(len);
        for (number, scene) in all.iter().enumerate().filter(|&(number, _)| len > 17 || number < 2)
        {
            let (built_for, boxes) = (boxes::<T, N>(&all[number / 2 * 2]), boxes::<T, N>(scene));
            let (mut plain, mut bvh) =
                (Bvh::new(&built_for)?, Bvh::new(device.upload(&built_for)?)?);
            plain.refit(&boxes)?;
            bvh.refit(device.upload(&boxes)?)?;
            let order: Vec<u32> = plain.overlapping(everything).collect();
            let mut sorted = order.clone();
            sorted.sort_unstable();
            assert!(
                sorted.into_iter().eq((0..len as u32).filter(|&i| !boxes[i as usize].is_empty()))
            );

            let rays = scene.rays(57).into_iter().skip(30);
            let rays =
                rays.map(|ray| Ray::new(ray.origin.resize(T::ZERO), ray.direction.resize(T::ZERO)));
            let odd = [everything, Aabb::EMPTY, Aabb::new(Vector::NAN, Vector::ONE)];
            let regions = odd.into_iter().chain(boxes.iter().copied()).cycle();
            let probes: Vec<(Aabb<T, N>, Ray<T, N>, T)> = regions
                .zip(rays)
                .zip(0..)
                .map(|((aabb, ray), turn)| (aabb, ray, limit::<T>(turn, None)))
                .collect();
            for &(aabb, ray, max_t) in &probes {
                let those = |is_met: &dyn Fn(Aabb<T, N>) -> bool| -> Vec<u32> {
                    order.iter().copied().filter(|&index| is_met(boxes[index as usize])).collect()
                };
                assert!(
                    plain.overlapping(aabb).eq(those(&|own| own.intersects_aabb(aabb))),
                    "{}",
                    scene.name
                );
                let is_finite = ray.origin.is_finite() && ray.direction.is_finite();
                let enters =
                    |own| is_finite && ray.try_intersect_aabb(own).is_some_and(|(t, _)| t <= max_t);
                assert!(plain.along(ray, max_t).eq(those(&enters)), "{ray:?} in {}", scene.name);
            }

            let expected: Vec<_> =
                probes.iter().map(|&(aabb, ray, t)| digest(&plain, aabb, ray, t)).collect();
            let (probe, mut sum) =
                (device.upload(&probes)?, device.upload(&vec![0; probes.len()])?);
            fuse!(|mut sum, probe, table bvh| sum = digest::<T, N>(bvh, probe.0, probe.1, probe.2))?;
            assert_eq!(sum.to_vec()?, expected, "{} on {device:?}", scene.name);
        }
    }
    Ok(())
}

#[test]
fn boxes_in_space_come_in_one_order_on_every_device() {
    on_every_device(assert_exact::<f32, 3>);
}

#[test]
fn boxes_in_a_plane_come_in_one_order_on_every_device() {
    on_every_device(assert_exact::<f64, 2>);
}

//! The nearest points, against the distance to every point.

use alinea::device::Device;
use alinea::spatial::PointTree;
use alinea::{Float, Vector, formula, fuse};
use support::devices::{Outcome, on_every_device};

use crate::scenes::{limit, scenes};
use crate::{lengths, ranking};

const SEVERAL: usize = 5;

#[formula]
fn around<T: Float, const N: usize>(
    tree: &PointTree<T, N>,
    p: Vector<T, N>,
    reach: T,
) -> [(u32, Vector<T, N>); 6] {
    let none = (u32::MAX, p.abs().min(T::ZERO));
    let mut found = [tree.nearest(p, reach).unwrap_or(none); 6];
    for (rank, one) in tree.k_nearest::<SEVERAL>(p, reach).iter().enumerate() {
        found[rank + 1] = one.unwrap_or(none);
    }
    found
}

fn assert_exact<T: Float, const N: usize>(device: &Device) -> Outcome {
    let flat = |points: Vec<Vector<T, 3>>| -> Vec<Vector<T, N>> {
        points.iter().map(|p| p.resize(T::ZERO)).collect()
    };
    for len in lengths::<T>(device) {
        let all = scenes::<T>(len);
        for (number, scene) in all.iter().enumerate().filter(|&(number, _)| len > 17 || number < 2)
        {
            let corners =
                |number: usize| flat(all[number].triangles.iter().map(|one| one.a).collect());
            let (points, probes) = (corners(number), flat(scene.points(21)));
            let limits: Vec<T> =
                (0..probes.len()).map(|turn| limit(turn, Some(T::from_f64(scene.unit)))).collect();
            let mut tree = PointTree::new(device.upload(&corners(number / 2 * 2))?)?;
            tree.refit(device.upload(&points)?)?;
            let mut found = device.upload(&vec![[(0, Vector::ZERO); 6]; probes.len()])?;
            let (p, reach) = (device.upload(&probes)?, device.upload(&limits)?);
            fuse!(|mut found, p, reach, table tree| found = around::<T, N>(tree, p, reach))?;

            let plain = PointTree::new(&points)?;
            for ((found, p), reach) in found.to_vec()?.into_iter().zip(probes).zip(limits) {
                let limit = if reach >= T::ZERO { reach * reach } else { reach };
                let ranking = ranking(points.iter().map(|q| q.distance_squared(p)), limit);
                let expected = [0, 0, 1, 2, 3, 4].map(|rank| match ranking.get(rank) {
                    Some(&(_, index)) => (index, points[index as usize]),
                    None => (u32::MAX, Vector::ZERO),
                });
                assert_eq!(found, expected, "{p:?} to {reach} in {} on {device:?}", scene.name);
                assert_eq!(around(&plain, p, reach), expected);
            }
        }
    }
    Ok(())
}

#[test]
fn the_nearest_points_are_those_of_the_plain_loop_in_space() {
    on_every_device(assert_exact::<f32, 3>);
}

#[test]
fn the_nearest_points_are_those_of_the_plain_loop_in_a_plane() {
    on_every_device(assert_exact::<f64, 2>);
}

#[test]
fn none_or_more_than_all_may_be_asked_for() {
    let tree = PointTree::new([alinea::Vec2::X; 20]).unwrap();
    assert_eq!(tree.k_nearest::<0>(alinea::Vec2::Y, 9.0), []);
    let indices =
        tree.k_nearest::<40>(alinea::Vec2::Y, 9.0).into_iter().flatten().map(|found| found.0);
    assert!(indices.eq(0..20));
}

//! Neighbours, against a test of every pair.

use alinea::batch::{Aos, Batch, Error, Soa};
use alinea::number::Float;
use alinea::spatial::Grid;
use alinea::{DVec2, Vec3, Vector, formula, fuse, vec3};

use crate::{assert_same_bits, failure, lengths, on_every_device};

/// Returns clouds, each with a radius, that are hard in different ways.
fn clouds<T: Float, const N: usize>(len: usize) -> Vec<(Vec<Vector<T, N>>, T)> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    let mut cloud = |radius: f64, place: &dyn Fn(usize, f64) -> f64| {
        let point = |i| Vector::from_fn(|_| T::from_f64(place(i, random.f64())));
        ((0..len).map(point).collect(), T::from_f64(radius))
    };
    let (side, epsilon) = ((len as f64).powf(1.0 / N as f64).ceil(), T::epsilon().convert::<f64>());
    let mut clouds = vec![
        cloud(0.7, &|_, x| (x - 0.5) * side * 0.4),
        // Neighbours exactly one radius away.
        cloud(0.1, &|_, x| ((x - 0.5) * side).floor() * 0.1),
        cloud(1.0, &|i, x| if i == 3 { -3e37 } else { x * side }),
        cloud(1e-15, &|i, x| if i % 2 == 0 { 0.25 } else { x }),
    ];
    // Where a cell is only a few floats wide, and then less than one.
    for scale in [0.03, 0.3, 1.0, 2.1, 7.9, -8.1] {
        clouds.push(cloud(1.0, &|_, x| scale / epsilon + (x - 0.5) * side));
    }
    // Around the cells whose number is a power of two, where rounding changes its step.
    clouds.push(cloud(1.0, &|_, x| 0.25 / epsilon / 0.998_535_156_25 + (x - 0.5) * 4.0));
    // Across the first cell of each axis that is twice as wide.
    for centre in [-414.0, 357.0, 618.0] {
        clouds.push(cloud(1.0, &|_, x| centre + (x - 0.5) * side));
    }
    clouds
}

fn assert_exact<T: Float, const N: usize>() {
    for len in [0, 1, 50, 300] {
        for (number, (points, radius)) in clouds::<T, N>(len).into_iter().enumerate() {
            let grid = Grid::new(&points, radius).unwrap();
            let strays = [Vector::ZERO, Vector::NAN, Vector::INFINITY, Vector::MAX];
            for p in points.iter().flat_map(|&p| [p, p + radius * T::from_f64(0.4)]).chain(strays) {
                let mut found: Vec<_> = grid.near(p).collect();
                found.sort_by_key(|&(index, _)| index);
                let all = (0..).zip(points.iter().copied());
                let expected: Vec<_> =
                    all.filter(|&(_, q)| p.distance_squared(q) <= radius * radius).collect();
                assert_eq!(found, expected, "around {p:?}, in cloud {number} of {len}");
            }
        }
    }
}

#[test]
fn near_gives_exactly_the_points_within_the_radius() {
    assert_exact::<f32, 2>();
    assert_exact::<f32, 3>();
    assert_exact::<f64, 2>();
    assert_exact::<f64, 3>();
}

#[formula]
fn digest(p: Vec3, grid: &Grid, weights: &[f32]) -> Vec3 {
    let mut sum = Vec3::splat(grid.near(p).count() as f32);
    'search: for (index, q) in grid.near(p) {
        for skipped in [3, 5] {
            if index % 16 == skipped {
                continue 'search;
            }
        }
        if index % 64 == 7 {
            break;
        }
        if index % 128 == 9 {
            return -sum;
        }
        sum = sum * 0.9 + (q - p) * weights[index as usize];
    }
    sum
}

#[test]
fn formulas_meet_the_neighbours_in_the_plain_order() {
    on_every_device(|device| {
        let mut grid = Grid::new(&device.zeros::<Vec3, Soa>(0)?, 1.0)?;
        for len in lengths(device) {
            // Half the points of the fourth are in one spot, and the later ones crowd too.
            for (points, radius) in
                clouds::<f32, 3>(len).into_iter().take(if len > 300 { 3 } else { 6 })
            {
                let (plain, weights) =
                    (Grid::new(&points, radius)?, (0..len).map(|i| i as f32).collect::<Vec<_>>());
                let (all, table) =
                    (device.upload(&Batch::<Vec3>::from_slice(&points))?, device.upload(&weights)?);
                if radius == grid.radius() {
                    grid.rebuild(&all)?;
                } else {
                    grid = Grid::new(&all, radius)?;
                }
                assert!(grid.order().to_vec()? == plain.order().to_vec());
                for mut p in [all.take(grid.order())?, all] {
                    let expected: Vec<_> =
                        p.to_vec()?.into_iter().map(|p| digest(p, &plain, &weights)).collect();
                    fuse!(|mut p, table grid, table table| p = digest(p, grid, table))?;
                    assert_same_bits(&p.to_vec()?, &expected);
                }
            }
        }
        Ok(())
    });
}

#[formula]
pub fn push_apart(p: DVec2, grid: &Grid<f64, 2>, pushes: &mut [DVec2]) {
    for (index, q) in grid.near(p) {
        pushes[index as usize] += (q - p) / 3.0;
    }
}

#[test]
fn a_search_can_add_and_follow_a_new_numbering() {
    on_every_device(|device| {
        let (points, radius) = clouds::<f64, 2>(200).swap_remove(0);
        let mut grid = Grid::new(&device.upload(&points)?, radius)?;
        let (p, mut pushes) =
            (device.upload(&points)?.take(grid.order())?, device.zeros::<DVec2, Aos>(200)?);
        grid.renumber()?;
        fuse!(|p, table grid, add pushes| push_apart(p, &grid, pushes))?;

        let (sorted, mut expected) = (p.to_vec()?, [DVec2::ZERO; 200]);
        let plain = Grid::new(&sorted, radius)?;
        sorted.iter().for_each(|&p| push_apart(p, &plain, &mut expected));
        assert_same_bits(&pushes.to_vec()?, &expected);
        Ok(())
    });
}

#[test]
fn bad_points_and_radii_are_named() {
    on_every_device(|device| {
        let good = device.upload(&[Vec3::ZERO; 40])?;
        for radius in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e-20, 1e20] {
            let bits = f64::from(radius).to_bits();
            assert_eq!(Grid::new(&good, radius).unwrap_err(), Error::Radius { bits }.into());
        }
        let mut grid = Grid::new(&good, 1.0)?;
        for bad in [vec3(0.0, f32::NAN, 0.0), vec3(0.0, 0.0, f32::NEG_INFINITY)] {
            let points = device.upload(&std::array::from_fn::<_, 50, _>(|i| {
                if i == 33 { bad } else { Vec3::ONE }
            }))?;
            assert_eq!(Grid::new(&points, 1.0).unwrap_err(), Error::NotFinite { index: 33 }.into());
            assert_eq!(failure(device, grid.rebuild(&points)), Error::NotFinite { index: 33 });
            assert!(!device.is_cpu() || grid.len() == 40);
        }
        Ok(())
    });
    assert_eq!(
        Grid::new(&[Vec3::ZERO], -2.0).unwrap_err().to_string(),
        "the radius -2 is not positive"
    );
}

//! Neighbours in a space that repeats, against a test of every pair.

use alinea::batch::{Aos, Error, Soa};
use alinea::number::Float;
use alinea::spatial::Grid;
use alinea::{DVec2, UVec3, Vec3, Vector, formula, fuse, vec3};

use crate::grids::push_apart;
use crate::{assert_same_bits, failure, lengths, on_every_device};

/// The loop of the documentation: the way from `p` to the nearest image of `q`, and that image.
fn nearest<T: Float>(p: T, q: T, period: T) -> (T, T) {
    let half = period / T::from_f64(2.0);
    let centred = |x: T| if x.abs() > half { x - period.copysign(x) } else { x };
    let (a, b) = (centred(p % period), centred(q % period));
    let ways = [T::ZERO, half, -half].map(|shift| ((b - shift) - (a + shift), shift));
    let shorter = |x: (T, T), y: (T, T)| if y.0.abs() < x.0.abs() { y } else { x };
    let (gap, shift) = ways.into_iter().reduce(shorter).unwrap();
    (gap, if p.abs() < period { b - (a - p + (shift + shift)) } else { p + gap })
}

struct Cloud<T: Float, const N: usize> {
    points: Vec<Vector<T, N>>,
    radius: T,
    period: Vector<T, N>,
}

/// Returns clouds that are hard in different ways.
fn clouds<T: Float, const N: usize>(len: usize) -> Vec<Cloud<T, N>> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    // `place` takes a period, a random number around zero, and a whole one from -4 to 4.
    let mut cloud = |radius: f64, period: [f64; 3], place: &dyn Fn(f64, f64, f64) -> f64| {
        let mut coordinate = |axis: usize| {
            let period = if period[axis].is_finite() { period[axis] } else { 4.0 * radius };
            let x = T::from_f64(place(period, random.f64() - 0.5, random.i8(-4..=4).into()));
            [x, x, x, x.next_up(), x.next_down()][random.usize(..5)].clamp(T::MIN, T::MAX)
        };
        let points = (0..len).map(|_| Vector::from_fn(&mut coordinate)).collect();
        let period = Vector::from_fn(|axis| T::from_f64(period[axis]));
        Cloud { points, radius: T::from_f64(radius), period }
    };
    let (open, epsilon) = (f64::INFINITY, T::epsilon().convert::<f64>());
    let side = (len as f64).powf(1.0 / N as f64) * 0.6 + 2.1;
    let least = |radius: f64| T::from_f64(2.0 * radius).next_up().convert::<f64>();
    let mut clouds = vec![
        cloud(1.0, [side, side * 1.3, side * 1.1], &|period, x, _| (x + 0.5) * period),
        cloud(1.0, [side, open, side], &|period, x, k| (x + k * k * k * k * k * k) * period),
        cloud(1.0, [open, side, open], &|period, x, k| (x + k) * period),
        // On the faces, and exactly one radius apart.
        cloud(0.25, [1.0, 0.75, 1.5], &|_, x, _| (x * 24.0).round() * 0.125),
        cloud(0.1, [1.0, 0.7, 0.3], &|_, x, _| (x * 20.0).round() * 0.1),
    ];
    // Both images are all but within the radius.
    for radius in [1.0, 0.3, 1.0 - epsilon / 2.0] {
        let period = [least(radius), least(radius), 2.5 * radius];
        clouds.push(cloud(radius, period, &|period, _, k| k * period / 4.0));
        clouds.push(cloud(radius, period, &|period, x, _| 3.0 * x * period));
    }
    // Around the faces and the origin, where a cell is a few floats wide, and then less than one.
    for ratio in [0.001 / epsilon, 0.3 / epsilon, 2.0 / epsilon, 17.0 / epsilon, 1e30] {
        clouds.push(cloud(1.0, [ratio; 3], &|period, x, k| {
            (k / 3.0).trunc() * period / 2.0 + 3.0 * x
        }));
        clouds.push(cloud(1.0, [ratio; 3], &|period, x, k| (k / 3.0).trunc() * period + 3.0 * x));
    }
    clouds.push(cloud(1.0, [T::MAX.convert(); 3], &|period, x, k| k / 4.0 * period + x));
    clouds.push(cloud(1e-15, [3e-15, 5e-15, 7e-15], &|_, x, k| x * 1e9_f64.powf(k)));
    clouds
}

fn assert_exact<T: Float, const N: usize>() {
    for len in [0, 1, 90] {
        for (number, Cloud { points, radius, period }) in
            clouds::<T, N>(len).into_iter().enumerate()
        {
            let grid = Grid::periodic(&points, radius, period).unwrap();
            let strays = [Vector::ZERO, Vector::NAN, Vector::INFINITY, Vector::MAX];
            for p in points
                .iter()
                .flat_map(|&p| [p, p + Vector::from_fn(|axis| [radius, T::ZERO][axis.min(1)])])
                .chain(strays)
            {
                let mut expected = Vec::new();
                for (index, q) in (0_u32..).zip(&points) {
                    let axes: [_; N] = std::array::from_fn(|k| nearest(p[k], q[k], period[k]));
                    if Vector::<T, N>::from_fn(|k| axes[k].0).length_squared() <= radius * radius {
                        expected.push((index, axes.map(|axis| axis.1.to_bits())));
                    }
                }
                let bits = |(index, q): (u32, Vector<T, N>)| (index, q.to_array().map(T::to_bits));
                let (mut found, mut folded) = (Vec::from_iter(grid.near(p).map(bits)), Vec::new());
                grid.near(p).for_each(|item| folded.push(bits(item)));
                assert_eq!(found, folded);
                found.sort_by_key(|&(index, _)| index);
                assert_eq!(found, expected, "around {p:?}, in cloud {number} of {len}");
            }
            for (index, &p) in (0..).zip(&points) {
                assert!(grid.near(p).any(|own| own == (index, p)), "{p:?} in cloud {number}");
                for (other, _) in grid.near(p).take(3) {
                    assert!(grid.near(points[other as usize]).any(|(back, _)| back == index));
                }
            }
        }
    }
}

#[test]
fn near_gives_exactly_the_nearest_images_within_the_radius() {
    assert_exact::<f32, 2>();
    assert_exact::<f32, 3>();
    assert_exact::<f64, 2>();
    assert_exact::<f64, 3>();
}

#[test]
fn within_the_box_an_image_is_the_point_plus_whole_periods() {
    let Cloud { points, radius, period } = clouds::<f32, 3>(400).swap_remove(0);
    let grid = Grid::periodic(&points, radius, period).unwrap();
    for &p in &points {
        let image = |q: Vec3| q + ((p - q) / period).round() * period;
        let all = (0..).zip(points.iter().map(|&q| image(q)));
        let mut found: Vec<_> = grid.near(p).collect();
        found.sort_by_key(|&(index, _)| index);
        assert_eq!(found, Vec::from_iter(all.filter(|&(_, q)| q.distance(p) <= radius)));
    }
}

#[formula]
fn digest(p: Vec3, grid: &Grid, weights: &[f32]) -> Vec3 {
    let mut sum = Vec3::splat(grid.near(p).count() as f32);
    sum.y += grid.near(p).skip(2).take(5).map(|(_, q)| q.x).sum::<f32>();
    for (index, q) in grid.near(p) {
        if index % 16 == 3 {
            continue;
        }
        if index % 32 == 7 {
            break;
        }
        if index % 64 == 9 {
            return -sum;
        }
        // The images of one point differ between the lanes.
        sum = sum * 0.9 + (q - p) * weights[index as usize] + weights[(q.x > 1.0) as usize];
    }
    sum
}

#[test]
fn formulas_meet_the_images_in_the_plain_order() {
    on_every_device(|device| {
        for len in lengths(device) {
            let weights: Vec<_> = (0..len + 2).map(|i| i as f32).collect();
            let table = device.upload(&weights)?;
            // In the later ones, most points are neighbours.
            let count = match len {
                ..=37 => usize::MAX,
                38..=5000 => 3,
                _ => 1,
            };
            for Cloud { points, radius, period } in clouds::<f32, 3>(len).into_iter().take(count) {
                let all = device.upload(&points)?;
                let mut grid = Grid::new(&all, radius)?;
                // One body meets both kinds of grid.
                for period in [Vec3::INFINITY, period].into_iter().skip(usize::from(len > 37)) {
                    let plain = Grid::periodic(&points, radius, period)?;
                    grid.rebuild_with_period(&all, period)?;
                    assert!(grid.order().to_vec()? == plain.order().to_vec());
                    let mut p = all.take(grid.order())?;
                    p.extend_from(all.slice(..len.min(20))?)?;
                    p.extend_from(device.upload(&[Vec3::NAN, Vec3::NEG_INFINITY])?.view())?;
                    let expected: Vec<_> =
                        p.to_vec()?.into_iter().map(|p| digest(p, &plain, &weights)).collect();
                    fuse!(|mut p, table grid, table table| p = digest(p, grid, table))?;
                    let numbers = |all: Vec<Vec3>| -> Vec<_> {
                        all.into_iter()
                            .map(|v| Vec3::select(v.is_nan_mask(), Vec3::NAN, v))
                            .collect()
                    };
                    assert_same_bits(&numbers(p.to_vec()?), &numbers(expected));
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_search_across_the_faces_can_add() {
    on_every_device(|device| {
        for Cloud { points, radius, period } in clouds::<f64, 2>(40) {
            let (p, mut pushes) = (device.upload(&points)?, device.zeros::<DVec2, Aos>(40)?);
            let grid = Grid::periodic(&p, radius, period)?;
            fuse!(|p, table grid, add pushes| push_apart(p, grid, pushes))?;

            let (plain, mut expected) =
                (Grid::periodic(&points, radius, period)?, [DVec2::ZERO; 40]);
            points.iter().for_each(|&p| push_apart(p, &plain, &mut expected));
            assert_same_bits(&pushes.to_vec()?, &expected);
        }
        Ok(())
    });
}

#[formula]
fn crowd(p: Vec3, grid: &Grid) -> u32 {
    grid.near(p).filter(|(_, q)| q.distance(p) < 0.21).count() as u32
}

#[test]
fn the_period_stays_until_a_good_one_replaces_it() {
    on_every_device(|device| {
        let lattice = (0..512).map(|i| UVec3::new(i % 8, i / 8 % 8, i / 64).as_vec3() / 8.0);
        let (points, mut counts) =
            (device.upload(&Vec::from_iter(lattice))?, device.zeros::<u32, Soa>(512)?);
        let mut grid = Grid::periodic(&device.upload(&[Vec3::ZERO])?, 0.2, Vec3::ONE)?;
        grid.rebuild(&points)?;
        for bad in [0.4, 0.1, 0.0, -1.0, f32::NEG_INFINITY, f32::NAN] {
            let (bits, radius) = (f64::from(bad).to_bits(), f64::from(0.2_f32).to_bits());
            let (period, error) = (vec3(2.0, bad, bad), Error::Period { axis: 1, bits, radius });
            assert_eq!(Grid::periodic(&points, 0.2, period).unwrap_err(), error.into());
            assert_eq!(grid.rebuild_with_period(points.slice(..3)?, period), Err(error.into()));
        }
        let broken = device.upload(&[Vec3::ZERO, Vec3::INFINITY])?;
        let refusal = Grid::periodic(&broken, 0.2, Vec3::ONE);
        assert_eq!(failure(device, refusal), Error::NotFinite { index: 1 });
        assert!(!device.is_cpu() || grid.rebuild_with_period(&broken, Vec3::splat(3.0)).is_err());

        assert_eq!((grid.period(), grid.len()), (Vec3::ONE, 512));
        fuse!(|mut counts, points, table grid| counts = crowd(points, grid))?;
        assert_eq!(counts.to_vec()?, [19; 512]);
        Ok(())
    });
    assert_eq!(
        Grid::periodic(&[Vec3::ZERO], 0.1, vec3(1.0, 1.0, 0.15)).unwrap_err().to_string(),
        "the period 0.15 along axis 2 is not above twice the radius 0.1"
    );
}

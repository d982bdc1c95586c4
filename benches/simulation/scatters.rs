//! Writes at computed indices: a histogram, the forces along a cloth's edges, and a list of neighbours.

use alinea::batch::{Aos, Soa};
use alinea::device::{Device, Error};
use alinea::spatial::Grid;
use alinea::{UVec2, Vec3, formula, fuse, uvec2, vec3};

use crate::time;

pub fn histogram(device: &Device, samples: &[f32]) -> Result<(), Error> {
    let (x, mut counts) = (device.upload(samples)?, device.zeros::<u32, Aos>(256)?);
    time("histogram", device, || fuse!(|x, add counts| counts[(x * 256.0) as usize] += 1))?;
    let mut least = device.upload(&vec![1.0_f32; 1 << 20])?;
    time("depths", device, || {
        fuse!(|x, min least| {
            let pixel = (x * 1e6) as usize;
            least[pixel] = least[pixel].min((x * 1e7).fract());
        })
    })
}

#[formula]
fn pull(ends: UVec2, x: &[Vec3], forces: &mut [Vec3]) {
    let along = x[ends.y as usize] - x[ends.x as usize];
    let force = along * (1.0 - 1.0 / along.length());
    forces[ends.x as usize] += force;
    forces[ends.y as usize] -= force;
}

/// Each of `side` squared points has three springs. A time is that of ten calls.
pub fn cloth(device: &Device, name: &str, side: u32) -> Result<(), Error> {
    let place = |i: u32| vec3((i % side) as f32, (i / side) as f32, (i % 7) as f32 * 0.1);
    let points: Vec<_> = (0..side * side).map(place).collect();
    let from = |i| [1, side, side + 1].map(|step| uvec2(i, i + step));
    let all: Vec<_> = (0..(side - 1) * side - 1).flat_map(from).collect();
    let (edges, x, mut forces) =
        (device.upload(&all)?, device.upload(&points)?, device.upload(&points)?);
    time(name, device, || {
        (0..10).try_for_each(|_| fuse!(|edges, table x, add forces| pull(edges, x, forces)))
    })?;
    let mut expected = points.clone();
    (0..10 * crate::ROUNDS)
        .for_each(|_| all.iter().for_each(|&ends| pull(ends, &points, &mut expected)));
    assert!(forces.to_vec()? == expected);
    Ok(())
}

/// The room that each atom has in the list.
const MOST: u32 = 96;

/// Returns how many it has listed. An atom's entries start at `first`, and lie a `step` apart.
#[formula]
fn list_neighbours(p: Vec3, grid: &Grid, first: u32, step: u32, list: &mut [u32]) -> u32 {
    let mut count = 0;
    for (other, _) in grid.near(p) {
        if count < MOST {
            list[(first + count * step) as usize] = other;
            count += 1;
        }
    }
    count
}

/// The atoms lie near a lattice, and each has about 77 neighbours.
pub fn neighbour_list(device: &Device, side: u32) -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(2);
    let site = |i: u32| vec3((i % side) as f32, (i / side % side) as f32, (i / side / side) as f32);
    let atoms: Vec<_> =
        (0..side.pow(3)).map(|i| site(i) + Vec3::from_fn(|_| random.f32() * 0.3)).collect();
    let atoms = device.upload(&atoms)?.to_batch::<Soa>()?;
    let mut grid = Grid::new(&atoms, 2.64)?;
    let (p, len) = (atoms.take(grid.order())?, atoms.len() as u32);
    grid.renumber()?;
    let (mut count, mut list) =
        (device.zeros::<u32, Aos>(p.len())?, device.zeros::<u32, Aos>(p.len() * MOST as usize)?);
    time(
        "list_search",
        device,
        || fuse!(|mut count, p, table grid| count = grid.near(p).count() as u32),
    )?;
    for (name, each, step) in [("list_in_rows", MOST, 1), ("list_in_columns", 1, len)] {
        time(name, device, || {
            fuse!(|mut count, p, index i, table grid, set list, each, step| {
                count = list_neighbours(p, grid, i * each, step, list);
            })
        })?;
    }
    time("list_by_adding", device, || {
        list.fill(0)?;
        fuse!(|mut count, p, index i, table grid, add list| {
            count = 0;
            for (other, _) in grid.near(p) {
                if count < MOST {
                    list[(i * MOST + count) as usize] += other;
                    count += 1;
                }
            }
        })
    })
}

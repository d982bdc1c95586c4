//! Times the kernels of simulations, and prints each one's best milliseconds. `compare.py` sets them
//! beside their peers'. With the argument `gpu` it runs on one, at larger sizes.

mod meshes;
mod scatters;
mod solver;

use std::time::Instant;

use alinea::batch::{Batch, Groups, InstructionSet, Soa, cap_instruction_set};
use alinea::device::{Device, Error};
use alinea::spatial::Grid;
use alinea::{Vec3, Vec4, formula, fuse};
use alinea_gravity::{gravity, gravity_tuned};

#[formula]
fn density(p: Vec3, grid: &Grid, h: f32) -> f32 {
    let mut sum = 0.0;
    for (_, q) in grid.near(p) {
        let w = h * h - p.distance_squared(q);
        sum += w * w * w;
    }
    sum
}

#[formula]
fn deposit(p: Vec4, nodes: &mut [Vec4]) {
    let at = p.truncate() * 127.0;
    let (cell, f) = (at.as_uvec3(), at.fract());
    let w = [1.0 - f, f];
    for z in 0..2 {
        for y in 0..2 {
            for x in 0..2 {
                let node =
                    ((cell.z + z as u32) * 128 + cell.y + y as u32) * 128 + cell.x + x as u32;
                nodes[node as usize] += p * (w[x].x * w[y].y * w[z].z);
            }
        }
    }
}

const ROUNDS: usize = 10;

fn time(
    name: &str,
    device: &Device,
    mut work: impl FnMut() -> Result<(), Error>,
) -> Result<(), Error> {
    let mut best = f64::MAX;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        work()?;
        device.synchronize()?;
        best = best.min(start.elapsed().as_secs_f64() * 1e3);
    }
    println!("{name}: {best:.4}");
    Ok(())
}

fn main() -> Result<(), Error> {
    let has = |wanted: &str| std::env::args().any(|word| word == wanted);
    if has("avx2") {
        cap_instruction_set(InstructionSet::Avx2);
    }
    let device = if has("gpu") { Device::cuda(0)? } else { Device::cpu() };
    let (few, some, many, h) = if has("gpu") {
        (1 << 17, 1 << 20, 1 << 22, 1.0 / 51.0)
    } else {
        (1 << 12, 1 << 17, 1 << 20, 1.0 / 25.0)
    };
    let mut random = fastrand::Rng::with_seed(1);
    let all: Vec<_> = (0..many).map(|_| Vec4::from_fn(|_| random.f32() * 0.999)).collect();
    let places = |count: usize| {
        device.upload(&all[..count].iter().map(|p| p.truncate()).collect::<Batch<_>>())
    };

    let (p, bodies, mut pull) =
        (places(few)?, device.upload(&all[..few])?, device.zeros::<Vec3, Soa>(few)?);
    time("gravity", &device, || fuse!(|mut pull, p, table bodies| pull = gravity(p, bodies)))?;
    time(
        "gravity_tuned",
        &device,
        || fuse!(|mut pull, p, table bodies| pull = gravity_tuned(p, bodies)),
    )?;

    let (p, mut sorted, mut rho) = (places(some)?, places(some)?, device.zeros::<f32, Soa>(some)?);
    let mut grid = Grid::new(&p, h)?;
    let mut search = |grid: &_, p: &alinea::device::DeviceBatch<Vec3>| {
        let grid: &alinea::spatial::DeviceGrid = grid;
        fuse!(|mut rho, p, table grid, h| rho = density(p, grid, h))
    };
    time("neighbours", &device, || {
        grid.rebuild(&p)?;
        p.take_into(grid.order(), &mut sorted)?;
        search(&grid, &sorted)
    })?;
    time("density", &device, || search(&grid, &sorted))?;
    time("density_unsorted", &device, || search(&grid, &p))?;

    let mut expected = vec![Vec4::ZERO; 1 << 21];
    let (mut p, mut nodes) = (device.upload(&all)?, device.upload(&expected)?);
    // Borrowed so, the points count as moved, and no sort can serve again.
    time("deposit", &device, || fuse!(|p = p.view_mut().view(), add nodes| deposit(p, nodes)))?;
    time("deposit_plain", &device, || {
        all.iter().for_each(|&p| deposit(p, &mut expected));
        Ok(())
    })?;
    assert!(nodes.to_vec()? == expected);

    let keys = device.upload(&(0..many).map(|_| random.u32(..1 << 21)).collect::<Vec<_>>())?;
    let mut groups = Groups::new(&keys, 1 << 21)?;
    time("sort", &device, || groups.rebuild(&keys, 1 << 21))?;

    let numbers: &[f32] = bytemuck::cast_slice(&all);
    solver::conjugate_gradients(&device, numbers)?;
    scatters::histogram(&device, numbers)?;
    scatters::cloth(&device, "small_cloth", 256)?;
    if has("gpu") {
        scatters::cloth(&device, "cloth", 1024)?;
    }
    scatters::neighbour_list(&device, if has("gpu") { 100 } else { 32 })?;

    meshes::cull(&device, &all[..1 << 20])?;
    meshes::normals(&device)
}

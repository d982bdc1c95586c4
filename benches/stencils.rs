//! Stencils and local arrays as they are first written, beside the same formula in a plain loop.

mod support;

use std::hint::black_box;

use alinea::batch::{Batch, instruction_set};
use alinea::{Element, Vec3, formula, fuse, vec3};
use support::{Bench, Contestant, Table, figure};

/// The side of a square grid, which no number of lanes divides.
const SIDE: u32 = 130;
const COUNT: usize = (SIDE * SIDE) as usize;

/// Takes the cells as a cube, and any that are left over as its edge.
#[formula]
fn laplacian(i: u32, n: u32, u: &[f32]) -> f32 {
    let (x, y, z) = (i % n, i / n % n, i / (n * n));
    let (i, row) = (i as usize, n as usize);
    if x.min(y).min(z) == 0 || x.max(y).max(z) >= n - 1 {
        return 0.0;
    }
    u[i - 1] + u[i + 1] + u[i - row] + u[i + row] + u[i - row * row] + u[i + row * row] - 6.0 * u[i]
}

#[formula]
fn blur(i: u32, side: i32, u: &[f32]) -> f32 {
    let (x, y, mut sum) = (i as i32 % side, i as i32 / side, 0.0);
    for dy in -2..=2 {
        for dx in -2..=2 {
            sum += u[((y + dy).clamp(0, side - 1) * side + (x + dx).clamp(0, side - 1)) as usize];
        }
    }
    sum / 25.0
}

#[formula]
fn filter(i: u32, taps: &[f32], u: &[f32]) -> f32 {
    let mut sum = 0.0;
    for k in 0..taps.len() {
        if i as usize >= k {
            sum += taps[k] * u[i as usize - k];
        }
    }
    sum
}

#[formula]
fn life(i: u32, side: u32, cells: &[u8]) -> u8 {
    let (i, n, mut count) = (i as usize, side as usize, 0);
    for dy in 0..3 {
        for dx in 0..3 {
            count += cells[(i / n + n + dy - 1) % n * n + (i % n + n + dx - 1) % n];
        }
    }
    (count == 3 || count == 4 && cells[i] == 1) as u8
}

#[derive(Clone, Copy, PartialEq, Element)]
struct Site {
    moving: [f32; 9],
}

/// Each item comes from another neighbour, on a torus.
#[formula]
fn streamed(i: u32, side: i32, sites: &[Site]) -> Site {
    let (x, y, mut moving) = (i as i32 % side, i as i32 / side, [0.0; 9]);
    for k in 0..9 {
        let (column, row) = (x + k % 3 - 1, y + k / 3 - 1);
        let from = row.rem_euclid(side) * side + column.rem_euclid(side);
        moving[k as usize] = sites[from as usize].moving[k as usize];
    }
    Site { moving }
}

#[formula]
fn median(i: u32, u: &[f32]) -> f32 {
    let mut sorted = [0.0; 9];
    for k in 0..9 {
        let (next, mut j) = (u[(i as usize + k).min(u.len() - 1)], k);
        while j > 0 && sorted[j - 1] > next {
            sorted[j] = sorted[j - 1];
            j -= 1;
        }
        sorted[j] = next;
    }
    sorted[4]
}

/// Each joint of a binary tree follows its parent.
#[formula]
fn last_joint(i: u32, parents: &[u32]) -> Vec3 {
    let (mut joints, bend) = ([Vec3::X; 24], vec3(1.0, i as f32 / COUNT as f32, 0.0));
    for joint in 1..parents.len() {
        joints[joint] = joints[parents[joint] as usize].cross(bend) + Vec3::Y;
    }
    joints[parents.len() - 1]
}

/// Pushes or pops at each step, so the lanes' stacks drift apart.
#[formula]
fn stack(i: u32, u: &[f32]) -> f32 {
    let (mut items, mut top, mut sum) = ([0.0; 80], 0, 0.0);
    for k in 0..64 {
        let next = u[i as usize / 2 + k];
        if next > -0.2 || top == 0 {
            items[top] = next;
            top += 1;
        } else {
            top -= 1;
            sum += items[top] * next;
        }
    }
    sum
}

/// Checks that two ways fill a batch alike, and races them.
fn race<E: Element + PartialEq>(
    (bench, table): (&mut Bench, &mut Table),
    job: &str,
    fused: impl Fn(&mut Batch<E>),
    plain: impl Fn(u32) -> E,
) {
    let (mut ours, mut theirs) =
        (Batch::zeros(COUNT), (0..COUNT as u32).map(&plain).collect::<Vec<_>>());
    fused(&mut ours);
    assert!(ours.to_vec() == theirs, "the two ways of {job} differ");
    let looped = || (0..).zip(black_box(&mut theirs)).for_each(|(i, out)| *out = plain(i));
    let contestants = vec![
        Contestant::new("fuse!", || fused(black_box(&mut ours))),
        Contestant::new("plain loop", looped),
    ];
    let times = bench.race(job, COUNT, contestants);
    let ratio = times.ratio(&["fuse!"], &["plain loop"]);
    table.row(job, [times.of("fuse!"), times.of("plain loop"), ratio].map(figure));
}

fn main() {
    let mut bench = Bench::from_args();
    let mut table = Table::new(["work", "fuse!, ns", "plain loop, ns", "ratio"]);
    let mut random = fastrand::Rng::with_seed(1);
    let (side, signed, cube) = black_box((SIDE, SIDE as i32, 25_u32));
    let u: Vec<f32> = (0..COUNT).map(|_| random.f32() * 2.0 - 1.0).collect();
    let cells: Vec<u8> = u.iter().map(|&u| (u > 0.3).into()).collect();
    let sites: Vec<_> = u.iter().map(|&u| Site { moving: [u; 9] }).collect();
    let (columns, taps) = (Batch::<Site>::from_slice(&sites), black_box(&u[..16]));
    let parents: Vec<u32> = (0..24).map(|joint| joint / 2).collect();

    /// The formula takes an index, some values and some tables. The plain loop takes `$plain` for those.
    macro_rules! row {
        ($job:literal, $formula:ident [$($value:ident),*] [$($rows:ident = $plain:expr),+]) => {
            race(
                (&mut bench, &mut table),
                $job,
                |out| {
                    fuse!(|mut out, index i, $($value,)* $(table $rows),+| {
                        out = $formula(i, $($value,)* $($rows),+);
                    })
                    .unwrap()
                },
                |i| $formula(i, $($value,)* $($plain),+),
            )
        };
    }
    row!("a 7-point stencil", laplacian[cube][u = &u]);
    row!("a clamped 5x5 blur", blur[signed][u = &u]);
    row!("a filter of 16 taps", filter [] [taps = taps, u = &u]);
    row!("the game of life", life[side][cells = &cells]);
    row!("streaming a lattice", streamed[signed][columns = &sites]);
    row!("a median by insertion", median [] [u = &u]);
    row!("a tree of joints", last_joint [] [parents = &parents]);
    row!("a stack that diverges", stack [] [u = &u]);
    table.print("stencils", &format!("On {}.", instruction_set()));
}

//! Steps a million bodies in each layout, and prints a table.
//!
//! `cargo run --release --example particles [BODIES]`
//!
//! `cargo run --release --features cuda --example particles -- [BODIES] --gpu` adds an NVIDIA GPU.

use std::process::ExitCode;
use std::time::Instant;

use alinea::batch::{Aos, Batch, Blocked, Soa, Storage, instruction_set};
use alinea::device::Device;
use alinea::{Vec3, formula, fuse, vec3};

type Error = Box<dyn std::error::Error>;
type Method = fn(&[Vec3], &[Vec3]) -> Result<Outcome, Error>;

const STEPS: u32 = 100;
const DT: f32 = 1.0 / 120.0;
const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);

/// One step of a body that falls through air and bounces on the floor.
#[formula]
fn step(position: Vec3, mut velocity: Vec3) -> (Vec3, Vec3) {
    let drag = velocity * (velocity.length() * 0.02);
    velocity += (GRAVITY - drag) * DT;
    if position.y < 0.0 && velocity.y < 0.0 {
        velocity.y *= -0.8;
    }
    (position + velocity * DT, velocity)
}

/// What one run leaves: the final positions, and the seconds that the steps took.
struct Outcome {
    positions: Vec<Vec3>,
    seconds: f64,
}

fn plain_loop(positions: &[Vec3], velocities: &[Vec3]) -> Result<Outcome, Error> {
    let (mut positions, mut velocities) = (positions.to_vec(), velocities.to_vec());
    let start = Instant::now();
    for _ in 0..STEPS {
        for (position, velocity) in positions.iter_mut().zip(&mut velocities) {
            (*position, *velocity) = step(*position, *velocity);
        }
    }
    Ok(Outcome { seconds: start.elapsed().as_secs_f64(), positions })
}

fn fused<S: Storage>(positions: &[Vec3], velocities: &[Vec3]) -> Result<Outcome, Error> {
    let mut p = Batch::<Vec3, S>::from_slice(positions);
    let mut v = Batch::<Vec3, S>::from_slice(velocities);
    let start = Instant::now();
    for _ in 0..STEPS {
        fuse!(|mut p, mut v| (p, v) = step(p, v))?;
    }
    Ok(Outcome { seconds: start.elapsed().as_secs_f64(), positions: p.to_vec() })
}

/// The same line on a GPU. Copying to and from it, and compiling the kernel, are not timed.
fn on_gpu<S: Storage>(positions: &[Vec3], velocities: &[Vec3]) -> Result<Outcome, Error> {
    let gpu = Device::cuda(0)?;
    let mut p = gpu.upload(positions)?.to_batch::<S>()?;
    let mut v = gpu.upload(velocities)?.to_batch::<S>()?;
    let mut advance = |bodies: usize| {
        let (mut p, mut v) = (p.slice_mut(..bodies)?, v.slice_mut(..bodies)?);
        fuse!(|mut p, mut v| (p, v) = step(p, v))
    };
    advance(0)?;
    gpu.synchronize()?;
    let start = Instant::now();
    (0..STEPS).try_for_each(|_| advance(positions.len()))?;
    gpu.synchronize()?;
    Ok(Outcome { seconds: start.elapsed().as_secs_f64(), positions: p.to_vec()? })
}

/// Returns the rows that `--gpu` adds, or fails if there is no GPU to run them.
fn gpu_methods() -> Result<[(&'static str, Method); 3], Error> {
    println!("GPU: {}", Device::cuda(0)?.name()?);
    Ok([
        ("GPU, Aos", on_gpu::<Aos>),
        ("GPU, Soa", on_gpu::<Soa>),
        ("GPU, Blocked", on_gpu::<Blocked>),
    ])
}

fn run() -> Result<(), Error> {
    let (gpu_flags, counts): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word == "--gpu");
    let bodies = match &counts[..] {
        [] => 1_000_000,
        [count] => (count.parse().ok().filter(|count| (1..=100_000_000).contains(count)))
            .ok_or(format!("`{count}` is not a number of bodies from 1 to 100000000"))?,
        _ => return Err("usage: particles [BODIES] [--gpu]".into()),
    };
    let on_gpu = gpu_flags.first().map(|_| gpu_methods()).transpose()?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut scatter = |size: f32| -> Vec<Vec3> {
        (0..bodies).map(|_| Vec3::from_fn(|_| random.f32() * size)).collect()
    };
    let (positions, velocities) = (scatter(4.0), scatter(2.0));

    let methods: [(&str, Method); 4] = [
        ("plain loop", plain_loop),
        ("fuse!, Aos", fused::<Aos>),
        ("fuse!, Soa", fused::<Soa>),
        ("fuse!, Blocked", fused::<Blocked>),
    ];
    println!("{bodies} bodies, {STEPS} steps; fuse! runs on {}\n", instruction_set());
    println!("{:<16}{:>10}{:>12}{:>10}   bits", "", "ms a step", "ns a body", "speed-up");
    let mut reference: Option<Outcome> = None;
    for (name, method) in methods.into_iter().chain(on_gpu.into_iter().flatten()) {
        let outcome = method(&positions, &velocities)?;
        let plain = reference.as_ref().unwrap_or(&outcome);
        if bytemuck::cast_slice::<_, u8>(&outcome.positions)
            != bytemuck::cast_slice::<_, u8>(&plain.positions)
        {
            return Err(format!("`{name}` gave other bits than the plain loop").into());
        }
        let step_time = outcome.seconds / f64::from(STEPS);
        let (ms, ns) = (step_time * 1e3, step_time * 1e9 / bodies as f64);
        println!("{name:<16}{ms:>10.3}{ns:>12.3}{:>10.2}   equal", plain.seconds / outcome.seconds);
        reference.get_or_insert(outcome);
    }

    let end = reference.map(|outcome| outcome.positions).unwrap_or_default();
    let centroid = fuse!(sum | end | end)? / bodies as f32;
    println!(
        "\ncentroid {centroid:.3}, bounds {:.3} to {:.3}",
        fuse!(min | end | end)?,
        fuse!(max | end | end)?
    );
    Ok(())
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("particles: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

//! The example `snow` on any number of MPI ranks, with the checksum of one process.
//!
//!     cargo build --release --features cuda --manifest-path examples/ranks/Cargo.toml
//!     mpirun -n 4 examples/ranks/target/release/ranks
//!
//! One rule keeps the bits: a rank's batch is a subsequence of the one-process batch, in the same
//! order. `share` keeps that rule, `slabs` divides the box, and `simulation` takes the steps.

#[path = "../../stage/checksum.rs"]
mod checksum;
mod job;
#[path = "../../snow/physics.rs"]
mod physics;
mod share;
mod simulation;
mod slabs;

use std::time::Instant;

use job::Job;
use simulation::Simulation;
use slabs::REACH;

type Error = Box<dyn std::error::Error>;

const USAGE: &str = "usage: mpirun -n N ranks [--cpu] [--particles N] [--steps N] [--halo LAYERS]";

struct Options {
    on_cpu: bool,
    particles: usize,
    steps: usize,
    /// A wider one has more copies of particles, and they are dealt out less often.
    halo: usize,
}

impl Options {
    fn read() -> Result<Self, Error> {
        let mut options = Self { on_cpu: false, particles: 50_000, steps: 2000, halo: REACH + 1 };
        let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        while let Some(option) = words.next() {
            let mut number = |least: usize| {
                let number = words.next().and_then(|word| word.parse().ok());
                let number = number.filter(|number| (least..=100_000_000).contains(number));
                number.ok_or(format!("`{option}` takes a number from {least} to 100000000"))
            };
            match &*option {
                "--cpu" => options.on_cpu = true,
                "--particles" => options.particles = number(200)?,
                "--steps" => options.steps = number(2)?,
                "--halo" => options.halo = number(0)?,
                _ => return Err(format!("`{option}` is no option\n{USAGE}").into()),
            }
        }
        if options.halo < REACH {
            return Err(format!("the halo is too narrow: a particle reaches {REACH} layers").into());
        }
        Ok(options)
    }
}

fn run(job: &Job) -> Result<(), Error> {
    let Options { on_cpu, particles, steps, halo } = Options::read()?;
    if [particles, steps, halo].iter().any(|&own| job.max(own) != own) {
        return Err("the ranks were given different options".into());
    }
    let report = |line: String| {
        if job.rank == 0 {
            println!("{line}");
        }
    };
    let device = job.device(on_cpu);
    let (ranks, on_gpus) = (job.ranks, job.sums(&[usize::from(!device.is_cpu())])[0]);
    report(format!("{particles} particles, {steps} steps, on {ranks} ranks, {on_gpus} with a GPU"));

    let mut snow = Simulation::new(job, &device, particles, halo)?;
    // The first step compiles a GPU's kernels, and is not timed.
    snow.step()?;
    let start = Instant::now();
    for _ in 1..steps {
        snow.step()?;
    }
    let ms = start.elapsed().as_secs_f64() * 1e3 / (steps - 1) as f64;
    report(format!("{ms:.4} ms a step; dealt the particles out {} times", snow.deals));

    let percent = |own: usize, all: usize| 100.0 * job.max(own) as f64 / all as f64;
    report(format!(
        "the largest share, with its halo: {:.1}% of the particles, {:.1}% of the nodes",
        percent(snow.most_particles, particles),
        percent(snow.most_nodes, physics::Space::new(particles).side.pow(3) as usize),
    ));
    report(format!("checksum {:016x}", snow.into_checksum()?));
    Ok(())
}

fn main() {
    Job::run(run);
}

//! What `dam_break` and `snow` share: the command line, the loop of steps, and the report.

mod checksum;
mod choice;
mod picture;

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use alinea::batch::{InstructionSet, cap_instruction_set, instruction_set};
use alinea::device::Device;
use choice::Choice;
pub use picture::{Dot, Look};

pub type Error = Box<dyn std::error::Error>;

pub trait Scene: Sized {
    const NAME: &str;
    const PARTICLES: usize;
    const STEPS: usize;
    const LOOK: Look;

    /// Starts with about so many particles.
    fn new(device: &Device, particles: usize) -> Result<Self, Error>;
    fn step(&mut self) -> Result<(), Error>;
    /// Returns the time, and the particles to draw, the farthest first.
    fn frame(&mut self) -> Result<(f32, Vec<Dot>), Error>;
    /// Returns the numbers that decide all that follows.
    fn state(&self) -> Result<Vec<f32>, Error>;
    /// Prints how well the physics holds, and fails if it does not.
    fn check(&self) -> Result<(), Error>;
}

const FRAMES: usize = 6;
const OPTIONS: &str = "[--cpu] [--wgpu] [--wgpu-flush] [--lanes sse2|avx2] [--particles N] [--steps N] [--picture FILE.svg]";

struct Options {
    device: Choice,
    particles: usize,
    steps: usize,
    picture: PathBuf,
}

impl Options {
    fn read<S: Scene>() -> Result<Self, Error> {
        let picture = format!("target/{}.svg", S::NAME).into();
        let mut options =
            Self { device: Choice::Best, particles: S::PARTICLES, steps: S::STEPS, picture };
        let (mut words, usage) =
            (std::env::args_os().skip(1), format!("usage: {} {OPTIONS}", S::NAME));
        while let Some(option) = words.next() {
            let option = option.to_string_lossy();
            let mut value = || words.next().ok_or(format!("`{option}` needs a value"));
            let mut number = |least: usize| {
                let number = value()?.to_string_lossy().parse().ok();
                let number = number.filter(|number| (least..=100_000_000).contains(number));
                number.ok_or(format!("`{option}` takes a number from {least} to 100000000"))
            };
            match &*option {
                "--cpu" => options.device = Choice::Cpu,
                "--wgpu" => options.device = Choice::Wgpu,
                "--wgpu-flush" => options.device = Choice::WgpuFlush,
                "--particles" => options.particles = number(200)?,
                "--steps" => options.steps = number(2)?,
                "--picture" => options.picture = value()?.into(),
                "--lanes" => {
                    options.device = Choice::Cpu;
                    cap_instruction_set(match value()?.to_str() {
                        Some("sse2") => InstructionSet::Sse2,
                        Some("avx2") => InstructionSet::Avx2,
                        _ => return Err("`--lanes` takes `sse2` or `avx2`".into()),
                    });
                }
                "--help" | "-h" => {
                    println!("{usage}");
                    std::process::exit(0);
                }
                _ => return Err(format!("`{option}` is no option\n{usage}").into()),
            }
        }
        if options.picture.extension().is_none_or(|extension| extension != "svg") {
            return Err("`--picture` takes a name that ends in .svg".into());
        }
        Ok(options)
    }
}

fn run<S: Scene>() -> Result<(), Error> {
    let Options { device, particles, steps, picture } = Options::read::<S>()?;
    let cannot_write = |error| format!("cannot write {}: {error}", picture.display());
    picture.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(cannot_write)?;
    let device = device.open()?;
    let mut scene = S::new(&device, particles)?;
    let (time, dots) = scene.frame()?;
    let lanes =
        if device.is_cpu() { format!(" with {}", instruction_set()) } else { String::new() };
    println!("{} particles, {steps} steps, on the {}{lanes}", dots.len(), device.name()?);
    let mut frames = vec![S::LOOK.draw(time, &dots)];

    // The first step compiles a GPU's kernels, and is not timed.
    scene.step()?;
    let (mut done, mut spent, mut shown) = (1, Duration::ZERO, Instant::now());
    for frame in 1..FRAMES {
        device.synchronize()?;
        let start = Instant::now();
        while done < steps * frame / (FRAMES - 1) {
            scene.step()?;
            done += 1;
            if shown.elapsed().as_millis() > 200 && stderr().is_terminal() {
                eprint!("step {done} of {steps}\r");
                shown = Instant::now();
            }
        }
        device.synchronize()?;
        spent += start.elapsed();
        let (time, dots) = scene.frame()?;
        eprintln!("step {done} of {steps}, at time {time:.3}");
        frames.push(S::LOOK.draw(time, &dots));
    }
    std::fs::write(&picture, S::LOOK.sheet(&frames)).map_err(cannot_write)?;
    println!(
        "{:.4} ms a step; drew {}",
        spent.as_secs_f64() * 1e3 / (steps - 1) as f64,
        picture.display()
    );

    println!("checksum {:016x}", checksum::extend(0, &scene.state()?));
    scene.check()
}

pub fn main<S: Scene>() -> ExitCode {
    run::<S>().map_or_else(
        |error| {
            eprintln!("{}: {error}", S::NAME);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

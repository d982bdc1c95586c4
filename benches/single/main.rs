//! Everyday operations on one value at a time, beside glam, nalgebra, ultraviolet, GLM and Eigen.
//!
//! `docs/performance.md` has the commands and the results.

mod job;
mod libraries;
mod operations;
mod summary;
#[path = "../support/mod.rs"]
mod support;

use job::{Entry, Job, Mode};
use operations::{OPERATIONS, Operation};
use support::{Bench, Contestant, Times};

fn main() {
    let mut bench = Bench::from_args();
    let libraries = libraries::all();
    let results = [Mode::Throughput, Mode::Chain].map(|mode| {
        let race_of = |operation| (operation, race(&mut bench, &libraries, operation, mode));
        (mode, OPERATIONS.iter().map(race_of).collect())
    });
    summary::print(&results);
}

fn race(
    bench: &mut Bench,
    libraries: &[(&str, &[Entry])],
    operation: &Operation,
    mode: Mode,
) -> Times {
    let title = format!("{}/{}", mode.name(), operation.name);
    let inputs = operation.inputs(mode.length());
    let mut jobs: Vec<(&str, Box<dyn Job>)> = Vec::new();
    for (library, entries) in libraries {
        let entry = entries.iter().find(|entry| entry.operation == operation.name);
        jobs.extend(entry.map(|entry| (*library, (entry.prepare)(mode, &inputs))));
    }
    jobs.extend(libraries::cpp::jobs(operation.name, mode, &inputs));

    let expected = jobs[0].1.results();
    for (library, job) in &mut jobs {
        let results = job.results();
        let agreed = results.iter().zip(&expected).all(|(found, expected)| agree(found, expected));
        assert!(agreed, "{library} computes something else in {title}");
    }

    let contestants =
        jobs.into_iter().map(|(name, mut job)| Contestant::new(name, move || job.run()));
    bench.race(&title, mode.length(), contestants.collect())
}

/// Allows for the rounding of a whole chain, but for no overflow and nothing near the subnormals.
fn agree(found: &[f32], expected: &[f32]) -> bool {
    let size = expected.iter().fold(0.0, |size, value| value.abs().max(size));
    (1e-15..1e15).contains(&size)
        && found.len() == expected.len()
        && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 2e-3 * size)
}

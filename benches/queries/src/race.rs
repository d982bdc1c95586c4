//! Runs the entries of one row in turns, keeps the least time of each, and compares their answers.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use crate::rows::Work;
use crate::scenes::Scene;

pub trait Library {
    /// Returns each way in which the library does `work`, with its tree built.
    fn entries<'a>(&'a self, scene: &'a Scene, work: &'a Work) -> Vec<Entry<'a>>;
}

pub trait Runner {
    fn run(&mut self) -> Duration;
    /// One number for each query of the last run, as [`Work`] says.
    fn answers(&self) -> Vec<f32>;
}

/// A column shows the best of its variants.
pub struct Entry<'a> {
    pub column: &'static str,
    pub variant: String,
    runner: Box<dyn Runner + 'a>,
    pub best: Duration,
    spent: Duration,
}

#[derive(Clone, Copy)]
pub enum Clock {
    /// The CPU time of this process, which other processes hardly disturb.
    Process,
    Wall,
}

struct Closures<S, R, A> {
    clock: Clock,
    state: S,
    run: R,
    answers: A,
}

impl<S, R: FnMut(&mut S), A: Fn(&S) -> Vec<f32>> Runner for Closures<S, R, A> {
    fn run(&mut self) -> Duration {
        let (process, wall) = (ProcessTime::now(), Instant::now());
        (self.run)(black_box(&mut self.state));
        match self.clock {
            Clock::Process => process.elapsed(),
            Clock::Wall => wall.elapsed(),
        }
    }

    fn answers(&self) -> Vec<f32> {
        (self.answers)(&self.state)
    }
}

impl<'a> Entry<'a> {
    pub fn new(column: &'static str, runner: impl Runner + 'a) -> Self {
        let (variant, runner) = (String::new(), Box::new(runner));
        Self { column, variant, runner, best: Duration::MAX, spent: Duration::ZERO }
    }

    /// Times `run`, which leaves its results in `state`.
    pub fn with_state<S: 'a>(
        column: &'static str,
        clock: Clock,
        state: S,
        run: impl FnMut(&mut S) + 'a,
        answers: impl Fn(&S) -> Vec<f32> + 'a,
    ) -> Self {
        Self::new(column, Closures { clock, state, run, answers })
    }

    /// Times work on the CPU that has no answers.
    pub fn of<R>(column: &'static str, mut run: impl FnMut() -> R + 'a) -> Self {
        let run = move |_: &mut ()| drop(black_box(run()));
        Self::with_state(column, Clock::Process, (), run, |_| Vec::new())
    }

    /// Times a plain loop that stores what `ask` gives. Outside the timing, `answer` makes a number of it.
    pub fn each<Q: Copy, R: Default + 'a>(
        column: &'static str,
        queries: &'a [Q],
        mut ask: impl FnMut(Q) -> R + 'a,
        answer: impl Fn(Q, &R) -> f32 + 'a,
    ) -> Self {
        Self::with_state(
            column,
            Clock::Process,
            queries.iter().map(|_| R::default()).collect::<Vec<R>>(),
            move |results| {
                results.iter_mut().zip(queries).for_each(|(to, &query)| *to = ask(query))
            },
            move |results| {
                queries.iter().zip(results).map(|(&q, result)| answer(q, result)).collect()
            },
        )
    }

    pub fn variant(self, variant: impl Into<String>) -> Self {
        Self { variant: variant.into(), ..self }
    }
}

const MOST_ROUNDS: usize = 30;
/// An entry sits out once it has taken this long.
const BUDGET: Duration = Duration::from_millis(700);
/// A run this short follows one that is not timed. Otherwise it would pay for a GPU's switch from the process before.
const SHORT: Duration = Duration::from_millis(20);

pub fn run(entries: &mut [Entry]) {
    for round in 0..MOST_ROUNDS {
        for at in 0..entries.len() {
            let is_beaten = entries.iter().any(|other| {
                round > 1
                    && other.column == entries[at].column
                    && other.best * 3 < entries[at].best * 2
            });
            let entry = &mut entries[at];
            if round < 2 || entry.spent < BUDGET && !is_beaten {
                if entry.best < SHORT {
                    entry.runner.run();
                }
                let time = entry.runner.run();
                entry.best = entry.best.min(time);
                // The first run may compile a kernel.
                entry.spent += if round == 0 { Duration::ZERO } else { time };
            }
        }
    }
}

/// The share of each entry's answers that differ from the first entry's by more than rounding.
pub fn disagreements(entries: &[Entry], scene: &Scene) -> Vec<f64> {
    // A distance to a huge floor is only as exact as the floor's corners.
    let largest = scene.vertices.iter().map(|v| v.abs().max_element()).fold(0.0, f32::max);
    let slack = 1e-5 + 16.0 * f32::EPSILON * largest;
    let expected = entries.first().map_or(Vec::new(), |first| first.runner.answers());
    let agree = |a: f32, b: f32| a == b || (a - b).abs() <= slack + 1e-4 * a.min(b);
    let share = |entry: &Entry| {
        let answers = entry.runner.answers();
        assert_eq!(answers.len(), expected.len(), "{} lacks answers", entry.column);
        let differing = answers.iter().zip(&expected).filter(|(a, b)| !agree(**a, **b)).count();
        differing as f64 / expected.len().max(1) as f64
    };
    entries.iter().map(share).collect()
}

//! What the benchmarks share: a short criterion run, the measured times, and Markdown tables.
#![allow(dead_code, reason = "each benchmark uses its own part")]

pub mod cpp;

use std::fmt::{self, Display, Formatter};
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};

/// How long one contestant runs before the next takes its turn, in seconds.
const TURN: f64 = 100e-6;
/// How long the turns of one race last, for each contestant in it.
const TURNS_EACH: Duration = Duration::from_millis(60);

/// One way to do a job. Each call of the routine does the whole job once.
pub struct Contestant<'a> {
    name: String,
    routine: Box<dyn FnMut() + 'a>,
}

impl<'a> Contestant<'a> {
    pub fn new(name: impl Into<String>, routine: impl FnMut() + 'a) -> Self {
        Self { name: name.into(), routine: Box::new(routine) }
    }

    fn run(&mut self, calls: u64) -> Duration {
        let start = Instant::now();
        for _ in 0..calls {
            (self.routine)();
        }
        start.elapsed()
    }
}

/// Criterion, set up for hundreds of short measurements. Its command line still applies.
pub struct Bench(Criterion);

impl Bench {
    pub fn from_args() -> Self {
        let criterion = Criterion::default()
            .warm_up_time(Duration::from_millis(15))
            .measurement_time(Duration::from_millis(60))
            .sample_size(20)
            .nresamples(1001)
            .without_plots();
        Self(criterion.configure_from_args())
    }

    /// Measures each contestant at a job of `items` elements.
    ///
    /// Criterion reports on one after the other. Then they take short turns, so that a change of
    /// clock speed or load hits all alike, and each keeps its best turn. One that the command
    /// line filters out has no time, and under `--test` none has.
    pub fn race(&mut self, job: &str, items: usize, contestants: Vec<Contestant>) -> Times {
        let mut group = self.0.benchmark_group(job);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(items as u64));
        let mut measured = Vec::new();
        for mut contestant in contestants {
            let (mut samples, mut best) = (0, f64::INFINITY);
            group.bench_function(contestant.name.clone(), |bencher| {
                bencher.iter_custom(|calls| {
                    let elapsed = contestant.run(calls);
                    samples += 1;
                    best = best.min(elapsed.as_secs_f64() / calls as f64);
                    elapsed
                });
            });
            if samples > 1 {
                measured.push((contestant, (TURN / best).ceil() as u64, f64::INFINITY));
            }
        }
        group.finish();

        let end = Instant::now() + TURNS_EACH * measured.len() as u32;
        let mut rounds = 0;
        while rounds < 5 || Instant::now() < end {
            for (contestant, calls, best) in &mut measured {
                let nanoseconds = contestant.run(*calls).as_secs_f64() * 1e9;
                *best = best.min(nanoseconds / (*calls as f64 * items as f64));
            }
            rounds += 1;
        }
        Times(measured.into_iter().map(|(contestant, _, best)| (contestant.name, best)).collect())
    }
}

/// The outcome of a race: each contestant's name, and its nanoseconds for one element.
pub struct Times(pub Vec<(String, f64)>);

impl Times {
    pub fn of(&self, name: &str) -> Option<f64> {
        self.fastest(&[name]).map(|(_, time)| time)
    }

    /// Returns the fastest among `names`, and its time.
    pub fn fastest(&self, names: &[&str]) -> Option<(&str, f64)> {
        let among = self.0.iter().filter(|(name, _)| names.contains(&name.as_str()));
        among.map(|(name, time)| (name.as_str(), *time)).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Returns the best time among `ours` over the best among `theirs`: below 1 is a win.
    pub fn ratio(&self, ours: &[&str], theirs: &[&str]) -> Option<f64> {
        Some(self.fastest(ours)?.1 / self.fastest(theirs)?.1)
    }
}

pub fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<f64> = ratios.into_iter().map(f64::ln).collect();
    let count = logarithms.len();
    (count > 0).then(|| (logarithms.iter().sum::<f64>() / count as f64).exp())
}

/// Writes a time or a ratio for a table, or a dash where there is none.
pub fn figure(value: Option<f64>) -> String {
    match value {
        None => "-".to_owned(),
        Some(value) if value < 0.1 => format!("{value:.3}"),
        Some(value) if value < 10.0 => format!("{value:.2}"),
        Some(value) if value < 100.0 => format!("{value:.1}"),
        Some(value) => format!("{value:.0}"),
    }
}

/// A Markdown table whose first column names the row and whose others hold figures.
pub struct Table {
    headings: Vec<String>,
    rows: Vec<String>,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        let cells: Vec<String> = cells.into_iter().collect();
        assert_eq!(1 + cells.len(), self.headings.len(), "the row `{name}` does not fit");
        self.rows.push(format!("| {name} | {} |", cells.join(" | ")));
    }

    /// Prints the table, if it has rows, between the markers that `benches/report` looks for.
    pub fn print(&self, name: &str, caption: &str) {
        if !self.rows.is_empty() {
            println!("\n<!-- begin {name} -->\n{caption}\n\n{self}<!-- end {name} -->");
        }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "| {} |", self.headings.join(" | "))?;
        writeln!(f, "| --- |{}", " ---: |".repeat(self.headings.len() - 1))?;
        self.rows.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}

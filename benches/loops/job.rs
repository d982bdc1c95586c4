//! One loop with its data, on either crate.

use std::hint::black_box;

/// How many items each loop goes through. They stay in the cache.
pub const ITEMS: usize = 512;

pub struct Job {
    pub name: &'static str,
    /// Runs the loop once, and returns one of its results.
    pub run: Box<dyn FnMut() -> f32>,
}

/// Returns a repeatable number between -1 and 1.
pub fn number(seed: usize) -> f32 {
    fastrand::Rng::with_seed(seed as u64).f32() * 2.0 - 1.0
}

pub fn items<T>(item: impl Fn(usize) -> T) -> Vec<T> {
    (0..ITEMS).map(item).collect()
}

/// Returns a job that fills one slice from another. `probe` picks a number from a result.
pub fn mapping<A: Copy + 'static, B: Copy + 'static>(
    name: &'static str,
    inputs: Vec<A>,
    formula: impl Fn(A) -> B + 'static,
    probe: fn(B) -> f32,
) -> Job {
    #[inline(never)]
    fn map<A: Copy, B>(inputs: &[A], outputs: &mut [B], formula: &impl Fn(A) -> B) {
        for (output, input) in outputs.iter_mut().zip(inputs) {
            *output = formula(*input);
        }
    }
    let mut outputs = vec![formula(inputs[0]); inputs.len()];
    let run = move || {
        map(black_box(&inputs), black_box(&mut outputs), &formula);
        probe(outputs[ITEMS / 3])
    };
    Job { name, run: Box::new(run) }
}

/// Returns a job in which each step waits for the one before.
pub fn folding<A: Copy + 'static, B: Copy + 'static>(
    name: &'static str,
    (start, inputs): (B, Vec<A>),
    step: impl Fn(B, A) -> B + 'static,
    probe: fn(B) -> f32,
) -> Job {
    let run = move || {
        let mut state = black_box(start);
        for input in black_box(&inputs) {
            state = step(state, *input);
        }
        probe(black_box(state))
    };
    Job { name, run: Box::new(run) }
}

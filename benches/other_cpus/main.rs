//! Runs one contestant of the batch benchmark, for `compare.mjs` to time or to count.
#![allow(dead_code, reason = "the batch benchmark uses the rest")]

#[path = "../batch/data.rs"]
mod data;
#[path = "../batch/fused.rs"]
mod fused;
#[path = "../batch/peers.rs"]
mod peers;

use std::cell::RefCell;

use data::{Entry, Work};

/// Counting is slow, and the time of a call is not what is wanted.
const LEN: usize = if cfg!(target_family = "wasm") { 512 } else { 128 };
const CONTESTANTS: [&str; 4] = ["Soa", "slice", "glam", "glam aligned"];

thread_local!(static CHOSEN: RefCell<Option<Entry>> = const { RefCell::new(None) });

/// Returns the number of elements in a round, or 0 if there is no such contestant at that work.
#[unsafe(no_mangle)]
extern "C" fn choose(work: usize, contestant: usize) -> usize {
    let mut entries = fused::entries(Work::ALL[work], LEN);
    entries.extend(peers::entries(Work::ALL[work], LEN));
    assert!(entries.iter().all(|entry| entry.agrees_with(&entries[0])));
    CHOSEN.set(entries.into_iter().find(|entry| entry.name == CONTESTANTS[contestant]));
    CHOSEN.with_borrow(|chosen| chosen.as_ref().map_or(0, |_| LEN))
}

#[unsafe(no_mangle)]
extern "C" fn run(rounds: usize) {
    CHOSEN.with_borrow_mut(|chosen| {
        chosen.iter_mut().for_each(|entry| (0..rounds).for_each(|_| (entry.routine)()));
    });
}

/// Takes a work, a contestant and the rounds. With no arguments, it lists the works.
fn main() {
    let numbers: Vec<usize> =
        std::env::args().skip(1).map(|word| word.parse().expect("a number")).collect();
    if let [work, contestant, rounds] = numbers[..] {
        println!("{}", choose(work, contestant));
        run(rounds);
    } else {
        Work::ALL.iter().for_each(|work| println!("{}", work.name()));
    }
}

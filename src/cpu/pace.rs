//! Whether a call is worth threads, and how much each takes at a time.
//!
//! Only a clock can tell what a body costs, so a call runs its first elements alone and times them.
//! No result depends on what it finds.

use core::cell::Cell;
use core::time::Duration;
use std::time::Instant;

use super::index::Share;
use crate::batch::BLOCK;

/// From this many elements on, even the cheapest body is worth threads.
const ALWAYS_SHARED: usize = 1 << 18;
/// A thread takes at most this many elements at a time.
const LARGEST_GRAIN: usize = 1 << 14;
/// Several chunks for each thread balance the load where elements differ in cost.
const CHUNKS_PER_THREAD: usize = 8;
/// Less time than this says more of the clock and the cache than of the body.
const SHORTEST_MEASURED: Duration = Duration::from_micros(3);
/// About what it costs to wake the threads and wait for them.
const WORTH_THREADS: Duration = Duration::from_micros(30);
/// A call that proved cheap is repeated untimed for about this long, and at most this often.
const UNTIMED: (Duration, u32) = (Duration::from_micros(50), 64);

/// WebAssembly with no system interface has none, and asking for the time traps.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));
/// What an element is taken to cost where there is no clock.
const GUESSED: Duration = Duration::from_nanos(4);

/// A grain that keeps every element on the calling thread.
pub const ALONE: usize = usize::MAX;

std::thread_local! {
    /// Calls that proved cheap, each with the number of times that it may still go untimed.
    static CHEAP: [Cell<(usize, u32)>; 32] = const { [const { Cell::new((0, 0)) }; 32] };
}

/// Gives `run` up to `most` of the first elements, in order. Returns the rest, and the grain: how
/// many of them stay with one thread. The body's tables have `entries` in all.
#[inline(always)]
pub fn start<'n, F: FnMut(Share<'n>)>(
    all: Share<'n>,
    most: usize,
    entries: usize,
    mut run: F,
) -> (Share<'n>, usize) {
    let len = all.len();
    if len <= BLOCK {
        return (all, ALONE);
    }
    // The address of its code tells one body from another.
    let site = call_with::<F> as *const () as usize;
    let sizes = len.leading_zeros() << 8 | entries.leading_zeros();
    let call = (site ^ (sizes as usize) << 16).wrapping_mul(0x9e37_79b9_7f4a_7c15_u64 as usize);
    let slot = call >> (usize::BITS - 5);
    match CHEAP.with(|cheap| cheap[slot].get()) {
        (known, left @ 1..) if known == call => {
            CHEAP.with(|cheap| cheap[slot].set((call, left - 1)));
            (all, ALONE)
        }
        _ => measure(all, most, &mut |share| call_with(&mut run, share), &mut |times| {
            CHEAP.with(|cheap| cheap[slot].set((call, times)))
        }),
    }
}

#[inline(never)]
fn call_with<'n, F: FnMut(Share<'n>)>(run: &mut F, share: Share<'n>) {
    run(share);
}

fn measure<'n>(
    all: Share<'n>,
    most: usize,
    run: &mut dyn FnMut(Share<'n>),
    allow_untimed: &mut dyn FnMut(u32),
) -> (Share<'n>, usize) {
    let len = all.len();
    let (rest, expected) = if len >= ALWAYS_SHARED {
        (all, WORTH_THREADS)
    } else if HAS_CLOCK {
        let start = Instant::now();
        probe(all, most, run, || start.elapsed())
    } else {
        (all, GUESSED * len as u32)
    };
    if expected < WORTH_THREADS {
        allow_untimed((UNTIMED.0.div_duration_f32(expected) as u32).min(UNTIMED.1));
        return (rest, ALONE);
    }
    let threads = cfg_select! {
        feature = "rayon" => super::pool::threads(),
        _ => 1,
    };
    match threads {
        1 => (rest, ALONE),
        threads => (rest, (len / (CHUNKS_PER_THREAD * threads)).clamp(BLOCK, LARGEST_GRAIN)),
    }
}

/// Runs ever longer chunks until the call proves long. Returns the rest, and the whole call's time.
fn probe<'n>(
    mut rest: Share<'n>,
    most: usize,
    run: &mut dyn FnMut(Share<'n>),
    elapsed: impl Fn() -> Duration,
) -> (Share<'n>, Duration) {
    let len = rest.len();
    let (end, mut done) = (most.min(len) / BLOCK * BLOCK, 0);
    loop {
        // The first elements may be the cheapest, so no chunk is a large part of a long call.
        let chunk = done.clamp(BLOCK, (len / 8).max(256).next_multiple_of(BLOCK)).min(end - done);
        let (first, others) = rest.split_at(chunk);
        run(first);
        (rest, done) = (others, done + chunk);
        let spent = elapsed();
        let expected = spent.mul_f32(len as f32 / done as f32);
        if done == end || (spent >= SHORTEST_MEASURED && expected >= WORTH_THREADS) {
            return (rest, expected);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::index::with_len;
    use super::*;

    /// Returns how many elements run alone before a call is shared, given each one's nanoseconds.
    fn before_sharing(len: usize, cost: impl Fn(usize) -> u64) -> Option<usize> {
        let clock = Cell::new(0);
        with_len(len, |_, all| {
            let mut run = |chunk: Share<'_>| {
                let work: u64 = (chunk.start()..chunk.start() + chunk.len()).map(&cost).sum();
                clock.set(clock.get() + work + 40);
            };
            let (rest, time) = probe(all, len, &mut run, || Duration::from_nanos(clock.get()));
            (time >= WORTH_THREADS).then_some(rest.start())
        })
    }

    #[test]
    fn cost_decides_and_not_length() {
        assert_eq!(before_sharing(16_384, |_| 1), None);
        assert_eq!(before_sharing(17, |_| 100), None);
        assert_eq!(before_sharing(4096, |_| 600), Some(BLOCK));
        assert_eq!(before_sharing(64, |_| 10_000), Some(BLOCK));
        assert_eq!(before_sharing(4096, |i| if i < 1100 { 0 } else { 600 }), Some(1536));
    }
}

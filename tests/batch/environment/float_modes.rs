//! No result depends on a thread's floating-point mode, and every thread keeps its own.

use std::panic::catch_unwind;

use alinea::device::Device;
use alinea::{Real, fuse};

use support::instruction_sets::on_every_instruction_set;
use support::subnormals::{Results, flush, mode, on_device, on_host};

/// Unoptimized, this many elements are worth threads.
const LEN: usize = 9001;

fn results() -> Results {
    let mut all = on_host(LEN).unwrap();
    all.extend(on_device(&Device::cpu(), LEN).unwrap());
    #[cfg(feature = "cuda")]
    all.extend(on_device(&Device::simulated(), 1100).unwrap());
    all
}

fn assert_same(got: &Results, expected: &Results) {
    for ((name, got), (_, expected)) in got.iter().zip(expected) {
        assert!(got == expected, "{name}");
    }
}

/// Runs `work` on a thread that flushes, and still does afterwards.
fn while_flushing<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let flushing = || {
        flush();
        let (before, result) = (mode(), work());
        assert_eq!(mode(), before);
        result
    };
    std::thread::scope(|scope| scope.spawn(flushing).join().unwrap())
}

#[test]
fn a_caller_that_flushes_gets_the_same_bits() {
    let expected = results();
    let total: u32 = (0..LEN as u32).map(|i| i % 11 + 2).sum();
    assert!(expected.contains(&("sum", vec![total; 2])));
    on_every_instruction_set(|| assert_same(&while_flushing(results), &expected));
}

#[test]
fn a_pool_that_flushes_gives_the_same_bits_and_goes_on_flushing() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).start_handler(|_| flush());
    let pool = pool.build().unwrap();
    assert_same(&pool.install(results), &results());
    assert_eq!(pool.broadcast(|_| mode()), [while_flushing(mode); 3]);
}

#[test]
fn the_global_pool_does_not_inherit_the_callers_mode() {
    crate::in_new_process(&[], || {
        let mut x = vec![1.0_f32; 1 << 18];
        while_flushing(|| fuse!(par |mut x| x += 1.0)).unwrap();
        assert_eq!(rayon::broadcast(|_| mode()), [mode(); 3]);
    });
}

#[test]
fn the_mode_comes_back_after_a_panic() {
    fn refuse<T: Real>(x: T) -> T {
        assert!(std::hint::black_box(false), "on purpose");
        x
    }
    let mut x = [1.0_f32; 20];
    assert!(while_flushing(|| catch_unwind(move || fuse!(|mut x| x = refuse(x)))).is_err());
}

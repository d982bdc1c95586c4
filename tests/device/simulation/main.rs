//! Elements that interact, on every instruction set and device, against plain loops.
#![cfg(feature = "batch")]

mod grids;
mod groups;
mod keyed_groups;
mod large;
mod order;
mod periodic;
mod scatter;
mod select;
#[cfg(feature = "cuda")]
mod shortcuts;
mod steady;
mod updates;

use alinea::device::{Device, Error};
use support::devices::{Outcome, is_real_gpu, on_every_device};

/// Returns lengths around those of lanes, warps and tiles. A real GPU also gets one of many tiles.
fn lengths(device: &Device) -> Vec<usize> {
    [0, 1, 37, 300]
        .into_iter()
        .chain([4096, 4097, 300_001].into_iter().filter(|_| is_real_gpu(device)))
        .collect()
}

/// Returns the error of a call, or else that of the next wait.
fn failure<T>(device: &Device, call: Result<T, Error>) -> alinea::batch::Error {
    match call.and_then(|_| device.synchronize()) {
        Err(Error::Batch(error)) => error,
        other => panic!("{other:?} on {device:?}"),
    }
}

#[track_caller]
fn assert_same_bits<E: bytemuck::Pod + std::fmt::Debug>(got: &[E], expected: &[E]) {
    assert_eq!(got.len(), expected.len());
    for (index, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!(
            bytemuck::bytes_of(got) == bytemuck::bytes_of(expected),
            "{got:?}, not {expected:?}, at {index}"
        );
    }
}

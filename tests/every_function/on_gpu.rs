//! Every operation gives the host's bits on a GPU: the outside cases, the decompositions and the
//! elementary functions.

use std::cell::Cell;

use alinea::batch::Batch;
use alinea::cuda::{Error, Gpu};
use alinea::device::Device;
use alinea::{Float, Packed, Real, fuse};
use fastrand::Rng;

use support::catalog::operations::{self, Numbers};
use support::catalog::trials::assert_same_bits;
use support::in_both_widths;
use support::skip_gpu;

thread_local!(static CHOSEN: Cell<usize> = const { Cell::new(0) });

fn run_chosen<T: Real>(arguments: Numbers<T>) -> Numbers<T> {
    (operations::all::<T, Packed>()[CHOSEN.get()].run)(arguments.as_array())
}

/// Each new device records the body again. One kernel of all operations takes minutes to assemble.
fn assert_host_bits<T: Float>(new_gpu: impl Fn() -> Device, count: usize) {
    assert_same_bits::<T>(count, |index, arguments| {
        CHOSEN.set(index);
        let gpu = new_gpu();
        let mut x = gpu.upload(&Batch::<_>::from_slice(arguments)).unwrap();
        let results = fuse!(|mut x| x = run_chosen(x)).and_then(|()| x.to_vec());
        results.unwrap_or_else(|error| panic!("operation {index} on {gpu:?}: {error}"))
    });
}

fn the_recorded_program_has_the_hosts_bits<T: Float>(_: &mut Rng) {
    assert_host_bits::<T>(Device::simulated, 16);
}

fn a_real_gpu_has_the_hosts_bits<T: Float>(_: &mut Rng) {
    match Gpu::new(0) {
        Err(reason @ (Error::NoDriver | Error::NoDevice { .. })) => skip_gpu(reason),
        gpu => {
            let gpu = gpu.unwrap();
            assert_host_bits::<T>(|| Gpu::from_context(gpu.context().unwrap()).into(), 4000);
        }
    }
}

in_both_widths!(the_recorded_program_has_the_hosts_bits, a_real_gpu_has_the_hosts_bits);

#[cfg(feature = "wgpu")]
mod through_wgpu {
    use super::*;

    fn a_shader_has_the_hosts_bits<T: Float>(_: &mut Rng) {
        support::adapters::on_wgpu(|gpu| {
            let count = if support::devices::is_real_gpu(gpu) { 4000 } else { 64 };
            assert_host_bits::<T>(|| gpu.with_launch_limit(usize::MAX), count);
            Ok(())
        });
    }

    in_both_widths!(a_shader_has_the_hosts_bits);
}

//! Every operation gives the host's bits on a GPU: the outside cases, the decompositions and the
//! elementary functions.

use alinea::batch::Batch;
use alinea::cuda::{Error, Gpu};
use alinea::{Float, fuse};
use fastrand::Rng;

use crate::same_bits::{assert_same_bits, run_chosen};
use crate::support::skip_gpu;

fn assert_host_bits<T: Float>(gpu: &Gpu, count: usize) {
    assert_same_bits::<T>(count, |index, arguments| {
        let mut x = gpu.upload(&Batch::<_>::from_slice(arguments)).unwrap();
        let chosen = T::from_i64(index as i64);
        fuse!(|mut x, chosen| x = run_chosen(chosen, x)).unwrap();
        x.to_vec().unwrap()
    });
}

fn the_recorded_program_has_the_hosts_bits<T: Float>(_: &mut Rng) {
    assert_host_bits::<T>(&Gpu::simulated(), 16);
}

fn a_real_gpu_has_the_hosts_bits<T: Float>(_: &mut Rng) {
    match Gpu::new(0) {
        Err(reason @ (Error::NoDriver | Error::NoDevice { .. })) => skip_gpu(reason),
        gpu => assert_host_bits::<T>(&gpu.unwrap(), 4000),
    }
}

in_both_widths!(the_recorded_program_has_the_hosts_bits, a_real_gpu_has_the_hosts_bits);

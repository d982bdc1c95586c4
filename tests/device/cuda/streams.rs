//! Asynchronous copies keep their order with kernels, and with the CPU.

use alinea::batch::{Aos, Blocked, Soa, Storage};
use alinea::cuda::{DeviceBatch, Gpu};
use alinea::number::repeat_while;
use alinea::{Vec3, fuse};

use crate::{Outcome, on_both_gpus, real_gpu};

/// Sends chunks through two buffers, with nothing but the batches to keep the order.
fn pipeline<S: Storage>(gpu: &Gpu) -> Outcome {
    let len = if gpu.context().is_ok() { 200_003 } else { 53 };
    let (up, down) = (gpu.new_stream()?, gpu.new_stream()?);
    let mut buffers = [gpu.zeros::<Vec3, S>(len)?, gpu.zeros(len)?];
    let mut source = gpu.pinned_zeros(len)?;
    let mut results = Vec::new();
    for chunk in 0..6_u8 {
        let buffer = &mut buffers[usize::from(chunk % 2)];
        source.view_mut()?.fill(Vec3::splat(chunk.into()));
        up.upload(&source, buffer)?;
        fuse!(|mut buffer| buffer = buffer * 2.0 + 1.0)?;
        let mut result = gpu.pinned_zeros(len)?;
        down.download(buffer, &mut result)?;
        results.push(result);
    }
    drop((buffers, source));
    for (chunk, result) in (0..6_u8).zip(&results) {
        assert!(result.view()?.iter().all(|v| v == Vec3::splat((2 * chunk + 1).into())));
    }
    Ok(())
}

#[test]
fn a_pipeline_keeps_its_order() {
    on_both_gpus(|gpu| {
        pipeline::<Aos>(gpu).and(pipeline::<Soa>(gpu)).and(pipeline::<Blocked>(gpu))
    });
}

/// Keeps one warp busy for some tenths of a second, and leaves `2^24` in each element.
fn count_slowly(counter: &mut DeviceBatch<f32>) -> Outcome {
    fuse!(|mut counter| counter = repeat_while(1 << 24, counter, |x| x.cmpge(0.0), |x| x + 1.0))
}

#[test]
fn slow_kernels_hold_up_only_the_copies_of_their_own_batches() -> Outcome {
    let Some(gpu) = real_gpu() else { return Ok(()) };
    // Other tests' threads may wait for the whole device, and would hold this one up meanwhile.
    if !crate::is_alone() {
        crate::run_alone(&[]);
        return Ok(());
    }
    let stream = gpu.new_stream()?;
    let (mut counter, other) = (gpu.zeros(1)?, gpu.zeros::<f32, Soa>(1)?);
    let [mut first, mut second] = [gpu.pinned_zeros(1)?, gpu.pinned_zeros(1)?];
    count_slowly(&mut counter)?;
    let kernel_is_done = gpu.stream()?.record_event(None)?;
    stream.download(&other, &mut first)?;
    stream.synchronize()?;
    assert!(!kernel_is_done.is_complete(), "the copy waited for the kernel");

    stream.download(&counter, &mut second)?;
    fuse!(|mut counter| counter = -counter)?;
    drop(counter);
    std::mem::forget(stream);
    assert_eq!(second.view()?.get(0), Some(16_777_216.0));
    Ok(())
}

//! Memory shared with kernels written by hand, and with cudarc.

use alinea::batch::{self, Aos, Blocked, Soa, Storage};
use alinea::cuda::cudarc::driver::{CudaContext, CudaFunction, LaunchConfig, PushKernelArg};
use alinea::cuda::cudarc::nvrtc;
use alinea::cuda::{Error, Gpu, HEADER, KernelView};
use alinea::{AlignedMat3, Vec3, fuse};

use crate::{Outcome, random, real_gpu, upload};
use support::elements::assert_same;

fn smooth<S: Storage>(gpu: &Gpu, kernel: &CudaFunction) -> Outcome {
    let points = random::<Vec3>(1, 305);
    let (source, mut target) = (upload::<S, _>(gpu, &points)?, gpu.zeros::<Vec3, S>(300)?);
    {
        let (out, input) = (target.view_mut().lend_mut(), source.slice(5..)?.lend());
        let shape =
            LaunchConfig { grid_dim: (3, 1, 1), block_dim: (128, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: the kernel takes two views of one length, and stays within them.
        unsafe { gpu.stream()?.launch_builder(kernel).arg(&*out).arg(&*input).launch(shape) }?;
    }
    let midpoint =
        |block: &[Vec3], i: usize| (block[i] + block[(i + 1).min(block.len() - 1)]) * 0.5;
    let blocks = points[5..].chunks(128);
    let expected = blocks.flat_map(|block| (0..block.len()).map(move |i| midpoint(block, i)));
    assert_same(&target.to_vec()?, &expected.collect::<Vec<_>>());
    Ok(())
}

#[test]
fn a_cuda_kernel_reads_and_writes_every_storage() -> Outcome {
    assert_eq!(size_of::<KernelView<Vec3>>(), 56);
    // SAFETY: this only loads NVIDIA's library, if there is one.
    if !unsafe { nvrtc::sys::is_culib_present() } {
        support::skip("NVRTC is not on the library path");
        return Ok(());
    }
    let ptx = nvrtc::compile_ptx([HEADER, include_str!("smooth.cu")].concat()).unwrap();
    let Some(gpu) = real_gpu() else { return Ok(()) };
    let kernel = gpu.context()?.load_module(ptx)?.load_function("smooth")?;
    smooth::<Aos>(&gpu, &kernel).and(smooth::<Soa>(&gpu, &kernel))?;
    smooth::<Blocked>(&gpu, &kernel)
}

fn transpose_by_hand<S: Storage>() -> Outcome {
    let mut expected = random::<AlignedMat3>(2, 50);
    let mut batch = upload::<S, _>(&Gpu::simulated(), &expected)?;
    let view = batch.slice_mut(13..47)?.lend_mut();
    // SAFETY: a simulated GPU's memory is the CPU's, and nothing else uses it.
    unsafe {
        (0..view.len()).for_each(|i| view.set(i, view.get(i).unwrap().transpose()));
        assert_eq!(view.get(view.len()), None);
    }
    drop(view);
    expected[13..47].iter_mut().for_each(|m| *m = m.transpose());
    assert_same(&batch.to_vec()?, &expected);
    Ok(())
}

#[test]
fn the_view_for_rust_kernels_finds_every_element() -> Outcome {
    transpose_by_hand::<Aos>().and(transpose_by_hand::<Soa>()).and(transpose_by_hand::<Blocked>())
}

#[test]
fn cudarc_slices_and_batches_borrow_each_other() -> Outcome {
    let Some(gpu) = real_gpu() else { return Ok(()) };
    let side = gpu.context()?.new_stream()?;
    let input = side.clone_htod(&[1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    let mut output = side.alloc_zeros::<Vec3>(2)?;
    let (v, mut out) =
        (gpu.borrow::<Vec3, Aos>(&input, 2)?, gpu.borrow_mut::<Vec3, Aos>(&mut output, 2)?);
    fuse!(|mut out, v| out = v.zyx())?;
    assert_eq!(side.clone_dtoh(&output)?, [Vec3::new(3.0, 2.0, 1.0), Vec3::new(6.0, 5.0, 4.0)]);

    let mut batch = gpu.zeros::<Vec3, Aos>(2)?;
    side.memcpy_dtod(&input, &mut batch.as_cuda_view_mut()?)?;
    assert_eq!(fuse! { sum |batch| batch }?, Vec3::new(5.0, 7.0, 9.0));

    let too_short = batch::Error::OutOfBounds { needed: 36, available: 24 };
    assert_eq!(gpu.borrow::<Vec3, Aos>(&input, 3).unwrap_err(), too_short.into());
    let foreign = CudaContext::new(0)?.default_stream().alloc_zeros::<f32>(1)?;
    assert_eq!(gpu.borrow::<f32, Aos>(&foreign, 1).unwrap_err(), Error::TwoDevices);
    let (adopted, twin) =
        (Gpu::from_context(foreign.context()), Gpu::new(0)?.upload(&[Vec3::X; 2])?);
    assert_eq!(adopted.borrow::<f32, Aos>(&foreign, 1)?.to_vec()?, [0.0]);
    fuse!(|mut batch, twin| batch += twin)
}

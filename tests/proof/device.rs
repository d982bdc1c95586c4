//! Verifying a layout on a GPU.

use alinea::cuda::{Error, Gpu};
use alinea::layout::{GpuLayout, Rules, SourceError};
use alinea::*;

use crate::{Particle, has_nvrtc, structs, support};

structs! {
    Inner { r#class: u8, wide: AlignedDVec4, long: AlignedI64Vec3, bytes: [I8Vec3; 2] }
    #[repr(align(128))]
    Mixed {
        tag: u16,
        #[gpu_layout(padding)] _pad: [u8; 5],
        inner: [[Inner; 2]; 5],
        pair: AlignedVec2,
        pose: AlignedDAffine3,
        covariance: Matrix<f32, 9, 9>,
        wrapped: [AlignTo<Mat3, 64>; 2],
        frustum: geometry::Frustum,
    }
}

fn verify_each(gpu: &Gpu) -> Vec<Result<(), SourceError>> {
    vec![
        gpu.verify_layout::<Particle>(),
        gpu.verify_layout::<Mixed>(),
        gpu.verify_layout::<[Vec3; 1000]>(),
        gpu.verify_layout::<u8>(),
        #[cfg(feature = "half")]
        gpu.verify_layout::<[AlignedF16Vec2; 2]>(),
    ]
}

#[test]
fn the_device_reads_what_rust_wrote() {
    let gpu = match Gpu::new(0) {
        Ok(gpu) => gpu,
        Err(error) => return support::say_skipped(&error.to_string()),
    };
    if has_nvrtc() {
        verify_each(&gpu).into_iter().for_each(Result::unwrap);
    }
}

#[test]
fn the_kernels_compile_without_a_device() {
    if has_nvrtc() {
        for result in verify_each(&Gpu::simulated()) {
            assert_eq!(result, Err(SourceError::Unavailable(Error::Simulated.to_string())));
        }
    }
}

#[test]
fn a_mismatch_never_reaches_the_device() {
    structs!(
        #[repr(packed)]
        Shifted { tag: u8, value: f32 }
    );
    let mismatch = Shifted::check(Rules::Cuda).unwrap_err();
    assert_eq!(Gpu::simulated().verify_layout::<Shifted>(), Err(mismatch.into()));
}

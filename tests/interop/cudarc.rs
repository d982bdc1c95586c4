//! cudarc takes alinea's types as they are.

use alinea::*;
use cudarc::driver::{CudaStream, DeviceRepr, ValidAsZeroBits};
use std::sync::Arc;

use crate::counting;

fn assert_round_trip<V>(stream: &Arc<CudaStream>, value: V)
where
    V: DeviceRepr + ValidAsZeroBits + bytemuck::Pod + PartialEq + core::fmt::Debug,
{
    let mut on_device = stream.alloc_zeros::<V>(2).unwrap();
    stream.memcpy_htod(&[value][..], &mut on_device.slice_mut(1..)).unwrap();
    assert_eq!(stream.clone_dtoh(&on_device).unwrap(), [V::zeroed(), value]);
}

/// Without a GPU this still shows that the traits are there, by compiling.
#[test]
fn values_travel_to_the_device_and_back() {
    let stream = match cuda::Gpu::new(0) {
        Ok(gpu) => gpu.stream().unwrap().clone(),
        Err(error) => return support::skip_gpu(error),
    };
    assert_round_trip(&stream, vec3(1.0, 2.0, 3.0).to_f16());
    assert_round_trip(&stream, aligned_vec4(1.0, 2.0, 3.0, 4.0).to_f16());
    assert_round_trip(&stream, vec3(1.0, 2.0, 3.0));
    assert_round_trip(&stream, aligned_i8vec3(1, 2, 3));
    assert_round_trip(&stream, AlignedDMat3::from_cols_array(&counting()));
    assert_round_trip(&stream, quat(1.0, 2.0, 3.0, 4.0));
    assert_round_trip(&stream, Affine3::from_cols_array(&counting()));
    assert_round_trip(&stream, AlignTo::<Vec3, 64>::new(vec3(1.0, 2.0, 3.0)));
}

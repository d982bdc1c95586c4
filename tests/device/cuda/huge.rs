//! Sizes past 32 bits. These need 7 GB on the GPU.

use alinea::batch::{self, Aos, Blocked, Soa, Storage};
use alinea::cuda::Gpu;
use alinea::{UVec3, Vector, fuse};

use crate::{Outcome, real_gpu};

#[test]
fn more_than_2_to_the_32_elements() -> Outcome {
    let Some(gpu) = real_gpu() else { return Ok(()) };
    let len = (1 << 32) + 77;
    let (mut bytes, mut mask) = (gpu.zeros::<u8, Aos>(len)?, gpu.zero_mask(len)?);
    fuse!(|mut bytes| bytes += 3)?;
    bytes.slice_mut(len - 5..)?.fill(9)?;
    fuse!(|mut mask, bytes| mask = bytes.cmpeq(3))?;
    assert_eq!(mask.count_ones()?, len - 5);
    assert_eq!(fuse! { sum |bytes| bytes.cast::<u64>() }?, 3 * len as u64 + 30);
    assert_eq!(bytes.slice(len - 6..)?.to_vec()?, [3, 9, 9, 9, 9, 9]);

    let places = gpu.upload(&[len as u64 - 1, len as u64, 76])?;
    assert_eq!(fuse!(sum |places, table bytes| bytes.gather(places, 100))?, 9 + 100 + 3);
    let failure =
        fuse!(|bytes, table places| _ = places[bytes as usize / 2]).and(gpu.synchronize());
    let lowest =
        batch::Error::IndexOutOfRange { table: "places", element: len - 5, index: 4, len: 3 };
    assert_eq!(failure, Err(lowest.into()));
    let refusal = fuse!(|mut bytes, index i| bytes = i.cast::<u8>());
    assert_eq!(refusal, Err(batch::Error::TooManyToIndex { len }.into()));
    Ok(())
}

fn many_bytes<S: Storage>(gpu: &Gpu) -> Outcome {
    let len = (1 << 29) + 45;
    let mut v = gpu.zeros::<UVec3, S>(len as usize)?;
    fuse!(|mut v, index i| v = Vector::from([i, i + 1, !i]))?;
    let wrong: u32 = fuse!(max |v, index i| (v.x ^ i) | (v.y ^ (i + 1)) | (v.z ^ !i))?;
    assert_eq!(wrong, 0);
    let last: Vec<_> = (len - 50..len).map(|i| UVec3::new(i, i + 1, !i)).collect();
    assert_eq!(v.slice(len as usize - 50..)?.to_vec()?, last);
    Ok(())
}

#[test]
fn more_than_2_to_the_32_bytes_in_every_storage() -> Outcome {
    let Some(gpu) = real_gpu() else { return Ok(()) };
    many_bytes::<Aos>(&gpu).and(many_bytes::<Soa>(&gpu)).and(many_bytes::<Blocked>(&gpu))
}

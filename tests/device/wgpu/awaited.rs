//! The forms that do not block.

use alinea::batch::{Batch, BitMask, Blocked, Soa};
use alinea::device::Device;
use alinea::{Vec3, fuse};
use support::adapters::pollster::block_on;
use support::devices::on_every_device;

use crate::{Outcome, with_host};

#[test]
fn a_future_gives_the_data_as_it_was_at_the_call() {
    on_every_device(|device| {
        let points: Vec<_> = (0..100).map(|i| Vec3::splat(i as f32)).collect();
        let (mut p, mut mask) =
            (device.upload(&Batch::<_, Blocked>::from_slice(&points))?, device.zero_mask(100)?);
        fuse!(|mut mask, p| mask = p.x > 70.0)?;
        let (all, range, bits) =
            (p.download_async(), p.slice(17..40)?.to_vec_async(), mask.download_async());
        let most = fuse!(later max |p| p)?.wait_async();
        fuse!(|mut p| p = -p)?;
        drop((p, mask));
        assert_eq!(block_on(most)?, points[99]);
        assert_eq!(std::thread::spawn(|| block_on(range)).join().unwrap()?, points[17..40]);
        assert_eq!(block_on(all)?.to_vec(), points);
        assert_eq!(block_on(bits)?, (0..100).map(|i| i > 70).collect::<BitMask>());
        assert_eq!(block_on(device.zeros::<u8, Soa>(0)?.to_vec_async())?, [0_u8; 0]);
        block_on(device.synchronize_async())
    });
}

fn fail(device: &Device) -> Result<alinea::device::DeviceBatch<u32>, alinea::device::Error> {
    let (mut out, list) = (device.zeros::<u32, Soa>(9)?, device.upload(&[5_u32; 7])?);
    fuse!(|mut out, index i, table list| out = list[i as usize]).map(|()| out)
}

#[test]
fn a_failure_arrives_through_every_future() {
    with_host(|host| -> Outcome {
        let (expected, out) = (fail(&Device::cpu()).unwrap_err(), fail(&host.device)?);
        assert_eq!(block_on(host.device.synchronize_async()), Err(expected));
        assert_eq!(block_on(out.to_vec_async()), Err(expected));
        assert_eq!(block_on(fuse!(later sum |out| out)?.wait_async()), Err(expected));
        block_on(host.device.synchronize_async())
    });
}

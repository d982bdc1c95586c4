//! What wgpu refuses or loses is an error, and never a panic or a zero.

use alinea::batch::{self, Aos};
use alinea::device::{Device, Error, Subnormals};
use alinea::fuse;
use support::adapters::pollster::block_on;
use wgpu::BufferUsages as Usage;

use crate::{Host, wgpu, with_host};

#[test]
fn a_lost_device_fails_every_read_and_later_call() {
    with_host(|Host { gpu, queue, device }| {
        let mut x = device.upload(&[1.0_f32; 100])?;
        fuse!(|mut x| x += 1.0)?;
        gpu.destroy();
        let lost = x.to_vec().unwrap_err();
        assert!(matches!(lost, Error::Wgpu(_)), "{lost}");
        assert_eq!(
            [fuse!(|mut x| x += 1.0), device.synchronize(), device.upload(&[1]).map(drop)],
            [Err(lost); 3]
        );
        assert_eq!(block_on(x.to_vec_async()), Err(lost));
        assert!(matches!(Device::from_wgpu(gpu, queue, Subnormals::Keep), Err(Error::Wgpu(_))));
        Ok(())
    });
}

#[test]
fn a_buffer_that_cannot_serve_is_refused_and_the_device_goes_on() {
    with_host(|host| {
        let (device, refusal) =
            (&host.device, |outcome: Result<(), Error>| outcome.unwrap_err().to_string());
        let (vertices, storage) =
            (host.buffer(&[1; 4], Usage::VERTEX), host.buffer(&[1; 4], Usage::STORAGE));
        assert!(
            refusal(device.borrow_wgpu::<u32, Aos>(&vertices, 4).map(drop)).contains("`STORAGE`")
        );
        let too_short = batch::Error::OutOfBounds { needed: 20, available: 16 };
        assert_eq!(device.borrow_wgpu::<u32, Aos>(&storage, 5).map(drop), Err(too_short.into()));
        let mut own = device.borrow_wgpu_mut::<u32, Aos>(&storage, 4)?;
        assert!(refusal(own.view().to_vec().map(drop)).contains("`COPY_SRC`"));
        assert!(refusal(own.upload_from([2; 4][..].into())).contains("`COPY_DST`"));
        assert_eq!(fuse!(sum | own | own)?, 4);

        storage.destroy();
        assert!(refusal(fuse!(|mut own| own += 1)).contains("destroyed"));
        assert_eq!(
            Device::cpu().borrow_wgpu::<u32, Aos>(&storage, 4).map(drop),
            Err(Error::OtherDriver)
        );
        assert_eq!(device.upload(&[7_u8])?.to_vec()?, [7]);
        Ok(())
    });
}

#[test]
fn two_devices_do_not_mix() {
    with_host(|host| {
        let other = Host::new().unwrap();
        let (mut x, y) = (host.device.upload(&[1_u32])?, other.device.upload(&[1_u32])?);
        assert_eq!(fuse!(|mut x, y| x += y), Err(Error::TwoDevices));
        assert_eq!(x.wgpu_buffer(&other.gpu).map(drop), Err(Error::TwoDevices));
        let foreign = other.buffer(&[1], Usage::STORAGE);
        let y = host.device.borrow_wgpu::<u32, Aos>(&foreign, 1)?;
        assert!(matches!(fuse!(|mut x, y| x += y), Err(Error::Wgpu(_))));
        #[cfg(feature = "cuda")]
        assert_eq!(
            alinea::cuda::Gpu::try_from(host.device.clone()).map(drop),
            Err(Error::OtherDriver)
        );
        assert_eq!(x.to_vec()?, [1]);
        Ok(())
    });
}

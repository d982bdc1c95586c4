//! Every shape of element, in every storage, whole and in ranges.

use alinea::batch::{Aos, Batch, Blocked, Numeric, Padding, Soa, Storage};
use alinea::device::Device;
use alinea::*;

use crate::{Outcome, on_every_driver, random, upload};
use support::elements::assert_same;

/// Copies ranges from `S` to `T`, and checks the elements in and around them.
fn copy_ranges<E: Numeric, S: Storage, T: Storage>(gpu: &Device) -> Outcome {
    let len = (20_000 / size_of::<E>()).clamp(75, 600);
    let (source, before) = (random::<E>(1, len), random::<E>(2, len));
    let on_device = upload::<S, E>(gpu, &source)?;
    for (from, to, count) in [(0, 0, len), (3, 21, len - 30), (16, 1, 33), (5, 7, 1), (9, 9, 0)] {
        let mut target = upload::<T, E>(gpu, &before)?;
        target.slice_mut(to..to + count)?.copy_from(on_device.slice(from..from + count)?)?;
        let mut expected = before.clone();
        expected[to..to + count].copy_from_slice(&source[from..from + count]);
        let bytes = |elements: &[E]| bytemuck::cast_slice::<E, u8>(elements).to_vec();
        assert!(bytes(&target.to_vec()?) == bytes(&expected), "{count} from {from} to {to}");
    }
    Ok(())
}

fn through_every_storage<E: Numeric>(gpu: &Device) -> Outcome {
    copy_ranges::<E, Aos, Soa>(gpu)?;
    copy_ranges::<E, Soa, Blocked>(gpu)?;
    copy_ranges::<E, Blocked, Aos>(gpu)
}

#[test]
fn small_elements_convert_between_storages() {
    on_every_driver(|gpu| {
        through_every_storage::<f32>(gpu)?;
        through_every_storage::<Vec3>(gpu)?;
        through_every_storage::<AlignedVec3>(gpu)?;
        through_every_storage::<U8Vec3>(gpu)?;
        copy_ranges::<Vector<i8, 16>, Aos, Aos>(gpu)?;
        copy_ranges::<I16Vec3, Aos, Aos>(gpu)?;
        copy_ranges::<DVec3, Aos, Aos>(gpu)
    });
}

#[test]
fn wide_elements_convert_between_storages() {
    on_every_driver(|gpu| {
        through_every_storage::<AlignedMat3>(gpu)?;
        copy_ranges::<Mat4, Aos, Aos>(gpu)?;
        copy_ranges::<AlignTo<Vec3, 32>, Aos, Aos>(gpu)?;
        copy_ranges::<Matrix<f64, 6, 6>, Aos, Aos>(gpu)?;
        assert!(gpu.last_kernel().unwrap().shared_memory() > 0);
        Ok(())
    });
}

#[test]
fn an_element_too_large_for_shared_memory_is_read_in_place() {
    on_every_driver(|gpu| {
        let elements = random::<Vector<f64, 200>>(3, 70);
        assert_same(&gpu.upload(&elements)?.to_batch::<Aos>()?.to_vec()?, &elements);
        assert_eq!(gpu.last_kernel().unwrap().shared_memory(), 0);
        Ok(())
    });
}

fn products<S: Storage>(gpu: &Device) -> Outcome {
    let (m, v) = (random::<Matrix<f64, 9, 9>>(4, 101), random::<Vector<f64, 9>>(5, 101));
    let expected: Vec<_> = m.iter().zip(&v).map(|(&m, &v)| m * v).collect();
    let (m, mut v) = (upload::<S, _>(gpu, &m)?, upload::<S, _>(gpu, &v)?);
    fuse!(|mut v, m| v = m * v)?;
    assert_same(&v.to_vec()?, &expected);
    Ok(())
}

#[test]
fn a_9x9_product_has_the_same_bits_in_every_storage() {
    on_every_driver(|gpu| {
        products::<Aos>(gpu).and(products::<Soa>(gpu)).and(products::<Blocked>(gpu))
    });
}

fn padded<S: Storage>(gpu: &Device, padding: Padding) -> Outcome {
    let elements = random::<Vec3>(6, 77);
    let mut host = Batch::<Vec3, S>::with_padding(elements.len(), padding)?;
    host.extend_from_slice(&elements);
    let mut device = gpu.upload(&host)?;
    assert_eq!(device.strides(), host.strides());
    fuse!(|mut device| device = device.zxy())?;
    fuse!(|mut host| host = host.zxy())?;
    let back = device.download()?;
    assert_eq!((back.strides(), back.as_bytes()), (host.strides(), host.as_bytes()));

    device.slice_mut(19..60)?.upload_from(host.slice(2..43)?)?;
    assert_same(&device.slice(19..60)?.to_vec()?, &host.to_vec()[2..43]);
    assert_same(&device.slice(..19)?.download()?.to_vec(), &host.to_vec()[..19]);
    assert_same(&device.slice(60..)?.to_vec()?, &host.to_vec()[60..]);
    Ok(())
}

#[test]
fn padding_and_ranges_survive_the_trip() {
    on_every_driver(|gpu| {
        padded::<Aos>(gpu, Padding::NONE)?;
        padded::<Soa>(gpu, Padding::columns(300))?;
        padded::<Blocked>(gpu, Padding::default())?;
        padded::<Blocked>(gpu, Padding { between_columns: Some(16), between_blocks: 48 })
    });
}

#[test]
fn a_store_puts_zero_in_aligned_padding() {
    on_every_driver(|gpu| {
        let dirty: Vec<AlignedMat3> = bytemuck::pod_collect_to_vec(&[1.0_f32; 12 * 70]);
        let mut m = gpu.upload(&dirty)?;
        fuse!(|mut m| m[1].y += 1.0)?;
        let expected = [1.0, 1.0, 1.0, 0.0, 1.0, 2.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0].repeat(70);
        assert_eq!(bytemuck::cast_slice::<_, f32>(&m.to_vec()?), expected);
        Ok(())
    });
}

#[test]
fn new_batches_are_zero_and_halves_can_meet_in_one_body() {
    on_every_driver(|gpu| {
        let mut batch = gpu.zeros::<Vec2, Blocked>(42)?;
        assert_eq!(batch.to_vec()?, [Vec2::ZERO; 42]);
        let (mut low, mut high) = batch.view_mut().split_at(21)?;
        low.fill(Vec2::X)?;
        fuse!(|mut low, mut high| (low, high) = (high + 2.0, low))?;
        assert_eq!(batch.to_vec()?, [[Vec2::splat(2.0); 21], [Vec2::X; 21]].concat());
        assert_eq!(gpu.zeros::<Vec3, Soa>(0)?.to_batch::<Aos>()?.to_vec()?, []);
        Ok(())
    });
}

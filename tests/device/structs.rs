//! Structs on a device.
#![forbid(unsafe_code)]

use alinea::batch::{Aos, Batch, Blocked, Soa, Storage, fields};
use alinea::device::Device;
use alinea::fuse;

use support::devices::{Outcome, on_every_device, on_every_driver};
use support::gpus::count;
use support::structs::*;

/// Reads, writes, broadcasts and gathers whole elements, from ranges that start no block.
fn moves<E: Sample, S: Storage>(gpu: &Device) -> Outcome {
    let (start, other, one) = (E::many(1), E::many(2), E::many(3)[0]);
    let mut expected = start.clone();
    for (i, element) in expected[5..].iter_mut().enumerate().filter(|(i, _)| i % 3 > 0) {
        *element = other.get(2 * i + 1).copied().unwrap_or(one);
    }
    let rows = gpu.upload(&Batch::<E, S>::from_slice(&other))?;
    let mut batch = gpu.upload(&Batch::<E, S>::from_slice(&start))?;
    let (mut part, rows) = (batch.slice_mut(5..)?, rows.slice(1..)?);
    fuse!(|mut part, table rows, one, index i| {
        part = (i % 3).cmpeq(0).select(part, rows.gather(i * 2, one));
    })?;
    assert_eq!(batch.to_vec()?, expected);
    assert_eq!(batch.slice(19..)?.to_vec()?, expected[19..]);
    assert_eq!(batch.to_batch::<Aos>()?.to_vec()?, expected);
    Ok(())
}

macro_rules! in_every_storage {
    ($($name:ident: $E:ty),+) => {$(
        #[test]
        fn $name() {
            on_every_device(|gpu| {
                moves::<$E, Aos>(gpu).and(moves::<$E, Soa>(gpu)).and(moves::<$E, Blocked>(gpu))
            });
        }
    )+};
}
in_every_storage! {
    words_of_two_kinds: Particle,
    words_and_bytes: Instance,
    narrow_fields: Narrow,
    less_than_a_word: Pair<i8>,
    nested_arrays_and_gaps: Nested<2>
}

#[test]
fn narrow_fields_keep_their_sign() {
    on_every_driver(|gpu| {
        let narrow = Narrow::many(6);
        let total: i32 =
            narrow.iter().map(|n| i32::from(n.0) + i32::from(n.1) + i32::from(n.2)).sum();
        let n = gpu.upload(&narrow)?;
        assert_eq!(
            fuse!(sum | n | n.0.cast::<i32>() + n.1.cast::<i32>() + n.2.cast::<i32>())?,
            total
        );
        Ok(())
    });
}

#[test]
fn soa_moves_only_the_fields_that_a_body_uses() {
    on_every_driver(|gpu| {
        let mut p = gpu.upload(&Batch::<_, Soa>::from_slice(&Particle::many(4)))?;
        fuse!(|mut p| p.mass = p.position.x + p.bounces.cast::<f32>())?;
        let Some(gpu) = &support::gpus::as_cuda(gpu) else { return Ok(()) };
        let stores = count(gpu, "st.global");
        assert_eq!((count(gpu, "st.global.f32"), count(gpu, "ld.global")), (stores, 2 * stores));
        Ok(())
    });
}

#[test]
fn gaps_reach_the_gpu_as_zeros() {
    on_every_driver(|gpu| {
        let dirty = alinea::batch::View::<Pair<f64, u32>, _>::from_bytes(&[0x3F; 64], 0, 16, 4)?;
        let pairs: Vec<_> = dirty.iter().collect();
        let batch = gpu.upload(&pairs)?.download()?;
        assert_eq!(batch.as_bytes().iter().filter(|&&byte| byte == 0).count(), 4 * 4);
        Ok(())
    });
}

macro_rules! views_fields {
    ($gpu:ident, $S:ty) => {{
        let (mut expected, other) = (Gapped::many(7), Batch::<_, $S>::from_slice(&Gapped::many(8)));
        let mut batch = $gpu.upload(&Batch::<_, $S>::from_slice(&expected))?;
        let (mut time, level) = fields!(mut batch.slice_mut(7..)?, Gapped { time, level });
        fuse!(|mut time, level| time.x = level.cast::<f64>())?;
        expected[7..].iter_mut().for_each(|gapped| gapped.time.x = gapped.level.into());
        // The two have equal strides, but the bytes between are other fields.
        fields!(mut batch, Gapped { flag }).upload_from(fields!(other, Gapped { flag }))?;
        expected.iter_mut().zip(&other).for_each(|(gapped, other)| gapped.flag = other.flag);
        assert_eq!(batch.to_vec()?, expected);
        assert_eq!(fields!(batch, Gapped { id }).to_vec()?[50], expected[50].id);
    }};
}

#[test]
fn a_field_is_a_view() {
    on_every_device(|gpu| {
        views_fields!(gpu, Soa);
        views_fields!(gpu, Blocked);
        Ok(())
    });
}

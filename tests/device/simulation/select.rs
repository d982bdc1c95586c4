//! `take`, `filter`, prefix sums, changes of length, and where a minimum lies.

use alinea::batch::{Aos, Batch, BitMask, Blocked, Error, Soa, Storage};
use alinea::device::Device;
use alinea::{Element, Vec3, fuse};

use crate::{Outcome, assert_same_bits, failure, lengths, on_every_device};

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Instance {
    place: Vec3,
    tag: u8,
    age: f64,
}

fn instances(len: usize) -> Vec<Instance> {
    (0..len)
        .map(|i| Instance { place: Vec3::splat(i as f32), tag: i as u8, age: -(i as f64) })
        .collect()
}

fn select<S: Storage>(device: &Device) -> Outcome {
    for len in lengths(device) {
        let (all, mut random) = (instances(len), fastrand::Rng::with_seed(len as u64));
        let (host, indices) =
            (Batch::<_, S>::from_slice(&all), (0..len * 3 / 2).map(|_| random.u32(..len as u32)));
        let indices: Vec<_> = indices.collect();
        let taken: Vec<_> = indices.iter().map(|&index| all[index as usize]).collect();
        assert!(host.take(&indices)?.to_vec() == taken);
        assert!(device.upload(&host)?.take(&device.upload(&indices)?)?.to_vec()? == taken);

        for share in [0.0, 0.02, 0.6, 1.0] {
            let bits: BitMask = (0..len).map(|_| random.f32() < share).collect();
            let kept: Vec<_> = bits.iter_ones().map(|index| all[index]).collect();
            let (mut batch, mask) = (device.upload(&host)?, device.upload(&bits)?);
            assert!(batch.filter(&mask)?.to_vec()? == kept);
            batch.retain(&mask)?;
            assert!(batch.to_vec()? == kept && batch.capacity() == len);
        }
    }
    Ok(())
}

#[test]
fn take_filter_and_retain_keep_the_order() {
    on_every_device(|device| select::<Soa>(device).and_then(|()| select::<Aos>(device)));
}

#[test]
fn wrong_indices_and_masks_are_refused() {
    on_every_device(|device| {
        let (mut batch, indices) = (device.upload(&[1.0, 2.0])?, device.upload(&[1, 2])?);
        assert_eq!(
            failure(device, batch.take(&indices)),
            Error::IndexOutOfRange { table: "source", element: 1, index: 2, len: 2 }
        );
        let unequal = Error::UnequalLengths { names: ["batch", "mask"], lengths: [2, 3] };
        assert_eq!(batch.retain(&device.zero_mask(3)?), Err(unequal.into()));
        assert_eq!(batch.to_vec()?, [1.0, 2.0]);
        Ok(())
    });
    let (batch, mut target) = (Batch::<f32>::from([1.0]), Batch::<f32>::from([7.0]));
    assert!(batch.take_into([0, 1], &mut target).is_err() && target.to_vec() == [7.0]);
}

#[test]
fn a_device_batch_changes_its_length() {
    on_every_device(|device| {
        let (all, mut batch) = (instances(70), device.zeros::<Instance, Blocked>(0)?);
        batch.extend_from(device.upload(&all)?.view())?;
        batch.truncate(33);
        batch.resize(35, all[1])?;
        batch.extend_from(device.upload(&all)?.slice(5..)?)?;
        let expected = [&all[..33], &[all[1]; 2], &all[5..]].concat();
        assert_eq!(batch.to_vec()?, expected);
        assert!(batch.resize(usize::MAX / 64, all[0]).is_err());
        batch.shrink_to_fit()?;
        assert_eq!((batch.to_vec()?, batch.capacity()), (expected, 100));
        Ok(())
    });
}

#[test]
fn integer_prefix_sums_are_those_of_the_plain_loop() {
    fn running(terms: &[i32]) -> Vec<i32> {
        let (mut sum, mut sums) = (0, vec![0]);
        for &term in terms {
            sum += term;
            sums.push(sum);
        }
        sums
    }
    on_every_device(|device| {
        for len in lengths(device).into_iter().chain([16, 256]) {
            let mut random = fastrand::Rng::with_seed(len as u64);
            let integers: Vec<_> = (0..len).map(|_| random.i32(-999..999)).collect();
            assert_same_bits(
                &device.upload(&integers)?.prefix_sums()?.to_vec()?,
                &running(&integers),
            );
        }
        let call = device.upload(&[200_u8, 55, 1])?.prefix_sums();
        assert_eq!(failure(device, call), Error::SumOverflow { integer: "u8" });
        let call = device.upload(&[i32::MIN, -1, 1])?.prefix_sums();
        let read = call.and_then(|sums| sums.to_vec());
        assert_eq!(read, Err(Error::SumOverflow { integer: "i32" }.into()));
        Ok(())
    });
}

/// Returns multiples of 2^-24 below 1, a third of them zero. An `f64` adds them exactly.
fn fractions(len: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    let fraction = |_| (random.u32(..1 << 24) * random.u32(..3).min(1)) as f32 / (1 << 24) as f32;
    (0..len).map(fraction).collect()
}

#[test]
fn float_prefix_sums_stay_near_the_exact_ones_and_never_fall() -> Result<(), Error> {
    for terms in [vec![0.1_f32; 1_100_000], fractions(1_100_000)] {
        let sums = Batch::<_, Soa>::from_slice(&terms).prefix_sums()?.to_vec();
        let mut exact = 0.0;
        for (&term, pair) in terms.iter().zip(sums.windows(2)) {
            exact += f64::from(term);
            assert!((f64::from(pair[1]) - exact).abs() <= 8.0 * f64::from(f32::EPSILON) * exact);
            assert!(if term == 0.0 { pair[1] == pair[0] } else { pair[1] >= pair[0] }, "{pair:?}");
        }
        assert_eq!((sums[0].to_bits(), sums.len()), (0, terms.len() + 1));
    }
    Ok(())
}

#[test]
fn float_prefix_sums_have_the_same_bits_on_every_device() {
    on_every_device(|device| {
        for len in lengths(device).into_iter().chain([15, 16, 17, 255, 256, 4096 + 273]) {
            let terms: Vec<_> = fractions(len).iter().map(|x| -(x - 0.4) * x.powi(9)).collect();
            let expected = Batch::<_, Soa>::from_slice(&terms).prefix_sums()?.to_vec();
            assert_same_bits(&device.upload(&terms)?.prefix_sums()?.to_vec()?, &expected);

            let wide: Batch<f64, Blocked> = terms.iter().map(|&x| f64::from(x) / 3.0).collect();
            let sums = device.upload(&wide)?.slice(len / 9..)?.prefix_sums()?;
            let expected = wide.slice(len / 9..)?.prefix_sums::<Aos>()?;
            assert_same_bits(&sums.to_vec()?, &expected.to_vec());
        }
        #[cfg(feature = "cuda")]
        assert!(device.last_kernel().is_none_or(|last| last.program().to_string().contains("f64")));
        Ok(())
    });
}

#[test]
fn a_reduction_finds_the_first_least_and_greatest() {
    on_every_device(|device| {
        for len in lengths(device).into_iter().chain([2500]) {
            let mut random = fastrand::Rng::with_seed(len as u64);
            let all: Vec<_> = (0..len)
                .map(|i| if i % 7 == 0 { f64::NAN } else { random.i32(-50..50).into() })
                .collect();
            let first = |is_better: fn(&f64, &f64) -> bool| {
                let numbers = all.iter().map(|x| x * 2.0).enumerate().filter(|(_, x)| !x.is_nan());
                numbers.reduce(|best, next| if is_better(&next.1, &best.1) { next } else { best })
            };
            let (x, scale) = (device.upload(&all)?, 2.0);
            assert_eq!(fuse!(argmin | x, scale | x * scale)?, first(f64::lt));
            assert_eq!(fuse!(argmax | y = all | y * 2.0)?, first(f64::gt));
        }
        Ok(())
    });
}

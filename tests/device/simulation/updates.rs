//! `set`, `min` and `max` operands, and the additions of integers, whose order cannot matter.

use alinea::batch::{Aos, Batch, Blocked, Error, Soa, Storage};
use alinea::device::Device;
use alinea::{Element, IVec2, Vec3, formula, fuse, ivec2};

use crate::{Outcome, assert_same_bits, failure, lengths, on_every_device};

/// Returns floats among which ties, zeros of both signs and NaNs are common.
fn awkward(len: usize, seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let odd = [0.0, -0.0, 0.0, -0.0, f32::NAN, -f32::NAN, 1e-42, f32::INFINITY, -1.0];
    let mut number = |_| if random.bool() { odd[random.usize(..odd.len())] } else { random.f32() };
    (0..len).map(&mut number).collect()
}

fn keys(len: usize, count: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| random.u32(..count as u32)).collect()
}

/// A NaN's own bits may differ.
#[track_caller]
fn assert_same_floats(got: &[f32], expected: &[f32]) {
    let plain = |all: &[f32]| all.iter().map(|x| if x.is_nan() { f32::NAN } else { *x }).collect();
    let [got, expected]: [Vec<f32>; 2] = [got, expected].map(plain);
    assert_same_bits(&got, &expected);
}

#[formula]
fn bound(key: u32, x: f32, least: &mut [f32], most: &mut [Vec3]) {
    let mut at = key as usize;
    least[at] = least[at].min(x);
    most[at] = most[at].max(Vec3::new(-x, x, -x.abs()));
    while at > 0 && x < 0.5 {
        at /= 3;
        least[at] = least[at].min(x.abs());
        least[at] = least[at].min(-x * 0.0);
        most[at].z = most[at].z.max(x * 0.0);
    }
    if x > 0.9 {
        most[at % most.len()] = most[at % most.len()].max(-0.0);
    }
}

#[test]
fn min_and_max_keep_the_zeros_and_skip_the_nans_of_the_plain_loop() {
    on_every_device(|device| {
        for (len, count) in lengths(device).into_iter().zip([5, 3, 20, 90, 3, 2000, 70_000]) {
            let (all_keys, all_x) = (keys(len, count), awkward(len, 1));
            let mut expected = awkward(count, 2);
            let mut corners: Vec<_> =
                awkward(3 * count, 3).chunks(3).map(Vec3::from_slice).collect();
            let (key, x) = (device.upload(&all_keys)?, device.upload(&all_x)?);
            let mut least = device.upload(&expected)?;
            let mut most = device.upload(&Batch::<_, Blocked>::from_slice(&corners))?;
            fuse!(|key, x, min least, max most| bound(key, x, least, most))?;
            all_keys
                .iter()
                .zip(&all_x)
                .for_each(|(&key, &x)| bound(key, x, &mut expected, &mut corners));
            assert_same_floats(&least.to_vec()?, &expected);
            assert_same_floats(
                bytemuck::cast_slice(&most.to_vec()?),
                bytemuck::cast_slice(&corners),
            );
        }
        Ok(())
    });
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Element)]
struct Visit {
    by: u32,
    weight: f64,
    step: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Element)]
struct Tally {
    count: u32,
    total: i64,
}

/// One element writes an entry several times, and changes what its indices come from.
#[formula]
fn visit(i: u32, key: &mut u32, last: &mut [Visit], tallies: &mut [Tally], sums: &mut [f32]) {
    let mut step = 0;
    while *key > 0 {
        last[*key as usize / 4] = Visit { by: i, weight: f64::from(*key), step };
        tallies[*key as usize].count += 1;
        tallies[*key as usize].total -= i64::from(i) << 17;
        sums[*key as usize] += 1.0 / (i + 1) as f32;
        (*key, step) = (*key * 2 / 3, step + 1);
    }
}

fn visit_in<S: Storage>(device: &Device, len: usize) -> Outcome {
    let mut all_keys = keys(len, 50);
    let mut expected = ([Visit::default(); 14], [Tally::default(); 51], [0.0; 50]);
    let (mut key, mut sums) = (device.upload(&all_keys)?, device.upload(&expected.2)?);
    let (mut last, mut tallies) = (device.zeros::<Visit, S>(14)?, device.zeros::<Tally, S>(51)?);
    let (mut part, mut rest) = (last.slice_mut(1..)?, tallies.slice_mut(1..)?);
    fuse!(|index i, mut key, set part, add rest, add sums| visit(i, &mut key, part, rest, sums))?;
    for (i, key) in (0..).zip(&mut all_keys) {
        visit(i, key, &mut expected.0[1..], &mut expected.1[1..], &mut expected.2);
    }
    assert_eq!((last.to_vec()?, tallies.to_vec()?), (expected.0.to_vec(), expected.1.to_vec()));
    assert_same_bits(&sums.to_vec()?, &expected.2);
    assert_eq!(key.to_vec()?, all_keys);
    Ok(())
}

#[test]
fn the_last_write_wins_beside_additions() {
    on_every_device(|device| {
        lengths(device).into_iter().try_for_each(|len| visit_in::<Soa>(device, len))?;
        visit_in::<Aos>(device, 700).and(visit_in::<Blocked>(device, 100))
    });
}

#[formula]
fn list(i: u32, key: u32, room: u32, entries: &mut [Vec3]) -> u32 {
    for k in 0..key {
        entries[(i * room + k) as usize] = Vec3::splat(i as f32) + k as f32 * 0.125;
    }
    key * 2
}

#[test]
fn lists_are_right_whether_or_not_they_overlap() {
    on_every_device(|device| {
        for (len, room) in
            lengths(device).into_iter().flat_map(|len| [(len, 7), (len, 5), (len, 0)])
        {
            let (all, mut expected) = (keys(len, 7), vec![-Vec3::ONE; len * room as usize + 7]);
            let (key, mut entries) = (device.upload(&all)?, device.upload(&expected)?);
            let mut twice = device.zeros::<u32, Aos>(len)?;
            fuse!(|mut twice, index i, key, room, set entries| twice = list(i, key, room, entries))?;
            let plain = (0..).zip(all).map(|(i, key)| list(i, key, room, &mut expected));
            assert_eq!(twice.to_vec()?, plain.collect::<Vec<_>>());
            assert_same_bits(&entries.to_vec()?, &expected);
        }
        Ok(())
    });
}

#[formula]
fn span(key: u32, n: i32, low: &mut [IVec2], high: &mut [u64], short: &mut [i8], wide: &mut [f64]) {
    let at = key as usize;
    low[at] = low[at].min(ivec2(n, n >> 9));
    high[at] = high[at].max(n as u64);
    short[at] = short[at].min(n as i8);
    wide[at] = wide[at].max(f64::from(n) / 3.0);
}

#[test]
fn numbers_of_every_width_are_compared() {
    on_every_device(|device| {
        for len in lengths(device) {
            let mut random = fastrand::Rng::with_seed(5);
            let (all_keys, all): (_, Vec<_>) =
                (keys(len, 99), (0..len).map(|_| random.i32(..)).collect());
            let mut plain = (vec![IVec2::ONE; 99], vec![7; 99], vec![100; 99], vec![-1e9; 99]);
            let (key, n) = (device.upload(&all_keys)?, device.upload(&all)?);
            let (mut low, mut high) = (device.upload(&plain.0)?, device.upload(&plain.1)?);
            let (mut short, mut wide) = (device.upload(&plain.2)?, device.upload(&plain.3)?);
            fuse!(|key, n, min low, max high, min short, max wide| span(key, n, low, high, short, wide))?;
            for (&key, &n) in all_keys.iter().zip(&all) {
                span(key, n, &mut plain.0, &mut plain.1, &mut plain.2, &mut plain.3);
            }
            assert_eq!((low.to_vec()?, high.to_vec()?, short.to_vec()?, wide.to_vec()?), plain);
        }
        Ok(())
    });
}

#[test]
fn an_index_out_of_range_fails_before_the_value_does() {
    on_every_device(|device| {
        let (at, weights) = (device.upload(&[0_u32, 5, 1])?, device.upload(&[1.0_f32; 2])?);
        let mut out = device.zeros::<f32, Aos>(3)?;
        let error = |table, len| Error::IndexOutOfRange { table, element: 1, index: 5, len };
        let call = fuse!(|at, table weights, max out| {
            out[at as usize] = out[at as usize].max(weights[at as usize]);
        });
        assert_eq!(failure(device, call), error("out", 3));
        assert!(device.is_cpu() || out.check().is_err());
        out.view_mut().fill(0.0)?;
        let call = fuse!(|at, table weights, set out| out[at as usize] = weights[at as usize]);
        assert_eq!(failure(device, call), error("weights", 2));
        assert!(device.is_cpu() || out.check().is_err());
        Ok(())
    });
}

/// Any other formula would not compile.
#[test]
fn a_formula_that_takes_a_closure_cannot_write_an_operand_of_another_kind() {
    #[formula]
    fn with(out: &mut [u32], write: impl Fn(&mut [u32])) {
        write(out);
    }

    #[formula]
    fn mark(at: u32, out: &mut [u32]) {
        with(out, |out: &mut [u32]| out[at as usize] = 1);
    }

    on_every_device(|device| {
        let (at, mut out) = (device.upload(&[0_u32])?, device.zeros::<u32, Aos>(1)?);
        let error = failure(device, fuse!(|at, add out| mark(at, out)));
        assert!(error.to_string().contains("does not fit its operand"), "{error}");
        Ok(())
    });
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_bit() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for count in [3, 5000] {
        let (key, x) = (keys(60_011, count), awkward(60_011, 4));
        let mut plain = (vec![1.0; count], vec![-Vec3::ONE; count], vec![0; count]);
        let (mut least, mut most, mut last) = plain.clone();
        for (i, (&key, &x)) in (0..).zip(key.iter().zip(&x)) {
            bound(key, x, &mut plain.0, &mut plain.1);
            plain.2[key as usize] = i;
        }
        let call = || {
            fuse!(par |key, x, index i, min least, max most, set last| {
                bound(key, x, least, most);
                last[key as usize] = i;
            })
        };
        pool.install(call).unwrap();
        assert_same_floats(&least, &plain.0);
        assert_same_bits(&most, &plain.1);
        assert_eq!(last, plain.2);
    }
}

#[cfg(feature = "cuda")]
#[test]
fn a_histogram_is_one_kernel() -> Outcome {
    let gpu = Device::simulated();
    let (key, mut counts) = (gpu.upload(&keys(100, 4))?, gpu.zeros::<u32, Aos>(4)?);
    fuse!(|key, add counts| counts[key as usize] += 1)?;
    assert_eq!(gpu.kernels().len(), 1);
    assert_eq!(counts.to_vec()?.iter().sum::<u32>(), 100);
    Ok(())
}

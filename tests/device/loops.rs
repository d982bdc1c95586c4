//! Loops that count are unrolled on a GPU, and must end where the plain loop does.

use alinea::batch::{Aos, Batch, Soa};
use alinea::device::Device;
use alinea::number::{Lanes, repeat_while};
use alinea::{DVec2, Real, Vec3, Vec4, Vector, Vector3, Vector4, formula, fuse};

use crate::{on_every_device, points};

/// Checks that a GPU's latest kernel has an unrolled loop, or has none.
#[cfg_attr(not(feature = "cuda"), expect(unused_variables))]
fn assert_unrolled(device: &Device, is_expected: bool) {
    #[cfg(feature = "cuda")]
    if let Some(kernel) = support::gpus::as_cuda(device).and_then(|gpu| gpu.last_kernel()) {
        let written = kernel.program().to_string().matches("loop").count();
        assert_eq!(support::gpus::count(device, ".pragma") > written, is_expected);
    }
}

#[inline(always)]
fn pulled<T: Real>(sum: Vector3<T>, p: Vector3<T>, body: Vector4<T>) -> Vector3<T> {
    let d = body.truncate() - p;
    let r = d.x.mul_add(d.x, d.y.mul_add(d.y, d.z.mul_add(d.z, T::from_f64(1e-4)))).rsqrt();
    d.mul_add(Vector::splat(body.w * r * (r * r)), sum)
}

#[test]
fn a_walk_stops_at_its_count_and_at_the_end_of_its_table() {
    on_every_device(|device| {
        let places = points(70);
        let (p, mut pull) = (device.upload(&places)?, device.zeros::<Vec3, Soa>(70)?);
        for (len, count) in [
            (0, 0),
            (0, 9),
            (7, 7),
            (8, 8),
            (41, 41),
            (41, 16),
            (150, 150),
            (64, 64),
            (61, 61),
            (19, 40_u32),
        ] {
            let mut all: Vec<Vec4> = points(len).iter().map(|p| p.extend(p.x + 1.0)).collect();
            // These are too far for the ordinary path of `rsqrt`.
            all.iter_mut().skip(3).step_by(17).for_each(|body| body.x = 1e30);
            let bodies = device.upload(&all)?;
            fuse!(|mut pull, p, table bodies, count| {
                let start = (Lanes::from(0_u32), Vector::ZERO);
                (_, pull) = repeat_while(u32::MAX, start, |(j, _)| j.cmplt(count), |(j, sum)| {
                    (j + 1, pulled(sum, p, bodies.gather(j, Vector::ONE)))
                });
            })?;
            assert_unrolled(device, true);
            // The rare path is only in iterations that are done again, and in those left over.
            #[cfg(feature = "cuda")]
            assert!(
                support::gpus::as_cuda(device)
                    .is_none_or(|gpu| support::gpus::count(&gpu, "sqrt") == 3)
            );
            let body = |j| all.get(j as usize).copied().unwrap_or(Vec4::ONE);
            let plain = |&p| (0..count).fold(Vec3::ZERO, |sum, j| pulled(sum, p, body(j)));
            assert_eq!(pull.to_vec()?, places.iter().map(plain).collect::<Vec<_>>());
        }
        Ok(())
    });
}

#[test]
fn a_counter_may_be_negative_wrap_or_be_cut_short() {
    const LIMIT: u32 = 50;
    on_every_device(|device| {
        let all: Vec<u32> = (0..37).map(|i| i * i + 1).collect();
        let numbers = device.upload(&Batch::<_, Soa>::from_slice(&all))?;
        let mut out = device.zeros::<u32, Aos>(40)?;
        let edge = i32::MAX - 20;
        let cases = [(0, 99, 0), (3, 30, 2), (-5, 30, 0), (-30, -3, 31), (9, 2, 0), (0, -1, 0)];
        for (first, end, shift) in cases.into_iter().chain([(edge, i32::MAX, -edge), (0, 40, edge)])
        {
            fuse!(|mut out, table numbers, index i, first, end, shift| {
                let goes_on = |(j, hash): (Lanes<i32, _>, Lanes<u32, _>)| j.cmplt(end) & (hash & 31).cmpne(7);
                (_, out) = repeat_while(LIMIT, (first, i), goes_on, |(j, hash)| {
                    (j + 1, (hash * 5 + numbers.gather(j.wrapping_add(shift), 3)) & 0xffff)
                });
            })?;
            assert_unrolled(device, true);
            let plain = |mut hash: u32| {
                for j in (first..end).take(LIMIT as usize) {
                    if hash & 31 != 7 {
                        let number = all.get(j.wrapping_add(shift) as usize).unwrap_or(&3);
                        hash = (hash * 5 + number) & 0xffff;
                    }
                }
                hash
            };
            assert_eq!(out.to_vec()?, (0..40).map(plain).collect::<Vec<_>>(), "{first}..{end}");
        }
        fuse!(|mut out, index i| {
            out = i / 2;
            while out < i {
                out += 1;
            }
        })?;
        assert_unrolled(device, false);
        assert_eq!(out.to_vec()?, (0..40).collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn a_reduction_of_loops_follows_the_one_tree() {
    on_every_device(|device| {
        for len in [0, 1, 33, 1024, 2600] {
            let places = points(len);
            let p = device.upload(&places)?;
            assert_eq!(
                fuse!(sum | p | repeat_while(9, p, |p| p.x.cmplt(1.0), |p| p * 1.3 + 0.1))?,
                fuse!(
                    sum | p = places | repeat_while(9, p, |p| p.x.cmplt(1.0), |p| p * 1.3 + 0.1)
                )?,
            );
            let steps =
                fuse!(min |p, index i| repeat_while(99, i + 5, |n| n.cmplt(900), |n| n * 2))?;
            let plain = |i: u32| repeat_while(99, i + 5, |n| n < 900, |n| n * 2);
            assert_eq!(steps, (0..len as u32).map(plain).min().unwrap_or(u32::MAX));
        }
        Ok(())
    });
}

/// Adds to an array beside a guard that fails, so its iterations must not be done twice.
#[formula]
fn binned(shift: u32, numbers: &[f32]) -> f32 {
    let mut bins = [0.0; 5];
    for j in 0..numbers.len() {
        bins[(j + shift as usize) % 5] += numbers[j].rsqrt();
    }
    bins[1]
}

#[formula]
fn pairs_within(reach: f32, points: &[Vec3]) -> f32 {
    let mut sum = 0.0;
    if reach > 0.1 {
        for p in points {
            for q in points {
                if p.x > q.x + reach {
                    continue;
                }
                sum += (*p - *q).normalize_or_zero().y;
            }
        }
    }
    sum
}

#[test]
fn unrolled_formulas_keep_their_arrays_and_their_guards() {
    on_every_device(|device| {
        let mut all: Vec<f32> = (1..30_u8).map(f32::from).collect();
        all[4] = f32::INFINITY;
        let (numbers, mut out) = (device.upload(&all)?, device.zeros::<f32, Soa>(40)?);
        fuse!(|mut out, index i, table numbers| out = binned(i, numbers))?;
        assert_unrolled(device, true);
        assert_eq!(out.to_vec()?, (0..40).map(|i| binned(i, &all)).collect::<Vec<_>>());

        let all = points(19);
        let places = device.upload(&all)?;
        fuse!(|mut out, index i, table places| out = pairs_within(i as f32 * 0.02, places))?;
        assert_unrolled(device, true);
        let plain = |i: u32| pairs_within(i as f32 * 0.02, &all);
        assert_eq!(out.to_vec()?, (0..40).map(plain).collect::<Vec<_>>());
        Ok(())
    });
}

#[formula]
fn mixed(skips: bool, first: usize, wide: &[DVec2], narrow: &[i8]) -> Vec3 {
    let mut sum = Vec3::ZERO;
    if skips {
        return sum;
    }
    for j in first..wide.len() {
        sum += Vec3::new(
            wide[j].x as f32,
            (wide[j].y * f64::from(sum.x)) as f32,
            f32::from(narrow[j + 1]),
        );
    }
    sum
}

#[test]
fn a_window_carries_any_numbers_and_a_split_warp_does_without() {
    on_every_device(|device| {
        let all: Vec<DVec2> = points(109).iter().map(|p| p.truncate().as_dvec2()).collect();
        let bytes: Vec<i8> = (0..110_u8).map(|i| i.wrapping_mul(37).cast_signed()).collect();
        let (wide, narrow) =
            (device.upload(&Batch::<_, Soa>::from_slice(&all))?, device.upload(&bytes)?);
        let (mut out, first) = (device.zeros::<Vec3, Aos>(100)?, 3_usize);
        fuse!(|mut out, index i, first, table wide, table narrow| out = mixed(i == 40, first, wide, narrow))?;
        assert_unrolled(device, true);
        let plain = |i| mixed(i == 40, first, &all, &bytes);
        assert_eq!(out.to_vec()?, (0..100).map(plain).collect::<Vec<_>>());
        Ok(())
    });
}

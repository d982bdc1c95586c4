//! Reductions of tuples and structs, results that stay on the device, and calls over a range.

use alinea::batch::{self, Aos, Blocked, Soa};
use alinea::device::{Device, DeviceBatch, Error, Later};
use alinea::{Element, Vec3, formula, fuse};
use support::devices::{Outcome, is_real_gpu, on_every_device, on_every_driver};

use crate::points;

/// Returns lengths around those of a tile, and of each level of merging.
fn lengths(device: &Device) -> Vec<usize> {
    let long = [33_000, 1 << 20, (1 << 20) + 1, 9_000_017].into_iter();
    [0, 1, 1025, 3000].into_iter().chain(long.filter(|_| is_real_gpu(device))).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Moments {
    sign: i8,
    mass: f64,
    first: Vec3,
    ids: [u64; 2],
}

#[formula]
fn moments(p: Vec3, i: u32) -> Moments {
    let sign = if i < 100 { (p.x * 4.0) as i8 } else { 0 };
    Moments { sign, mass: f64::from(p.y) / 3.0, first: p, ids: [u64::from(i) << 17, 1] }
}

/// Checks that a reduction of a struct in a tuple, at once and later, has the bits of each field's own.
macro_rules! check_fields {
    ($reduction:ident, $p:ident) => {{
        let parts = Moments {
            sign: fuse!($reduction |p = $p, index i| moments(p, i).sign)?,
            mass: fuse!($reduction |p = $p| f64::from(p.y) / 3.0)?,
            first: fuse!($reduction |p = $p| p)?,
            ids: fuse!($reduction |_p = $p, index i| moments(Vec3::ZERO, i))?.ids,
        };
        let expected = (fuse!($reduction |p = $p| (p.x > 0.0) as u32)?, (parts, parts.first.z));
        let now = fuse!($reduction |p = $p, index i| ((p.x > 0.0) as u32, (moments(p, i), p.z)))?;
        let later = fuse!(later $reduction |p = $p, index i| ((p.x > 0.0) as u32, (moments(p, i), p.z)))?;
        assert_eq!([now, later.wait()?], [expected; 2]);
        expected
    }};
}

#[test]
fn each_field_has_the_bits_of_its_own_reduction() {
    on_every_device(|device| {
        for len in lengths(device) {
            let (plain, p) = (points(len), device.upload(&points(len))?);
            let (count, (sum, _)) = check_fields!(sum, p);
            assert_eq!(count as usize, plain.iter().filter(|p| p.x > 0.0).count());
            assert_eq!(sum.ids, [(0..len as u64).sum::<u64>() << 17, len as u64]);
            assert_eq!(sum.first, fuse!(sum | plain | plain)?);
            let (_, (least, _)) = check_fields!(min, p);
            assert_eq!(least.first, plain.iter().fold(Vec3::INFINITY, |a, &b| a.min(b)));
        }
        Ok(())
    });
}

/// A split launch cannot merge its own rows, so other kernels do.
#[cfg(feature = "cuda")]
#[test]
fn a_later_result_has_the_same_bits_from_many_launches() {
    on_every_driver(|gpu| {
        for len in [0, 5, 34_000] {
            let (plain, p) = (points(len), gpu.with_launch_limit(8192).upload(&points(len))?);
            let sum = fuse!(later sum |p| (p.x, p.y as f64, (p.z * 9.0) as i64))?;
            assert_eq!(
                sum.wait()?,
                fuse!(sum | p = plain | (p.x, p.y as f64, (p.z * 9.0) as i64))?
            );
            let most = fuse!(later max |p| (p.x, (p.z * 9.0 - 9.0) as i16))?;
            assert_eq!(most.wait()?, fuse!(max | p = plain | (p.x, (p.z * 9.0 - 9.0) as i16))?);
        }
        Ok(())
    });
}

#[formula]
fn laplacian(i: u32, p: &[f32]) -> f32 {
    let i = i as usize;
    2.5 * p[i] - if i > 0 { p[i - 1] } else { 0.0 } - if i + 1 < p.len() { p[i + 1] } else { 0.0 }
}

/// Runs conjugate gradients, with `later` or without.
macro_rules! solve {
    ($b:expr $(, $later:ident)?) => {{
        let (mut r, mut p, mut q, mut x) = ($b.clone(), $b.clone(), $b.clone(), $b.clone());
        x.fill(0.0)?;
        let mut old = fuse!($($later)? sum |r| r * r)?;
        for _ in 0..20 {
            let pq = fuse!($($later)? sum |mut q, p, table all = p, index i| { q = laplacian(i, all); p * q })?;
            let new = fuse!($($later)? sum |mut x, mut r, p, q, old, pq| {
                x += p * (old / pq);
                r -= q * (old / pq);
                r * r
            })?;
            fuse!(|mut p, r, old, new| p = r + p * (new / old))?;
            old = new;
        }
        (x.to_vec()?, old)
    }};
}

#[test]
fn conjugate_gradients_need_no_wait() {
    on_every_device(|device| {
        let b = device.upload(&points(1100).iter().map(|p| p.x).collect::<Vec<_>>())?;
        let ((x, residual), (expected, least)) = (solve!(b, later), solve!(b));
        assert_eq!((x, residual.wait()?), (expected, least));
        assert!(least < 1e-8, "{least}");
        Ok(())
    });
}

#[test]
fn a_later_tuple_is_an_operand_on_the_host_too() -> Result<(), batch::Error> {
    let mut x = [1.0_f32, 2.0, 6.0];
    let both = fuse!(later sum |x| (x, 1_u8))?;
    fuse!(|mut x, both| x -= both.0 / both.1 as f32)?;
    assert_eq!((x, both.wait()?), ([-2.0, -1.0, 3.0], (9.0, 3)));
    on_every_device(|device| {
        let mut x = device.upload(&[1.0_f32, 2.0, 6.0])?;
        let both: Later<(f32, i8)> = fuse!(later sum |x| (x, -1_i8))?;
        fuse!(|mut x, both| x += both.0 / both.1 as f32)?;
        assert_eq!(x.to_vec()?, [-2.0, -1.0, 3.0]);
        Ok(())
    });
    Ok(())
}

#[test]
fn a_failure_spoils_a_later_result_and_what_comes_of_it() {
    on_every_driver(|gpu| {
        let (at, mut out) = (gpu.upload(&[0_u8, 200, 100])?, gpu.zeros::<u8, Aos>(2)?);
        let stray = batch::Error::IndexOutOfRange { table: "all", element: 1, index: 200, len: 3 };
        let cases = [
            (fuse!(later max |at, table all = at| all[at as usize])?, stray),
            (fuse!(later sum |at| at)?, batch::Error::SumOverflow { integer: "u8" }),
        ];
        for (value, error) in cases {
            fuse!(|mut out, value| out = value)?;
            let next = fuse!(later min |at, value| at + value)?;
            let errors = [value.wait(), next.wait(), out.clone().get(1).map(Option::unwrap)];
            assert_eq!(errors, [Err(error.into()); 3]);
            out.fill(7)?;
            assert_eq!((out.get(1)?, at.get(2)?), (Some(7), Some(100)));
        }
        let on_cpu = fuse!(later max |at = Device::cpu().upload(&[1_u8])?| at)?;
        assert_eq!(fuse!(|mut out, on_cpu| out = on_cpu), Err(Error::TwoDevices));
        gpu.synchronize()
    });
}

#[test]
fn a_range_is_an_operand() {
    #[expect(clippy::reversed_empty_ranges, reason = "it must be empty here too")]
    let none = 5..3;
    assert_eq!(fuse!(sum | none | none), Ok(0));
    assert_eq!(fuse!(argmin | i = -3..=50 | (i - 7) * (i - 7)), Ok(Some((10, 0))));
    assert_eq!(fuse!(max | i = 0..=u64::MAX | i), Err(batch::Error::Overflow));
    on_every_device(|device| {
        let (far, all) = (u64::MAX - 1500..u64::MAX, device.range(i8::MIN..=i8::MAX));
        assert_eq!(fuse!(sum | i = far.clone() | !i)?, 1500 * 1501 / 2);
        assert_eq!(fuse!(sum | i = device.range(far) | !i)?, 1500 * 1501 / 2);
        assert_eq!(fuse!(later sum |all| all)?.wait()?, -128);

        let mut counts = device.zeros::<u32, Soa>(3)?;
        fuse!(|i = 0..100_usize, add counts| counts[i % 3] += 1)?;
        fuse!(|mut counts, i = 10..13_u32| counts += i)?;
        assert_eq!(counts.to_vec()?, [44, 44, 45]);
        let refusal = fuse!(|mut counts, i = 0..4_u32| counts += i).unwrap_err();
        assert_eq!(refusal.to_string(), "`counts` has 3 elements, but `i` has 4");
        Ok(())
    });
}

#[test]
fn a_batch_is_cloned_filled_and_read_by_index() {
    fn check(mut batch: DeviceBatch<Vec3, Blocked>, plain: &[Vec3]) -> Outcome {
        let copy = batch.clone();
        batch.fill(Vec3::Y)?;
        assert_eq!((copy.to_vec()?, batch.to_vec()?), (plain.to_vec(), vec![Vec3::Y; plain.len()]));
        for index in [0, 19, 39, 40, usize::MAX] {
            assert_eq!(copy.get(index)?, plain.get(index).copied());
        }
        Ok(())
    }
    on_every_device(|device| check(device.upload(&points(40))?.to_batch()?, &points(40)));
}

//! What a body can do, against the same formula on one value.

use alinea::batch::{Aos, BitMask, Blocked, Soa, Storage};
use alinea::device::Device;
use alinea::number::{Mask, Number, Real, repeat_while};
use alinea::*;

use crate::{Outcome, as_cuda, count, on_every_driver, random, upload};
use support::elements::assert_same;

const LEN: usize = 333;

/// Checks that `$value` gives on the GPU what it gives on each pair of elements.
macro_rules! check {
    ($gpu:ident, |$a:ident: $A:ty, $b:ident: $B:ty| -> $Out:ty { $value:expr }) => {{
        let (mut $a, $b) = (random::<$A>(1, LEN), random::<$B>(2, LEN));
        // Zero takes the guarded formulas down their rare path.
        $a[40] = bytemuck::Zeroable::zeroed();
        let expected: Vec<$Out> = $a.iter().zip(&$b).map(|(&$a, &$b)| $value).collect();
        let ($a, $b) = (upload::<Aos, _>($gpu, &$a)?, upload::<Blocked, _>($gpu, &$b)?);
        let mut out = $gpu.zeros::<$Out, Soa>(LEN)?;
        fuse!(|mut out, $a, $b| out = $value)?;
        assert_same(&out.to_vec()?, &expected);
    }};
}

#[test]
fn the_library_formulas_keep_their_bits() {
    on_every_driver(|gpu| {
        check!(gpu, |a: Mat4, b: Mat4| -> Mat4 { a.inverse() * b });
        check!(gpu, |a: Vec3, b: Vec3| -> Vec3 { (a * 1e-30).normalize().cross(b) });
        check!(gpu, |a: DQuat, b: DQuat| -> DQuat {
            a.normalize().slerp(b.normalize(), b.x / 100.0)
        });
        check!(gpu, |a: DVec3, b: DVec3| -> f64 { a.angle_between(b) + a.distance(b) });
        Ok(())
    });
}

fn elementary<T: Real>(a: T, b: T) -> Vector<T, 6> {
    [(a * b * b * b).sin(), a.atan2(b), a.exp(), b.ln(), a.powf(b.round()), a % b].into()
}

#[test]
fn the_elementary_functions_keep_their_bits() {
    on_every_driver(|gpu| {
        check!(gpu, |a: f32, b: f32| -> Vector<f32, 6> { elementary(a, b) });
        check!(gpu, |a: f64, b: f64| -> Vector<f64, 6> { elementary(a, b) });
        Ok(())
    });
}

/// Branches within a loop within a branch, on a state that swaps its parts and holds a mask.
fn tangled<T: Real>(a: T, b: T) -> Vector<T, 3> {
    let half = T::from_f64(0.5);
    let looped = || {
        let first = (a, b, T::ZERO, a.cmplt(b));
        let step = |(a, b, rounds, flag): (T, T, T, T::Mask)| {
            let inner = || repeat_while(3, a, |x| x.abs().cmpgt(rounds), |x| x * half);
            (
                b,
                flag.branch(inner, || a * b.recip()),
                rounds + T::ONE,
                flag.select(b.cmplt(a), !flag),
            )
        };
        let (a, b, rounds, _) = repeat_while(9, first, |(a, ..)| a.abs().cmpgt(T::ONE), step);
        Vector::from([a, b, rounds])
    };
    // The product appears in an arm and after it, and only the second is sure to have run.
    a.cmplt(T::ZERO).branch(looped, || Vector::from([a * b, T::ONE, b])) + a * b
}

#[test]
fn branches_and_loops_nest() {
    on_every_driver(|gpu| {
        check!(gpu, |a: f32, b: f32| -> Vec3 { tangled(a, b) });
        check!(gpu, |a: f64, b: f64| -> f64 { repeat_while(0, a, |x| x.cmplt(b), |_| b) });
        Ok(())
    });
}

#[test]
fn a_loop_stays_a_loop_whatever_its_limit() {
    on_every_driver(|gpu| {
        check!(gpu, |a: Vec4, b: Vec4| -> f32 {
            repeat_while(u32::MAX, a.x, |x| x.cmplt(b.y), |x| x + 0.75)
        });
        let Some(gpu) = &as_cuda(gpu) else { return Ok(()) };
        assert!(gpu.last_kernel().unwrap().ptx().lines().count() < 500);
        // One loop takes eight iterations at a time, and another the rest.
        assert_eq!((count(gpu, ".pragma"), count(gpu, "add.rn.f32")), (2, 9));
        Ok(())
    });
}

#[test]
fn broadcasts_indices_masks_and_several_outputs() {
    on_every_driver(|gpu| {
        let points = random::<Vec3>(3, LEN);
        let (m, scale, shift) = (random::<Mat4>(4, 1)[0], 0.3_f64, -7_i8);
        let chosen: BitMask = (0..LEN).map(|i| i % 3 == 0).collect();
        for flip in [false, true] {
            let (mut p, mut mask) = (gpu.upload(&points)?, gpu.upload(&chosen)?);
            let mut sums = gpu.zeros::<f64, Soa>(LEN)?;
            fuse!(|mut p, mut mask, mut sums, index i, m, scale, shift, flip| {
                sums = i.cast::<f64>() * scale + shift.cast::<f64>();
                p = mask.select(m.transform_point3(p), p);
                mask = p.x.cmplt(0.0) ^ flip;
            })?;
            let moved = points.iter().zip(chosen.iter());
            let moved: Vec<_> = moved.map(|(&p, c)| c.select(m.transform_point3(p), p)).collect();
            let expected: BitMask = moved.iter().map(|p| (p.x < 0.0) ^ flip).collect();
            assert_same(&p.to_vec()?, &moved);
            assert_eq!(mask.count_ones()?, expected.count_ones());
            assert_eq!(mask.download()?, expected);
            assert_same(&sums.to_vec()?, &Vec::from_iter((0..LEN).map(|i| i as f64 * scale - 7.0)));
        }
        Ok(())
    });
}

#[test]
fn a_mask_keeps_its_spare_bits_clear() {
    on_every_driver(|gpu| {
        for len in [0, 1, 31, 32, 33, 64, 257] {
            let mut mask = gpu.zero_mask(len)?;
            fuse!(|mut mask| mask = true.into())?;
            assert_eq!(mask.count_ones()?, len);
        }
        Ok(())
    });
}

fn gathers<S: Storage>(gpu: &Device) -> Outcome {
    let (poses, indices) = (random::<Mat4>(5, 60), random::<i8>(6, LEN));
    let (all, index) = (upload::<S, _>(gpu, &poses)?, gpu.upload(&indices)?);
    let mut out = gpu.zeros::<Mat4, Aos>(LEN)?;
    for range in [0..60, 19..45, 7..7] {
        let (poses, some) = (&poses[range.clone()], all.slice(range)?);
        fuse!(|mut out, index, table some| out = some.gather(index, Matrix::IDENTITY))?;
        let find = |&i: &i8| usize::try_from(i).ok().and_then(|i| poses.get(i).copied());
        let expected = indices.iter().map(|i| find(i).unwrap_or(Mat4::IDENTITY));
        assert_same(&out.to_vec()?, &expected.collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn a_gather_never_leaves_its_table() {
    on_every_driver(|gpu| {
        gathers::<Aos>(gpu).and(gathers::<Soa>(gpu)).and(gathers::<Blocked>(gpu))
    });
}

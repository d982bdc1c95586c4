//! The hardened and the emulated operations, on random numbers that are hard to round.

use alinea::batch::Soa;
use alinea::device::{Device, Subnormals};
use alinea::number::{Cast, Float, Number, Real};
use alinea::{Vector, fuse};
use fastrand::Rng;
use support::devices::is_real_gpu;

use crate::{Outcome, on_wgpu, portable_gpu};

/// Has any exponent, mostly one near an end or near 1, and often long runs of equal digits.
fn hard<F: Float>(rng: &mut Rng) -> F {
    let (digits, exponents) = if size_of::<F>() == 4 { (23, 1 << 8) } else { (52, 1 << 11) };
    let exponent = match rng.u8(..8) {
        0 => rng.u64(..exponents),
        1 => rng.u64(..digits + 3).saturating_sub(rng.u64(..digits)),
        2 => exponents - 1 - rng.u64(..4),
        3 => exponents / 4 + rng.u64(..digits) - digits / 2,
        _ => exponents / 2 + (rng.u64(..64) >> rng.u8(..6)) - (rng.u64(..64) >> rng.u8(..6)),
    };
    let fraction = match rng.u8(..5) {
        0 => rng.u64(..) << rng.u64(..=digits),
        1 => !(rng.u64(..) << rng.u64(..=digits)),
        2 => rng.u64(..) >> rng.u64(64 - digits..64),
        3 => !(rng.u64(..) >> rng.u64(64 - digits..64)),
        _ => rng.u64(..),
    };
    let bits = ((rng.u64(..2) * exponents) | exponent) << digits | fraction & ((1 << digits) - 1);
    bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<F>()])
}

/// Some cancel, and some have a quotient or a root that is nearly halfway between two floats.
fn hard_triple<F: Float>(rng: &mut Rng) -> Vector<F, 3> {
    let [a, b, c] = [(); 3].map(|()| hard::<F>(rng));
    let nudge = F::ONE + F::EPSILON * F::from_f64(rng.i32(-2..3).into());
    Vector::from(match rng.u8(..8) {
        0 => [a, b, -(a * b) * nudge],
        1 => [a, -a * nudge, c],
        2 => [(c * b).mul_add(F::EPSILON / F::from_f64(2.0), c * b), b, c],
        3 => [b * (b * nudge), b, c],
        _ => [a, b, c],
    })
}

#[inline(always)]
#[allow(clippy::eq_op, reason = "a shader compiler would fold these")]
fn operations<T: Real>(v: Vector<T, 3>) -> Vector<T, 19> {
    let [a, b, c] = v.to_array();
    let test = |mask: T::Mask| alinea::number::Mask::select(mask, T::ONE, T::ZERO);
    let (wide, narrow): (Cast<T, i64>, Cast<T, u32>) = (a.cast::<i64>(), b.cast::<u32>());
    let whole = narrow.cast::<u64>() ^ wide.cast::<u64>();
    Vector::from([
        a + b,
        a - b,
        a * b,
        a / b,
        a.sqrt(),
        a.mul_add(b, c),
        a * b + c,
        (a + b) - b,
        a * T::ZERO + (c - c),
        a / T::from_f64(3.0),
        T::from_f64(0.7) / b,
        c / c,
        a.mul_add(T::from_f64(0.1), a),
        a.cast_into::<<T::Mask as alinea::number::Mask>::Real<f32>>().cast_into(),
        wide.cast_into(),
        whole.cast_into(),
        whole.cast::<i32>().cast_into(),
        test(a.cmplt(b))
            + test(a.cmple(c)) * T::from_f64(2.0)
            + test(a.cmpeq(b)) * T::from_f64(4.0),
        test(a.cmplt(T::ONE))
            + test(b.cmpgt(T::ZERO)) * T::from_f64(2.0)
            + test(c.cmple(T::ZERO)) * T::from_f64(4.0),
    ])
}

/// Only inputs that are `wanted` are tried.
fn compare<F: Float>(device: &Device, is_wanted: fn(&Vector<F, 3>) -> bool) -> Outcome {
    let (mut rng, len) =
        (Rng::with_seed(size_of::<F>() as u64), 1 << if is_real_gpu(device) { 19 } else { 15 });
    let inputs: Vec<_> =
        std::iter::repeat_with(|| hard_triple::<F>(&mut rng)).filter(is_wanted).take(len).collect();
    let (mut out, v) = (device.zeros::<Vector<F, 19>, Soa>(len)?, device.upload(&inputs)?);
    fuse!(|mut out, v| out = operations(v))?;
    for (found, v) in out.to_vec()?.into_iter().zip(inputs) {
        let [found, expected] = [found, operations(v)].map(|all| all.to_array().map(support::bits));
        let wrong = (0..19).find(|&at| found[at] != expected[at]);
        assert_eq!(wrong, None, "of {v:?}: {found:x?}, and not {expected:x?}");
    }
    Ok(())
}

#[test]
fn keeping_subnormals_gives_every_bit() {
    on_wgpu(|device| compare::<f32>(device, |_| true).and(compare::<f64>(device, |_| true)));
}

#[test]
fn flushing_changes_nothing_else() -> Outcome {
    let Some((gpu, queue)) = portable_gpu() else { return Ok(()) };
    let is_far_from_subnormal = |v: &Vector<f32, 3>| {
        let all = v.to_array().into_iter().chain(operations(*v).to_array());
        all.into_iter().all(|x| !x.is_subnormal() && x.abs() != f32::MIN_POSITIVE)
    };
    let portable = Device::from_wgpu(&gpu, &queue, Subnormals::MayFlush)?;
    // The second has the hardware's `f64`, if there is any.
    for device in [portable, Device::wgpu(Subnormals::MayFlush)?] {
        compare::<f32>(&device, is_far_from_subnormal)?;
        compare::<f64>(&device, |_| true)?;
    }
    Ok(())
}

/// Every fraction, with an even and an odd exponent, on a GPU that is fast enough.
#[test]
fn roots_and_quotients_of_neighbouring_floats_are_right() {
    on_wgpu(|device| {
        let step = if is_real_gpu(device) { 1 } else { 251_u32 };
        let numbers: Vec<_> = (0..1 << 24)
            .step_by(step as usize)
            .map(|bits| f32::from_bits(bits + 1.0_f32.to_bits()))
            .collect();
        let (mut x, mut y) = (device.upload(&numbers)?, device.upload(&numbers)?);
        let almost_two = 2.0_f32.next_down();
        fuse!(|mut x, mut y, almost_two| (x, y) = (x.sqrt(), y / almost_two + 1.0 / y))?;
        assert!(x.to_vec()?.into_iter().eq(numbers.iter().map(|x| x.sqrt())));
        assert!(y.to_vec()?.into_iter().eq(numbers.iter().map(|y| y / almost_two + 1.0 / y)));
        Ok(())
    });
}

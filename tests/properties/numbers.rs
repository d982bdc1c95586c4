//! Single numbers: the fused multiply-add, huge angles, signs of NaN, and integer distances.

use alinea::number::{Lanes, Mask, Number};
use alinea::{I8Vec2, Real, U8Vec3, U64Vec2, Vec3, vec3};
use alinea_exact::Exact;

use crate::draw::two_to_the;
use crate::judge::cases;
use crate::value::Width;

fn elementary_functions<T: Width>() {
    let (one, half) = (Exact::ONE, |x: Exact| x / 2.0);
    // Where the series would cancel to nothing, the function is its argument.
    let odd = |x: Exact, value: Exact| if x.exponent() < -200 { x } else { value };
    let asinh = |x: Exact| odd(x, (x.abs() + (x * x + one).sqrt()).ln() * x / x.abs());
    properties! {
        draw;
        2, given x = draw.angle(), (x.sin_cos(), x.tan()) => (x.sin_cos(), x.sin_cos().0 / x.sin_cos().1);
        2, given x = draw.unit::<2>().x, (x.asin(), x.acos()) => (x.atan2((one - x * x).sqrt()), (one - x * x).sqrt().atan2(x));
        2, given (y, x) = (draw.number(), draw.number()), (y.atan(), y.abs().atan2(x), y.hypot(x)) => {
            (y.atan2(one), if (x.abs() + y.abs()).is_zero() { x / y } else { y.abs().atan2(x) }, (x * x + y * y).sqrt())
        };
        2, given x = draw.angle(), (x.exp(), x.exp2(), x.exp_m1()) => (x.exp(), (x * (one + one).ln()).exp(), odd(x, x.exp() - one));
        2, given x = draw.length(), (x.ln(), x.log2(), x.log10(), x.ln_1p()) => {
            (x.ln(), x.ln() / (one * 2.0).ln(), x.ln() / (one * 10.0).ln(), odd(x, (x + one).ln()))
        };
        2, given (x, y) = (draw.length(), draw.parameter()), (x.powf(y), x.cbrt()) => ((x.ln() * y).exp(), (x.ln() / 3.0).exp());
        2, given x = draw.number(), (x.powi(2), x.powi(-5)) => (x * x, one / (x * x * x * x * x));
        3, given x = draw.angle(), (x.sinh(), x.cosh(), x.tanh()) => {
            let (sinh, cosh) = (odd(x, half(x.exp() - (-x).exp())), half(x.exp() + (-x).exp()));
            (sinh, cosh, sinh / cosh)
        };
        2, given x = draw.number(), x.asinh() => asinh(x);
        2, given x = draw.length() + T::ONE, x.acosh() => (x + (x * x - one).sqrt()).ln();
        2, given x = draw.unit::<2>().x, x.atanh() => odd(x, half(((one + x) / (one - x)).ln()));
        2, given (a, b, t) = (draw.number(), draw.number(), draw.between()), a.lerp(b, t) => a + (b - a) * t;
        2, given (a, b, t) = (draw.number(), draw.number(), draw.parameter()), a.lerp_monotonic(b, t) => a + (b - a) * t;
        2, given [a, b, x] = [(); 3].map(|()| draw.number()), T::inverse_lerp(a, b, x) => (x - a) / (b - a);
        2, given (a, b, d) = (draw.number(), draw.number(), draw.length()), a.move_towards(b, d) => b.max(a - d).min(a + d);
        3, given [x, a, b] = [(); 3].map(|()| draw.number()), x.smoothstep(a, b) => {
            let t = ((x - a) / (b - a)).max(Exact::ZERO).min(one);
            t * t * (one * 3.0 - t * 2.0)
        };
    }
    properties! {
        draw, Elements;
        1, given (x, y) = (draw.number(), draw.number()), (x % y, x.modulo(y), x.fract_gl()) => {
            (x - y * (x / y).trunc(), x - y * (x / y).floor(), x - x.floor())
        };
    }
}

/// Sums whose last bit hangs on what lies far below it, in the subnormals too.
fn mul_add_rounds_once<T: Width>() {
    let random = &mut fastrand::Rng::with_seed(1);
    let digits = T::FRACTION_BITS as i32;
    for case in 0..cases() * 20 {
        // The product is half a step of the addend, less or more a trifle.
        let step = if case % 2 == 0 { 1 - T::MAX_EXPONENT - digits } else { random.i32(-90..60) };
        let trifle = f64::from(random.i32(0..2048)) * two_to_the(-digits);
        let sign = [1.0, -1.0][random.usize(..2)];
        let (first, second) = [(trifle, -trifle), (trifle, 0.0), (0.0, 0.0)][random.usize(..3)];
        let a = T::from_f64(sign * (1.0 + first) * two_to_the(step / 2));
        let b = T::from_f64((1.0 + second) * two_to_the(step - step / 2 - 1));
        let count = 2 + (random.u64(..) >> (64 - random.i32(1..digits)));
        let c = T::from_f64((count | u64::from(case % 2 == 1) << digits) as f64 * two_to_the(step));

        let (found, exact) = (a.mul_add(b, c), a.into() * b.into() + c.into());
        let error = |x: T| (x.into() - exact).abs();
        let nearest = [found.next_up(), found.next_down()].into_iter().all(|other| {
            let even = found.to_bits().cast::<u64>() % 2 == 0;
            error(found) < error(other) || error(found) == error(other) && even
        });
        assert!(nearest, "{a:?} * {b:?} + {c:?} gave {found:?}");
        assert_eq!(
            Lanes::<T>::from(a).mul_add(Lanes::from(b), Lanes::from(c)).to_array()[0],
            found
        );
    }
}

in_both_widths!(elementary_functions, mul_add_rounds_once);

#[test]
fn a_subnormal_mul_add_is_not_rounded_twice() {
    let [a, b, c] = [0x9700_0800, 0x1cff_f001, 0x0001_0002].map(f32::from_bits);
    assert_eq!(Real::mul_add(a, b, c).to_bits(), 0x10001);
}

/// `libm` reduces an angle exactly too, by other means.
#[test]
fn huge_angles_keep_their_digits() {
    let random = &mut fastrand::Rng::with_seed(2);
    // The first of these is the nearest that an `f64` comes to a multiple of π/2.
    let chosen = [6381956970095103.0 * two_to_the(797), 1e22, 1e100, f64::MAX, f32::MAX.into()];
    let drawn = (0..cases() * 20)
        .map(|i| (random.f64() + 1.0) * two_to_the(random.i32(10..[128, 1024][i % 2])));
    for angle in chosen.into_iter().chain(drawn).flat_map(|angle| [angle, -angle]) {
        let exact = |angle: f64| [libm::sin(angle), libm::cos(angle), libm::tan(angle)];
        for (found, exact) in
            [Real::sin(angle), Real::cos(angle), Real::tan(angle)].into_iter().zip(exact(angle))
        {
            assert!(
                (found - exact).abs() <= 2.0 * f64::EPSILON * exact.abs(),
                "{angle:e} gave {found}, not {exact}"
            );
        }
        let single = (angle as f32).clamp(f32::MIN, f32::MAX);
        for (found, exact) in [Real::sin(single), Real::cos(single), Real::tan(single)]
            .into_iter()
            .zip(exact(single.into()))
        {
            let error = (f64::from(found) - exact).abs();
            assert!(
                error <= 2.0 * f64::from(f32::EPSILON) * exact.abs(),
                "{single:e} gave {found}, not {exact}"
            );
        }
    }
}

#[test]
fn a_nan_has_no_sign() {
    for nan in [f32::NAN, -f32::NAN] {
        assert_eq!(Real::copysign(-2.0, nan), 2.0);
        assert!(!Real::is_sign_negative(nan));
        assert_eq!(Vec3::ONE.copysign(vec3(nan, -0.0, -1.0)), vec3(1.0, -1.0, -1.0));
        assert_eq!(vec3(nan, -0.0, 0.0).is_negative_bitmask(), 0b010);
        let lanes = Lanes::<f32>::from(nan);
        assert_eq!(
            lanes.is_sign_negative().select(lanes, Lanes::from(-2.0).copysign(lanes)).to_array(),
            [2.0; 16]
        );
    }
}

#[test]
fn integer_distances_need_no_sign() {
    let random = &mut fastrand::Rng::with_seed(3);
    for _ in 0..cases() {
        let [base, a, b] = [246, 10, 10].map(|end| U8Vec3::from_fn(|_| random.u8(..end)));
        let exact = (a.as_ivec3() - b.as_ivec3()).length_squared();
        assert_eq!(i32::from((base + a).distance_squared(base + b)), exact);
    }
    assert_eq!(U64Vec2::new(u64::MAX, 0).distance_squared(U64Vec2::new(u64::MAX - 3, 4)), 25);
    assert_eq!(I8Vec2::new(-128, 127).distance_squared(I8Vec2::new(-125, 123)), 25);
}

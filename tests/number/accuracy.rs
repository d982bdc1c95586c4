//! Elementary functions, interpolation and remainders, against exact arithmetic.

use alinea::Real;
use alinea_exact::Exact;

use support::accuracy::{Width, cases, two_to_the};
use support::{for_each_width, properties};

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

for_each_width!(elementary_functions);

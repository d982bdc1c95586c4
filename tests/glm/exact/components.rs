//! Formulas of one component.

use alinea::glm;

use super::*;

in_both_widths! {
    reciprocal_functions_keep_their_digits 2000,
    wrapping_and_rounding_are_exact 4000,
    multiples_are_on_the_right_side 4000,
    ulps_count_floats 4000,
    tolerances_hold_across_the_range 4000,
    srgb_follows_its_curve 1000,
}

/// Returns `ln(1 + x)`, where the sum would lose a tiny `x`.
fn ln_1p(x: Exact) -> Exact {
    if x.abs() < 1e-40.into() { x } else { (x + 1.0).ln() }
}

fn reciprocal_functions_keep_their_digits<T: Float>(random: &mut Rng) {
    let x: T = number(random);
    let (e, one) = (exact(x), Exact::ONE);
    let check =
        |name: &str, ours: T, answer: Exact| assert_within(ours, answer, answer * 6.0, (name, x));
    let (sign, size) = (Exact::from(wide(x).signum()), e.abs());
    let leg = (e * e - 1.0).sqrt();
    check("inversesqrt", glm::inversesqrt(x), one / e.sqrt());
    check("asec", glm::asec(x), leg.atan2(sign));
    check("acsc", glm::acsc(x), sign.atan2(leg));
    check("acot", glm::acot(x), one.atan2(e));
    check("asech", glm::asech(x), (((one - e * e).sqrt() + 1.0) / e).ln());
    check(
        "acsch",
        glm::acsch(x),
        ln_1p(one / size + one / (e * e + size * (e * e + 1.0).sqrt())) * sign,
    );
    check("acoth", glm::acoth(x), ln_1p(one / (size - 1.0) * 2.0) * sign * 0.5);
    let (up, down) = (size.exp(), (-size).exp());
    let (sinh, cosh) =
        (if size < 1e-40.into() { e } else { (up - down) * sign * 0.5 }, (up + down) * 0.5);
    check("sech", glm::sech(x), one / cosh);
    check("csch", glm::csch(x), one / sinh);
    check("coth", glm::coth(x), cosh / sinh);
    // The reference's π ends here.
    if size < 1e60.into() {
        let (sin, cos) = e.sin_cos();
        check("sec", glm::sec(x), one / cos);
        check("csc", glm::csc(x), one / sin);
        check("cot", glm::cot(x), cos / sin);
    }
}

fn wrapping_and_rounding_are_exact<T: Float>(random: &mut Rng) {
    let x: T = number(random);
    let (size, sign) = (exact(x).abs(), if x == T::ZERO { 0.0 } else { wide(x).signum() });
    let in_period = size - size.ldexp(-1).floor().ldexp(1);
    assert_eq!(exact(glm::mirror_repeat(x)), in_period.min(-in_period + 2.0), "{x:?}");
    assert_eq!(exact(glm::mirror_clamp(x)), size - size.floor(), "{x:?}");
    assert_eq!(wide(glm::sign(x)), sign);
    let nearest = (size + 0.5).floor().to_f64() * sign;
    assert_eq!((glm::iround(wide(x)), glm::uround(wide(x))), (nearest as i32, nearest as u32));
    let (fraction, whole) = glm::modf(x);
    assert_eq!((exact(fraction), exact(whole)), (exact(x) - exact(x).trunc(), exact(x).trunc()));
    let ((mantissa, exponent), power) = (glm::frexp(wide(x)), random.i32(-2200..2200));
    assert!(x == T::ZERO || (0.5..1.0).contains(&mantissa.abs()));
    assert_eq!(exact(mantissa).ldexp(exponent.into()), exact(x));
    assert_within(
        glm::ldexp(wide(x), power),
        exact(x).ldexp(power.into()),
        Exact::ZERO,
        (x, power),
    );
}

fn multiples_are_on_the_right_side<T: Float>(random: &mut Rng) {
    let step: T = number(random);
    let near_multiple = step * T::from_f64(f64::from(random.i8(..)) / 2.0);
    let x = if random.bool() && wide(near_multiple).is_finite() {
        near_multiple
    } else {
        number(random)
    };
    let ours =
        [glm::floor_multiple(x, step), glm::ceil_multiple(x, step), glm::round_multiple(x, step)];
    let size = exact(step).abs();
    let count = exact(x) / size;
    let counts = [count.floor(), -(-count).floor(), (count.abs() + 0.5).floor() * wide(x).signum()];
    for (ours, count) in ours.into_iter().zip(counts) {
        assert_within(ours, count * size, count * size, (x, step));
    }
    assert!(
        step == T::ZERO || wide(ours[0]) <= wide(x) && wide(x) <= wide(ours[1]),
        "{x:?} {step:?}"
    );
}

fn ulps_count_floats<T: Float>(random: &mut Rng) {
    // Counts the floats from zero by their spacing, not by their bits.
    let rank = |x: T| {
        let digits = -exact(T::epsilon()).exponent();
        let (size, lowest) = (exact(x).abs(), Exact::from(smallest::<T>()).exponent() + digits);
        let binade = size.exponent().max(lowest);
        (size.ldexp(digits - binade) + Exact::from((binade - lowest) as f64).ldexp(digits))
            * wide(x).signum()
    };
    let (x, steps): (T, u32) = (number(random), random.u32(..) >> random.u32(..32));
    for (y, direction) in
        [(glm::next_float_by(x, steps), 1.0), (glm::prev_float_by(x, steps), -1.0)]
    {
        let reached = rank(x) + f64::from(steps) * direction;
        if reached.abs() > rank(T::MAX) {
            assert_eq!(wide(y), f64::INFINITY * direction);
        } else {
            assert_eq!(rank(y), reached, "{x:?} {steps}");
            assert!(
                glm::equal_ulps(x, y, steps) && (steps == 0 || !glm::equal_ulps(y, x, steps - 1))
            );
        }
    }
    let y: T = number(random);
    let distance: u64 = alinea::number::Number::cast_into(glm::float_distance(x, y));
    let halves = Exact::from((distance >> 32) as f64).ldexp(32) + f64::from(distance as u32);
    assert_eq!(halves, (rank(x) - rank(y)).abs(), "{x:?} {y:?}");
}

fn tolerances_hold_across_the_range<T: Float>(random: &mut Rng) {
    let [x, y, epsilon]: [T; 3] = [(); 3].map(|()| number(random));
    let y = if random.u8(..4) == 0 { x } else { y };
    let gap = (exact(x) - exact(y)).abs();
    let margin = exact(epsilon) - gap;
    if margin.abs() > gap * wide(T::epsilon()) {
        let ours = [
            glm::epsilon_equal(x, y, epsilon),
            !glm::epsilon_not_equal(x, y, epsilon),
            glm::equal_eps(x, y, epsilon),
        ];
        assert_eq!(ours, [margin > Exact::ZERO; 3], "{x:?} {y:?} {epsilon:?}");
    }
}

fn srgb_follows_its_curve<T: Float>(random: &mut Rng) {
    let (x, gamma): (T, T) = (number(random), uniform(random, 1.0, 3.0));
    let (e, g) = (exact(x), exact(gamma));
    // The constants are rounded to the width, and a power magnifies that by its exponent.
    let linear =
        if x <= T::from_f64(0.04045) { e / 12.92 } else { (((e + 0.055) / 1.055).ln() * g).exp() };
    assert_within(glm::convert_srgb_to_linear_gamma(x, gamma), linear, linear * 10.0, (x, gamma));
    let e = e.max(Exact::ZERO).min(Exact::ONE);
    let encoded =
        if x < T::from_f64(0.0031308) { e * 12.92 } else { (e.ln() / g).exp() * 1.055 - 0.055 };
    let size = encoded.abs() + if x < T::from_f64(0.0031308) { 0.0 } else { 0.055 };
    assert_within(glm::convert_linear_to_srgb_gamma(x, gamma), encoded, size * 8.0, (x, gamma));
}

//! The functions of components, on ties, zeros, the ends of the range, infinities and NaN.

use alinea::Vector;
use alinea::glm::*;

use super::case::*;

const RANGE: &str = "a step that would overflow or underflow";
const NAN_LIMIT: &str = "`min`, `max`, `clamp` and `saturate` of NaN";
const BELOW_ZERO: &str = "`fract` and `mod` just below zero";
const NEAR_ONE: &str = "`asec`, `acsc`, `asech` and `acoth` near 1";
const ROUNDED: &str = "`iround` and `uround`";
const FLOAT_STEPS: &str = "`nextFloat` and `prevFloat`";
const MULTIPLE: &str = "`ceilMultiple` and `floorMultiple` of a float";
const STEP: &str = "a negative or infinite step";
const FAR: &str = "noise far from the origin";

/// The variables are those of oracle.cpp.
macro_rules! in_width {
    ($name:ident $T:ident) => {
        pub fn $name(Input { words, numbers }: &Input) -> Vec<Case> {
            let [x, y, z, nearby, ..] = numbers.map(|number| number as $T);
            let (v, u) = (Vector::<$T, 2>::new(x, y), Vector::<$T, 2>::new(z, x));
            let (steps, power) = ((words[0] % 5) as u32, (words[1] % 700) as i32 - 350);
            let is_extreme = |x: $T| x != 0.0 && !(1e-12..1e12).contains(&x.abs());
            let extreme = [x, y, z].into_iter().any(is_extreme);
            let is_far = v.abs().max_element() >= 1.0 / $T::EPSILON;
            let nan = x.is_nan() || y.is_nan() || z.is_nan();
            let near_one = (0.8..1.25).contains(&x.abs());
            let tiny = x.abs() < $T::MIN_POSITIVE;
            let rounds_up = x - x.floor() == 1.0;
            let odd_step = !(y > 0.0 && y.is_finite());
            let unround = |limit: $T| !(0.0..limit).contains(&x) || x + 0.5 - x != 0.5 && x + 0.5 == (x + 0.5).floor() || x == (0.5 as $T).next_down();
            let (at_top, at_bottom) = (x >= $T::MAX, x < 2.0 * $T::MIN_POSITIVE);
            let across_zero = x.is_sign_negative() != nearby.is_sign_negative();
            let no_distance = x.is_nan() || nearby.is_nan();
            cases! {
                "abs(v)" => EXACT, abs(v);
                "sign(x)" => EXACT, sign(x), x.is_nan() => "`sign` of NaN";
                "floor(v)" => EXACT, floor(v);
                "ceil(v)" => EXACT, ceil(v);
                "trunc(v)" => EXACT, trunc(v);
                "round(v)" => EXACT, round(v);
                "roundEven(x)" => EXACT, round_even(x), !x.is_finite() => "`roundEven`";
                "iround(x)" => EXACT, iround(x), unround(2e9) => ROUNDED;
                "uround(x)" => EXACT, uround(x), unround(4e9) => ROUNDED;
                "fract(x)" => EXACT, fract(x), rounds_up => BELOW_ZERO;
                "repeat(x)" => EXACT, repeat(x), rounds_up => BELOW_ZERO;
                "mirrorClamp(v)" => EXACT, mirror_clamp(v);
                "mirrorRepeat(v)" => EXACT, mirror_repeat(v);
                "mod(x, y)" => Tolerance::Overall(f64::from(2.0 * x.abs().max(1.0)).min(1e3)), modulo(x, y),
                    x % y != 0.0 && x % y + y == y => BELOW_ZERO,
                    x.abs() > 500.0 || (x / y).abs() > 500.0 || is_extreme(y) => "`mod` with a large quotient";
                "BOTH(glm::modf(x, whole), whole)" => EXACT, modf(x);
                "BOTH(glm::frexp(x, exponent), exponent)" => EXACT, frexp(x);
                "glm::ldexp(x, power)" => EXACT, ldexp(x, power);
                "glm::fma(x, y, z)" => EXACT, fma(x, y, z);
                "min(v, z)" => EXACT, min(v, z), nan => NAN_LIMIT;
                "max(v, u)" => EXACT, max(v, u), nan => NAN_LIMIT;
                "clamp(x, y, z)" => EXACT, clamp(x, y, z), nan => NAN_LIMIT;
                "clamp(x)" => EXACT, saturate(x), x.is_nan() => NAN_LIMIT;
                "glm::fmin(x, y)" => EXACT, fmin(x, y);
                "glm::fmax(x, y)" => EXACT, fmax(x, y);
                "fclamp(x, y, z)" => EXACT, fclamp(x, y, z);
                "step(z, v)" => EXACT, step(z, v);
                "smoothstep(y, z, x)" => CLOSE, smoothstep(y, z, x), y == z => "`smoothstep` with equal edges", extreme => RANGE;
                "mix(x, y, z)" => LAST_DIGITS, mix(x, y, z), extreme => RANGE;
                "glm::lerp(x, y, z)" => LAST_DIGITS, lerp(x, y, z), extreme => RANGE;
                "mix(v, u, lessThan(v, u))" => EXACT, mix_bool(v, u, less_than(v, u));
                "isnan(v)" => EXACT, isnan(v);
                "isinf(v)" => EXACT, isinf(v);
                "isfinite(v)" => EXACT, isfinite(v);

                "lessThan(v, u)" => EXACT, less_than(v, u);
                "lessThanEqual(v, u)" => EXACT, less_than_equal(v, u);
                "greaterThan(v, u)" => EXACT, greater_than(v, u);
                "greaterThanEqual(v, u)" => EXACT, greater_than_equal(v, u);
                "equal(v, u)" => EXACT, equal(v, u);
                "notEqual(v, u)" => EXACT, not_equal(v, u);
                "any(lessThan(v, u))" => EXACT, any(less_than(v, u));
                "all(lessThan(v, u))" => EXACT, all(less_than(v, u));
                "not_(lessThan(v, u))" => EXACT, not_(less_than(v, u));
                "not_(equal(v, u))" => EXACT, not(equal(v, u));
                "epsilonEqual(x, y, z)" => EXACT, epsilon_equal(x, y, z);
                "epsilonNotEqual(x, y, z)" => EXACT, epsilon_not_equal(x, y, z), (x - y).is_nan() || z.is_nan() => "`epsilonNotEqual` of NaN";
                "equal(x, nearby, z)" => EXACT, equal_eps(x, nearby, z), x == nearby && x.is_infinite() => "`equal` of one infinity";
                "equal(x, nearby, steps)" => EXACT, equal_ulps(x, nearby, steps), across_zero || no_distance => "`equal` by ulps";

                "nextFloat(x)" => EXACT, next_float(x), at_top => FLOAT_STEPS;
                "prevFloat(x)" => EXACT, prev_float(x), at_bottom => FLOAT_STEPS;
                "nextFloat(x, steps)" => EXACT, next_float_by(x, steps), at_top => FLOAT_STEPS;
                "prevFloat(x, steps)" => EXACT, prev_float_by(x, steps), at_bottom => FLOAT_STEPS;
                "floatDistance(x, nearby)" => EXACT, float_distance(x, nearby), across_zero || no_distance => "`floatDistance`";
                "ceilMultiple(x, y)" => SINGLE, ceil_multiple(x, y), odd_step => STEP, x % y == 0.0 => MULTIPLE;
                "floorMultiple(x, y)" => SINGLE, floor_multiple(x, y), odd_step => STEP, x % y == 0.0 => MULTIPLE;
                "roundMultiple(x, y)" => SINGLE, round_multiple(x, y), odd_step => STEP, x < 0.0 || x % y * 2.0 >= y => "`roundMultiple`";

                "radians(v)" => SINGLE, radians(v);
                "degrees(v)" => SINGLE, degrees(v);
                "pow(v, u)" => LAST_DIGITS, pow(v, u);
                "exp(v)" => LAST_DIGITS, exp(v);
                "exp2(v)" => LAST_DIGITS, exp2(v);
                "log(v)" => LAST_DIGITS, log(v);
                "log2(v)" => LAST_DIGITS, log2(v);
                "sqrt(v)" => EXACT, sqrt(v);
                "inversesqrt(v)" => EXACT, inversesqrt(v);
                "sin(v)" => LAST_DIGITS, sin(v);
                "cos(v)" => LAST_DIGITS, cos(v);
                "tan(v)" => LAST_DIGITS, tan(v);
                "asin(v)" => LAST_DIGITS, asin(v);
                "acos(v)" => LAST_DIGITS, acos(v);
                "atan(v)" => LAST_DIGITS, atan(v);
                "atan(v, u)" => LAST_DIGITS, atan2(v, u);
                "sinh(v)" => LAST_DIGITS, sinh(v);
                "cosh(v)" => LAST_DIGITS, cosh(v);
                "tanh(v)" => LAST_DIGITS, tanh(v);
                "asinh(v)" => LAST_DIGITS, asinh(v);
                "acosh(v)" => LAST_DIGITS, acosh(v);
                "atanh(v)" => LAST_DIGITS, atanh(v);
                "sec(v)" => LAST_DIGITS, sec(v);
                "csc(v)" => LAST_DIGITS, csc(v);
                "cot(x)" => ROUGH, cot(x), x.abs() > 6.0 || x.sin().abs() < 0.05 => "`cot` and `acot`";
                "acot(x)" => LAST_DIGITS, acot(x), x > 2.0 => "`cot` and `acot`";
                "asec(x)" => LAST_DIGITS, asec(x), near_one => NEAR_ONE;
                "acsc(x)" => LAST_DIGITS, acsc(x), near_one => NEAR_ONE;
                "asech(x)" => LAST_DIGITS, asech(x), near_one => NEAR_ONE, tiny => RANGE;
                "acoth(x)" => LAST_DIGITS, acoth(x), near_one => NEAR_ONE;
                "acsch(x)" => LAST_DIGITS, acsch(x), tiny => RANGE;
                "sech(x)" => LAST_DIGITS, sech(x), x.cosh().is_infinite() => RANGE;
                "csch(x)" => LAST_DIGITS, csch(x), x.cosh().is_infinite() => RANGE;
                "coth(x)" => LAST_DIGITS, coth(x), x.cosh().is_infinite() => RANGE;

                "length(v)" => LAST_DIGITS, length(v), extreme => RANGE;
                "distance(v, u)" => LAST_DIGITS, distance(v, u), extreme => RANGE;
                "normalize(v)" => LAST_DIGITS, normalize(v), extreme => RANGE, v == Vector::ZERO => "`normalize` of zero";
                "faceforward(v, v, u)" => EXACT, faceforward(v, v, u), extreme => RANGE;
                "convertLinearToSRGB(v)" => Tolerance::Overall(4e-5 / f64::from($T::EPSILON)), convert_linear_to_srgb(v), nan => NAN_LIMIT;
                "convertLinearToSRGB(v, T(2.2))" => CLOSE, convert_linear_to_srgb_gamma(v, 2.2), nan => NAN_LIMIT;
                "convertSRGBToLinear(v)" => LAST_DIGITS, convert_srgb_to_linear(v);
                "convertSRGBToLinear(v, T(2.2))" => LAST_DIGITS, convert_srgb_to_linear_gamma(v, 2.2);
                "perlin(v)" => ROUGH, perlin(v), is_far => FAR;
                "simplex(v)" => ROUGH, simplex(v), is_far => FAR;
            }
        }
    };
}
in_width!(floats f32);
in_width!(doubles f64);

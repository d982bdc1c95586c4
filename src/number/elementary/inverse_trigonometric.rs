//! Arcsine, arccosine and arctangent.

use super::polynomial::Polynomial;
use super::precision::{SignBit, by_width, twice_root_error};
use crate::number::{FloatFormat, Mask, Real, plain};

// With z = t²: atan t = t + t z ATAN(z) up to 0.55, and asin t = t + t z ASIN(z) up to 1/2.
const ATAN: Polynomial<6, 13> = Polynomial {
    single: [-0.33333316, 0.19998844, -0.14260025, 0.1084379, -0.07630914, 0.033976037],
    double: [
        -0.3333333333333315,
        0.19999999999950338,
        -0.14285714281111986,
        0.11111110895770827,
        -0.09090903128579816,
        0.0769220114339744,
        -0.06665372499054814,
        0.05871332747015323,
        -0.05196261452023607,
        0.04470781684211551,
        -0.034428146140188035,
        0.02010170499756269,
        -0.006288563693854614,
    ],
};
// The same as `ATAN`, up to 1.
const WIDE_ATAN: Polynomial<8, 19> = Polynomial {
    single: [
        -0.33333153,
        0.19993773,
        -0.14211056,
        0.106660046,
        -0.07552215,
        0.043211866,
        -0.016367933,
        0.0029206933,
    ],
    double: [
        -0.3333333333333186,
        0.1999999999975502,
        -0.14285714271334807,
        0.11111110678749152,
        -0.09090901235395218,
        0.07692212930523114,
        -0.06665860362844113,
        0.05877307769350104,
        -0.05239232993993464,
        0.046739495853120976,
        -0.04092638163137022,
        0.03406780971299941,
        -0.025826795005124272,
        0.01697803402963229,
        -0.009184557882547429,
        0.0038559742273198147,
        -0.0011640715210180573,
        0.0002230223470185565,
        -2.0258547362062927e-05,
    ],
};
const ASIN: Polynomial<5, 12> = Polynomial {
    single: [0.16666752, 0.07495298, 0.045470357, 0.024179462, 0.042166546],
    double: [
        0.1666666666666541,
        0.07500000000336801,
        0.04464285682846712,
        0.030381959132339383,
        0.02237175814134881,
        0.017359703624088944,
        0.013885244990918404,
        0.012169157510077237,
        0.006528182855282376,
        0.019527749104853664,
        -0.016223499814451772,
        0.03191177976719556,
    ],
};

/// Returns `eighths * π/4 + head + tail`, for 0 to 4 eighths of a turn.
#[inline(always)]
fn add_eighths<T: Real>(eighths: T, head: T, tail: T) -> T {
    // The first part of π/4 ends in zero bits, so that three times it is exact.
    let eighth: T = by_width(f32::from_bits(0x3f49_0fd8), core::f64::consts::FRAC_PI_4);
    let missing: T = by_width(1.5695824e-07, 3.061616997868383e-17);
    plain!((eighths * eighth) + (head + (tail + (eighths * missing))))
}

#[inline(always)]
fn turned_atan<T: Real>(eighths: T, t: T) -> T {
    let z = plain!(t * t);
    let series = ATAN.at(z);
    add_eighths(eighths, t, plain!(t * z * series))
}

#[cfg_attr(optimized, inline(always))]
pub fn atan<T: Real>(x: T) -> T {
    let magnitude = x.abs();
    let flat = (T::ZERO, magnitude, T::ONE);
    let diagonal = (T::ONE, magnitude - T::ONE, magnitude + T::ONE);
    let steep = (T::from_f64(2.0), T::NEG_ONE, magnitude);
    let not_flat = magnitude.cmplt(T::from_f64(2.0)).select(diagonal, steep);
    let (eighths, rise, run) = magnitude.cmplt(T::from_f64(0.55)).select(flat, not_flat);
    turned_atan(eighths, rise / run).with_sign_bit(x)
}

#[cfg_attr(optimized, inline(always))]
pub fn atan2<T: Real>(y: T, x: T) -> T {
    let (steep, (small, large)) = sorted_magnitudes(y, x);
    let ordinary = large.cmpgt(T::ZERO) & large.cmplt(T::MAX * T::from_f64(0.5));
    let (small, large) = ordinary.keep_or_mend(
        (small, large),
        #[inline(always)]
        move || {
            // Two zeros or two infinities would divide to NaN, and a huge sum would overflow.
            let alike = small.cmpeq(T::ZERO).select(T::ZERO, T::ONE);
            (small.cmpeq(large).select(alike, small / large), T::ONE)
        },
    );
    angle_in_octant(y, x, steep, (small, large))
}

/// [`atan2`] of a `y` that is not negative, for numbers far inside the range, with 0 at the origin whatever the sign of `x`.
///
/// It errs by a little more, and makes its choices by signs: a single value would jump for a selection.
#[cfg_attr(optimized, inline(always))]
pub fn moderate_atan2<T: Real>(y: T, x: T) -> T {
    let run = x.abs();
    let (small, large) = (T::lesser(y, run), T::greater(run, y));
    let ratio = T::over(small, T::greater(T::splat(T::Element::MIN_POSITIVE), large));
    // The angle is measured from the nearest axis, forwards or backwards.
    let side = T::ONE.with_sign_bit(plain!(x + 0.0));
    let sign = T::times(side, T::ONE.with_sign_bit(plain!(run - y)));
    let eighths = plain!(2.0 - (side + sign));
    let (t, z) = (plain!(ratio * sign), plain!(ratio * ratio));
    let series = WIDE_ATAN.at(z);
    add_eighths(eighths, t, plain!(t * z * series))
}

/// Returns whether `y` is the larger, and the magnitudes in rising order.
#[inline(always)]
fn sorted_magnitudes<T: Real>(y: T, x: T) -> (T::Mask, (T, T)) {
    let steep = y.abs().cmpgt(x.abs());
    (steep, steep.select((x.abs(), y.abs()), (y.abs(), x.abs())))
}

/// Returns the angle of a point, given two numbers in the ratio of its smaller and its larger magnitude.
#[inline(always)]
fn angle_in_octant<T: Real>(y: T, x: T, steep: T::Mask, (small, large): (T, T)) -> T {
    // Near the diagonal the angle is measured from there, which halves the polynomial.
    let diagonal = (T::ONE, small - large, small + large);
    let (eighths, rise, run) =
        small.cmpge(large * T::from_f64(0.55)).select(diagonal, (T::ZERO, small, large));
    let (side, two) = (T::ONE.with_sign_bit(x), T::from_f64(2.0));
    let (axis, sign) = steep.select((two, -side), (two - two * side, side));
    turned_atan(axis + eighths * sign, rise * sign / run).with_sign_bit(y)
}

/// Returns a head and a tail that add up to `asin|x|` where the mask is set, which is up to 1/2,
/// and to `acos|x|` elsewhere.
#[inline(always)]
fn smaller_angle<T: Real>(x: T) -> (T, T, T::Mask) {
    let (magnitude, half) = (x.abs(), T::from_f64(0.5));
    let small = magnitude.cmple(half);
    // acos x = 2 asin sqrt((1 - x) / 2)
    let z = small.select(x * x, half - half * magnitude);
    let root = z.sqrt();
    let (head, tail) = small.select((magnitude, T::ZERO), (root + root, twice_root_error(z, root)));
    (head, head * z * ASIN.at(z) + tail, small)
}

#[cfg_attr(optimized, inline(always))]
pub fn asin<T: Real>(x: T) -> T {
    let (head, tail, small) = smaller_angle(x);
    small.select(head + tail, add_eighths(T::from_f64(2.0), -head, -tail)).with_sign_bit(x)
}

#[cfg_attr(optimized, inline(always))]
pub fn acos<T: Real>(x: T) -> T {
    let (head, tail, small) = smaller_angle(x);
    let side = T::ONE.with_sign_bit(x);
    let (quarter_turns, sign) = small.select((T::ONE, -side), (T::ONE - side, side));
    add_eighths(quarter_turns + quarter_turns, head * sign, tail * sign)
}

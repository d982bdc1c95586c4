//! Arcsine, arccosine and arctangent.

use core::f64::consts::FRAC_PI_2;

use super::polynomial::Polynomial;
use super::precision::{by_width, ordered_sum, twice_root_error};
use crate::number::{Mask, Real};

// With z = t²: atan t = t + t z ATAN(z) up to 1, and asin t = t + t z ASIN(z) up to 1/2.
const ATAN: Polynomial<9, 20> = Polynomial {
    single: [
        -0.333333,
        0.19998549,
        -0.14264245,
        0.109521925,
        -0.084034465,
        0.057957243,
        -0.031177295,
        0.010914232,
        -0.0017935254,
    ],
    double: [
        -0.3333333333333307,
        0.19999999999951515,
        -0.14285714282577716,
        0.11111111007090996,
        -0.09090907003989286,
        0.0769227984963212,
        -0.06666404133698815,
        0.058805282278002094,
        -0.05253520248975213,
        0.04722327573701647,
        -0.04219192116173905,
        0.036642163815398,
        -0.029904238846371306,
        0.02198529891701791,
        -0.01390096209900618,
        0.007196776968899802,
        -0.0028850545089923138,
        0.0008313683803173499,
        -0.0001521706540911315,
        1.3226029991359966e-05,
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

/// Returns `quarter_turns * π/2 + head + tail`, for 0, 1 or 2 quarter turns.
#[inline(always)]
fn add_quarter_turns<T: Real>(quarter_turns: T, head: T, tail: T) -> T {
    let missing: T = by_width(-4.371139e-08, 6.123233995736766e-17);
    let (sum, error) = ordered_sum(quarter_turns * T::from_f64(FRAC_PI_2), head);
    sum + ((error + quarter_turns * missing) + tail)
}

/// Returns `quarter_turns * π/2 + atan(t)`, for `|t| <= 1`.
#[inline(always)]
fn turned_atan<T: Real>(quarter_turns: T, t: T) -> T {
    let z = t * t;
    add_quarter_turns(quarter_turns, t, t * z * ATAN.at(z))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn atan<T: Real>(x: T) -> T {
    let magnitude = x.abs();
    let steep = magnitude.cmpgt(T::ONE);
    let (quarter_turns, t) = steep.select((T::ONE, T::NEG_ONE / magnitude), (T::ZERO, magnitude));
    turned_atan(quarter_turns, t).copysign(x)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn atan2<T: Real>(y: T, x: T) -> T {
    let (rise, run) = (y.abs(), x.abs());
    let steep = rise.cmpgt(run);
    let (small, large) = steep.select((run, rise), (rise, run));
    // Two zeros or two infinities would divide to NaN.
    let t = small.cmpeq(large).select(small.cmpeq(T::ZERO).select(T::ZERO, T::ONE), small / large);
    let side = T::ONE.copysign(x);
    let (quarter_turns, sign) = steep.select((T::ONE, -side), (T::ONE - side, side));
    turned_atan(quarter_turns, t * sign).copysign(y)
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

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn asin<T: Real>(x: T) -> T {
    let (head, tail, small) = smaller_angle(x);
    small.select(head + tail, add_quarter_turns(T::ONE, -head, -tail)).copysign(x)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn acos<T: Real>(x: T) -> T {
    let (head, tail, small) = smaller_angle(x);
    let side = T::ONE.copysign(x);
    let (quarter_turns, sign) = small.select((T::ONE, -side), (T::ONE - side, side));
    add_quarter_turns(quarter_turns, head * sign, tail * sign)
}

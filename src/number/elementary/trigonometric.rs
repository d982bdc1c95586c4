//! Sine, cosine and tangent.

use core::f64::consts::FRAC_2_PI;

use super::huge_angle::reduce_huge;
use super::polynomial::Polynomial;
use super::precision::{Double, SignBit, by_width, nearest_whole, ordered_sum, sign_bit};
use crate::number::{FloatFormat, Integer, Mask, Number, Real, Scalar, Signed, plain};

// With z = r² and |r| <= π/4: sin r = r + r z SIN(z), cos r = 1 - z/2 + z² COS(z), and
// tan r = r + r z TAN(z).
const SIN: Polynomial<3, 6> = Polynomial {
    single: [-0.16666655, 0.008332155, -0.00019514454],
    double: [
        -0.1666666666666663,
        0.008333333333321976,
        -0.00019841269829471317,
        2.755731357907571e-06,
        -2.5050740935547067e-08,
        1.5895822938833632e-10,
    ],
};
const COS: Polynomial<3, 6> = Polynomial {
    single: [0.041666646, -0.0013887308, 2.4432233e-05],
    double: [
        0.041666666666666595,
        -0.0013888888888872856,
        2.480158728872329e-05,
        -2.755731414119048e-07,
        2.0875695531720382e-09,
        -1.1358255118457182e-11,
    ],
};
const TAN: Polynomial<7, 14> = Polynomial {
    single: [
        0.3333335,
        0.13332652,
        0.054061364,
        0.021274427,
        0.010856597,
        6.240119e-05,
        0.0043900274,
    ],
    double: [
        0.33333333333332754,
        0.13333333333417527,
        0.053968253925277127,
        0.021869489642362093,
        0.008863218694072226,
        0.003592293323139505,
        0.0014547321624085096,
        0.0005951734311581407,
        0.0002220588982415924,
        0.00013718767360355028,
        -2.7321128491209055e-05,
        9.031320679330428e-05,
        -4.534216557248716e-05,
        2.097544820868341e-05,
    ],
};

// π/2 as a sum. All parts but the last are short, so their products with a count of quarter
// turns are exact.
const QUARTER_TURN_F32: [f32; 4] = [1.5708008, -4.4703484e-06, 1.589433e-08, -1.0746346e-12];
const QUARTER_TURN_F64: [f64; 4] =
    [1.570796325802803, 9.92093629470503e-10, -4.97899623147991e-17, -1.9034889620193266e-25];

/// An angle as `head + tail + quarter_turns * π/2`. Only the count's last two bits are kept right.
type Reduced<T> = (T, T, <T as Real>::Bits);

/// The angle below which [`subtract_quarter_turns`] loses nothing, even beside a zero.
#[inline(always)]
fn near_limit<T: Real>() -> T {
    by_width(2048.0, 67_108_864.0)
}

#[inline(always)]
fn subtract_quarter_turns<T: Real>(angle: T) -> Reduced<T> {
    let (count, count_bits) = nearest_whole(T::times(angle, T::from_f64(FRAC_2_PI)));
    let (single, double) = (&QUARTER_TURN_F32, &QUARTER_TURN_F64);
    let (first, second): (T, T) = (by_width(single[0], double[0]), by_width(single[1], double[1]));
    let (third, last): (T, T) = (by_width(-single[2], -double[2]), by_width(single[3], double[3]));
    let exact = plain!((angle - (count * first)) - (count * second));
    let (head, tail) = ordered_sum(exact, plain!(count * third));
    (head, plain!(tail - (count * last)), count_bits)
}

#[cfg_attr(optimized, inline(always))]
fn reduce_far<T: Real>(magnitude: T) -> Reduced<T> {
    let wide: Double<T> = magnitude.cast_into();
    let near = wide.abs().cmplt(near_limit::<Double<T>>());
    let (head, tail, quarter_turns) = near.branch(
        #[inline(always)]
        || subtract_quarter_turns(wide),
        #[inline(always)]
        || reduce_huge(wide, T::Element::MAX_EXPONENT),
    );
    let narrow: T = (head + tail).cast_into();
    (narrow, ((head - narrow.cast_into()) + tail).cast_into(), quarter_turns.cast_into())
}

/// Tests for a single angle that reduction would leave unchanged, and that need not wait for it.
#[inline(always)]
fn is_surely_small<T: Real>(angle: T) -> bool {
    T::Mask::IS_SINGLE && angle.abs().cmplt(T::from_f64(0.785)).is_surely_set()
}

/// Declares a function of any angle from one of a reduced angle.
///
/// The far case redoes the whole function, so that nothing on the usual path outlives a call.
macro_rules! periodic {
    ($name:ident -> $Result:ty = $of_reduced:ident, or $of_small:ident) => {
        #[cfg_attr(optimized, inline(always))]
        pub fn $name<T: Real>(angle: T) -> $Result {
            if is_surely_small(angle) {
                return $of_small(angle);
            }
            let near = !angle.abs().cmpge(near_limit::<T>());
            near.keep_or(
                $of_reduced(angle, subtract_quarter_turns(angle.abs())),
                #[inline(always)]
                move || $of_reduced(angle, reduce_far(angle.abs())),
            )
        }
    };
}
periodic!(sin_cos -> (T, T) = reduced_sin_cos, or small_sin_cos);
periodic!(tan -> T = reduced_tan, or small_tan);

#[inline(always)]
fn is_even<I: Integer>(count: I) -> I::Mask {
    (count & I::ONE).cmpeq(I::ZERO)
}

/// Returns `sin r - r`, `r² / 2` and `cos r - (1 - r² / 2)`.
#[inline(always)]
fn series_terms<T: Real>(r: T) -> (T, T, T) {
    let z = plain!(r * r);
    let (sin, cos) = (SIN.at(z), COS.at(z));
    (plain!(r * z * sin), plain!(z * 0.5), plain!(z * z * cos))
}

/// The bits of [`reduced_sin_cos`] with no tail and no quarter turns.
#[inline(always)]
fn small_sin_cos<T: Real>(angle: T) -> (T, T) {
    let (sin_rest, half_square, cos_rest) = series_terms(angle);
    // The sum alone would lose the sign of -0.
    (plain!(angle + sin_rest).with_sign_bit(angle), plain!(1.0 - (half_square - cos_rest)))
}

#[inline(always)]
fn small_tan<T: Real>(angle: T) -> T {
    reduced_tan(angle, (angle.abs(), T::ZERO, T::Bits::ZERO))
}

#[cfg_attr(optimized, inline(always))]
fn reduced_sin_cos<T: Real>(angle: T, (r, tail, quarter_turns): Reduced<T>) -> (T, T) {
    let (sin_rest, half_square, cos_rest) = series_terms(r);
    let sin = plain!(r + (sin_rest + tail)).to_bits();
    let cos = plain!(1.0 - ((half_square + (r * tail)) - cos_rest)).to_bits();
    // Chosen as integers, which a single value does with no jump to mispredict.
    let (sin, cos) = is_even(quarter_turns).select((sin, cos), (cos, sin));
    let to_sign = 8 * size_of::<T::Element>() as u32 - 2;
    let sin_sign = (quarter_turns.shl_by(to_sign) ^ angle.to_bits()) & sign_bit::<T>();
    let cos_sign = quarter_turns.wrapping_add(T::Bits::ONE).shl_by(to_sign) & sign_bit::<T>();
    (T::from_bits(sin ^ sin_sign), T::from_bits(cos ^ cos_sign))
}

#[cfg_attr(optimized, inline(always))]
fn reduced_tan<T: Real>(angle: T, (r, tail, quarter_turns): Reduced<T>) -> T {
    let z = r * r;
    let (tan, error) = ordered_sum(r, r * z * TAN.at(z) + (tail + tail * z));
    let cot = tan.recip();
    let unsigned = is_even(quarter_turns).select(tan, cot * (cot * error) - cot);
    T::from_bits(unsigned.to_bits() ^ (angle.to_bits() & sign_bit::<T>()))
}

//! Constants, written as in GLM: `glm::pi::<f32>()`.

use core::f64::consts::*;

use crate::number::Real;

/// Returns the gap between 1 and the next float.
#[inline(always)]
#[must_use]
pub fn epsilon<T: Real>() -> T {
    T::epsilon()
}

macro_rules! constants {
    ($($name:ident $meaning:literal = $value:expr;)+) => {$(
        #[doc = concat!("Returns ", $meaning, ".")]
        #[inline(always)]
        #[must_use]
        pub fn $name<T: Real>() -> T {
            T::from_f64($value)
        }
    )+};
}
constants! {
    e "e" = E;
    euler "the Euler-Mascheroni constant, γ" = 0.5772156649015329;
    golden_ratio "(1 + √5) / 2" = 1.618033988749895;
    zero "0" = 0.0;
    one "1" = 1.0;
    third "1/3" = 1.0 / 3.0;
    two_thirds "2/3" = 2.0 / 3.0;
    pi "π" = PI;
    tau "2π" = TAU;
    two_pi "2π" = TAU;
    half_pi "π/2" = FRAC_PI_2;
    quarter_pi "π/4" = FRAC_PI_4;
    three_over_two_pi "3π/2, as in GLM" = 1.5 * PI;
    one_over_pi "1/π" = FRAC_1_PI;
    two_over_pi "2/π" = FRAC_2_PI;
    four_over_pi "4/π" = 2.0 * FRAC_2_PI;
    one_over_two_pi "1/(2π)" = 0.5 * FRAC_1_PI;
    two_over_root_pi "2/√π" = FRAC_2_SQRT_PI;
    root_two "√2" = SQRT_2;
    one_over_root_two "1/√2" = FRAC_1_SQRT_2;
    ln_two "ln 2" = LN_2;
    ln_ten "ln 10" = LN_10;
    root_pi "√π" = 1.772453850905516;
    root_half_pi "√(π/2)" = 1.2533141373155003;
    root_two_pi "√(2π)" = 2.5066282746310007;
    root_three "√3" = 1.7320508075688772;
    root_five "√5" = 2.23606797749979;
    root_ln_four "√(ln 4)" = 1.1774100225154747;
    ln_ln_two "ln(ln 2)" = -0.36651292058166435;
    cos_one_over_two "cos(1/2)" = 0.8775825618903728;
}

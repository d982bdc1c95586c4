//! Each function under test, beside its counterpart in `std`.

use alinea::number::Lanes;
use alinea::{Float, Real};

use support::bits;

pub struct Function<T: Float> {
    pub name: &'static str,
    pub single: fn(T, T) -> T,
    pub lanes: fn(Lanes<T>, Lanes<T>) -> Lanes<T>,
    pub reference: fn(f64, f64) -> f64,
    pub is_binary: bool,
}

impl<T: Float> Function<T> {
    /// Returns the result for each pair, having checked that lanes give the same bits.
    pub fn results(&self, pairs: &[(T, T)]) -> Vec<T> {
        self.assert_same_in_lanes(pairs);
        pairs.iter().map(|&(x, y)| (self.single)(x, y)).collect()
    }

    pub fn assert_same_in_lanes(&self, pairs: &[(T, T)]) {
        for pairs in pairs.chunks(16) {
            let filled: [(T, T); 16] = std::array::from_fn(|lane| pairs[lane % pairs.len()]);
            let [xs, ys] = [filled.map(|pair| pair.0), filled.map(|pair| pair.1)];
            let lanes = (self.lanes)(Lanes::from_array(xs), Lanes::from_array(ys)).to_array();
            for (pair, lane) in pairs.iter().zip(lanes) {
                let single = (self.single)(pair.0, pair.1);
                assert_eq!(bits(lane), bits(single), "{} of {pair:?} in lanes", self.name);
            }
        }
    }
}

/// Builds a [`Function`] from one body for our numbers and one for `std`'s `f64`.
macro_rules! function {
    ($name:expr, $is_binary:expr, $ours:expr, $reference:expr) => {
        Function {
            name: $name,
            single: $ours,
            lanes: $ours,
            reference: $reference,
            is_binary: $is_binary,
        }
    };
    (unary $name:ident) => {
        function!(stringify!($name), false, |x, _| Real::$name(x), |x, _| x.$name())
    };
    (binary $name:ident) => {
        function!(stringify!($name), true, |x, y| Real::$name(x, y), |x, y| x.$name(y))
    };
    (power $power:literal) => {
        function!(concat!("powi ", $power), false, |x, _| Real::powi(x, $power), |x, _| x
            .powf($power as f64))
    };
}
pub(crate) use function;

/// The functions that round, and so have an error bound.
pub fn rounded<T: Float>() -> Vec<Function<T>> {
    vec![
        function!(unary sin),
        function!(unary cos),
        function!(unary tan),
        function!(unary asin),
        function!(unary acos),
        function!(unary atan),
        function!(binary atan2),
        function!(unary exp),
        function!(unary exp2),
        function!(unary exp_m1),
        function!(unary ln),
        function!(unary ln_1p),
        function!(unary log2),
        function!(unary log10),
        function!(binary powf),
        function!(power 3),
        function!(power 4),
        function!(power - 7),
        function!(power 100),
        function!("rsqrt", false, |x, _| Real::rsqrt(x), |x, _| x.sqrt().recip()),
        function!(unary cbrt),
        function!(binary hypot),
        function!(unary sinh),
        function!(unary cosh),
        function!(unary tanh),
        // The inverses in `std` are short formulas that lose digits or overflow.
        function!("asinh", false, |x, _| Real::asinh(x), |x, _| libm::asinh(x)),
        function!("acosh", false, |x, _| Real::acosh(x), |x, _| if x < 1.0 {
            f64::NAN
        } else {
            libm::acosh(x)
        }),
        function!("atanh", false, |x, _| Real::atanh(x), |x, _| libm::atanh(x)),
        function!(unary to_radians),
        function!(unary to_degrees),
    ]
}

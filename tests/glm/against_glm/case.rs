//! One comparison: GLM's expression, ours, and where they are meant to differ.

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub words: [u64; 4],
    pub numbers: [f64; 24],
}

/// In epsilons of the width.
#[derive(Clone, Copy)]
pub enum Tolerance {
    /// Of each expected element.
    Relative(f64),
    /// Of the largest expected element, or of 1.
    Overall(f64),
}

pub const EXACT: Tolerance = Tolerance::Relative(0.0);
/// A division here, and a product with the reciprocal in GLM.
pub const SINGLE: Tolerance = Tolerance::Relative(2.0);
pub const LAST_DIGITS: Tolerance = Tolerance::Relative(8.0);
pub const CLOSE: Tolerance = Tolerance::Overall(16.0);
/// Where GLM's own formula loses digits.
pub const ROUGH: Tolerance = Tolerance::Overall(500.0);

pub struct Case {
    pub cpp: &'static str,
    pub rust: &'static str,
    pub tolerance: Tolerance,
    pub ours: Vec<f64>,
    /// Words from the guide's row that lets this input differ.
    pub difference: Option<&'static str>,
}

impl Case {
    /// Returns the outermost function, whose own output is compared.
    pub fn function(&self) -> &'static str {
        self.rust
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .find(|word| !word.is_empty())
            .unwrap()
    }

    pub fn agrees_with(&self, expected: &[f64], epsilon: f64) -> bool {
        let largest =
            expected.iter().filter(|x| x.is_finite()).fold(1.0, |top, x| x.abs().max(top));
        let smallest_normal =
            if epsilon == f64::EPSILON { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() };
        let agree = |(ours, theirs): (&f64, &f64)| {
            let allowed = match self.tolerance {
                Tolerance::Relative(count) => count * epsilon * theirs.abs().max(smallest_normal),
                Tolerance::Overall(count) => count * epsilon * largest,
            };
            ours == theirs
                || (ours.is_nan() && theirs.is_nan())
                || (theirs.is_finite() && (ours - theirs).abs() <= allowed)
        };
        self.ours.len() == expected.len() && self.ours.iter().zip(expected).all(agree)
    }
}

/// Each row is `C++ => tolerance, Rust`, and then any number of `condition => difference`.
macro_rules! cases {
    ($($cpp:expr => $tolerance:expr, $ours:expr $(, $differs:expr => $difference:expr)*;)+) => {
        vec![$(Case {
            cpp: $cpp,
            rust: stringify!($ours),
            tolerance: $tolerance,
            ours: $crate::flatten::Flatten::flatten(&$ours),
            difference: None$(.or($differs.then_some($difference)))*,
        }),+]
    };
}
pub(super) use cases;

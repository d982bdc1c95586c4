//! Comparing a formula with its reference, to a bound that follows the problem's conditioning.
//!
//! The bound is a few times the sum of the result's own rounding and of what moving each argument
//! by its rounding does to the reference. A stable algorithm stays within it on any input.

use alinea_exact::Exact;

use super::draw::Draw;
use super::value::{Argument, Flatten, Groups, Width};

/// Makes a test of each `fn name<T: Width>()` for both floats.
#[macro_export]
macro_rules! for_each_width {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[test]
            fn single() {
                super::$name::<f32>();
            }

            #[test]
            fn double() {
                super::$name::<f64>();
            }
        }
    )+};
}

/// Checks formulas, each written `bound, given pattern = arguments, formula => reference;`.
///
/// The pattern binds the arguments in the formula, and their exact values in the reference.
#[macro_export]
macro_rules! properties {
    ($draw:ident $(, $moved:ident)?; $($bound:literal, given $pattern:pat = $arguments:expr, $formula:expr => $reference:expr;)+) => {{
        let moved = [$crate::accuracy::Moved::WholeVectors $(, $crate::accuracy::Moved::$moved)?];
        let faults = [$($crate::accuracy::check::<T, _, _, _>(
            (stringify!($formula), f64::from($bound), moved[moved.len() - 1]),
            |$draw| $arguments,
            #[allow(unused_variables)]
            |$pattern| $formula,
            #[allow(unused_variables)]
            |$pattern| $reference,
        )),+];
        $crate::accuracy::assert_no_faults(faults.into_iter().flatten());
    }};
}

/// What an argument's rounding is relative to.
#[derive(Clone, Copy, PartialEq)]
pub enum Moved {
    /// The largest element of its vector.
    WholeVectors,
    /// The element itself, which asks more: a zero is exact.
    Elements,
}

pub fn cases() -> usize {
    std::env::var("ALINEA_CASES").map_or(360, |count| count.parse().expect("a number of cases"))
}

#[track_caller]
pub fn assert_no_faults(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().take(12).collect();
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n\n"));
}

pub fn largest(numbers: &[Exact]) -> Exact {
    numbers.iter().fold(Exact::ZERO, |largest, x| largest.max(x.abs()))
}

fn distance(a: &[Exact], b: &[Exact]) -> Exact {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).fold(Exact::ZERO, |largest, (&a, &b)| largest.max((a - b).abs()))
}

/// A float's constants.
#[derive(Clone, Copy)]
pub struct Format {
    pub epsilon: Exact,
    pub least: Exact,
    pub max: Exact,
}

impl Format {
    pub fn of<T: Width>() -> Self {
        let (epsilon, least): (Exact, Exact) = (T::EPSILON.into(), T::MIN_POSITIVE.into());
        Self { epsilon, least: least * epsilon, max: T::MAX.into() }
    }

    fn step(self, size: Exact) -> Exact {
        size * self.epsilon + self.least
    }
}

type Reference<'a> = &'a dyn Fn(&Groups) -> Groups;

/// Returns how far each group of results moves, summed over the rounding of each argument.
fn sensitivity(
    format: Format,
    moved: Moved,
    arguments: &Groups,
    reference: Reference,
) -> Vec<Exact> {
    let exact = reference(arguments);
    let mut sums = vec![Exact::ZERO; exact.len()];
    for (g, group) in arguments.iter().enumerate() {
        for (i, element) in group.iter().enumerate() {
            let size = if moved == Moved::Elements { element.abs() } else { largest(group) };
            let [up, down] = [1.0, -1.0].map(|sign| {
                let mut arguments = arguments.clone();
                arguments[g][i] = *element + size * format.epsilon * sign;
                reference(&arguments)
            });
            for (k, sum) in sums.iter_mut().enumerate() {
                *sum = *sum + distance(&up[k], &exact[k]).max(distance(&down[k], &exact[k]));
            }
        }
    }
    sums
}

/// Returns the error in units of the bound, or `None` where no answer exists or fits.
fn error(
    (format, moved, bound): (Format, Moved, f64),
    arguments: &Groups,
    results: &Groups,
    reference: Reference,
) -> Option<f64> {
    let exact = reference(arguments);
    assert_eq!(exact.len(), results.len());
    let measure = |moves: &[Exact]| {
        (0..exact.len()).try_fold(0.0, |worst: f64, k| {
            let (size, error) = (largest(&exact[k]), distance(&results[k], &exact[k]));
            let unit = format.step(size) + moves[k];
            let error = if error.is_undefined() { f64::INFINITY } else { (error / unit).to_f64() };
            (size + unit * bound < format.max).then_some(worst.max(error))
        })
    };
    // The sensitivity is costly, and matters only to a result that is off by more than rounding.
    let error = measure(&vec![Exact::ZERO; exact.len()])?;
    if error <= bound {
        Some(error)
    } else {
        measure(&sensitivity(format, moved, arguments, reference))
    }
}

/// Describes the formula's worst case, if that is beyond `bound`.
pub fn check<T: Width, A: Argument, R: Flatten, E: Flatten>(
    (name, bound, moved): (&str, f64, Moved),
    draw: impl Fn(&mut Draw<T>) -> A,
    formula: impl Fn(A) -> R,
    reference: impl Fn(A::Exact) -> E,
) -> Option<String> {
    let reference =
        |arguments: &Groups| reference(A::read(&mut arguments.iter().flatten().copied())).groups();
    let case = |case| {
        let arguments = draw(&mut Draw::new(case));
        (arguments.groups(), formula(arguments).groups())
    };
    worst_case(name, (Format::of::<T>(), moved, bound), &case, &reference)
}

fn worst_case(
    name: &str,
    rule: (Format, Moved, f64),
    case: &dyn Fn(usize) -> (Groups, Groups),
    reference: Reference,
) -> Option<String> {
    let errors: Vec<_> = (0..cases())
        .filter_map(|index| {
            let (arguments, results) = case(index);
            Some((error(rule, &arguments, &results, reference)?, index))
        })
        .collect();
    if errors.len() < cases() / 4 {
        return Some(format!("`{name}` has an answer in only {} cases", errors.len()));
    }
    let beyond = errors.iter().filter(|(error, _)| *error > rule.2).count();
    let (error, index) = errors.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let (arguments, results) = case(index);
    (beyond > 0).then(|| {
        let exact = reference(&arguments);
        format!(
            "`{name}` is beyond its bound of {} in {beyond} cases. Case {index} is off by {error:.3e}:\n  \
             given {arguments:?}\n  got   {results:?}\n  exact {exact:?}",
            rule.2
        )
    })
}

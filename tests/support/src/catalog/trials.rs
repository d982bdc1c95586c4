//! Awkward arguments for each operation, and what single packed values give for them.

use alinea::{Float, Packed, Vector};
use fastrand::Rng;

use super::operations::{self, Numbers, SLOTS};
use crate::values::{scales, two_to_the};
use crate::{bits, uniform};

/// Returns arguments that are ordinary, repeated, opposite, tiny, huge or not finite, by turns.
fn awkward<T: Float>(random: &mut Rng, kind: usize) -> [T; SLOTS] {
    let special =
        [T::ZERO, -T::ZERO, T::NAN, T::INFINITY, T::NEG_INFINITY, T::MAX, T::MIN_POSITIVE];
    let mut x: [T; SLOTS] = std::array::from_fn(|_| uniform(random, -2.0, 2.0));
    let (scale, stride) = (scales::<T>()[random.usize(..7)], random.usize(3..=4));
    for i in 0..SLOTS {
        x[i] = match kind % 8 {
            0 => x[i].round(),
            1 => x[i] * scale,
            2 => x[i] * two_to_the(random.i32(-T::MAX_EXPONENT..T::MAX_EXPONENT)),
            3 if random.u8(..8) == 0 => special[random.usize(..special.len())],
            4 if i / stride == 1 => -x[i - stride],
            5 if i / stride == 1 => -x[i - stride] + x[i] * T::EPSILON.sqrt(),
            _ => x[i],
        };
    }
    x
}

/// The arguments for one operation, and what single packed values give for them.
pub struct Trial<T: Float> {
    pub name: &'static str,
    pub arguments: Vec<Numbers<T>>,
    expected: Vec<Numbers<T>>,
}

impl<T: Float> Trial<T> {
    /// Returns a trial of each operation: its outside cases among `count` awkward arguments.
    pub fn all(count: usize) -> Vec<Self> {
        let (cases, mut random) = (super::cases::load().unwrap_or_default(), Rng::with_seed(7));
        let trial = |operation: operations::Operation<T>| {
            let given = cases.iter().filter(|case| case.operation == operation.name);
            let arguments: Vec<_> = given
                .map(|case| case.arguments.map(T::cast_from_f32))
                .chain((0..count).map(|kind| awkward(&mut random, kind)))
                .map(Vector::from_array)
                .collect();
            let expected = arguments.iter().map(|x| (operation.run)(x.as_array())).collect();
            Self { name: operation.name, arguments, expected }
        };
        operations::all::<T, Packed>().into_iter().map(trial).collect()
    }

    /// Describes the first result whose bits differ, if one does.
    pub fn mismatch(&self, results: &[Numbers<T>]) -> Option<String> {
        assert_eq!(results.len(), self.expected.len());
        let all_bits = |numbers: &Numbers<T>| numbers.to_array().map(bits);
        let i =
            (0..results.len()).find(|&i| all_bits(&results[i]) != all_bits(&self.expected[i]))?;
        let (x, actual, expected) = (self.arguments[i], results[i], self.expected[i]);
        Some(format!("`{}` of {x:?} gave {actual:?}, not {expected:?}", self.name))
    }
}

/// Runs each trial another way, and asserts that no bit changes.
pub fn assert_same_bits<T: Float>(
    count: usize,
    mut run: impl FnMut(usize, &[Numbers<T>]) -> Vec<Numbers<T>>,
) {
    let trials = Trial::<T>::all(count).into_iter().enumerate();
    let failures: Vec<_> =
        trials.filter_map(|(index, trial)| trial.mismatch(&run(index, &trial.arguments))).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

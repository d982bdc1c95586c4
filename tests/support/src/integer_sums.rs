//! Integers whose sums lie on either side of what fits, with the answers from `i128`.

use alinea::Vector;
use alinea::batch::Error;
use alinea::number::Int;
use fastrand::Rng;

type Case<I> = (Vec<Vector<I, 2>>, Result<Vector<I, 2>, Error>);

/// Returns lists, each with its sum. Signed ones wander far out of range before they come back.
pub fn cases<I: Int>(lengths: &[usize]) -> Vec<Case<I>> {
    let (min, max) = (i128::from(I::MIN.convert::<i64>()), i128::from(I::MAX.convert::<u64>()));
    let narrow = |wide: i128| I::from_i64(wide as i64);
    let (mut random, mut cases) = (Rng::with_seed(9), Vec::new());
    let one_wrap = max - min + 1;
    for &len in lengths {
        for goal in [0, max, max + 1, min, min - 1, one_wrap, max * len as i128, min * len as i128]
        {
            let mut total = 0;
            let mut next = |left: i128| {
                let lowest = (goal - total - left * max).clamp(min, max);
                let highest = (goal - total - left * min).clamp(min, max);
                let value = random.i128(lowest..=highest);
                total += value;
                value
            };
            let mut values: Vec<i128> = (0..len as i128).rev().map(&mut next).collect();
            values.sort();
            let pairs = values.iter().map(|&value| [I::ZERO, narrow(value)].into()).collect();
            let overflow = Error::SumOverflow { integer: std::any::type_name::<I>() };
            let fits = (min..=max).contains(&total);
            cases.push((pairs, fits.then(|| [I::ZERO, narrow(total)].into()).ok_or(overflow)));
        }
    }
    assert!(cases.iter().any(|case| case.1.is_ok()) && cases.iter().any(|case| case.1.is_err()));
    cases
}

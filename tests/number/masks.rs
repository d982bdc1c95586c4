//! Masks, and the branches and loops that run under them.

use std::cell::Cell;

use alinea::number::{Blend, LaneMask, Lanes, Mask, Number, Real, repeat_while};

fn counting() -> Lanes<f32> {
    Lanes::from_array(std::array::from_fn(|lane| lane as f32))
}

#[test]
fn masks_combine_lane_by_lane() {
    let (a, b) = (counting().cmplt(8.0), (counting() % 2.0).cmpeq(0.0));
    let masks = [a & b, a | b, a ^ b, !a, LaneMask::blend(a, b, !b)].map(LaneMask::to_array);
    for (lane, (a, b)) in (0..16).map(|lane| (lane < 8, lane % 2 == 0)).enumerate() {
        assert_eq!(masks.map(|mask| mask[lane]), [a & b, a | b, a ^ b, !a, a == b]);
    }
}

#[test]
fn a_branch_runs_only_the_arms_that_are_needed() {
    for (limit, arms) in [(0.0, [false, true]), (5.0, [true, true]), (16.0, [true, false])] {
        let (x, ran) = (counting(), [Cell::new(false), Cell::new(false)]);
        let arm = |index: usize, value: Lanes<f32>| {
            ran[index].set(true);
            value
        };
        let expected = x.to_array().map(|x| if x < limit { x + 100.0 } else { -x });
        let mask = x.cmplt(limit);
        assert_eq!(mask.branch(|| arm(0, x + 100.0), || arm(1, -x)).to_array(), expected);
        assert_eq!([ran[0].take(), ran[1].take()], arms);
        assert_eq!(mask.keep_or(x + 100.0, || arm(1, -x)).to_array(), expected);
        assert_eq!(ran[1].take(), arms[1]);
    }
    assert_eq!((true.branch(|| 1, || unreachable!()), false.keep_or(1, || 2)), (1, 2));
}

#[test]
fn each_lane_leaves_a_loop_on_its_own() {
    fn halvings<T: Real>(x: T) -> T {
        let half = T::from_f64(0.5);
        repeat_while(3, (x, T::ZERO), |(x, _)| x.cmpgt(T::ONE), |(x, n)| (x * half, n + T::ONE)).1
    }
    let expected = [0, 0, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3].map(|count| count as f32);
    assert_eq!(halvings(counting()).to_array(), expected);
    assert_eq!(counting().to_array().map(halvings), expected);
}

//! Weighted sums of whole elements. They are added as they lie in memory, and only the sum is transposed.

use bytemuck::cast;

use super::shuffle::{self, Floats, Shuffles};
use super::transfer::{first_slot, set_slots};
use crate::batch::element::{Slots, unrolled};
use crate::batch::{InLanes, Numeric};
use crate::fuse::table::add_term;
use crate::number::lanes::isa::zeros;
use crate::number::{Backend, Lanes};

/// The weight of each term in each lane.
pub type Weights<E, I, const K: usize> = [Lanes<<E as crate::Element>::Scalar, I>; K];

/// Whether an element of 32-bit slots is most of a register, or more.
pub const fn fills_registers<E: Numeric, I: Shuffles>() -> bool {
    E::SLOTS >= if I::WIDTH == 16 { 12 } else { I::WIDTH }
}

#[inline(always)]
fn add<E: Numeric, I: Shuffles>(
    k: usize,
    total: &mut Floats<I>,
    term: Floats<I>,
    weight: Floats<I>,
) {
    let [sum, term, weight]: [Lanes<E::Scalar, I>; 3] =
        [Lanes(cast(*total)), Lanes(cast(term)), Lanes(cast(weight))];
    *total = cast(add_term(k, sum, term, weight).0);
}

/// Adds up each lane's terms in registers of their own. `weights` should be in memory, from where
/// a multiplication broadcasts one for nothing.
///
/// `load(k, lane, slots)` returns those slots of a term, which are at most a register.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add_registers<E: Numeric, I: Shuffles, const K: usize>(
    weights: &Weights<E, I, K>,
    load: impl Fn(usize, usize, core::ops::Range<usize>) -> Floats<I>,
) -> E::In<I> {
    let mut totals = [[zeros::<I, f32>(); 16]; 4];
    let mut add_lane = core::convert::identity(
        #[inline(always)]
        |lane: usize| {
            for (k, weight) in weights.iter().enumerate() {
                let weight = cast(I::splat(weight.0[lane]));
                unrolled!(few part in 0..E::SLOTS.div_ceil(I::WIDTH) => {
                    let first = first_slot::<E>(part, I::WIDTH);
                    let slots = first..first + I::WIDTH.min(E::SLOTS);
                    add::<E, I>(k, &mut totals[part][lane], load(k, lane, slots), weight);
                });
            }
        },
    );
    unrolled!(for lane in 0..I::WIDTH => { add_lane(lane) });
    let mut value = E::In::<I>::ZERO;
    unrolled!(few part in 0..E::SLOTS.div_ceil(I::WIDTH) => {
        let groups = shuffle::transpose_whole::<I>(totals[part]);
        unrolled!(few group in 0..I::WIDTH / 4 => {
            set_slots::<E, I, 4>(&mut value, first_slot::<E>(part, I::WIDTH) + 4 * group, groups[group]);
        });
    });
    value
}

/// Adds up the terms four slots at a time, with several lanes' in a register.
///
/// `load(k, row, first)` returns four slots, from `first` on, of the terms of lanes `row`, `row + 4` and so on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add_fours<E: Numeric, I: Shuffles, const K: usize>(
    weights: &Weights<E, I, K>,
    load: impl Fn(usize, usize, usize) -> Floats<I>,
) -> E::In<I> {
    let mut totals = [[zeros::<I, f32>(); 4]; 4];
    unrolled!(few k in 0..K => {
        let weights = shuffle::spread_to_rows::<I>(cast(weights[k].0));
        // Row by row, few addresses are needed at once.
        unrolled!(few row in 0..4 => {
            for (group, totals) in totals[..E::SLOTS.div_ceil(4)].iter_mut().enumerate() {
                add::<E, I>(k, &mut totals[row], load(k, row, first_slot::<E>(group, 4)), weights[row]);
            }
        });
    });
    let mut value = E::In::<I>::ZERO;
    unrolled!(few group in 0..E::SLOTS.div_ceil(4) => {
        set_slots::<E, I, 4>(&mut value, first_slot::<E>(group, 4), shuffle::transpose::<I>(totals[group]));
    });
    value
}

//! Weighted sums of whole elements. They are added as they lie in memory, and only the sum is transposed.

use bytemuck::cast;

use super::shuffle::{self, Floats, Shuffles};
use super::transfer::{first_slot, set_slots};
use crate::batch::element::Slots;
use crate::batch::view::from_bytes;
use crate::batch::{InLanes, Numeric};
use crate::fuse::table::add_term;
use crate::number::lanes::isa::zeros;
use crate::number::{Backend, Lanes, unrolled};

/// The weight of each term in each lane.
pub type Weights<E, I, const K: usize> = [Lanes<<E as crate::Element>::Scalar, I>; K];

#[repr(align(64))]
struct InMemory<T>(T);

/// How many of an element's fours of slots are added in registers that hold no other lane's.
const fn fours_alone<E: Numeric, I: Shuffles>() -> usize {
    match (I::WIDTH, E::SLOTS) {
        (16, 12..) => 4,
        (width, slots) => slots / width * width / 4,
    }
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

/// Adds up elements of 4 to 16 slots of 32 bits. `term(k, lane)` returns the bytes of one.
#[cfg_attr(optimized, inline(always))]
pub fn add_whole<'t, E: Numeric, I: Shuffles, const K: usize>(
    weights: Weights<E, I, K>,
    term: impl Fn(usize, usize) -> &'t [u8],
) -> E::In<I> {
    // From memory, a multiplication broadcasts a weight for nothing.
    let mut weights = InMemory(weights);
    if const { I::WIDTH == 16 && fours_alone::<E, I>() > 0 } {
        core::hint::black_box(&mut weights);
    }
    let mut rows = [[zeros::<I, f32>(); 4]; 4];
    unrolled!(few row in 0..4 => { rows[row] = add_row::<E, I, K>(row, &weights.0, &term) });
    let mut value = E::In::<I>::ZERO;
    unrolled!(few four in 0..E::SLOTS.div_ceil(4) => {
        let first = if four < fours_alone::<E, I>() { 4 * four } else { first_slot::<E>(four) };
        let slots = shuffle::transpose::<I>([rows[0][four], rows[1][four], rows[2][four], rows[3][four]]);
        set_slots::<E, I, 4>(&mut value, first, slots);
    });
    value
}

/// Returns each four slots of the sums of lanes `row`, `row + 4` and so on, side by side.
#[cfg_attr(optimized, inline(always))]
fn add_row<'t, E: Numeric, I: Shuffles, const K: usize>(
    row: usize,
    weights: &Weights<E, I, K>,
    term: &impl Fn(usize, usize) -> &'t [u8],
) -> [Floats<I>; 4] {
    let fours = const { I::WIDTH / 4 };
    let mut own = [[zeros::<I, f32>(); 4]; 4];
    let mut sums = [zeros::<I, f32>(); 4];
    // The compiler unrolls loops this long only at its highest levels.
    unrolled!(few k in 0..K => { add_to_row::<E, I>([k, row], &weights[k], term, &mut own, &mut sums) });
    unrolled!(few part in 0..fours_alone::<E, I>() / (I::WIDTH / 4) => {
        let transposed = I::transpose_fours(own[part]);
        unrolled!(few q in 0..I::WIDTH / 4 => { sums[part * fours + q] = transposed[q] });
    });
    sums
}

/// Adds the `k`th term of each of a row's lanes: to `own` where it fills registers, and else to `sums`.
#[cfg_attr(optimized, inline(always))]
fn add_to_row<'t, E: Numeric, I: Shuffles>(
    [k, row]: [usize; 2],
    weights: &Lanes<E::Scalar, I>,
    term: &impl Fn(usize, usize) -> &'t [u8],
    own: &mut [[Floats<I>; 4]; 4],
    sums: &mut [Floats<I>; 4],
) {
    let mut terms: [&[u8]; 4] = [&[]; 4];
    let mut broadcast = [zeros::<I, f32>(); 4];
    unrolled!(few q in 0..I::WIDTH / 4 => {
        terms[q] = term(k, 4 * q + row);
        broadcast[q] = cast(I::splat(weights.0[4 * q + row]));
        unrolled!(few part in 0..fours_alone::<E, I>() / (I::WIDTH / 4) => {
            let bytes = &terms[q][4 * I::WIDTH * part..][..4 * I::WIDTH.min(E::SLOTS)];
            add::<E, I>(k, &mut own[part][q], I::read_lanes(bytes), broadcast[q]);
        });
    });
    if const { fours_alone::<E, I>() >= E::SLOTS.div_ceil(4) } {
        return;
    }
    let weight = match const { fours_alone::<E, I>() } {
        0 => shuffle::broadcast_to_rows::<I>(cast(weights.0))[row],
        _ => I::join_fours(
            #[inline(always)]
            |q| I::four(broadcast[q], q),
        ),
    };
    unrolled!(few four in 0..E::SLOTS.div_ceil(4) => {
        if four >= fours_alone::<E, I>() {
            let slots = I::join_fours(
                #[inline(always)]
                |q| from_bytes(&terms[q][4 * first_slot::<E>(four)..][..16]),
            );
            add::<E, I>(k, &mut sums[four], slots, weight);
        }
    });
}

//! Reductions, and the one tree over element indices that every back end follows.
//!
//! 1. The elements are cut into tiles of [`TILE`].
//! 2. A tile has [`STRANDS`] running totals, which start at the identity. Total `s` takes elements
//!    `s`, `s + STRANDS`, .. of the tile in that order, as `combine(total, element)`.
//! 3. The totals are folded in halves: `total[s] = combine(total[s], total[s + half])`, for `half`
//!    of 32, 16, .. 1.
//! 4. Tiles are combined as neighbours, `combine(left, right)`: 0 with 1 and 2 with 3, then those
//!    pairs, and so on. One with no right neighbour moves up as it is.
//!
//! Combining a total with the identity changes no bit, so a back end may pad with it.

use core::ops::Range;

use crate::batch::Element;
use crate::batch::element::Shape;
use crate::number::operation::Binary;
use crate::number::{Backend, Lanes, Mask, Number, Primitive};

pub const TILE: usize = 1024;
pub const STRANDS: usize = 64;

/// A [`Reduction`] as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

pub trait Reduction: 'static {
    const FOLD: Fold;

    fn identity<P: Primitive>() -> P;
    fn combine<P: Primitive>(total: P, next: P) -> P;
    fn combine_lanes<P: Primitive, B: Backend>(
        total: Lanes<P, B>,
        next: Lanes<P, B>,
    ) -> Lanes<P, B>;
}

pub struct Sum;

impl Reduction for Sum {
    const FOLD: Fold = Fold::Sum;

    #[inline(always)]
    fn identity<P: Primitive>() -> P {
        P::ZERO
    }

    #[inline(always)]
    fn combine<P: Primitive>(total: P, next: P) -> P {
        P::binary(Binary::Add, total, next)
    }

    #[inline(always)]
    fn combine_lanes<P: Primitive, B: Backend>(
        total: Lanes<P, B>,
        next: Lanes<P, B>,
    ) -> Lanes<P, B> {
        total + next
    }
}

/// A total is never NaN, so one comparison is enough to ignore a NaN that comes next.
macro_rules! extreme {
    ($($Name:ident $identity:ident $beats:ident),+) => {$(
        pub struct $Name;

        impl Reduction for $Name {
            const FOLD: Fold = Fold::$Name;

            #[inline(always)]
            fn identity<P: Primitive>() -> P {
                P::CONSTANTS.$identity
            }

            #[inline(always)]
            fn combine<P: Primitive>(total: P, next: P) -> P {
                next.$beats(total).select(next, total)
            }

            #[inline(always)]
            fn combine_lanes<P: Primitive, B: Backend>(total: Lanes<P, B>, next: Lanes<P, B>) -> Lanes<P, B> {
                next.$beats(total).select(next, total)
            }
        }
    )+};
}
extreme!(Min infinity cmplt, Max neg_infinity cmpgt);

/// Step 3, for one component.
#[inline(always)]
pub fn fold_strands<M: Reduction, P: Primitive>(mut totals: [P; STRANDS]) -> P {
    let mut half = STRANDS / 2;
    while half > 0 {
        for strand in 0..half {
            totals[strand] = M::combine(totals[strand], totals[strand + half]);
        }
        half /= 2;
    }
    totals[0]
}

/// Step 4, for two neighbours.
pub fn combine_elements<M: Reduction, E: Element>(left: E, right: E) -> E {
    E::from_scalars(|c| M::combine(left.scalar(c), right.scalar(c)))
}

/// Cuts a range of more than one tile where the tree of step 4 does.
pub fn halves(range: Range<usize>) -> (Range<usize>, Range<usize>) {
    let middle = range.start + (1 << (range.len() - 1).ilog2());
    (range.start..middle, middle..range.end)
}

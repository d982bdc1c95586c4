//! Reductions, and the one tree over element indices that every target follows.
//!
//! 1. The elements are cut into tiles of [`TILE`].
//! 2. A tile has [`ACCUMULATORS`] accumulators, which start at the identity. Accumulator `s` takes
//!    elements `s`, `s + ACCUMULATORS`, .. of the tile in that order, as `combine(total, element)`.
//! 3. The accumulators are folded in halves: `total[s] = combine(total[s], total[s + half])`, for `half`
//!    of 32, 16, .. 1.
//! 4. Tiles are combined as neighbours, `combine(left, right)`: 0 with 1 and 2 with 3, then those
//!    pairs, and so on. One with no right neighbour moves up as it is.
//!
//! Combining a total with the identity changes no bit, so a target may pad with it.

use crate::number::{Mask, Number, Primitive};

pub const TILE: usize = 1024;
pub const ACCUMULATORS: usize = 64;

/// The length of a run in the tree of prefix sums, which every target follows too.
///
/// The terms are cut into runs, each added up in order from zero. The totals of the whole runs are
/// the terms of the next level. A position has a partial sum on every level: that of the terms before
/// it in its run. Its prefix sum adds those from the lowest level up. In that order a term of zero
/// changes no sum, and a positive one never lowers it.
pub const SCAN_RUN: usize = 16;

/// How two numbers combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

impl Fold {
    #[inline(always)]
    pub fn identity<P: Primitive>(self) -> P {
        match self {
            Self::Sum => P::ZERO,
            Self::Min => P::CONSTANTS.infinity,
            Self::Max => P::CONSTANTS.neg_infinity,
        }
    }

    /// A total is never NaN in `Min` and `Max`, so one comparison ignores a NaN that comes next.
    #[inline(always)]
    pub fn combine<T: Number>(self, total: T, next: T) -> T {
        match self {
            Self::Sum => total + next,
            Self::Min => next.cmplt(total).select(next, total),
            Self::Max => next.cmpgt(total).select(next, total),
        }
    }

    /// Step 3, for the accumulators of one column.
    #[inline(always)]
    pub fn accumulators<P: Primitive>(self, mut totals: [P; ACCUMULATORS]) -> P {
        let mut half = ACCUMULATORS / 2;
        while half > 0 {
            for s in 0..half {
                totals[s] = self.combine(totals[s], totals[s + half]);
            }
            half /= 2;
        }
        totals[0]
    }
}

/// Returns how many of two or more things lie left of the root of step 4's tree.
pub const fn left_half(count: usize) -> usize {
    1 << (count - 1).ilog2()
}

/// A [`Fold`] as a type, for the macro to name.
pub trait Reduction: Copy + Send + Sync {
    const FOLD: Fold;
}

macro_rules! reductions {
    ($($Name:ident)+) => {$(
        #[derive(Clone, Copy)]
        pub struct $Name;

        impl Reduction for $Name {
            const FOLD: Fold = Fold::$Name;
        }
    )+};
}
reductions!(Sum Min Max);

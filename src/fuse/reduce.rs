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

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use crate::batch::element::{Anatomy, Slots};
use crate::batch::{Element, Error, InLanes, Numeric};
use crate::number::operation::Binary;
use crate::number::{Backend, Lanes, Mask, Number, Primitive};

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
pub trait Reduction: Copy + Send {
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

/// The result of a reduction over some tiles.
///
/// It cuts each element's value into columns of numbers. A target folds each column over at most
/// `MOST_FOLDED` elements, and merges the partial results that those totals make.
pub trait Partial: Copy + Send {
    type Element: Element;
    type Number: Primitive;
    /// A type large enough for one number of each column.
    type Row: Pod + Sync;

    const FOLD: Fold;
    const COLUMNS: usize;

    fn column<B: Backend>(
        value: &mut <Self::Element as Element>::In<B>,
        column: usize,
    ) -> Lanes<Self::Number, B>;
    fn from_totals(total: impl Fn(usize) -> Self::Number) -> Self;
    /// Step 4, for two neighbours.
    fn merge(self, right: Self) -> Self;
    fn finish(self) -> Result<Self::Element, Error>;
}

/// A partial result whose columns are the components: any reduction that cannot overflow.
#[derive(Clone, Copy)]
pub struct Folded<M, E>(E, PhantomData<M>);

impl<M: Reduction, E: Numeric> Partial for Folded<M, E> {
    type Element = E;
    type Number = E::Scalar;
    type Row = E;

    const FOLD: Fold = M::FOLD;
    const COLUMNS: usize = E::COMPONENTS;

    #[inline(always)]
    fn column<B: Backend>(value: &mut E::In<B>, column: usize) -> Lanes<E::Scalar, B> {
        *value.component(column)
    }

    #[inline(always)]
    fn from_totals(total: impl Fn(usize) -> E::Scalar) -> Self {
        Self(E::from_scalars(total), PhantomData)
    }

    fn merge(self, right: Self) -> Self {
        Self::from_totals(|c| M::FOLD.combine(self.0.scalar(c), right.0.scalar(c)))
    }

    fn finish(self) -> Result<E, Error> {
        Ok(self.0)
    }
}

/// The bits in one column of an [`ExactSum`].
const DIGIT: usize = 16;
/// An `i32` holds the sum of this many digits.
pub const MOST_FOLDED: usize = 1 << (31 - DIGIT);
static_assertions::const_assert!(TILE <= MOST_FOLDED);

/// The true sum of integers, whose columns are their digits. It holds an `i128` a component.
#[derive(Clone, Copy)]
pub struct ExactSum<E>([E; size_of::<i128>()]);

impl<E: Numeric> ExactSum<E> {
    const DIGITS: usize = (8 * E::SCALAR).div_ceil(DIGIT);

    fn from_sums(sum: impl Fn(usize) -> i128) -> Self {
        let mut sums = Self(Zeroable::zeroed());
        let (bytes, _) = bytemuck::bytes_of_mut(&mut sums.0).as_chunks_mut();
        (0..E::COMPONENTS).for_each(|c| bytes[c] = sum(c).to_ne_bytes());
        sums
    }

    fn sum(&self, component: usize) -> i128 {
        i128::from_ne_bytes(bytemuck::bytes_of(&self.0).as_chunks().0[component])
    }
}

impl<E: Numeric> Partial for ExactSum<E> {
    type Element = E;
    type Number = i32;
    type Row = [E; size_of::<i32>()];

    const FOLD: Fold = Fold::Sum;
    const COLUMNS: usize = E::COMPONENTS * Self::DIGITS;

    /// Only the highest digit has a sign.
    #[inline(always)]
    fn column<B: Backend>(value: &mut E::In<B>, column: usize) -> Lanes<i32, B> {
        let (integer, digit) = (*value.component(column / Self::DIGITS), column % Self::DIGITS);
        let count = B::splat(E::Scalar::from_i64((DIGIT * digit) as i64));
        let shifted =
            Lanes::<E::Scalar, B>(B::binary::<E::Scalar>(Binary::Shr, &integer.0, &count));
        let shifted: Lanes<i32, B> = shifted.cast_into();
        if digit + 1 == Self::DIGITS { shifted } else { shifted & ((1 << DIGIT) - 1) }
    }

    fn from_totals(total: impl Fn(usize) -> i32) -> Self {
        let weighed = |c, digit| i128::from(total(c * Self::DIGITS + digit)) << (DIGIT * digit);
        Self::from_sums(|c| (0..Self::DIGITS).map(|digit| weighed(c, digit)).sum())
    }

    fn merge(self, right: Self) -> Self {
        Self::from_sums(|c| self.sum(c) + right.sum(c))
    }

    fn finish(self) -> Result<E, Error> {
        let range = E::Scalar::MIN.convert::<i64>().into()..=E::Scalar::MAX.convert::<u64>().into();
        if (0..E::COMPONENTS).all(|c| range.contains(&self.sum(c))) {
            Ok(E::from_scalars(|c| (self.sum(c) as u64).convert()))
        } else {
            Err(Error::SumOverflow { integer: core::any::type_name::<E::Scalar>() })
        }
    }
}

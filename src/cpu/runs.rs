//! Reading a table with no gather, where the lanes' indices are consecutive or all alike.

use bytemuck::cast;

use super::shuffle::{Shuffles, lane_numbers, slide_in_memory};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, LeafVisitor};
use crate::batch::strides::Arranged;
use crate::batch::{Arrangement, Element, InLanes, Numeric, View};
use crate::fuse::On;
use crate::fuse::table::{Addend, Check, Rows};
use crate::number::lanes::isa::all;
use crate::number::operation::Binary;
use crate::number::{Int, LaneMask, Lanes, Number, Primitive, unrolled};

/// A larger whole element takes as long to transpose from a run as from anywhere.
const LARGEST_WHOLE: usize = 32;

impl<E: Element, S: Arrangement> View<'_, E, S> {
    const HAS_RUNS: bool = match S::ARRANGED {
        Arranged::Soa | Arranged::Blocked => true,
        Arranged::Aos | Arranged::Strided => size_of::<E>() <= LARGEST_WHOLE,
        Arranged::Scattered => false,
    };

    /// Reads the rows of the active lanes if they lie together within the table, and else calls `gather`.
    #[inline(always)]
    pub(super) fn read_together<T: Int, I: Shuffles>(
        self,
        Rows { on, index, term, check }: Rows<T, I, impl Addend<I>, impl Check>,
        gather: impl FnOnce() -> E::In<I>,
    ) -> E::In<I> {
        if const { I::READS_RUNS && Self::HAS_RUNS }
            && let Some(start) = self.run_of(on, index, term)
        {
            return self.read_run(start);
        }
        if const { I::READS_RUNS }
            && let Some(index) = shared_by(on.mask, index)
            && let Some(entry) = self.get(row(index))
        {
            return entry.in_every_lane();
        }
        check();
        gather()
    }

    /// Returns the row from which the active lanes count up, if the table has a run there.
    #[inline(always)]
    fn run_of<T: Int, I: Shuffles, A: Addend<I>>(
        self,
        on: On<I>,
        index: Lanes<T, I>,
        term: A,
    ) -> Option<usize> {
        // For `i - 1`, `i + 1` and `i + n`, the compiler tests `i` once, and `n` ahead of the loop.
        // If `i` is the `index` operand, it needs no test at all.
        if const { A::IS_GIVEN } {
            let (term, first) = (term.or(index), on.first as u32);
            let shifts = term - (lane_numbers::<I>() + first).cast_into::<Lanes<T, I>>();
            let (rests, is_whole) = (index - term, first <= u32::MAX - (I::WIDTH as u32 - 1));
            let (shift, rest) = (shifts.first(), rests.first());
            let start =
                row(T::binary(Binary::Add, T::binary(Binary::Add, shift, rest), first.convert()));
            if is_whole
                && all(shifts.cmpeq(shift))
                && self.has_run::<T, I>(start, all(rests.cmpeq(rest)))
            {
                return Some(start);
            }
            core::hint::cold_path();
        }
        let start =
            row(shared_by(on.mask, index - lane_numbers::<I>().cast_into::<Lanes<T, I>>())?);
        if self.has_run::<T, I>(start, true) { Some(start) } else { None }
    }

    /// Returns how far a row lies past the last place of `Blocked` where a set of lanes starts.
    #[inline(always)]
    fn misalignment<I: Shuffles>(self, row: usize) -> usize {
        self.span().positions().0.wrapping_add(row) % I::WIDTH
    }

    /// Tests whether the table has all that `read_run` loads, and a `T` can count to the run's end.
    #[inline(always)]
    fn has_run<T: Int, I: Shuffles>(self, start: usize, may: bool) -> bool {
        let rows = (self.len() as u64).min(T::MAX.convert()) as usize;
        if const { matches!(S::ARRANGED, Arranged::Blocked) } {
            may && start
                .checked_sub(self.misalignment::<I>(start))
                .is_some_and(|low| low < rows.saturating_sub(2 * I::WIDTH - 1))
        } else {
            start < (rows.saturating_sub(I::WIDTH - 1) & usize::from(may).wrapping_neg())
        }
    }

    #[inline(always)]
    fn read_run<I: Shuffles>(self, start: usize) -> E::In<I> {
        if const { !matches!(S::ARRANGED, Arranged::Blocked) } {
            return self.load_run(start);
        }
        let by = self.misalignment::<I>(start);
        let (mut low, high) = (self.load_run(start - by), self.load_run(start - by + I::WIDTH));
        E::visit_changed_leaves::<I>(&mut low, &high, &mut Slide(by));
        low
    }
}

/// Returns lane 0's number, if each active lane has it.
#[inline(always)]
fn shared_by<T: Int, I: Shuffles>(mask: LaneMask<I>, number: Lanes<T, I>) -> Option<T> {
    let first = number.first();
    if all(number.cmpeq(first) | !mask) { Some(first) } else { None }
}

/// A negative index becomes too large for any table.
#[inline(always)]
fn row<T: Int>(index: T) -> usize {
    usize::try_from(index.convert::<u64>()).unwrap_or(usize::MAX)
}

/// Moves each leaf down by some lanes, and fills it up from the same leaf of the next elements.
struct Slide(usize);

impl<I: Shuffles> LeafVisitor<I> for Slide {
    #[cfg_attr(optimized, inline(always))]
    fn leaf<N: Numeric>(&mut self, lanes: &mut N::In<I>, next: Option<&N::In<I>>, _: Position) {
        let mut next = *next.expect("there are two sets of elements");
        unrolled!(for c in 0..N::COMPONENTS => {
            let (low, high) = (lanes.component(c).0, next.component(c).0);
            *lanes.component(c) = Lanes(if const { N::SCALAR == 4 } {
                cast(I::slide(cast(low), cast(high), self.0))
            } else {
                slide_in_memory::<I, N::Scalar>(low, high, self.0)
            });
        });
    }
}

//! Reading a table with no gather, where the lanes' indices are consecutive or all alike.

use bytemuck::cast;

use super::shuffle::{Shuffles, lane_numbers, rotate_in_memory};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, ComponentVisitor};
use crate::batch::strides::Arranged;
use crate::batch::{Arrangement, Element, View};
use crate::fuse::On;
use crate::fuse::rows::{Addend, Check, Rows};
use crate::number::lanes::isa::all;
use crate::number::operation::Binary;
use crate::number::{Backend, Int, LaneMask, Lanes, Mask, Number, Primitive};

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
        Rows { mask, first, index, term, check }: Rows<T, I, impl Addend<I>, impl Check>,
        gather: impl FnOnce() -> E::In<I>,
    ) -> E::In<I> {
        if const { I::READS_RUNS && Self::HAS_RUNS }
            && let Some(start) = self.run_of(On { mask, first }, index, term)
        {
            return self.read_run(start);
        }
        if const { I::READS_RUNS }
            && let (index, true) = first_of(mask, index)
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
        if const { A::IS_GIVEN } {
            let term = term.or(index);
            let (first, counts_up) = start_of(on.within(LaneMask::TRUE), term);
            let (rest, is_shared) = first_of(LaneMask::TRUE, index - term);
            let start = row(T::binary(Binary::Add, first, rest));
            if counts_up {
                if is_shared && self.has_run::<T, I>(start) {
                    return Some(start);
                }
                // A term that does not count up is no stencil's, and its gather must stay hot.
                core::hint::cold_path();
            }
        }
        let (start, counts_up) = start_of(on, index);
        if counts_up && self.has_run::<T, I>(row(start)) { Some(row(start)) } else { None }
    }

    /// Tests whether the table has all that `read_run` loads, and a `T` can count to the run's end.
    #[inline(always)]
    fn has_run<T: Int, I: Shuffles>(self, start: usize) -> bool {
        let rows = (self.len() as u64).min(T::MAX.convert()) as usize;
        if const { !matches!(S::ARRANGED, Arranged::Blocked) } {
            return start < rows.saturating_sub(I::WIDTH - 1);
        }
        let shift = self.span().positions().0;
        let low = shift.wrapping_add(start) / I::WIDTH * I::WIDTH;
        low.wrapping_sub(shift) < rows.saturating_sub(2 * I::WIDTH - 1)
    }

    #[inline(always)]
    fn read_run<I: Shuffles>(self, start: usize) -> E::In<I> {
        if const { !matches!(S::ARRANGED, Arranged::Blocked) } {
            return self.load_run(start);
        }
        let by = self.span().positions().0.wrapping_add(start) % I::WIDTH;
        let [low, high] = self.load_sets::<I>(start);
        let mut rows = lane_numbers::<I>().cmplt(by as u32).select(high, low);
        E::visit_components::<I>(&mut rows, &mut Rotate(by));
        rows
    }
}

/// Returns lane 0's number, and whether each lane of the mask has it.
#[inline(always)]
fn first_of<T: Int, I: Shuffles>(mask: LaneMask<I>, number: Lanes<T, I>) -> (T, bool) {
    I::simplified(
        #[inline(always)]
        move || (number.first(), all(number.cmpeq(number.first()) | !mask)),
    )
}

/// Returns lane 0's number, and whether the active lanes count up from it.
#[inline(always)]
fn start_of<T: Int, I: Shuffles>(on: On<I>, number: Lanes<T, I>) -> (T, bool) {
    // For a number that comes from the `index` operand, the compiler then needs no test.
    let first = on.first as u32;
    let elements: Lanes<T, I> = I::simplified(
        #[inline(always)]
        move || (lane_numbers::<I>() + first).cast_into(),
    );
    let (shift, is_shared) = first_of(on.mask, number - elements);
    let wraps = first > u32::MAX - (I::WIDTH as u32 - 1);
    (T::binary(Binary::Add, shift, first.convert()), is_shared && !wraps)
}

/// A negative index becomes too large for any table.
#[inline(always)]
fn row<T: Int>(index: T) -> usize {
    usize::try_from(index.convert::<u64>()).unwrap_or(usize::MAX)
}

/// Moves each component down by some lanes, and the lowest to the top.
struct Rotate(usize);

impl<I: Shuffles> ComponentVisitor<I> for Rotate {
    #[cfg_attr(optimized, inline(always))]
    fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, I>, _: Position) {
        *lanes = Lanes(if const { size_of::<P>() == 4 } {
            cast(I::rotate(cast(lanes.0), self.0))
        } else {
            rotate_in_memory::<I, P>(lanes.0, self.0)
        });
    }
}

//! What a body on the CPU has of a `table` operand: the table, and any copy that gathers faster.

use super::shuffle::Shuffles;
use crate::batch::{Aos, Arrangement, Element, InLanes, Numeric, Strided, View};
use crate::fuse::table::{Entries, Known, Length};
use crate::number::{Int, Lanes, Primitive};
use crate::vector::Vector;

/// The bytes of a cache line.
pub const LINE: usize = 64;

#[derive(Clone, Copy)]
pub struct CpuEntries<'a, E, S> {
    pub(super) view: View<'a, E, S>,
    /// If an element is most of a cache line, whole ones: the table's own, or a copy in a line each.
    pub(super) lines: Option<View<'a, E, Strided>>,
    /// A copy of other elements that lay in columns.
    pub(super) packed: Option<View<'a, E, Aos>>,
}

impl<'a, E: Element, S: Arrangement> CpuEntries<'a, E, S> {
    pub(super) const FILLS_LINE: bool = size_of::<E>() >= 48 && size_of::<E>() <= LINE;

    #[inline(always)]
    pub(super) fn new(view: View<'a, E, S>) -> Self {
        Self { view, lines: if Self::FILLS_LINE { view.as_strided() } else { None }, packed: None }
    }
}

/// Evaluates `$gather` with `$table` as the fastest view.
macro_rules! with_fastest {
    ($entries:ident, |$table:ident| $gather:expr) => {
        if const { S::ARRANGED.keeps_elements_whole() } {
            if const { Self::FILLS_LINE } {
                let $table = $entries.lines.expect("whole elements have a stride");
                $gather
            } else {
                let $table = $entries.view;
                $gather
            }
        } else if const { Self::FILLS_LINE }
            && let Some($table) = $entries.lines
        {
            $gather
        } else if const { !Self::FILLS_LINE }
            && let Some($table) = $entries.packed
        {
            $gather
        } else {
            let $table = $entries.view;
            $gather
        }
    };
}

impl<E: Element, S: Arrangement, I: Shuffles> Entries<I> for CpuEntries<'_, E, S> {
    type Element = E;

    #[inline(always)]
    fn count(self) -> Length<I> {
        self.view.count()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<T: Int>(self, index: Lanes<T, I>, known: Known) -> E::In<I> {
        match known {
            Known::Nothing => with_fastest!(self, |table| table.read(index, known)),
            _ => self.view.read(index, known),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_weighted<T: Int, W: Primitive, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: [Lanes<W, I>; K],
    ) -> E::In<I>
    where
        E::In<I>: InLanes<I, Scalar = W>,
    {
        with_fastest!(self, |table| table.read_weighted(indices, weights))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gather<T: Int>(self, index: Lanes<T, I>, otherwise: E::In<I>) -> E::In<I> {
        with_fastest!(self, |table| table.gather(index, otherwise))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gather_weighted<T: Int, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: [Lanes<E::Scalar, I>; K],
        otherwise: E::In<I>,
    ) -> E::In<I>
    where
        E: Numeric,
    {
        with_fastest!(self, |table| table.gather_weighted(indices, weights, otherwise))
    }
}

//! Reading one item of an array in a table's rows, such as `cells[j].f[k]`, and not the others.
//!
//! The compiler drops the loads of a field that is not used, but not those of the items that a
//! variable passes over. Each number of the item is instead read as a table of its own.

use super::shuffle::Shuffles;
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, ComponentVisitor};
use crate::batch::{Arrangement, Element, View};
use crate::fuse::rows::{Addend, Check, ItemOfRow, Rows, offset_in};
use crate::number::{Blend, Int, LaneMask, Lanes, Primitive, Value, Visitor};

impl<E: Element, S: Arrangement> View<'_, E, S> {
    /// Gives `None` unless the item is only numbers, each of which is a component of `E`.
    #[inline(always)]
    pub(super) fn read_item<T: Int, I: Shuffles, V: Value<I>>(
        self,
        rows: Rows<T, I, impl Addend<I>, impl Check>,
        blank: &mut E::In<I>,
        item: ItemOfRow<V>,
    ) -> Option<V> {
        let mut value = V::BLANK;
        let mut reader =
            ReadNumbers { table: self, rows, blank, item, value: &raw const value, is_whole: true };
        value.visit_parts(&mut reader);
        if reader.is_whole { Some(value) } else { None }
    }
}

struct ReadNumbers<'a, 'b, E: Element, S, T: Int, I: Shuffles, A, C, V> {
    table: View<'a, E, S>,
    rows: Rows<T, I, A, C>,
    blank: &'b mut E::In<I>,
    item: ItemOfRow<V>,
    /// What is being visited.
    value: *const V,
    is_whole: bool,
}

impl<E: Element, S: Arrangement, T: Int, I: Shuffles, A: Addend<I>, C: Check, V>
    Visitor<LaneMask<I>> for ReadNumbers<'_, '_, E, S, T, I, A, C, V>
{
    #[cfg_attr(optimized, inline(always))]
    fn number<P: Primitive>(&mut self, number: &mut Lanes<P, I>) {
        let first = self.item.start + offset_in(self.value, number);
        let mut search = Search {
            row: &raw const *self.blank,
            offsets: [first, first + size_of::<V>()],
            found: [None; 2],
        };
        E::visit_components(self.blank, &mut search);
        let [Some(first), Some(second)] = search.found else { return self.is_whole = false };
        // The items of an array lie evenly apart.
        let nth = |first: usize, second: usize| {
            first.wrapping_add(second.wrapping_sub(first).wrapping_mul(self.item.index))
        };
        let at = Position {
            offset: nth(first.offset, second.offset),
            before: nth(first.before, second.before),
        };
        let (column, index) = (self.table.column::<P>(at), self.rows.index);
        *number = column.read_together(
            self.rows,
            #[inline(always)]
            || column.read_lanes(index),
        );
    }

    #[inline(always)]
    fn truth(&mut self, _: &mut LaneMask<I>) {
        self.is_whole = false;
    }

    #[inline(always)]
    fn opaque<W: Blend<Mask = LaneMask<I>>>(&mut self, _: &mut W) {
        self.is_whole = false;
    }
}

/// Finds the components whose lanes lie at some offsets in a row over lanes.
struct Search<R> {
    row: *const R,
    offsets: [usize; 2],
    found: [Option<Position>; 2],
}

impl<R, I: Shuffles> ComponentVisitor<I> for Search<R> {
    #[inline(always)]
    fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, I>, at: Position) {
        let offset = offset_in(self.row, lanes);
        if offset == self.offsets[0] {
            self.found[0] = Some(at);
        } else if offset == self.offsets[1] {
            self.found[1] = Some(at);
        }
    }
}

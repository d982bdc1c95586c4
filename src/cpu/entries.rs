//! What a body on the CPU has of a `table` operand: the table, and any copy that gathers faster.

use super::memory::LINE;
use super::register_table::RegisterTable;
use super::shuffle::Shuffles;
use crate::batch::strides::Arranged;
use crate::batch::view::AnyView;
use crate::batch::{Aos, Arrangement, Element, InLanes, Numeric, Strided, View};
use crate::fuse::rows::{Addend, Check, ItemOfRow, Rows};
use crate::fuse::table::{Entries, IndexKind, Length, TableBackend};
use crate::number::lanes::isa::all;
use crate::number::{Int, LaneMask, Lanes, Mask, Number, Primitive, Value};
use crate::vector::{Vector, build_vector};

#[derive(Clone, Copy)]
pub struct CpuEntries<'a, E, S> {
    pub(super) view: View<'a, E, S>,
    /// If an element is most of a cache line, whole ones: the table's own, or a copy in a line each.
    pub(super) lines: Option<View<'a, E, Strided>>,
    /// A copy of other elements that lay in columns.
    pub(super) packed: Option<View<'a, E, Aos>>,
    /// A copy of a short table, for lanes that [look up](Shuffles::LOOKS_UP).
    pub(super) registers: Option<RegisterTable<'a, E>>,
}

impl<'a, E: Element, S: Arrangement> CpuEntries<'a, E, S> {
    pub(super) const FILLS_LINE: bool = size_of::<E>() >= 48 && size_of::<E>() <= LINE;

    #[inline(always)]
    pub(super) fn new(view: View<'a, E, S>) -> Self {
        Self {
            view,
            lines: if Self::FILLS_LINE { view.as_strided() } else { None },
            packed: None,
            registers: None,
        }
    }
}

/// Evaluates `$gather` with `$table` as the fastest view.
macro_rules! with_fastest {
    ($entries:ident, |$table:ident| $gather:expr) => {
        if const { S::ARRANGED.keeps_elements_whole() } {
            if const { Self::FILLS_LINE && I::WIDTH == 16 } {
                let $table = $entries.lines.expect("whole elements have a stride");
                // With this the compiler finds a row by a shift, not a product.
                let is_line =
                    const { size_of::<E>() == LINE && matches!(S::ARRANGED, Arranged::Aos) };
                assert!(!is_line || $table.strides().element == LINE);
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

impl<E: Element, S: Arrangement> CpuEntries<'_, E, S> {
    #[cfg_attr(optimized, inline(always))]
    fn read_varying<T: Int, I: Shuffles>(self, index: Lanes<T, I>) -> E::In<I> {
        if const { I::LOOKS_UP && RegisterTable::<E>::FITS }
            && let Some(registers) = self.registers
        {
            registers.read(index.cast::<u32>())
        } else {
            with_fastest!(self, |table| table.read_lanes(index))
        }
    }
}

impl<I: Shuffles> TableBackend for I {
    type Entries<'a, E: Element, S: Arrangement> = CpuEntries<'a, E, S>;

    #[inline(always)]
    fn entries_of<E: Element>(view: AnyView<'_>) -> Option<CpuEntries<'_, E, Aos>> {
        Some(CpuEntries::new(view.downcast()?))
    }
}

#[doc(hidden)]
impl<E: Element, S: Arrangement, I: Shuffles> Entries<I> for CpuEntries<'_, E, S> {
    type Element = E;

    #[inline(always)]
    fn count(self) -> Length<I> {
        self.view.len().into()
    }

    #[inline(always)]
    fn as_any(&self) -> Option<AnyView<'_>> {
        match AnyView::new(self.view) {
            None => AnyView::new(self.packed?),
            own => own,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn read<T: Int>(self, index: Lanes<T, I>, kind: IndexKind) -> E::In<I> {
        match kind {
            IndexKind::Varying => self.read_varying(index),
            _ => self.view.read_uniform(index.first().convert(), kind),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn read_checked<T: Int>(self, rows: Rows<T, I, impl Addend<I>, impl Check>) -> E::In<I> {
        self.view.read_together(
            rows,
            #[inline(always)]
            || self.read_varying(rows.index),
        )
    }

    #[inline(always)]
    fn read_item<T: Int, V: Value<I>>(
        self,
        rows: Rows<T, I, impl Addend<I>, impl Check>,
        blank: &mut E::In<I>,
        item: ItemOfRow<V>,
    ) -> Option<V> {
        self.view.read_item(rows, blank, item)
    }

    #[inline(always)]
    fn read_direct(self, index: Lanes<u32, I>, kind: IndexKind) -> E::In<I> {
        match kind {
            IndexKind::Varying => self.view.read_lanes(index),
            // Unlike `first`, this has a grid's search count its positions in scalar registers.
            _ => self.view.read_uniform(index.0[0] as usize, kind),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn read_weighted<T: Int, W: Primitive, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: [Lanes<W, I>; K],
    ) -> E::In<I>
    where
        E::In<I>: InLanes<I, Scalar = W>,
    {
        if const { I::LOOKS_UP && RegisterTable::<E>::FITS }
            && let Some(registers) = self.registers
        {
            let indices = build_vector!(|k| indices[k].cast::<u32>());
            registers.read_weighted(
                indices,
                weights,
                Vector::splat(LaneMask::TRUE),
                E::In::<I>::ZERO,
            )
        } else {
            with_fastest!(self, |table| table.read_weighted(indices, weights))
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather<T: Int>(self, index: Lanes<T, I>, otherwise: E::In<I>) -> E::In<I> {
        let (entry, exists) = (self.read_varying(index), self.view.has(index));
        if all(exists) { entry } else { exists.select(entry, otherwise) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather_weighted<T: Int, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: [Lanes<E::Scalar, I>; K],
        otherwise: E::In<I>,
    ) -> E::In<I>
    where
        E: Numeric,
    {
        let exist: Vector<LaneMask<I>, K> = build_vector!(|k| self.view.has(indices[k]));
        if all(exist.all()) {
            return self.read_weighted(indices, weights);
        }
        // If the two paths shared any work, the one above would run out of registers.
        core::hint::cold_path();
        let (indices, weights) = core::hint::black_box((indices, weights));
        if const { I::LOOKS_UP && RegisterTable::<E>::FITS }
            && let Some(registers) = self.registers
        {
            let indices = build_vector!(|k| indices[k].cast::<u32>());
            registers.read_weighted(indices, weights, exist, otherwise)
        } else {
            with_fastest!(self, |table| table.read_weighted_or(indices, weights, otherwise))
        }
    }
}

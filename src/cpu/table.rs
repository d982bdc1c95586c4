//! A `table` operand in the CPU's loop. A small table that would gather slowly is copied first.

use super::entries::CpuEntries;
use super::index::{At, Indices, Len};
use super::memory::LINE;
use super::operand::{CpuOperand, CpuPlace};
use super::register_table::{MOST_ROWS, RegisterTable};
use super::shuffle::Shuffles;
use super::sweep::copy;
use super::{InstructionSet, instruction_set};
use crate::batch::element::Anatomy;
use crate::batch::{Arrangement, Element};
use crate::fuse::scratch::ScratchBuffer;
use crate::fuse::{Lookup, Table};

/// The most bytes to copy. Beyond the cache a gather waits for memory, however the table lies.
const MOST: usize = 1 << 20;

/// The fewest elements of a call that repay the making of a [`RegisterTable`].
const WORTH_REGISTERS: usize = 128;

impl<'a, E: Element, S: Arrangement> CpuEntries<'a, E, S> {
    #[inline(always)]
    fn gains_by_registers(&self, len: usize) -> bool {
        (1..=MOST_ROWS).contains(&self.view.len())
            && len >= WORTH_REGISTERS
            && instruction_set() == InstructionSet::Avx512
    }

    /// Tests whether a copy would pay in a call of `len` elements.
    #[inline(always)]
    fn gains_by_copy(&self, len: usize) -> bool {
        let rows = self.view.len();
        let is_slow = match self.lines {
            // A load that crosses two cache lines costs two.
            Some(lines) => {
                rows <= len / 4
                    && instruction_set() == InstructionSet::Avx512
                    && !(lines.strides().element | lines.span().base().addr()).is_multiple_of(LINE)
            }
            None => !S::ARRANGED.keeps_elements_whole() && E::COMPONENTS > 1 && rows / 2 <= len,
        };
        is_slow && (2..=MOST / size_of::<E>()).contains(&rows)
    }

    #[inline(never)]
    fn in_registers(self, scratch: &'a ScratchBuffer) -> Self {
        let columns = self.view.copied_to_columns(scratch, |target| copy(target, self.view));
        Self { registers: columns.map(RegisterTable::new), ..self }
    }

    #[inline(never)]
    fn with_copy(mut self, scratch: &'a ScratchBuffer) -> Self {
        let view = self.view;
        if const { Self::FILLS_LINE } {
            let lines = view.copied(scratch, LINE, |mut target| {
                view.iter().enumerate().for_each(|(index, row)| target.set(index, row));
            });
            self.lines = lines.or(self.lines);
        } else if const { !S::ARRANGED.keeps_elements_whole() } {
            self.packed = view.copied(scratch, size_of::<E>(), |target| copy(target, view));
        }
        self
    }
}

impl<'a, E: Element, S: Arrangement, P: CpuPlace> CpuOperand for Lookup<'a, E, S, P> {
    type Handle<'n> = CpuEntries<'a, E, S>;

    #[inline(always)]
    fn table_entries(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn open<'n>(&self, len: Len<'n>) -> Self::Handle<'n> {
        let entries = CpuEntries::new(P::host_view(self.0));
        match self.1 {
            Some(scratch)
                if const { RegisterTable::<E>::FITS } && entries.gains_by_registers(len.get()) =>
            {
                entries.in_registers(scratch)
            }
            Some(scratch) if entries.gains_by_copy(len.get()) => entries.with_copy(scratch),
            _ => entries,
        }
    }

    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(
        entries: &Self::Handle<'n>,
        _: At<'n, I, X>,
    ) -> Self::Value<I> {
        Table::new(*entries)
    }
}

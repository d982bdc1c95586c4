//! A reduction on a GPU. Each block leaves a row of totals, with a `u64` for each column. The CPU merges
//! those, or for a `later` result the GPU.

use std::sync::Arc;
use std::vec::Vec;

use super::call::{Body, Call, Declarations};
use super::driver::Awaited;
use super::gpu::Runtime;
use super::operand::GpuTable;
use super::queue::Role;
use super::scratch::Pooled;
use crate::formula::On;
use crate::fuse;
use crate::fuse::columns::{self, Reducible, for_each_column, join_digits};
use crate::fuse::error::Error;
use crate::fuse::reduce::{Fold, Reduction, left_half};
use crate::ir::{Type, with_number};
use crate::number::{Kind, LaneMask, Lanes, Mask, Number, Primitive};
use crate::trace::element::{EachNumber, gather};
use crate::trace::word::{from_word, to_word};
use crate::trace::{Symbol, Traced, Tracer};

/// Up to so many elements, a `later` result is worth no launch of its own: the kernel's last block merges.
pub const MOST_MERGED_AT_ONCE: usize = 1 << 20;
/// The rows that one thread merges.
const FAN: usize = 32;

/// Returns the type of each column's total.
fn total_types<R: Reducible>(fold: Fold) -> Vec<Type> {
    let mut types = Vec::new();
    for_each_column::<R>(fold, |kind, size| types.push(Type::Number(kind, size as u8).total(fold)));
    types
}

type Words = Pooled<Arc<Runtime>, u64>;

/// Queues a reduction. Returns its rows, which its failure spoils, and how many are left to merge.
fn queue(
    call: Call<'_>,
    len: usize,
    body: Body<'_>,
    columns: usize,
) -> Result<(Words, usize), Error> {
    let prepared = call.prepare(body)?;
    let kernel = &prepared.kernel.0;
    let (rows, merges) =
        (len.div_ceil(kernel.compiled.elements_per_block), kernel.program.merges());
    let totals = Words::new(prepared.runtime.shared(), rows * columns)?;
    let mut prepared = prepared.with_totals(totals.bound());
    prepared.queue(0..len)?;
    totals.view().place().set_outcome(totals.view().span(), prepared.outcome.as_ref())?;
    prepared.finish()?;
    Ok((totals, if merges { rows.min(1) } else { rows }))
}

/// Runs a reduction, and waits for its result.
pub fn now<R: Reducible>(
    call: Call<'_>,
    len: usize,
    body: Body<'_>,
    fold: Fold,
) -> Result<R::Plain, Error> {
    call.may_wait("`fuse!(later ..)` and `wait_async`")?;
    let types = total_types::<R>(fold);
    let rows = queue(call, len, body, types.len())?.0.download()?;
    let total = |(column, &ty): (usize, &Type)| ty.merge_rows(fold, &rows, column, types.len());
    let mut totals: Vec<_> = types.iter().enumerate().map(total).collect();
    Ok(columns::finish::<R>(fold, &mut totals, &mut std::vec![0; R::WORDS])?)
}

/// A result that stays on a GPU: a `u64` for each component.
pub struct GpuValue(Words);

impl GpuValue {
    pub fn bind<'a>(&'a self, call: &mut Call<'a>) {
        call.view(self.0.view(), Role::Read, false);
    }

    /// Declares what `bind` adds, and returns the value in the body.
    pub fn declare<R: Reducible>(program: &mut Declarations<'_>) -> R::Value<Tracer> {
        let (words, mut count) = (program.table::<u64>(), 0_u64);
        let mut value = R::in_every_lane(&R::assemble(&mut || 0, &mut std::vec![0; R::WORDS]));
        R::visit(
            &mut value,
            &mut EachNumber(&mut |zero| {
                count += 1;
                from_word(zero.value.ty(), gather::<u64>(words, (count - 1).into()))
            }),
        );
        value
    }

    pub fn wait<R: Reducible>(&self) -> Result<R::Plain, Error> {
        self.0.runtime().may_wait("`wait_async`")?;
        Ok(Self::value::<R>(&self.0.download()?))
    }

    /// Starts to copy the bytes of what [`value`](Self::value) takes.
    pub fn fetch(&self) -> Result<Awaited<Vec<u8>>, Error> {
        let words = self.0.view();
        words.place().fetch(words.span(), size_of::<u64>() * words.len())
    }

    pub fn value<R: Reducible>(words: &[u64]) -> R::Plain {
        columns::from_components::<R>(words, &mut std::vec![0; R::WORDS])
    }
}

/// Queues a reduction, and the merging of its rows.
pub fn later<M: Reduction, R: Reducible>(
    call: Call<'_>,
    len: usize,
    body: Body<'_>,
) -> Result<GpuValue, Error> {
    let (mut columns, mut components, mut has_digits) = (0, 0, false);
    for_each_column::<R>(M::FOLD, |_, _| columns += 1);
    R::for_each_component(&mut |kind, _| {
        components += 1;
        has_digits |= M::FOLD.cuts(kind);
    });
    let (mut totals, mut rows) = queue(call, len, body, columns)?;
    while rows != 1 {
        rows = rows.div_ceil(FAN).max(1);
        let mut next = Words::new(totals.runtime().clone(), rows * columns)?;
        fuse!(|mut total = next.all(), index i, table rows = totals.view()| total = merged::<M, R>(i, rows))?;
        totals = next;
    }
    if has_digits {
        let mut next = Words::new(totals.runtime().clone(), components)?;
        fuse!(|mut word = next.all(), index i, table row = totals.view()| word = joined::<R>(i, row))?;
        totals = next;
    }
    totals.truncate(components);
    Ok(GpuValue(totals))
}

/// Returns the total at this position of the next level's rows.
fn merged<M: Reduction, R: Reducible>(at: Traced<u32>, rows: GpuTable<u64>) -> Traced<u64> {
    merged_of_types(M::FOLD, &total_types::<R>(M::FOLD), at.cast::<u64>(), rows)
}

fn merged_of_types(
    fold: Fold,
    types: &[Type],
    at: Traced<u64>,
    rows: GpuTable<u64>,
) -> Traced<u64> {
    let width = types.len() as u64;
    let column = at % width;
    let first = (at - column) * FAN as u64 + column;
    let mut word = Traced::from(0);
    for (_, &ty) in types.iter().enumerate().filter(|&(at, ty)| !types[..at].contains(ty)) {
        let own = (0_u64..).zip(types).filter(|&(_, &other)| other == ty);
        let has_type = own.fold(LaneMask::<Tracer>::FALSE, |any, (own, _)| any | column.cmpeq(own));
        let row =
            |row: usize| from_word(ty, rows.gather(first + row as u64 * width, ty.identity(fold)));
        let total = with_number!(ty, T => tree::<T>(fold, 0, FAN, &|at| Lanes(Symbol::new(row(at)))).0.source());
        word = has_type.select(to_word(total), word);
    }
    word
}

/// Step 4 of the tree, for so many rows from `first` on.
fn tree<T: Primitive>(
    fold: Fold,
    first: usize,
    count: usize,
    row: &dyn Fn(usize) -> Traced<T>,
) -> Traced<T> {
    if count == 1 {
        return row(first);
    }
    let half = left_half(count);
    fold.combine(tree(fold, first, half, row), tree(fold, first + half, count - half, row))
}

/// Returns one component of a sum, from the totals of its columns.
fn joined<R: Reducible>(component: Traced<u32>, row: GpuTable<u64>) -> Traced<u64> {
    let (mut word, mut columns, mut components) = (Traced::from(0), 0_u32.., 0_u32..);
    let mut next = || row.gather(Traced::from(columns.next().unwrap_or(0)), 0).cast::<i64>();
    R::for_each_component(&mut |kind, size| {
        let bits = if kind == Kind::Float {
            next()
        } else {
            let (bits, fits) = join_digits((kind, size), &mut next);
            On { mask: LaneMask::TRUE, first: 0 }.fail(!fits, columns::overflow((kind, size)));
            bits
        };
        word = component.cmpeq(components.next().unwrap_or(0)).select(bits.cast::<u64>(), word);
    });
    word
}

//! The loop that runs a body on the CPU.
#![allow(unsafe_code)]

use core::ops::Range;

use super::on_host::OnHost;
use super::order::Order;
use super::reduce::{STRANDS, TILE, combine_elements, fold_strands, halves};
use super::spans::{Reader, Totals, Writer};
use super::{Body, Checked, Host, Place, Reduction, Runs, Threads};
use crate::batch::dispatch::{DISPATCHES, Medium, Narrow, Wide};
use crate::batch::element::{Shape, unrolled};
use crate::batch::transfer::{InBlock, Indices, Ragged};
use crate::batch::{
    Arrangement, BLOCK, Element, Error, InLanes, InstructionSet, View, ViewMut, instruction_set,
};
use crate::number::lanes::isa::Isa;

/// A thread takes at least this many elements, and only whole words of a bit mask.
#[cfg(feature = "rayon")]
const THREAD_SHARE: usize = 16 * TILE;

/// Runs `body` over every element of `range`.
///
/// # Safety
/// `range` must lie within the operands, start on a block, and be this thread's alone.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn sweep_all<O: OnHost>(
    operands: &O,
    range: Range<usize>,
    body: impl Fn(O::Value<Narrow>) -> O::Value<Narrow>,
) {
    let (mut first, full_end) = (range.start, range.end - range.len() % Narrow::WIDTH);
    // SAFETY: every index stays within `range`, and every CPU has the narrow lanes.
    unsafe {
        let operands = operands.alias();
        while first < full_end {
            if const { !DISPATCHES } {
                // Keeps the compiler from vectorizing plain lanes across rounds: far slower.
                core::hint::black_box(());
            }
            let at = InBlock { block: first / BLOCK, first: first % BLOCK };
            step::<Narrow, _, _>(&operands, at, &body);
            first += Narrow::WIDTH;
        }
        if first < range.end {
            step::<Narrow, _, _>(&operands, Ragged { first, last: range.end - 1 }, &body);
        }
    }
}

/// Runs `body` over whole blocks. Counting in blocks makes each address one addition.
///
/// # Safety
/// The CPU must have `I`. The blocks must lie within the operands, and be this thread's alone.
#[inline(always)]
unsafe fn sweep_blocks<I: Isa, O: OnHost>(
    operands: &O,
    blocks: Range<usize>,
    body: impl Fn(O::Value<I>) -> O::Value<I>,
) {
    I::enter(
        // SAFETY: every index stays within the blocks.
        #[inline(always)]
        move || unsafe {
            let operands = operands.alias();
            for block in blocks {
                for part in 0..BLOCK / I::WIDTH {
                    step::<I, _, _>(&operands, InBlock { block, first: part * I::WIDTH }, &body);
                }
            }
        },
    );
}

/// # Safety
/// As for [`OnHost::load`].
#[inline(always)]
unsafe fn step<I: Isa, O: OnHost, F: Fn(O::Value<I>) -> O::Value<I>>(
    operands: &O,
    at: impl Indices,
    body: &F,
) {
    // SAFETY: the caller's contract is the same.
    unsafe { operands.store::<I, _>(at, (*body)(operands.load::<I, _>(at))) }
}

/// Runs whole blocks on the widest lanes, and leaves the rest to the narrow ones.
///
/// # Safety
/// `range` must lie within the operands, start on a multiple of 64, and be this thread's alone.
#[inline(always)]
unsafe fn run<O: OnHost>(
    operands: &O,
    mut range: Range<usize>,
    order: Order,
    narrow: impl Fn(O::Value<Narrow>) -> O::Value<Narrow>,
    medium: impl Fn(O::Value<Medium>) -> O::Value<Medium> + Copy,
    wide: impl Fn(O::Value<Wide>) -> O::Value<Wide> + Copy,
) {
    if const { DISPATCHES }
        && range.len() >= BLOCK
        && let set @ (InstructionSet::Avx2 | InstructionSet::Avx512) = instruction_set()
    {
        // SAFETY: the CPU has the set, and an order visits only the blocks that it is given.
        let sweep = |operands: &O, blocks: Range<usize>| unsafe {
            match set {
                InstructionSet::Avx512 => sweep_blocks::<Wide, O>(operands, blocks, wide),
                _ => sweep_blocks::<Medium, O>(operands, blocks, medium),
            }
        };
        // SAFETY: the blocks lie within `range`.
        unsafe { order.visit(operands, range.start / BLOCK..range.end / BLOCK, sweep) };
        range.start = range.end - range.end % BLOCK;
    }
    if !range.is_empty() {
        // SAFETY: what is left starts on a block.
        unsafe { sweep_all(operands, range, narrow) }
    }
}

/// Cuts `range` along the tree of reductions, down to `leaf_len`, and merges the leaves' results.
fn walk_tree<T: Threads, R: Send>(
    range: Range<usize>,
    leaf_len: usize,
    leaf: &(dyn Fn(Range<usize>) -> R + Sync),
    merge: fn(R, R) -> R,
) -> R {
    if range.len() <= leaf_len {
        return leaf(range);
    }
    let (left, right) = halves(range.clone());
    let left = || walk_tree::<T, R>(left, leaf_len, leaf, merge);
    let right = || walk_tree::<T, R>(right, leaf_len, leaf, merge);
    #[cfg(feature = "rayon")]
    if const { T::MANY } && range.len() > THREAD_SHARE {
        let (left, right) = rayon::join(left, right);
        return merge(left, right);
    }
    merge(left(), right())
}

impl Place for Host {
    type Narrow = Narrow;
    type Medium = Medium;
    type Wide = Wide;
    type Error = Error;
}

impl<O: OnHost> Runs<O> for Host
where
    Host: super::Meets<O::Place>,
{
    #[inline(always)]
    fn for_each<T: Threads>(
        Checked { operands, len }: Checked<O>,
        narrow: impl Body<O, Narrow, ()>,
        medium: impl Body<O, Medium, ()>,
        wide: impl Body<O, Wide, ()>,
    ) -> Result<(), Error> {
        // SAFETY: the lengths were checked, and leaves are disjoint and start on whole tiles.
        let leaf = |range: Range<usize>| unsafe {
            run(
                &operands,
                range,
                Order::for_len::<O>(len),
                #[inline(always)]
                move |values| narrow(values).0,
                #[inline(always)]
                move |values| medium(values).0,
                #[inline(always)]
                move |values| wide(values).0,
            );
        };
        #[cfg(feature = "rayon")]
        if const { T::MANY } {
            walk_tree::<T, ()>(0..len, THREAD_SHARE, &leaf, |(), ()| ());
            return Ok(());
        }
        leaf(0..len);
        Ok(())
    }

    fn reduce<T: Threads, M: Reduction, E: Element, N, D, W>(
        Checked { operands, len }: Checked<O>,
        narrow: impl Body<O, Narrow, N>,
        medium: impl Body<O, Medium, D>,
        wide: impl Body<O, Wide, W>,
    ) -> Result<E, Error>
    where
        N: InLanes<Narrow, Scalar = E::Scalar, Plain = E>,
        D: InLanes<Medium, Scalar = E::Scalar, Plain = E>,
        W: InLanes<Wide, Scalar = E::Scalar, Plain = E>,
    {
        let tile = |range: Range<usize>| {
            let mut totals = [E::zeroed(); STRANDS];
            let columns: &mut [E::Scalar] = bytemuck::cast_slice_mut(&mut totals);
            columns.fill(M::identity());
            // SAFETY: the lengths were checked, tiles are disjoint, and the alias ends here.
            unsafe {
                run(
                    &(Totals::<E>::new(columns), operands.alias()),
                    range,
                    Order::Forward,
                    #[inline(always)]
                    move |(total, values)| accumulate::<M, E, Narrow, _, _>(total, narrow(values)),
                    #[inline(always)]
                    move |(total, values)| accumulate::<M, E, Medium, _, _>(total, medium(values)),
                    #[inline(always)]
                    move |(total, values)| accumulate::<M, E, Wide, _, _>(total, wide(values)),
                );
            }
            E::from_scalars(|c| fold_strands::<M, _>(columns.as_chunks().0[c]))
        };
        Ok(walk_tree::<T, E>(0..len, TILE, &tile, combine_elements::<M, E>))
    }
}

#[inline(always)]
fn accumulate<M: Reduction, E: Element, I: Isa, V, R: InLanes<I, Scalar = E::Scalar>>(
    mut total: E::In<I>,
    (values, mut result): (V, R),
) -> (E::In<I>, V) {
    unrolled!(for c in 0..E::COMPONENTS => {
        *total.component(c) = M::combine_lanes(*total.component(c), *result.component(c));
    });
    (total, values)
}

/// Copies between arrangements of one length. Memory bounds it, so the narrow lanes are enough.
pub fn copy<E: Element, S: Arrangement, T: Arrangement>(
    target: ViewMut<'_, E, T>,
    source: View<'_, E, S>,
) {
    assert_eq!(target.len(), source.len());
    let operands = (Writer::<E, T, false>::new(target), Reader::<E, S, false>(source));
    // SAFETY: the lengths are equal.
    unsafe {
        sweep_all(
            &operands,
            0..source.len(),
            #[inline(always)]
            |(_, value)| (value, value),
        );
    }
}

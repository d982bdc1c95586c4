//! One `fuse!` on the CPU: sharing out the elements, and keeping a reduction's totals.

use core::hint::black_box;

use bytemuck::Zeroable;

use super::dispatch::BackEnds;
use super::index::{Indices, Share, with_len};
use super::operand::CpuOperand;
use super::shuffle::Shuffles;
use super::sweep::{Sink, Traversal, sweep};
use crate::batch::element::unrolled;
use crate::batch::view::Host;
use crate::batch::{Element, Error};
use crate::fuse::reduce::{Fold, STRANDS, TILE, Tally, left_half};
use crate::fuse::{Bodies, Executes, Term, Threads};
use crate::number::{LaneMask, Lanes, Mask};

/// Up to this many elements stay with one thread.
const THREAD_SHARE: usize = 16 * TILE;

impl<O: CpuOperand> Executes<O> for Host {
    #[inline(always)]
    fn for_each<T: Threads>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, BackEnds, ()>,
        overwritten: u64,
    ) -> Result<(), Error> {
        let traversal = Traversal::Any { len, overwritten };
        with_len(
            len,
            #[inline(always)]
            |len, all| {
                let handle = operands.open(len);
                let leaf = |share| sweep(&handle, Share::claim(share), traversal, bodies, &mut ());
                if const { T::MANY } {
                    walk_tree::<T, ()>(all, THREAD_SHARE, &leaf, |(), ()| ());
                } else {
                    leaf(all);
                }
            },
        );
        Ok(())
    }

    fn reduce<T: Threads, K: Tally>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, BackEnds, Term<K::Element>>,
    ) -> Result<K, Error> {
        Ok(with_len(len, |len, all| {
            let handle = operands.open(len);
            let tile = |share| {
                let mut strands = Strands::<K>(Zeroable::zeroed());
                strands.numbers().fill(K::FOLD.identity());
                sweep(&handle, Share::claim(share), Traversal::Forward, bodies, &mut strands);
                let (columns, _) = strands.numbers().as_chunks();
                K::from_totals(|column| K::FOLD.strands(columns[column]))
            };
            walk_tree::<T, K>(all, TILE, &tile, K::merge)
        }))
    }
}

/// Cuts `share` along the tree of reductions, down to `leaf_len`, and merges the leaves' results.
#[cfg_attr(not(feature = "rayon"), allow(clippy::extra_unused_type_parameters))]
fn walk_tree<'n, T: Threads, R: Send>(
    share: Share<'n>,
    leaf_len: usize,
    leaf: &(dyn Fn(Share<'n>) -> R + Sync),
    merge: fn(R, R) -> R,
) -> R {
    let len = share.len();
    if len <= leaf_len {
        return leaf(share);
    }
    let (left, right) = share.split_at(left_half(len));
    let left = || walk_tree::<T, R>(left, leaf_len, leaf, merge);
    let right = || walk_tree::<T, R>(right, leaf_len, leaf, merge);
    #[cfg(feature = "rayon")]
    if const { T::MANY } && len > THREAD_SHARE {
        let (left, right) = rayon::join(left, right);
        return merge(left, right);
    }
    merge(left(), right())
}

/// The running totals of one tile: [`STRANDS`] of each column in turn.
#[repr(align(64))]
struct Strands<K: Tally>([K::Room; STRANDS]);

impl<K: Tally> Strands<K> {
    #[inline(always)]
    fn numbers(&mut self) -> &mut [K::Number] {
        &mut bytemuck::cast_slice_mut(&mut self.0)[..STRANDS * K::COLUMNS]
    }
}

impl<K: Tally> Sink<Term<K::Element>> for Strands<K> {
    #[inline(always)]
    fn take<I: Shuffles, X: Indices>(&mut self, at: X, mut term: <K::Element as Element>::In<I>) {
        let totals: &mut [I::Array<K::Number>] = bytemuck::cast_slice_mut(self.numbers());
        let (first, distinct) = (at.index(0), at.index(I::WIDTH - 1) - at.index(0) + 1);
        unrolled!(for column in 0..K::COLUMNS => {
            let total = &mut totals[(column * STRANDS + first % STRANDS) / I::WIDTH];
            let mut combined = K::FOLD.combine(Lanes(*total), K::column::<I>(&mut term, column));
            if const { !X::CONSECUTIVE } {
                let is_own = LaneMask::<I>(I::flags_from_bits(u16::MAX >> (16 - distinct)));
                combined = is_own.select(combined, Lanes(*total));
            }
            // Seeing one address, the compiler would turn a selection into a slow masked store.
            let total = if const { matches!(K::FOLD, Fold::Sum) } { total } else { black_box(total) };
            *total = combined.0;
        });
    }
}

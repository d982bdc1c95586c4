//! One `fuse!` on the CPU: splitting the elements among threads, and keeping a reduction's accumulators.

use core::hint::black_box;

use bytemuck::Zeroable;

use super::dispatch::BackEnds;
use super::index::{Indices, Share, with_len};
use super::operand::{CpuOperand, Destinations};
use super::pace;
use super::scatter::sequentially;
use super::shuffle::Shuffles;
use super::sweep::{Sink, Traversal, sweep};
use crate::batch::float_mode::in_default_mode;
use crate::batch::view::Host;
use crate::batch::{Element, Error};
use crate::fuse::fault::FaultCollector;
use crate::fuse::reduce::{ACCUMULATORS, Fold, Partial, TILE, left_half};
use crate::fuse::{Bodies, Executes, Term, Threads};
use crate::number::{LaneMask, Lanes, Mask, unrolled};

impl<O: CpuOperand> Executes<O> for Host {
    #[inline(always)]
    fn for_each<T: Threads>(
        mut operands: O,
        len: usize,
        bodies: impl Bodies<O, BackEnds, ()>,
    ) -> Result<(), Error> {
        if const { O::ADDS } {
            return scatter::<T, O>(&mut operands, len, bodies);
        }
        let (traversal, entries) = (Traversal::Any { len }, operands.table_entries());
        let faults = FaultCollector::default();
        with_len(
            len,
            #[inline(always)]
            |len, all| {
                let handle = &operands.open(len);
                let leaf = |share| {
                    let run =
                        move || sweep(handle, Share::claim(share), traversal, bodies, &mut ());
                    faults.collect(|| in_default_mode(run))
                };
                if const { T::MANY } {
                    let (rest, grain) = pace::start(all, usize::MAX, entries, &leaf);
                    walk_tree::<T, ()>(rest, 0, [grain; 2], &leaf, |(), ()| ());
                } else {
                    leaf(all);
                }
            },
        );
        faults.result()
    }

    fn reduce<T: Threads, K: Partial>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, BackEnds, Term<K::Element>>,
    ) -> Result<K, Error> {
        let (entries, faults) = (operands.table_entries(), FaultCollector::default());
        let partial = with_len(len, |len, all| {
            let handle = operands.open(len);
            let add = |share, accumulators: &mut Accumulators<K>| {
                faults.collect(|| {
                    sweep(&handle, Share::claim(share), Traversal::Forward, bodies, accumulators)
                });
            };
            // Whatever runs to time the body stays in the first tile's accumulators.
            let (mut begun, mut rest, mut grain) = (None, all, pace::ALONE);
            if const { T::MANY } && rest.len() > TILE {
                let begin = |share| {
                    in_default_mode(|| add(share, begun.get_or_insert_with(Accumulators::new)))
                };
                (rest, grain) = pace::start(rest, TILE / 2, entries, begin);
            }
            let done = rest.start();
            let tile = |share| {
                let mut accumulators = match &begun {
                    Some(begun) if Share::start(&share) == done => Accumulators(begun.0),
                    _ => Accumulators::new(),
                };
                add(share, &mut accumulators);
                let (columns, _) = accumulators.numbers().as_chunks();
                K::from_totals(|column| K::FOLD.accumulators(columns[column]))
            };
            walk_tree::<T, K>(rest, done, [TILE, grain], &tile, K::merge)
        });
        faults.result().map(|()| partial)
    }
}

fn scatter<T: Threads, O: CpuOperand>(
    operands: &mut O,
    len: usize,
    bodies: impl Bodies<O, BackEnds, ()>,
) -> Result<(), Error> {
    let (entries, faults) = (operands.table_entries(), FaultCollector::default());
    operands.for_each_destination(&mut 0, &mut |_, _| {});
    with_len(len, |len, all| {
        let handle = operands.open(len);
        let leaf = |share| {
            faults.collect(|| {
                sweep(&handle, Share::claim(share), Traversal::Forward, bodies, &mut ())
            });
        };
        let destinations: &mut Destinations<'_> = &mut |visit| {
            let mut count = 0;
            operands.for_each_destination(&mut count, visit);
            count as usize
        };
        if const { !T::MANY } {
            return sequentially(all, destinations, &leaf);
        }
        let mut begun = Ok(());
        let begin = |share| begun = begun.and_then(|()| sequentially(share, destinations, &leaf));
        let paced = pace::start(all, usize::MAX, entries, begin);
        begun?;
        match paced {
            #[cfg(feature = "rayon")]
            (rest, grain @ ..pace::ALONE) => {
                super::scatter_shared::with_threads(rest, grain, destinations, &leaf)
            }
            (rest, _) => sequentially(rest, destinations, &leaf),
        }
    })?;
    faults.result()
}

/// Cuts `share` along the tree of reductions, down to `leaf_len`, and merges the leaves' results.
///
/// The first leaf lacks `done` elements. Parts longer than `grain` are shared among threads. Leaves
/// and merges run in the default floating-point mode.
#[cfg_attr(not(feature = "rayon"), allow(clippy::extra_unused_type_parameters, unused_variables))]
fn walk_tree<'n, T: Threads, R: Send>(
    share: Share<'n>,
    done: usize,
    [leaf_len, grain]: [usize; 2],
    leaf: &(dyn Fn(Share<'n>) -> R + Sync),
    merge: fn(R, R) -> R,
) -> R {
    #[cfg(feature = "rayon")]
    if const { T::MANY } && done + share.len() > grain.max(leaf_len) {
        let (left, right) = halves(share, done);
        let walk = |share, done| walk_tree::<T, R>(share, done, [leaf_len, grain], leaf, merge);
        // While it waits, this thread may run the program's other jobs, which keep their mode.
        let (left, right) = rayon::join(|| walk(left, done), || walk(right, 0));
        return in_default_mode(|| merge(left, right));
    }
    in_default_mode(|| walk_alone(share, done, leaf_len, leaf, merge))
}

fn walk_alone<'n, R>(
    share: Share<'n>,
    done: usize,
    leaf_len: usize,
    leaf: &dyn Fn(Share<'n>) -> R,
    merge: fn(R, R) -> R,
) -> R {
    if done + share.len() <= leaf_len {
        return leaf(share);
    }
    let (left, right) = halves(share, done);
    let walk = |share, done| walk_alone(share, done, leaf_len, leaf, merge);
    merge(walk(left, done), walk(right, 0))
}

fn halves(share: Share<'_>, done: usize) -> (Share<'_>, Share<'_>) {
    let middle = left_half(done + share.len()) - done;
    share.split_at(middle)
}

/// The accumulators of one tile: [`ACCUMULATORS`] of each column in turn.
#[repr(align(64))]
struct Accumulators<K: Partial>([K::Row; ACCUMULATORS]);

impl<K: Partial> Accumulators<K> {
    #[inline(always)]
    fn new() -> Self {
        let mut accumulators = Self(Zeroable::zeroed());
        accumulators.numbers().fill(K::FOLD.identity());
        accumulators
    }

    #[inline(always)]
    fn numbers(&mut self) -> &mut [K::Number] {
        &mut bytemuck::cast_slice_mut(&mut self.0)[..ACCUMULATORS * K::COLUMNS]
    }
}

impl<K: Partial> Sink<Term<K::Element>> for Accumulators<K> {
    #[inline(always)]
    fn take<I: Shuffles, X: Indices>(&mut self, at: X, mut term: <K::Element as Element>::In<I>) {
        let totals: &mut [I::Array<K::Number>] = bytemuck::cast_slice_mut(self.numbers());
        let (first, distinct) = (at.index(0), at.index(I::WIDTH - 1) - at.index(0) + 1);
        unrolled!(for column in 0..K::COLUMNS => {
            let total = &mut totals[(column * ACCUMULATORS + first % ACCUMULATORS) / I::WIDTH];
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

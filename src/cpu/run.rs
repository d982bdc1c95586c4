//! One `fuse!` on the CPU: splitting the elements among threads, along the tree of reductions.

use super::accumulators::{Accumulators, merge};
use super::dispatch::BackEnds;
use super::index::{Share, with_len};
use super::operand::{CpuOperand, Destinations};
use super::pace;
use super::scatter::sequentially;
use super::sweep::{Traversal, sweep};
use crate::batch::Error;
use crate::batch::float_mode::in_default_mode;
use crate::batch::view::Host;
use crate::fuse::columns::{Reducible, finish};
use crate::fuse::fault::FaultCollector;
use crate::fuse::place::Unplaced;
use crate::fuse::reduce::{Reduction, TILE, left_half};
use crate::fuse::{Bodies, Executes, Threads};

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

    fn reduce<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, BackEnds, R>,
    ) -> Result<R::Plain, Error> {
        const { assert!(R::WORDS <= 2048, "a reduction's value is too large") };
        // An array's length cannot be computed from a type.
        macro_rules! with_enough_words {
            ($($words:literal)+) => {
                $(if const { R::WORDS <= $words } {
                    reduce::<T, M, R, O, $words>(operands, len, bodies)
                } else)+ {
                    unreachable!("the assertion covers it")
                }
            };
        }
        with_enough_words!(1 4 16 32 128 512 2048)
    }
}

impl<O: CpuOperand> Executes<O> for Unplaced {
    #[inline(always)]
    fn for_each<T: Threads>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, BackEnds, ()>,
    ) -> Result<(), Error> {
        Host::for_each::<T>(operands, len, bodies)
    }

    fn reduce<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, BackEnds, R>,
    ) -> Result<R::Plain, Error> {
        Host::reduce::<T, M, R>(operands, len, bodies)
    }
}

fn reduce<T: Threads, M: Reduction, R: Reducible, O: CpuOperand, const WORDS: usize>(
    operands: O,
    len: usize,
    bodies: impl Bodies<O, BackEnds, R>,
) -> Result<R::Plain, Error> {
    let (entries, faults) = (operands.table_entries(), FaultCollector::default());
    let mut totals = with_len(len, |len, all| {
        let handle = operands.open(len);
        let add = |share, accumulators: &mut Accumulators<M, WORDS>| {
            faults.collect(|| {
                sweep(&handle, Share::claim(share), Traversal::Forward, bodies, accumulators)
            });
        };
        // Whatever runs to time the body stays in the first tile's accumulators.
        let (mut begun, mut rest, mut grain) = (None, all, pace::ALONE);
        if const { T::MANY } && rest.len() > TILE {
            let begin = |share| {
                in_default_mode(|| add(share, begun.get_or_insert_with(Accumulators::new::<R>)))
            };
            (rest, grain) = pace::start(rest, TILE / 2, entries, begin);
        }
        let done = rest.start();
        let tile = |share| {
            let mut accumulators = match &begun {
                Some(begun) if const { T::MANY } && Share::start(&share) == done => *begun,
                _ => Accumulators::new::<R>(),
            };
            add(share, &mut accumulators);
            accumulators.totals::<R>()
        };
        walk_tree::<T, _>(rest, done, [TILE, grain], &tile, merge::<M, R, WORDS>)
    });
    faults.result()?;
    finish::<R>(M::FOLD, &mut totals, &mut [0; WORDS])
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

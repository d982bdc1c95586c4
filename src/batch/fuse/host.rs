//! The loop that runs a body on the CPU.
#![allow(unsafe_code)]

use core::ops::Range;

use super::operand::{Broadcast, Flag};
use super::reduce::{STRANDS, TILE, combine_elements, fold_strands, halves};
use super::spans::{Reader, Totals, Writer};
use super::{Body, Checked, Host, Index, Operand, Place, Reduction, Runs, Threads};
use crate::batch::dispatch::{DISPATCHES, Medium, Narrow, Wide};
use crate::batch::element::{Shape, unrolled};
use crate::batch::transfer::{Full, Indices, Ragged};
use crate::batch::{
    Arrangement, Element, Error, InLanes, InstructionSet, View, ViewMut, instruction_set,
};
use crate::number::lanes::isa::{Isa, each_lane};
use crate::number::{LaneMask, Lanes};

/// A thread takes at least this many elements, and only whole words of a bit mask.
#[cfg(feature = "rayon")]
const THREAD_SHARE: usize = 16 * TILE;

/// An operand that the CPU can reach. It is copied into each loop, where it stays in registers.
pub trait OnHost: Operand + Sync {
    /// Returns another handle to the same elements.
    ///
    /// # Safety
    /// It must not outlive the call, and threads must not write the same 64 elements at once.
    #[inline(always)]
    unsafe fn alias(&self) -> Self
    where
        Self: Sized,
    {
        // SAFETY: operands have no destructor, and the caller keeps the accesses apart.
        unsafe { core::ptr::read(self) }
    }

    /// # Safety
    /// The elements `at` must be below the operand's length.
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> Self::Value<I>;

    /// Stores the value, if the operand is `mut`.
    ///
    /// # Safety
    /// As for `load`.
    #[inline(always)]
    unsafe fn store<I: Isa, At: Indices>(&self, _: At, _: Self::Value<I>) {}
}

impl OnHost for () {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) {}
}

impl<First: OnHost, Rest: OnHost> OnHost for (First, Rest)
where
    First::Place: super::Meets<Rest::Place>,
{
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> Self::Value<I> {
        // SAFETY: the operands have one length.
        unsafe { (self.0.load::<I, At>(at), self.1.load::<I, At>(at)) }
    }

    #[inline(always)]
    unsafe fn store<I: Isa, At: Indices>(&self, at: At, (first, rest): Self::Value<I>) {
        // SAFETY: the operands have one length.
        unsafe {
            self.0.store::<I, At>(at, first);
            self.1.store::<I, At>(at, rest);
        }
    }
}

impl<E: Element> OnHost for Broadcast<E> {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) -> E::In<I> {
        E::assemble(
            #[inline(always)]
            |c| self.0.scalar(c).into(),
        )
    }
}

impl OnHost for Flag {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) -> LaneMask<I> {
        self.0.into()
    }
}

impl OnHost for Index {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> Lanes<u32, I> {
        if At::CONSECUTIVE {
            Lanes::<u32, I>(each_lane!(I, u32, |lane| lane as u32)) + at.index(0) as u32
        } else {
            Lanes(each_lane!(I, u32, |lane| at.index(lane) as u32))
        }
    }
}

/// Runs `body` over as many full sets of lanes as `range` holds, and with `FINISH` over the rest
/// too. Returns where it stopped.
///
/// # Safety
/// The CPU must have `I`. `range` must lie within the operands, start on a multiple of the width,
/// and be this thread's alone.
#[inline(always)]
unsafe fn sweep<I: Isa, O: OnHost, const FINISH: bool>(
    operands: &O,
    range: Range<usize>,
    body: impl Fn(O::Value<I>) -> O::Value<I>,
) -> usize {
    I::enter(
        // SAFETY: every index stays within `range`.
        #[inline(always)]
        move || unsafe {
            let operands = operands.alias();
            let (mut first, full_end) = (range.start, range.end - range.len() % I::WIDTH);
            while first < full_end {
                if !I::SHUFFLES {
                    // Keeps the compiler from vectorizing across rounds, which is far slower.
                    core::hint::black_box(());
                }
                operands.store::<I, _>(Full(first), body(operands.load::<I, _>(Full(first))));
                first += I::WIDTH;
            }
            if FINISH && first < range.end {
                let rest = Ragged { first, last: range.end - 1 };
                operands.store::<I, _>(rest, body(operands.load::<I, _>(rest)));
            }
            full_end
        },
    )
}

/// Runs the widest lanes first, and leaves what they cannot fill to narrower ones.
///
/// # Safety
/// `range` must lie within the operands, start on a multiple of 64, and be this thread's alone.
#[inline(always)]
unsafe fn run<O: OnHost>(
    operands: &O,
    mut range: Range<usize>,
    narrow: impl Fn(O::Value<Narrow>) -> O::Value<Narrow>,
    medium: impl Fn(O::Value<Medium>) -> O::Value<Medium>,
    wide: impl Fn(O::Value<Wide>) -> O::Value<Wide>,
) {
    let available = instruction_set();
    // SAFETY: each set is checked, and each width divides the one before.
    unsafe {
        if const { DISPATCHES } {
            if available >= InstructionSet::Avx512 && range.len() >= Wide::WIDTH {
                range.start = sweep::<Wide, O, false>(operands, range.clone(), wide);
            }
            if available >= InstructionSet::Avx2 && range.len() >= Medium::WIDTH {
                range.start = sweep::<Medium, O, false>(operands, range.clone(), medium);
            }
        }
        if !range.is_empty() {
            sweep::<Narrow, O, true>(operands, range, narrow);
        }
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
    // SAFETY: the lengths are equal, and every CPU has the narrow lanes.
    unsafe {
        sweep::<Narrow, _, true>(
            &operands,
            0..source.len(),
            #[inline(always)]
            |(_, value)| (value, value),
        );
    }
}

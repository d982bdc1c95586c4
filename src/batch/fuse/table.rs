//! Tables that a body gathers from, on the CPU.
#![allow(unsafe_code)]

use core::hint::black_box;
use core::marker::PhantomData;

use super::Host;
use super::on_host::OnHost;
use super::operand::{Extent, becomes_operand, operand};
use crate::batch::element::Shape;
use crate::batch::strides::Pattern;
use crate::batch::transfer::Indices;
use crate::batch::{Arrangement, BLOCK, Batch, Element, Storage, View, ViewMut};
use crate::number::lanes::isa::{Isa, all, rarely};
use crate::number::{Int, LaneMask, Lanes, Mask, Number, Splat};
use crate::vector::{Vector, build_vector};

/// What a `table` operand of [`fuse!`](crate::fuse) is in the body.
pub struct Table<'a, E, S, B = ()> {
    view: View<'a, E, S>,
    backend: PhantomData<B>,
}

impl<E, S, B> Clone for Table<'_, E, S, B> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, S, B> Copy for Table<'_, E, S, B> {}

impl<'a, E, S, B> Table<'a, E, S, B> {
    #[inline(always)]
    pub(super) fn new(view: View<'a, E, S>) -> Self {
        Self { view, backend: PhantomData }
    }
}

impl<E: Element, S: Arrangement, B: Isa> Table<'_, E, S, B> {
    /// Returns the element at `index`, or `otherwise` where that is negative or past the end.
    ///
    /// Whole elements gather fastest, so keep a table in a slice, a `Vec` or `Aos`.
    #[inline(always)]
    #[must_use]
    pub fn gather<I: Int>(self, index: Lanes<I, B>, otherwise: impl Splat<E::In<B>>) -> E::In<B> {
        if all(self.has(index)) && self.is_near() {
            let [mut places] = self.places([index]);
            black_box(&mut places);
            // SAFETY: every index is in the table, and the view may read.
            return unsafe { self.view.span().load::<B, _>(&places) };
        }
        self.gather_some(index, otherwise.into_lanes())
    }

    /// Returns `gather(indices[0]) * weights[0] + gather(indices[1]) * weights[1] + ..`, added in
    /// that order: a blend of joint matrices, or an interpolation between neighbours.
    ///
    /// It has the bits of that expression, and is faster on a table of whole elements.
    #[inline(always)]
    #[must_use]
    pub fn gather_weighted<I: Int, const K: usize>(
        self,
        indices: Vector<Lanes<I, B>, K>,
        weights: Vector<Lanes<E::Scalar, B>, K>,
        otherwise: impl Splat<E::In<B>>,
    ) -> E::In<B> {
        let otherwise = otherwise.into_lanes();
        let exist: Vector<LaneMask<B>, K> = build_vector!(|k| self.has(indices[k]));
        if all(exist.all()) && self.is_near() {
            let mut places = self.places(indices.to_array());
            black_box(&mut places);
            // SAFETY: every index is in the table, and the view may read.
            return unsafe { self.view.span().load_weighted::<B, K>(&places, weights.to_array()) };
        }
        rarely::<B, _>(
            #[inline(always)]
            move || {
                E::weighted_sum(weights.to_array(), |k| self.gather_some(indices[k], otherwise))
            },
        )
    }

    /// The factor between an index and what the loads take for it.
    #[inline(always)]
    fn scale(self) -> usize {
        match S::PATTERN {
            Pattern::Aos => size_of::<E>(),
            Pattern::Strided => self.view.strides().element,
            _ => 1,
        }
    }

    /// Tests for a table that is not empty, and in which a `u32` can place every element.
    #[inline(always)]
    fn is_near(self) -> bool {
        !self.view.is_empty()
            && u32::try_from(self.view.len().saturating_mul(self.scale().max(1))).is_ok()
    }

    /// Turns indices into a near table into what the loads take.
    #[inline(always)]
    fn places<I: Int, const K: usize>(self, indices: [Lanes<I, B>; K]) -> [Lanes<u32, B>; K] {
        let places: Vector<Lanes<u32, B>, K> =
            build_vector!(|k| indices[k].cast::<u32>() * self.scale() as u32);
        places.to_array()
    }

    /// Tests each index, if the table is not empty.
    #[inline(always)]
    fn has<I: Int>(self, index: Lanes<I, B>) -> LaneMask<B> {
        let last = (self.view.len().saturating_sub(1) as u64).min(I::MAX.convert());
        index.cmpge(I::ZERO) & index.cmple(I::cast_from_u64(last))
    }

    /// Gathers out of line: where some index is out of range, or the table is vast.
    #[inline(always)]
    fn gather_some<I: Int>(self, index: Lanes<I, B>, otherwise: E::In<B>) -> E::In<B> {
        rarely::<B, _>(
            #[inline(always)]
            move || {
                if self.view.is_empty() {
                    return otherwise;
                }
                let exists = self.has(index);
                let (lanes, mut safe) = (exists.select(index, I::ZERO).0, [0; BLOCK]);
                for lane in 0..B::WIDTH {
                    safe[lane] = lanes[lane].convert();
                }
                // SAFETY: element 0 exists, and stands in for those that do not.
                exists.select(unsafe { self.view.span().load::<B, _>(&safe) }, otherwise)
            },
        )
    }
}

operand!(['a, E: Element, S: Arrangement] Table<'a, E, S>, in Host, as Table<'a, E, S, B>, |_| Extent::Any);

impl<'a, E: Element, S: Arrangement> OnHost for Table<'a, E, S> {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) -> Table<'a, E, S, I> {
        Table::new(self.view)
    }
}

becomes_operand!([E: Element, S: Storage] ReadTable |batch: Batch<E, S>| -> Table<'a, E, S> {
    Table::new(batch.view())
});
becomes_operand!([E: Element, S: Arrangement] ReadTable |view: View<'_, E, S>| -> Table<'a, E, S> {
    Table::new(*view)
});
becomes_operand!([E: Element, S: Arrangement] ReadTable |view: ViewMut<'_, E, S>| -> Table<'a, E, S> {
    Table::new(view.view())
});

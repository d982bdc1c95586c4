//! The adaptors that only rearrange a sequence's positions.

use super::backend::{FormulaBackend, Uniformity};
use super::cursor::{Filter, Map};
use super::held::{Owned, Term};
use super::sequence::{Copied, Extent, Position, Sequence, Sequences, uniformity_of};
use super::work::{Finished, Pending};
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::fuse::fault::Site;
use crate::number::{Lanes, Number, Scalar};

pub(super) const ZERO_STEP: Site = panicking!("the step of `step_by` is 0");

type Amount<S> = Lanes<usize, <S as Sequence>::BackEnd>;
type Wide<S> = Lanes<u64, <S as Sequence>::BackEnd>;

pub trait Adaptors: Sequence {
    #[inline(always)]
    fn copied(self) -> Finished<Copied<Self>>
    where
        Self::Held: Term,
    {
        Finished(Copied(self))
    }

    #[inline(always)]
    fn cloned(self) -> Finished<Copied<Self>>
    where
        Self::Held: Term,
    {
        self.copied()
    }

    #[inline(always)]
    fn enumerate(self) -> Finished<Enumerate<Self>> {
        Finished(Enumerate(self))
    }

    #[inline(always)]
    fn zip<T: Sequences<Self::BackEnd, How>, How>(
        self,
        other: T,
    ) -> Finished<Zip<Self, T::Sequence>> {
        Finished(Zip(self, other.into_sequence()))
    }

    #[inline(always)]
    fn take(self, most: Amount<Self>) -> Finished<Strided<Self>> {
        let (extent, most, uniformity) = (self.extent(), most.cast::<u64>(), uniformity_of(most));
        let extent = Extent { uniformity: extent.uniformity.and(uniformity), ..extent };
        let extent = extent.ending(extent.is_any & most.cmpne(0), extent.last.min(most - 1));
        Finished(Strided::new(self, extent, [Lanes::ZERO, Lanes::ONE], Uniformity::Known))
    }

    #[inline(always)]
    fn skip(self, skipped: Amount<Self>) -> Finished<Strided<Self>> {
        let (extent, first) = (self.extent(), skipped.cast::<u64>());
        let extent = extent.ending(extent.is_any & first.cmple(extent.last), extent.last - first);
        Finished(Strided::new(self, extent, [first, Lanes::ONE], uniformity_of(skipped)))
    }

    #[inline(always)]
    fn step_by(
        self,
        step: Amount<Self>,
    ) -> Pending<impl FnOnce(On<Self::BackEnd>) -> Strided<Self>> {
        Pending::new(
            #[inline(always)]
            move |on: On<Self::BackEnd>| {
                on.fail(step.cmpeq(0), ZERO_STEP);
                let extent = self.extent();
                let extent = extent
                    .ending(extent.is_any, FormulaBackend::quotient(extent.last, step.cast_into()));
                Strided::new(self, extent, [Lanes::ZERO, step.cast_into()], uniformity_of(step))
            },
        )
    }

    #[inline(always)]
    fn rev(self) -> Finished<Strided<Self>> {
        let extent = self.extent();
        Finished(Strided::new(self, extent, [extent.last, Lanes::MAX], extent.uniformity))
    }
}

impl<S: Sequence> Adaptors for S {}

/// Position `p` is `first + step * p` of the inner sequence, modulo 2^64.
#[derive(Clone)]
pub struct Strided<S: Sequence> {
    inner: S,
    extent: Extent<S::BackEnd>,
    first: Wide<S>,
    step: Wide<S>,
    /// That of `first` and `step`.
    uniformity: Uniformity,
}

impl<S: Sequence> Strided<S> {
    #[inline(always)]
    fn new(
        inner: S,
        extent: Extent<S::BackEnd>,
        [first, step]: [Wide<S>; 2],
        uniformity: Uniformity,
    ) -> Self {
        let unrolled = extent.unrolled.filter(|_| uniformity.is_known());
        let extent = Extent { uniformity: extent.uniformity.and(uniformity), unrolled, ..extent };
        Self { inner, extent, first, step, uniformity }
    }

    #[inline(always)]
    fn within(&self, position: Position<S::BackEnd>) -> Position<S::BackEnd> {
        Position {
            narrow: self.first.cast::<u32>() + self.step.cast::<u32>() * position.narrow,
            wide: self.first + self.step * position.wide,
            uniformity: position.uniformity.and(self.uniformity),
        }
    }
}

impl<S: Sequence> Sequence for Strided<S> {
    type BackEnd = S::BackEnd;
    type Held = S::Held;

    #[inline(always)]
    fn extent(&self) -> Extent<S::BackEnd> {
        self.extent
    }

    #[inline(always)]
    fn uniformities_at(&self, position: Uniformity) -> [Uniformity; 2] {
        self.inner.uniformities_at(position.and(self.uniformity))
    }

    #[inline(always)]
    fn at(&mut self, on: On<S::BackEnd>, position: Position<S::BackEnd>) -> S::Held {
        self.inner.at(on, self.within(position))
    }

    #[inline(always)]
    fn put_back(&mut self, on: On<S::BackEnd>, position: Position<S::BackEnd>, held: S::Held) {
        self.inner.put_back(on, self.within(position), held);
    }
}

#[derive(Clone)]
pub struct Enumerate<S>(S);

impl<S: Sequence> Sequence for Enumerate<S> {
    type BackEnd = S::BackEnd;
    type Held = (Owned<Amount<S>>, S::Held);

    #[inline(always)]
    fn extent(&self) -> Extent<S::BackEnd> {
        self.0.extent()
    }

    #[inline(always)]
    fn uniformities_at(&self, position: Uniformity) -> [Uniformity; 2] {
        [self.0.uniformities_at(position)[0].and(position), position]
    }

    #[inline(always)]
    fn at(&mut self, on: On<S::BackEnd>, position: Position<S::BackEnd>) -> Self::Held {
        (Owned(position.wide.cast_into()), self.0.at(on, position))
    }

    #[inline(always)]
    fn put_back(&mut self, on: On<S::BackEnd>, position: Position<S::BackEnd>, held: Self::Held) {
        self.0.put_back(on, position, held.1);
    }
}

#[derive(Clone)]
pub struct Zip<F, S>(F, S);

impl<F: Sequence, S: Sequence<BackEnd = F::BackEnd>> Sequence for Zip<F, S> {
    type BackEnd = F::BackEnd;
    type Held = (F::Held, S::Held);

    #[inline(always)]
    fn extent(&self) -> Extent<F::BackEnd> {
        let (first, second) = (self.0.extent(), self.1.extent());
        Extent {
            is_any: first.is_any & second.is_any,
            last: first.last.min(second.last),
            count: first.count.min(second.count),
            is_wide: first.is_wide && second.is_wide,
            uniformity: first.uniformity.and(second.uniformity),
            unrolled: match (first.unrolled, second.unrolled) {
                (Some(first), Some(second)) => Some(first.min(second)),
                (first, second) => first.or(second),
            },
        }
    }

    #[inline(always)]
    fn uniformities_at(&self, position: Uniformity) -> [Uniformity; 2] {
        let first = self.0.uniformities_at(position)[0];
        [first.and(self.1.uniformities_at(position)[0]), first]
    }

    #[inline(always)]
    fn at(&mut self, on: On<F::BackEnd>, position: Position<F::BackEnd>) -> Self::Held {
        (self.0.at(on, position), self.1.at(on, position))
    }

    #[inline(always)]
    fn put_back(&mut self, on: On<F::BackEnd>, position: Position<F::BackEnd>, held: Self::Held) {
        self.0.put_back(on, position, held.0);
        self.1.put_back(on, position, held.1);
    }
}

macro_rules! reversible {
    ($($Adaptor:ident)+) => {$(
        impl<S: Sequence, F> $Adaptor<S, F> {
            #[inline(always)]
            pub fn rev(self) -> Finished<$Adaptor<Strided<S>, F>> {
                Finished($Adaptor(self.0.rev().0, self.1))
            }
        }
    )+};
}
reversible!(Map Filter);

//! One call: its lengths are checked, and its target takes over.

use core::marker::PhantomData;

use super::body::Signature;
use super::columns::Reducible;
use super::operand::Suits;
use super::reduce::Reduction;
use super::{Bodies, Defers, Executes, Operand, Target, Threads};
use crate::batch::Error;
use crate::batch::error::indexable;
use crate::batch::view::Place;

/// The operands of one `fuse!`, with their names.
pub struct Call<O> {
    operands: O,
    names: &'static [&'static str],
}

impl<P: Target, O: Operand<Place = P>> Call<O> {
    #[inline(always)]
    pub fn new(operands: O, names: &'static [&'static str]) -> Self {
        Self { operands, names }
    }

    #[inline(always)]
    pub fn signature(&self) -> Signature<O, P::BackEnds> {
        Signature(PhantomData)
    }

    #[inline(always)]
    pub fn for_each<T: Threads>(
        self,
        bodies: impl Bodies<O, P::BackEnds, ()>,
    ) -> Result<(), <P as Place>::Error>
    where
        P: Executes<O>,
    {
        let len = common_len(&self.operands, self.names)?;
        P::for_each::<T>(self.operands, len, bodies)
    }

    #[inline(always)]
    pub fn reduce<T: Threads, M: Reduction, R: Reducible>(
        self,
        bodies: impl Bodies<O, P::BackEnds, R>,
    ) -> Result<R::Plain, <P as Place>::Error>
    where
        P: Executes<O>,
    {
        let len = common_len(&self.operands, self.names)?;
        P::reduce::<T, M, R>(self.operands, len, bodies)
    }

    #[inline(always)]
    pub fn reduce_later<T: Threads, M: Reduction, R: Reducible>(
        self,
        bodies: impl Bodies<O, P::BackEnds, R>,
    ) -> Result<P::Later<R::Plain>, <P as Place>::Error>
    where
        P: Defers<O>,
    {
        let len = common_len(&self.operands, self.names)?;
        P::reduce_later::<T, M, R>(self.operands, len, bodies)
    }
}

/// Returns the length that the operands share.
#[inline(always)]
fn common_len(operands: &impl Operand, names: &'static [&'static str]) -> Result<usize, Error> {
    let (mut position, mut indexed) = (0, false);
    let (mut first, mut odd_one, mut most_added) = (None, None, 0);
    operands.lengths(&mut |suits| {
        match (suits, first) {
            (Suits::Indexed, _) => indexed = true,
            (Suits::Updated(len, ranks_writers), _) => {
                most_added = len.max(most_added);
                indexed |= ranks_writers;
            }
            (Suits::Exactly(len), None) => first = Some((position, len)),
            (Suits::Exactly(len), Some((_, expected))) if len != expected => {
                odd_one = odd_one.or(Some((position, len)));
            }
            _ => {}
        }
        position += 1;
    });
    match (first.ok_or(Error::NoLength)?, odd_one) {
        ((a, a_len), Some((b, b_len))) => {
            Err(Error::UnequalLengths { names: [names[a], names[b]], lengths: [a_len, b_len] })
        }
        ((_, usize::MAX), None) => Err(Error::Overflow),
        ((_, len), None) if indexed && len as u64 > 1 << 32 => Err(Error::TooManyToIndex { len }),
        ((_, len), None) => indexable(most_added).map(|()| len),
    }
}

//! Tables and values that a body takes as one `table` operand, such as a grid.

use core::marker::PhantomData;

use super::operand::{Suits, operand};
use super::scratch::MayCopy;
use super::{Lookup, Operand, Table, TableBackend};
use crate::batch::{Aos, View};

/// Operands that are only read, and suit any length. `K` marks what they make up.
#[derive(Clone, Copy)]
pub struct Bundle<O, K>(pub(crate) O, pub(crate) PhantomData<K>);

/// Their values in a body.
#[derive(Clone, Copy)]
pub struct Joined<V, K>(pub(crate) V, pub(crate) PhantomData<K>);

operand!([O: Operand, K: Copy] Bundle<O, K>, in O::Place, as Joined<O::Value<B>, K>, |_| Suits::Any);

/// A table of a bundle, on the lanes of `B`.
pub type Member<'a, E, B> = Table<<B as TableBackend>::Entries<'a, E, Aos>, B>;

/// Makes the operand for such a table, which is never copied.
#[inline(always)]
pub fn member<E, P: Copy>(view: View<'_, E, Aos, P>) -> Lookup<'_, E, Aos, P> {
    Lookup(view, None)
}

impl<O, K> MayCopy<'_> for Bundle<O, K> {}

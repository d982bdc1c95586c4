//! Tables and values that a body takes as one `table` operand, such as a grid.

use core::marker::PhantomData;

use super::operand::{Suits, operand};
use super::room::MayCopy;
use super::{Operand, Target};
use crate::batch::{Aos, Element, View};
use crate::number::{Backend, Lanes};

/// Operands that are only read, and suit any length. `K` marks what they make up.
#[derive(Clone, Copy)]
pub struct Bundle<O, K>(pub(crate) O, pub(crate) PhantomData<K>);

/// Their values in a body.
#[derive(Clone, Copy)]
pub struct Joined<V, K>(pub(crate) V, pub(crate) PhantomData<K>);

operand!([O: Operand, K: Copy] Bundle<O, K>, in O::Place, as Joined<O::Value<B>, K>, |_| Suits::Any);

/// A table in a bundle.
#[derive(Clone, Copy)]
pub struct Column<'a, E, P: Copy>(pub(crate) View<'a, E, Aos, P>);

operand!(['a, E: Element, P: Target] Column<'a, E, P>, in P, as Rows<'a, E, B>, |_| Suits::Any);

/// Such a table on the lanes of `B`. Its type does not depend on its place, so a formula can name it.
#[derive(Clone, Copy)]
pub struct Rows<'a, E: Element, B: Backend> {
    /// The elements, or the number of their buffer.
    pub(crate) source: B::Either<View<'a, E, Aos>, u32>,
    pub(crate) len: Lanes<u32, B>,
}

impl<O, K> MayCopy<'_> for Bundle<O, K> {}

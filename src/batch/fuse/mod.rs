//! What [`fuse!`](crate::fuse) expands to. None of this is for calling by hand.
//!
//! The macro nests its operands as pairs, which agree on a place. The place names three back
//! ends, and the body is written out once for each, since a closure cannot be generic.
#![allow(missing_docs)]

mod host;
mod macros;
mod mask;
mod on_host;
pub(crate) mod operand;
mod order;
mod overwrite;
mod place;
pub(crate) mod reduce;
mod slice;
mod spans;
mod table;

pub(crate) use host::copy;
pub use operand::{Index, Operand, Read, ReadTable, Write};
pub(crate) use place::{Anywhere, Host, Meets, Place};
pub use reduce::{Max, Min, Reduction, Sum};
pub use slice::Slice;
pub use table::Table;

use super::{Element, Error, InLanes};
use crate::number::Backend;

/// The traits whose methods a body may call without importing them.
pub mod prelude {
    pub use super::{Read as _, ReadTable as _, Slice as _, Write as _};
    pub use crate::number::{Integer as _, Mask as _, Number as _, Real as _, Signed as _};
}

/// Whether a call may use threads. A type, so that a plain call compiles no threaded code.
#[diagnostic::on_unimplemented(message = "`fuse!(par ..)` needs the feature `rayon` of alinea")]
pub trait Threads {
    const MANY: bool;
}

pub struct Sequential;

impl Threads for Sequential {
    const MANY: bool = false;
}

pub struct Parallel;

#[cfg(feature = "rayon")]
impl Threads for Parallel {
    const MANY: bool = true;
}

#[diagnostic::on_unimplemented(
    message = "this `fuse!` body ends in a value that nothing receives",
    note = "assign it to a `mut` operand, or reduce it: write `sum`, `min` or `max` before the bars"
)]
pub trait NoValue {}

impl NoValue for () {}

#[inline(always)]
pub fn no_value(_: impl NoValue) {}

/// A body on the back end `B`: it takes every operand's value, and returns them with its result.
pub trait Body<O: Operand, B: Backend, R>:
    Fn(O::Value<B>) -> (O::Value<B>, R) + Copy + Send + Sync
{
}

impl<O: Operand, B: Backend, R, F> Body<O, B, R> for F where
    F: Fn(O::Value<B>) -> (O::Value<B>, R) + Copy + Send + Sync
{
}

/// How a place runs a body over the operands `O`, which all have `len` elements.
///
/// The three bodies are the same source text.
pub trait Runs<O: Operand>: Place {
    fn for_each<T: Threads>(
        call: Checked<O>,
        narrow: impl Body<O, Self::Narrow, ()>,
        medium: impl Body<O, Self::Medium, ()>,
        wide: impl Body<O, Self::Wide, ()>,
    ) -> Result<(), Self::Error>;

    fn reduce<T: Threads, M: Reduction, E: Element, N, D, W>(
        call: Checked<O>,
        narrow: impl Body<O, Self::Narrow, N>,
        medium: impl Body<O, Self::Medium, D>,
        wide: impl Body<O, Self::Wide, W>,
    ) -> Result<E, Self::Error>
    where
        N: InLanes<Self::Narrow, Scalar = E::Scalar, Plain = E>,
        D: InLanes<Self::Medium, Scalar = E::Scalar, Plain = E>,
        W: InLanes<Self::Wide, Scalar = E::Scalar, Plain = E>;
}

/// Operands that are known to have one length. Only [`Call`] makes one.
pub struct Checked<O> {
    pub(crate) operands: O,
    pub(crate) len: usize,
}

/// The operands of one `fuse!`, with their names.
pub struct Call<O> {
    operands: O,
    names: &'static [&'static str],
}

type Narrow<O> = <<O as Operand>::Place as Place>::Narrow;
type Medium<O> = <<O as Operand>::Place as Place>::Medium;
type Wide<O> = <<O as Operand>::Place as Place>::Wide;
type Failure<O> = <<O as Operand>::Place as Place>::Error;

/// Declares a method that only gives a closure its argument types.
macro_rules! typed_body {
    ($($name:ident $Backend:ident),+) => {$(
        #[inline(always)]
        pub fn $name<R, F>(&self, body: F) -> F
        where
            F: Fn(O::Value<$Backend<O>>) -> (O::Value<$Backend<O>>, R),
        {
            body
        }
    )+};
}

impl<O: Operand<Place: Place>> Call<O> {
    #[inline(always)]
    pub fn new(operands: O, names: &'static [&'static str]) -> Self {
        Self { operands, names }
    }

    typed_body!(narrow Narrow, medium Medium, wide Wide);

    #[inline(always)]
    pub fn holds_nothing<F: Future>(
        &self,
        make: impl FnOnce(overwrite::Unknown<O::Value<Narrow<O>>>) -> F,
    ) -> bool {
        overwrite::holds_nothing(make)
    }

    /// Notes, in a bit for each operand, those that the body replaces unread.
    #[inline(always)]
    pub fn overwriting(self, overwritten: u64) -> Self {
        Self { operands: self.operands.overwritten(overwritten), ..self }
    }

    #[inline(always)]
    fn check(self) -> Result<Checked<O>, Error> {
        let Self { operands, names } = self;
        Ok(Checked { len: operand::common_len(&operands, names)?, operands })
    }

    #[inline(always)]
    pub fn for_each<T: Threads>(
        self,
        narrow: impl Body<O, Narrow<O>, ()>,
        medium: impl Body<O, Medium<O>, ()>,
        wide: impl Body<O, Wide<O>, ()>,
    ) -> Result<(), Failure<O>>
    where
        O::Place: Runs<O>,
    {
        O::Place::for_each::<T>(self.check()?, narrow, medium, wide)
    }

    #[inline(always)]
    pub fn reduce<T: Threads, M: Reduction, E: Element, N, D, W>(
        self,
        narrow: impl Body<O, Narrow<O>, N>,
        medium: impl Body<O, Medium<O>, D>,
        wide: impl Body<O, Wide<O>, W>,
    ) -> Result<E, Failure<O>>
    where
        O::Place: Runs<O>,
        N: InLanes<Narrow<O>, Scalar = E::Scalar, Plain = E>,
        D: InLanes<Medium<O>, Scalar = E::Scalar, Plain = E>,
        W: InLanes<Wide<O>, Scalar = E::Scalar, Plain = E>,
    {
        O::Place::reduce::<T, M, E, N, D, W>(self.check()?, narrow, medium, wide)
    }
}

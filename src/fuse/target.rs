//! What the CPU and a GPU each supply to run a body.

use super::columns::Reducible;
use super::reduce::Reduction;
use super::{BackEnds, Bodies, Operand};
use crate::batch::view::Place;

/// A place where a body can run.
#[diagnostic::on_unimplemented(
    message = "`fuse!` needs a batch, a view, a slice or a `Vec` to run over, or a range",
    label = "every operand here is a single value"
)]
pub trait Target: Place {
    type BackEnds: BackEnds;
}

/// How a target runs a body over the operands `O`, which have `len` elements.
pub trait Executes<O: Operand>: Target {
    fn for_each<T: Threads>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, ()>,
    ) -> Result<(), Self::Error>;

    fn reduce<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, R>,
    ) -> Result<R::Plain, Self::Error>;
}

/// How it runs a reduction whose result stays there.
pub trait Defers<O: Operand>: Target {
    type Later<T>;

    fn reduce_later<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, Self::BackEnds, R>,
    ) -> Result<Self::Later<R::Plain>, Self::Error>;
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

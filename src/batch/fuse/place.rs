//! Where operands are, and so where a body runs.

use crate::batch::Error;
use crate::number::Backend;

/// The place of a single value or an index, which goes wherever the other operands are.
pub struct Anywhere;
/// The place of operands in the CPU's memory.
pub struct Host;

/// Where a body can run.
#[diagnostic::on_unimplemented(
    message = "`fuse!` needs a batch, a view, a slice or a `Vec` to run over",
    label = "every operand here is a single value"
)]
pub trait Place {
    type Narrow: Backend;
    type Medium: Backend;
    type Wide: Backend;
    type Error: From<Error>;
}

/// Where operands in two places can run together.
#[diagnostic::on_unimplemented(
    message = "`fuse!` cannot mix host and device batches",
    label = "some of these operands are in the CPU's memory, and some on a GPU",
    note = "move them to one side with `gpu.upload(..)` or `.download()`; single values go anywhere"
)]
pub trait Meets<Other> {
    type Place;
}

impl<P> Meets<P> for Anywhere {
    type Place = P;
}

impl Meets<Anywhere> for Host {
    type Place = Host;
}

impl Meets<Host> for Host {
    type Place = Host;
}

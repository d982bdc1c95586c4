//! Which operands can stand in one call.

use crate::batch::view::Host;

/// The place of a single value or an index, which goes wherever the other operands are.
pub struct Anywhere;

/// Where operands in two places can run together.
#[diagnostic::on_unimplemented(
    message = "`fuse!` cannot mix host and device batches",
    label = "some of these operands are plain batches or slices, and some are on a `Device`",
    note = "move them to one side with `device.upload(..)` or `.download()`; single values go anywhere"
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

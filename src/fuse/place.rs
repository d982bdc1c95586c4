//! Which operands can stand in one call.

use crate::batch::Error;
use crate::batch::view::{Host, Place};

/// The place of a single value or an index, which goes wherever the other operands are.
pub struct Anywhere;

/// The place of a range. It goes wherever the batches are, and with none to the CPU.
#[derive(Clone, Copy)]
pub struct Unplaced;

impl Place for Unplaced {
    type Error = Error;
}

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

/// Has a place take in operands of these others.
macro_rules! meets {
    ($Place:ty: $($Other:ty),+) => {$(
        impl $crate::fuse::Meets<$Other> for $Place {
            type Place = Self;
        }
    )+};
}
pub(crate) use meets;

meets!(Host: Anywhere, Unplaced, Host);
meets!(Unplaced: Anywhere, Unplaced);

impl Meets<Host> for Unplaced {
    type Place = Host;
}

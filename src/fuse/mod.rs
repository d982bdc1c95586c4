//! What a [`fuse!`](crate::fuse!) call means, on any device.
//!
//! The macro turns what stands between the bars into [`Operand`]s, nested as pairs. They agree on
//! a place, which as a [`Target`] lists its back ends. The body is written out for each, since a
//! closure cannot be generic, and the target [`Executes`] them.
#![allow(missing_docs, reason = "only the macro uses what is public here")]

mod body;
pub(crate) mod bundle;
mod call;
pub(crate) mod elements;
pub(crate) mod error;
pub(crate) mod fault;
mod locate;
mod macros;
pub(crate) mod operand;
mod place;
pub(crate) mod reduce;
pub(crate) mod scatter;
pub(crate) mod scratch;
pub(crate) mod table;
mod target;

pub use body::On;
pub(crate) use body::{BackEnds, Bodies, Ending, Term};
pub(crate) use elements::{Bits, Elements, Lookup};
pub(crate) use operand::Operand;
pub(crate) use place::{Anywhere, Meets};
pub use table::{Table, TableBackend};
pub(crate) use target::{Executes, Target, Threads};

/// What the macro expands to. None of this is for calling by hand.
pub mod expansion {
    pub use alinea_macros::{lower_body, lower_item};

    pub use super::body::{Componentwise, Signature, no_value};
    pub use super::call::Call;
    pub use super::locate::{again, index_if_equal, located};
    pub use super::operand::Index;
    pub use super::reduce::{Max, Min, Sum};
    pub use super::scratch::{MayCopy, ScratchBuffer};
    pub use super::target::{Parallel, Sequential};

    /// The traits whose methods a body may call without importing them.
    pub mod prelude {
        pub use crate::fuse::elements::Slice as _;
        pub use crate::fuse::operand::{Add as _, Read as _, ReadTable as _, Write as _};
        pub use crate::number::{Integer as _, Mask as _, Number as _, Real as _, Signed as _};
    }
}

//! What a [`fuse!`](crate::fuse!) call means, on any device.
//!
//! The macro turns what stands between the bars into [`Operand`]s, nested as pairs. They agree on
//! a place, which as a [`Target`] lists its back ends. The body is written out for each, since a
//! closure cannot be generic, and the target [`Executes`] them.
#![allow(missing_docs, reason = "only the macro uses what is public here")]

mod body;
pub(crate) mod bundle;
mod call;
pub(crate) mod columns;
pub(crate) mod elements;
pub(crate) mod error;
pub(crate) mod fault;
mod locate;
mod macros;
pub(crate) mod operand;
pub(crate) mod place;
pub(crate) mod range;
pub(crate) mod reduce;
pub(crate) mod rows;
pub(crate) mod scatter;
pub(crate) mod scratch;
pub(crate) mod table;
mod target;

pub use body::On;
pub(crate) use body::{BackEnds, Bodies, Ending};
pub(crate) use elements::{Bits, Elements, Lookup};
pub(crate) use operand::Operand;
pub(crate) use place::{Anywhere, Meets};
pub use table::{Entries, Table, TableBackend};
pub(crate) use target::{Defers, Executes, Target, Threads};

/// What the macro expands to. None of this is for calling by hand.
pub mod expansion {
    pub use alinea_macros::{lower_body, lower_item};

    pub use super::body::{Componentwise, Signature, no_value};
    pub use super::call::Call;
    pub use super::locate::{again, index_if_equal, located};
    pub use super::macros::last_bodies;
    pub use super::operand::Index;
    pub use super::reduce::{Max, Min, Sum};
    pub use super::scatter::Set;
    pub use super::scratch::{MayCopy, ScratchBuffer};
    pub use super::target::{Parallel, Sequential};

    /// What stands in the signatures of the above. `Executes` and `Defers` stay private, since they trust the
    /// lengths that `Call` has checked.
    pub mod signatures {
        pub use crate::fuse::body::{BackEnds, Bodies, Ending, Gives, NoValue, Term};
        pub use crate::fuse::bundle::{Bundle, Joined};
        pub use crate::fuse::columns::{Reduced, Reducible};
        pub use crate::fuse::elements::{Bits, Elements, Lookup};
        pub use crate::fuse::operand::{Broadcast, Operand, Single, Suits};
        pub use crate::fuse::place::{Anywhere, Meets, Unplaced};
        pub use crate::fuse::range::Counting;
        pub use crate::fuse::reduce::{Fold, Reduction};
        pub use crate::fuse::scatter::{Update, Updated, Updates};
        pub use crate::fuse::table::{IndexKind, Length, TableBackend};
        pub use crate::fuse::target::{Target, Threads};
    }

    /// The traits whose methods a body may call without importing them.
    pub mod prelude {
        pub use crate::fuse::elements::Slice as _;
        pub use crate::fuse::operand::{
            Add as _, Read as _, ReadTable as _, Settle as _, Write as _,
        };
        pub use crate::number::{Integer as _, Mask as _, Number as _, Real as _, Signed as _};
    }
}

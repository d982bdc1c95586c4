//! The peers that run in this process.

mod embree;
mod embree_api;
mod kiddo;
mod obvhs;
mod parry;

pub use embree::Embree;
pub use kiddo::Kiddo;
pub use obvhs::Obvhs;
pub use parry::Parry;

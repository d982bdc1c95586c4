//! What the runtime, the passes and the drivers learn from a program without changing it.

mod cost;
mod counted;
mod indices;
mod overwritten;
mod puts;

pub use counted::{CountedLoop, Variations};
pub use puts::Puts;

//! Lists that call every function, with arguments for them. They compare layouts, lanes, devices and builds.

pub mod arguments;
pub mod calls;
#[cfg(feature = "full")]
pub mod cases;
pub mod flatten;
pub mod formulas;
pub mod operations;
#[cfg(feature = "full")]
pub mod trials;

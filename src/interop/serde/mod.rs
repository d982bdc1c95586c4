//! serde. These forms are stored data: every later release must read them.

#[cfg(feature = "batch")]
mod batches;
mod euler;
mod values;

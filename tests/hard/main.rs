//! The inputs that break other libraries: tiny, huge, parallel, opposite and singular ones.

#[path = "../support/mod.rs"]
mod support;

#[macro_use]
#[path = "../support/values.rs"]
mod values;

mod cases;
mod directions;
mod factors;
#[cfg(feature = "cuda")]
mod on_gpu;
mod operations;
mod rotations;
mod same_bits;
mod transforms;

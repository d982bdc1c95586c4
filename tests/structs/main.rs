//! Structs with `#[derive(Element)]`, in every storage, against the plain loop.
#![cfg(feature = "batch")]
#![forbid(unsafe_code)]

#[path = "../support/instruction_sets.rs"]
mod instruction_sets;
#[path = "../support/mod.rs"]
mod support;

#[cfg(feature = "cuda")]
#[path = "../support/gpus.rs"]
mod gpus;

mod on_cpu;
#[cfg(feature = "cuda")]
mod on_gpu;
mod samples;

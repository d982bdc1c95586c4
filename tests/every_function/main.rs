//! What holds for every function: the same bits however it runs, and defined results on any input.

mod degenerate;
mod extremes;
#[cfg(feature = "cuda")]
mod on_gpu;
mod outside_cases;
mod padding_and_lanes;
mod same_bits;

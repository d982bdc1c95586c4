//! Charts and marked sections of the manual, for the CPU's report and the GPU's.

pub mod chart;
pub mod markers;

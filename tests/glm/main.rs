//! `alinea::glm`: against GLM itself, on hard inputs, in lanes, and against its list of names.

mod against_glm;
mod exact;
mod flatten;
#[cfg(feature = "half")]
mod half_vectors;
mod hard_inputs;
mod integers;
mod lanes;
mod names;
#[cfg(feature = "rand")]
mod random;

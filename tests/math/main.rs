//! glam's methods, decompositions and geometry on ordinary input, beside other libraries.

#[path = "../support/mod.rs"]
mod support;

#[macro_use]
#[path = "../support/values.rs"]
mod values;

mod accuracy;
mod against_glam;
mod against_nalgebra;
mod batches;
mod curves;
mod five_bodies;
mod integers;
mod porting;
mod shapes;

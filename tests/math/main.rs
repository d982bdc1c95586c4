//! Curves, shapes, integers and batches on ordinary input.

#[path = "../support/mod.rs"]
mod support;

#[macro_use]
#[path = "../support/values.rs"]
mod values;

mod arc_length;
mod batches;
mod curves;
mod five_bodies;
mod integers;
mod poses;
mod shapes;
mod solids;

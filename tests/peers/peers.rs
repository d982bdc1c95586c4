//! alinea beside glam and nalgebra: the same values on ordinary input.

#[path = "../support/mod.rs"]
mod support;

#[macro_use]
#[path = "../support/values.rs"]
mod values;

mod against_glam;
mod against_nalgebra;
mod glam_values;
mod porting;

//! alinea beside glam and nalgebra: the same values on ordinary input.

mod against_glam;
mod against_nalgebra;
mod glam_values;
mod porting;

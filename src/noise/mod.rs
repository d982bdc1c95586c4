//! Gradient noise in two to four dimensions, with the values that GLM gives.
//!
//! The method is that of McEwan, Sheets, Gustavson and Richardson, "Efficient computational noise
//! in GLSL": a polynomial hashes each lattice point, so no table is needed.

mod lattice;
pub mod perlin;
pub mod simplex;

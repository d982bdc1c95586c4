//! The worst errors, beside glam's and nalgebra's: a program of its own, which is quick to optimize.

#[path = "../support/mod.rs"]
mod support;

mod accuracy;

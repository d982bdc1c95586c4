//! The worst errors, beside glam's and nalgebra's: a program of its own, which is quick to optimize.

mod accuracy;

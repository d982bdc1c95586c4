//! Each operation, storage and kind of body on every driver, against the plain loop.
//!
//! On the simulated GPU they check the recorded program, and ptxas assembles each kernel. Through wgpu, and on
//! an NVIDIA GPU if there is one, they check the kernels themselves.
#![cfg(feature = "cuda")]

mod arrays;
mod bodies;
mod layouts;
mod primitives;
mod reductions;

use support::devices::{Outcome, on_every_driver};
use support::gpus::{as_cuda, count, random, upload};
use support::integer_sums;

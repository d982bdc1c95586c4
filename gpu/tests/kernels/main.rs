//! Compiles every kernel and reads its PTX, which needs no GPU.
//!
//! `source .ci/cuda-tools.sh` provides the compilers.

#[path = "../../../tests/support/src/skip.rs"]
mod support;

mod alignment;
mod fused;
mod layouts;
mod long_bodies;
mod program;
mod ptx;

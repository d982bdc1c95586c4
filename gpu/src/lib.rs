//! Checks alinea's layouts on a CUDA device, and measures what each one costs.
//!
//! Each section of the program is a module with a `run` function, named in `main.rs`.
#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

// What the sections share.
pub mod compile;
pub mod device;
pub mod report;
pub mod settings;

// The sections.
pub mod alignment;
pub mod catalog;
pub mod fused;
pub mod gravity;
pub mod long_bodies;
pub mod through_wgpu;
pub mod views;

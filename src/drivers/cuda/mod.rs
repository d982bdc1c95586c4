//! NVIDIA's GPUs, through their driver alone: a program is printed as PTX, which that compiles.

mod compile;
mod driver;
pub(crate) mod ffi;
pub(crate) mod open;
mod ptx;
mod sort;

pub use compile::lower;
pub use driver::Cuda;

//! A GPU that is simulated on the CPU: it evaluates a program one element at a time, and very slowly.

mod driver;
mod evaluate;
mod memory;

pub use driver::Interpreter;

//! How values lie in memory, and the proof that a GPU reads a struct as Rust lays it out.

mod aliases;
mod align_to;
mod bytes;
mod proof;
mod rules;

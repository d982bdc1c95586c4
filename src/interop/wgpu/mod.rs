//! Devices that run through wgpu, and sharing their buffers with the user's own wgpu code.

mod lend;
mod open;

//! Finding the points near a point, on the host or on any device. `docs/simulation.md` is the manual.

mod cells;
mod grid;
mod lanes;
mod neighbours;
mod periodic;

pub use grid::{DeviceGrid, Grid};

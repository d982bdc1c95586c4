//! Meshes, trees of points and trees of boxes, on every instruction set and device, against plain loops.
//!
//! `ALINEA_SCALE=10` makes the scenes ten times as large.
#![cfg(feature = "batch")]

mod bad_input;
mod boxes;
mod inside;
mod meshes;
mod points;
mod scenes;

use alinea::device::Device;
use support::devices::is_real_gpu;

/// Returns numbers of shapes around those of leaves and nodes.
fn lengths<T>(device: &Device) -> Vec<usize> {
    let scale = std::env::var("ALINEA_SCALE").map_or(1, |scale| scale.parse().unwrap());
    // Hard scenes take the precise paths, which for `f64` are slow in an unoptimized build.
    let largest = match (is_real_gpu(device), device.is_cpu(), size_of::<T>()) {
        (true, _, 4) => 3000,
        (true, _, _) | (_, true, 4) => 300,
        (_, _, 4) => 70,
        _ => 24,
    };
    vec![0, 1, 2, 17, largest * scale]
}

/// Returns the positions with a cost within the limit, from the least on, and of equals the first.
fn ranking<T: alinea::Float>(costs: impl Iterator<Item = T>, limit: T) -> Vec<(T, u32)> {
    let within = costs.zip(0..).filter(|&(cost, _)| cost <= limit && cost < T::INFINITY);
    let mut ranking: Vec<_> = within.collect();
    ranking.sort_by(|a, b| a.partial_cmp(b).unwrap());
    ranking
}

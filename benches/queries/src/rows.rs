//! The kinds of work, their queries, and the peers that each is measured against.

use alinea::geometry::Ray;
use alinea::{Vec3, vec3};

use crate::scenes::{Scene, hash, spot};

pub const NAMES: [&str; 11] = [
    "build", "refit", "camera", "tiles", "random", "any", "closest", "far", "points", "nearest",
    "nearest8",
];

/// How many points `nearest8` asks for.
pub const SEVERAL: usize = 8;

/// Each says which number of a query is compared between libraries.
pub enum Work {
    Build,
    Refit,
    /// The `t` of the first hit, or infinity.
    Cast {
        rays: Vec<Ray>,
        #[cfg_attr(not(feature = "peers"), expect(dead_code))]
        is_coherent: bool,
    },
    /// 1 if anything is hit, or 0.
    AnyHit(Vec<Ray>),
    /// The distance to the surface.
    Closest(Vec<Vec3>),
    BuildPoints,
    /// The distance to the nearest vertex.
    Nearest(Vec<Vec3>),
    /// The distance to the farthest of the nearest vertices.
    SeveralNearest(Vec<Vec3>),
}

impl Work {
    /// There are `side` squared queries, and a sixteenth as many for `far`.
    pub fn new(row: &str, scene: &Scene, side: u32) -> Self {
        let count = side * side;
        let forward = (Vec3::splat(0.5) - scene.eye).normalize();
        let right = forward.cross(Vec3::Y).normalize();
        let camera = |x: u32, y: u32| {
            let on_film = vec3(x as f32, y as f32, 0.0) / side as f32 - 0.5;
            Ray::new(
                scene.eye,
                right * on_film.x + right.cross(forward) * on_film.y + forward * 2.0,
            )
        };
        let in_tile = |i: u32| camera(i / 16 * 4 % side + i % 4, i / (4 * side) * 4 + i / 4 % 4);
        let random = || (0..count).map(|i| Ray::new(spot(i), spot(count + i) - 0.5)).collect();
        let vertex = |i| scene.vertices[hash(i) as usize % scene.vertices.len()];
        let near = || (0..count).map(|i| vertex(i) + (spot(i) - 0.5) * 0.05).collect();
        match row {
            "build" => Self::Build,
            "refit" => Self::Refit,
            "camera" => {
                let rays = (0..count).map(|i| camera(i % side, i / side)).collect();
                Self::Cast { rays, is_coherent: true }
            }
            "tiles" => Self::Cast { rays: (0..count).map(in_tile).collect(), is_coherent: true },
            "random" => Self::Cast { rays: random(), is_coherent: false },
            "any" => Self::AnyHit(random()),
            "closest" => Self::Closest(near()),
            "far" => Self::Closest((0..count / 16).map(|i| spot(i) * 3.0 - 1.0).collect()),
            "points" => Self::BuildPoints,
            "nearest" => Self::Nearest(near()),
            "nearest8" => Self::SeveralNearest(near()),
            _ => unreachable!("the arguments were checked"),
        }
    }
}

/// The columns to compare with, and how many times as fast as the best of them alinea aims to be.
pub type Target = (&'static [&'static str], f64);

pub fn target(row: &str, on_gpu: bool) -> Option<Target> {
    Some(match (row, on_gpu) {
        ("build", false) => (&["Embree"], 1.0),
        ("refit", false) => (&["Warp"], 1.0),
        ("camera" | "tiles", false) => (&["packets"], 1.0 / 1.4),
        ("random" | "any", false) => (&["Embree", "packets"], 1.0 / 1.1),
        ("closest" | "far", false) => (&["Embree", "Warp"], 3.0),
        ("nearest" | "nearest8", false) => (&["kiddo"], 2.0),
        ("build" | "refit", true) => (&["Warp"], 0.5),
        ("camera" | "tiles" | "random" | "any", true) => (&["Warp", "Warp SAH"], 1.0),
        ("closest" | "far", true) => (&["Warp", "Warp SAH"], 1.5),
        _ => return None,
    })
}

/// For one query at a time, from plain code.
pub fn plain_target(row: &str) -> Option<Target> {
    (!["build", "refit", "points"].contains(&row)).then_some((&["obvhs", "parry", "kiddo"], 1.0))
}

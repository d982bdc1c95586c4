//! The meshes. The part of each that the queries aim at fills the unit cube.

use std::f32::consts::TAU;
use std::path::Path;

use alinea::{UVec3, Vec3, uvec3, vec3};

pub const NAMES: [&str; 5] = ["bunny", "small", "terrain", "room", "soup"];

pub struct Scene {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<UVec3>,
    /// The camera, which looks at the middle of the cube.
    pub eye: Vec3,
}

pub fn hash(x: u32) -> u32 {
    let x = x.wrapping_mul(0x9e3779b1);
    let x = (x ^ x >> 15).wrapping_mul(0x85ebca77);
    x ^ x >> 13
}

/// A random point of the unit cube.
pub fn spot(i: u32) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|k| (hash(3 * i + k) >> 8) as f32 / 16777216.0))
}

/// A random point for a mesh, from numbers that no query uses.
fn other_spot(i: u32) -> Vec3 {
    spot((1 << 30) + i)
}

impl Scene {
    pub fn named(name: &str) -> Result<Self, String> {
        let mut scene = Self { vertices: vec![], triangles: vec![], eye: vec3(0.5, 0.5, 2.5) };
        match name {
            "bunny" => {
                (scene.vertices, scene.triangles) = (read("vertices.f32")?, read("triangles.u32")?)
            }
            "small" => scene.add_sheet(32, 16, bumpy_ring),
            "terrain" => {
                scene.add_sheet(708, 708, |x, z| vec3(x, height(x, z), z));
                scene.eye = vec3(1.1, 1.5, 1.9);
            }
            "room" => scene.add_room(),
            "soup" => (0..100_000).for_each(|i| {
                let corner = |k| other_spot(4 * i) + (other_spot(4 * i + k) - 0.5) * 0.03;
                scene.add_triangle([1, 2, 3].map(corner));
            }),
            _ => return Err("there is no such mesh".into()),
        }
        Ok(scene)
    }

    #[cfg(feature = "peers")]
    pub fn corners(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        let position = |index: u32| self.vertices[index as usize].to_array();
        self.triangles.iter().map(move |triangle| triangle.to_array().map(position))
    }

    fn add_triangle(&mut self, corners: [Vec3; 3]) {
        self.triangles.push(uvec3(0, 1, 2) + self.vertices.len() as u32);
        self.vertices.extend(corners);
    }

    /// Adds the image of the unit square under `surface`, cut into quads.
    fn add_sheet(&mut self, columns: u32, rows: u32, surface: impl Fn(f32, f32) -> Vec3) {
        for (v, u) in (0..=rows).flat_map(|v| (0..=columns).map(move |u| (v, u))) {
            if u < columns && v < rows {
                let halves = [uvec3(0, 1, columns + 2), uvec3(0, columns + 2, columns + 1)];
                self.triangles.extend(halves.map(|half| half + self.vertices.len() as u32));
            }
            self.vertices.push(surface(u as f32 / columns as f32, v as f32 / rows as f32));
        }
    }

    /// A dense model on a huge floor, between walls of slats and under a tangle of wires.
    fn add_room(&mut self) {
        self.add_sheet(320, 160, bumpy_ring);
        self.add_sheet(1, 1, |x, z| vec3(x - 0.5, 0.0, z - 0.5) * 2000.0);
        for side in [-10.0, 10.0] {
            self.add_sheet(200, 1, |u, v| vec3(side, 6.0 * v, 20.0 * u - 10.0));
            self.add_sheet(200, 1, |u, v| vec3(20.0 * u - 10.0, 6.0 * v, side));
        }
        for i in 0..400 {
            let end = |k| other_spot(3 * i + k) * vec3(20.0, 6.0, 20.0) - vec3(10.0, 0.0, 10.0);
            self.add_triangle([end(0), end(1), end(1) + (other_spot(3 * i + 2) - 0.5) * 0.1]);
        }
    }
}

fn bumpy_ring(u: f32, v: f32) -> Vec3 {
    // The turn keeps edges out of the camera's planes, where peers that are not watertight leak.
    let (around, through) = (TAU * u + 0.05, TAU * v);
    let tube = 0.13 + 0.03 * (5.0 * around).sin() * (3.0 * through).cos();
    let radius = 0.34 + tube * through.cos();
    let depth = tube * through.sin() + 0.2 * (2.0 * around).sin();
    vec3(radius * around.cos(), radius * around.sin(), depth) + 0.5
}

fn height(x: f32, z: f32) -> f32 {
    let wave = |i: u32| {
        let (random, frequency) = (other_spot(i) * TAU, 4.0 * 1.3_f32.powi(i as i32));
        (frequency * (x * random.x.cos() + z * random.x.sin()) + random.y).sin() * 0.25 / frequency
    };
    0.4 + (0..20).map(wave).sum::<f32>()
}

fn read<E: bytemuck::Pod>(part: &str) -> Result<Vec<E>, String> {
    let shared = std::env::var_os("ALINEA_SHARED").ok_or("ALINEA_SHARED is not set")?;
    let path = Path::new(&shared).join(format!("meshes/bunny.{part}"));
    let bytes = std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(bytemuck::pod_collect_to_vec(&bytes))
}

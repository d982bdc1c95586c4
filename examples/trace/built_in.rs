//! The scene that is drawn when no model is given.

use std::f32::consts::{PI, TAU};

use alinea::{Vec3, formula, uvec3, vec3};

use crate::light::Material;
use crate::scene::{Scene, Shape};

pub fn still_life() -> Scene {
    let ball = |x: f32, z: f32, radius: f32, material| {
        sheet(48, 24, material, |u, v| vec3(x, radius, z) + on_sphere(u, v) * radius)
    };
    let gold = Material::Metal { colour: vec3(0.95, 0.66, 0.26), roughness: 0.25 };
    let shapes = vec![
        sheet(192, 20, gold, |u, v| vec3(-0.1, 0.955, -0.4) + on_knot(u, v)),
        ball(
            -0.75,
            1.0,
            0.5,
            Material::Glass { tint: vec3(0.88, 0.97, 0.95), refractive_index: 1.5 },
        ),
        ball(1.45, -0.5, 0.55, Material::Metal { colour: Vec3::splat(0.85), roughness: 0.0 }),
        ball(-1.75, 0.3, 0.42, Material::Diffuse(vec3(0.03, 0.2, 0.55))),
        ball(1.35, 0.65, 0.3, Material::Diffuse(vec3(0.7, 0.05, 0.03))),
        ball(0.5, 0.9, 0.22, Material::Light(vec3(4.0, 2.2, 0.8))),
    ];
    Scene::new(shapes).expect("the shapes have a size")
}

/// Cuts `surface`, which meets itself at `u` = 1, into quads.
fn sheet(columns: u32, rows: u32, material: Material, surface: impl Fn(f32, f32) -> Vec3) -> Shape {
    let mut shape = Shape { vertices: Vec::new(), triangles: Vec::new(), material };
    for (u, v) in (0..columns).flat_map(|u| (0..=rows).map(move |v| (u, v))) {
        shape.vertices.push(surface(u as f32 / columns as f32, v as f32 / rows as f32));
        let [here, next] = [u, (u + 1) % columns].map(|u| u * (rows + 1) + v);
        if v < rows {
            shape.triangles.extend([uvec3(here, next, next + 1), uvec3(here, next + 1, here + 1)]);
        }
    }
    shape
}

// These are formulas for their sines: the bits of `std`'s depend on the platform.
#[formula]
fn on_sphere(u: f32, v: f32) -> Vec3 {
    let (around, ring) = (TAU * u, (PI * v).sin());
    vec3(ring * around.cos(), (PI * v).cos(), ring * around.sin())
}

/// A tube around a trefoil.
#[formula]
fn on_knot(u: f32, v: f32) -> Vec3 {
    let curve = |t: f32| {
        let (x, y) = (t.sin() + 2.0 * (2.0 * t).sin(), 2.0 * (2.0 * t).cos() - t.cos());
        vec3(x, -y, -(3.0 * t).sin()) * 0.3
    };
    let along = (curve(TAU * u + 0.01) - curve(TAU * u - 0.01)).normalize();
    let side = along.cross(Vec3::Z).normalize();
    curve(TAU * u) + (side * (TAU * v).cos() + along.cross(side) * (TAU * v).sin()) * 0.17
}

//! Triangles with materials, put on a floor and framed.

use alinea::geometry::{Aabb, Triangle};
use alinea::{UVec2, UVec3, Vec2, Vec3, uvec3, vec2, vec3};

use crate::light::{Camera, Face, Material};

const FLOOR: [Vec3; 4] = [
    vec3(-60.0, 0.0, -60.0),
    vec3(-60.0, 0.0, 60.0),
    vec3(60.0, 0.0, 60.0),
    vec3(60.0, 0.0, -60.0),
];
/// The tangent of half the angle of view, along the picture's longer side.
const SPREAD: f32 = 0.3;

/// Triangles that share a vertex are shaded smoothly there.
pub struct Shape {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<UVec3>,
    pub material: Material,
}

#[derive(Default)]
pub struct Scene {
    /// The floor's come first.
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<UVec3>,
    /// One for each triangle.
    pub faces: Vec<Face>,
    pub materials: Vec<Material>,
}

impl Scene {
    /// Scales the shapes to a radius of 1 and stands them on a floor. Gives `None` if they have no extent.
    pub fn new(shapes: Vec<Shape>) -> Option<Self> {
        let corners = shapes.iter().flat_map(|shape| {
            shape
                .triangles
                .iter()
                .flat_map(|triangle| triangle.to_array())
                .map(|i| shape.vertices[i as usize])
        });
        // No size overflows in `f64`.
        let bounds = Aabb::from_points(corners.map(|corner| corner.as_dvec3()));
        let (foot, radius) = (bounds.center().with_y(bounds.min.y), bounds.size().length() / 2.0);
        if bounds.is_empty() || radius == 0.0 {
            return None;
        }

        let mut scene = Self::default();
        let material = Material::Tiles(vec3(0.5, 0.5, 0.48), vec3(0.3, 0.32, 0.34));
        scene.add(Shape {
            vertices: FLOOR.into(),
            triangles: vec![uvec3(0, 1, 2), uvec3(0, 2, 3)],
            material,
        });
        for mut shape in shapes {
            for vertex in &mut shape.vertices {
                // One that no triangle uses may lie anywhere.
                let within = (bounds.closest_point(vertex.as_dvec3()) - foot) / radius;
                // A flat model would be lost in the floor without this lift.
                *vertex = within.as_vec3() + Vec3::Y * 1e-3;
            }
            scene.add(shape);
        }
        Some(scene)
    }

    fn add(&mut self, Shape { vertices, triangles, material }: Shape) {
        let surface = |c: &UVec3| {
            Triangle::new(vertices[c.x as usize], vertices[c.y as usize], vertices[c.z as usize])
        };
        let mut sums = vec![Vec3::ZERO; vertices.len()];
        for corners in &triangles {
            let Triangle { a, b, c } = surface(corners);
            corners.to_array().iter().for_each(|&i| sums[i as usize] += (b - a).cross(c - a));
        }
        self.faces.extend(triangles.iter().map(|corners| Face {
            normal: surface(corners).normal(),
            corner_normals: corners.to_array().map(|i| sums[i as usize].normalize_or_zero()),
            material: self.materials.len() as u32,
        }));
        self.triangles.extend(triangles.iter().map(|corners| corners + self.vertices.len() as u32));
        self.vertices.extend(vertices);
        self.materials.push(material);
    }

    /// Looks from the front, right and above, from where all but the floor just fits the picture.
    pub fn camera(&self, size: UVec2) -> Camera {
        let forward = vec3(-0.55, -0.42, -1.0).normalize();
        let right = forward.cross(Vec3::Y).normalize();
        let down = forward.cross(right);
        let pixel = 2.0 * SPREAD / size.max_element() as f32;
        let half = size.as_vec2() * pixel / 2.0;

        // Push each side of a slightly narrower view up to the model, and stand where opposite sides meet.
        let slopes = half * 0.85;
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for p in &self.vertices[FLOOR.len()..] {
            let (across, reach) = (vec2(p.dot(right), p.dot(down)), slopes * p.dot(forward));
            (low, high) = (low.min(across + reach), high.max(across - reach));
        }
        let (middle, depth) = ((low + high) / 2.0, ((low - high) / (slopes * 2.0)).min_element());
        Camera {
            eye: right * middle.x + down * middle.y + forward * depth,
            corner: forward - right * half.x - down * half.y,
            right: right * pixel,
            down: down * pixel,
            width: size.x,
        }
    }
}

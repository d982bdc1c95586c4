//! How light travels: the camera, the sky, the materials and the paths.

use alinea::geometry::Ray;
use alinea::random::Rng;
use alinea::spatial::Mesh;
use alinea::{Element, Vec3, formula, vec3};

const MOST_BOUNCES: u32 = 10;
/// A ray starts this far from its surface, so that it does not hit that again. A scene's radius is 1.
const GAP: f32 = 1e-4;

/// A unit vector towards the sun, whose disc is wide, for soft shadows.
const SUN: Vec3 = vec3(-0.48, 0.64, 0.6);
const SUN_RADIUS: f32 = 0.3;
const SUNLIGHT: Vec3 = vec3(10.0, 8.8, 7.0);

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(u32)]
pub enum Material {
    Diffuse(Vec3),
    /// Diffuse squares of two colours.
    Tiles(Vec3, Vec3),
    Metal {
        colour: Vec3,
        roughness: f32,
    },
    Glass {
        tint: Vec3,
        refractive_index: f32,
    },
    Light(Vec3),
}

/// How a triangle is shaded.
#[derive(Clone, Copy, Element)]
pub struct Face {
    pub normal: Vec3,
    pub corner_normals: [Vec3; 3],
    pub material: u32,
}

/// The ray through the point (x, y) of the picture runs along `corner + right * x + down * y`.
#[derive(Clone, Copy, Element)]
pub struct Camera {
    pub eye: Vec3,
    pub corner: Vec3,
    pub right: Vec3,
    pub down: Vec3,
    pub width: u32,
}

#[formula]
pub struct World<'a> {
    pub mesh: &'a Mesh,
    pub faces: &'a [Face],
    pub materials: &'a [Material],
}

#[formula]
impl World<'_> {
    /// Returns the light along one random path. Each pair of a pixel and a sample has its own numbers.
    pub fn sample(&self, camera: Camera, pixel: u32, sample: u32) -> Vec3 {
        let mut rng = Rng::new(sample as u64, pixel as u64);
        let x = (pixel % camera.width) as f32 + rng.uniform();
        let y = (pixel / camera.width) as f32 + rng.uniform();
        let direction = (camera.corner + camera.right * x + camera.down * y).normalize();
        self.follow(Ray::new(camera.eye, direction), &mut rng)
    }

    fn follow(&self, mut ray: Ray, rng: &mut Rng) -> Vec3 {
        let (mut light, mut filter) = (Vec3::ZERO, Vec3::ONE);
        let (mut is_in_glass, mut has_asked_sun) = (false, false);
        let mut bounces = 0;
        while bounces < MOST_BOUNCES {
            let Some(hit) = self.mesh.cast(ray, f32::INFINITY) else {
                return light + filter * sky(ray.direction, !has_asked_sun);
            };
            let (point, face) = (ray.at(hit.t), self.faces[hit.triangle as usize]);
            let (front, normal) = normals(face, hit.weights, ray.direction);
            let above = point + front * GAP;

            let material = self.materials[face.material as usize];
            let diffuse = (normal + rng.on_sphere()).normalize_or(normal);
            let (colour, direction) = match material {
                Material::Diffuse(colour) => (colour, diffuse),
                Material::Tiles(even, odd) => {
                    let square = (point * 2.0).floor();
                    (if (square.x + square.z) as i32 & 1 == 0 { even } else { odd }, diffuse)
                }
                Material::Metal { colour, roughness } => {
                    let mirrored = ray.direction.reflect(normal);
                    (colour, mirrored.lerp(diffuse, roughness * roughness).normalize_or(normal))
                }
                Material::Glass { tint, refractive_index } => {
                    let ratio = if is_in_glass { refractive_index } else { 1.0 / refractive_index };
                    let direction = meet_glass(ray.direction, normal, ratio, rng);
                    is_in_glass ^= direction.dot(front) < 0.0;
                    (if is_in_glass { tint } else { Vec3::ONE }, direction)
                }
                Material::Light(glow) => return light + filter * glow,
            };
            filter *= colour;

            // Few diffuse bounces would find the sun by chance, so they look at it instead.
            has_asked_sun = matches!(material, Material::Diffuse(_) | Material::Tiles(..));
            if has_asked_sun {
                light += filter * self.sunlight(above, normal, rng);
            }
            let origin = if direction.dot(front) < 0.0 { point - front * GAP } else { above };
            ray = Ray::new(origin, direction);
            bounces += 1;
        }
        light
    }

    /// Returns the light that a white, diffuse surface passes on from a random spot of the sun.
    fn sunlight(&self, point: Vec3, normal: Vec3, rng: &mut Rng) -> Vec3 {
        let ((u, v), spot) = (SUN.any_orthonormal_pair(), rng.in_disc() * SUN_RADIUS);
        let height = (1.0 - spot.length_squared()).sqrt();
        let direction = SUN * height + u * spot.x + v * spot.y;
        let cosine = direction.dot(normal);
        if cosine <= 0.0 || self.mesh.is_hit(Ray::new(point, direction), f32::INFINITY) {
            return Vec3::ZERO;
        }
        SUNLIGHT * (cosine * SUN_RADIUS * SUN_RADIUS / height)
    }
}

/// Returns the triangle's own normal and the smooth one, both against `direction`.
#[formula]
fn normals(face: Face, weights: Vec3, direction: Vec3) -> (Vec3, Vec3) {
    let side = if face.normal.dot(direction) < 0.0 { 1.0 } else { -1.0 };
    let [a, b, c] = face.corner_normals;
    let smooth = (a * weights.x + b * weights.y + c * weights.z).normalize_or_zero() * side;
    let front = face.normal * side;
    (front, if smooth.dot(direction) < 0.0 { smooth } else { front })
}

/// Reflects or refracts, with the chances of Schlick's approximation.
#[formula]
fn meet_glass(direction: Vec3, normal: Vec3, ratio: f32, rng: &mut Rng) -> Vec3 {
    // Where all light is reflected, this is zero, and so is the cosine.
    let refracted = direction.refract(normal, ratio);
    let cosine = (-direction.dot(normal)).min(-refracted.dot(normal));
    let head_on = ((1.0 - ratio) / (1.0 + ratio)).powi(2);
    let is_reflected = rng.uniform() < head_on + (1.0 - head_on) * (1.0 - cosine).powi(5);
    if is_reflected { direction.reflect(normal) } else { refracted }
}

#[formula]
fn sky(direction: Vec3, has_sun: bool) -> Vec3 {
    let blue = vec3(0.42, 0.4, 0.4).lerp(vec3(0.14, 0.22, 0.42), direction.y.max(0.0).sqrt());
    let is_sun = has_sun && direction.dot(SUN) > (1.0 - SUN_RADIUS * SUN_RADIUS).sqrt();
    if is_sun { blue + SUNLIGHT } else { blue }
}

/// Exposes a film, which deepens shadows and never quite saturates, and encodes it for a screen.
#[formula]
pub fn to_byte(light: f32) -> u8 {
    let density = 1.0 - 1.0 / (1.0 + light * (0.6 + 3.0 * light));
    (density.powf(1.0 / 2.2) * 255.0 + 0.5) as u8
}

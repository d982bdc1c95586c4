//! Draws a pose as an SVG: shaded triangles from back to front, over their shadow.

use std::f32::consts::TAU;

use alinea::camera::ClipSpace;
use alinea::{Mat4, Vec2, Vec3, vec2, vec3};

use crate::files::model::{Model, Part};

const SIZE: Vec2 = vec2(960.0, 720.0);
const MARGIN: f32 = 56.0;
/// In a world where the model fills the unit sphere. A glTF model faces +z.
const EYE: Vec3 = vec3(3.2, 1.5, 2.8);
const SUN: Vec3 = vec3(0.25, 1.0, 0.5);

struct Triangle {
    corners: [Vec3; 3],
    colour: Vec3,
}

impl Triangle {
    /// Returns the normal, and its cosine with the way to the eye, which is negative from behind.
    fn facing(&self) -> (Vec3, f32) {
        let [a, b, c] = self.corners;
        let normal = (b - a).cross(c - a).normalize();
        (normal, normal.dot((EYE - a).normalize()))
    }

    /// A face seen from behind counts as far as it can, or it would show through a thin limb.
    fn depth(&self) -> f32 {
        let depths = Vec3::from(self.corners.map(|corner| -corner.dot(EYE)));
        if self.facing().1 < 0.0 { depths.max_element() } else { depths.element_sum() / 3.0 }
    }

    /// Lights the visible side with the sun, the sky and a lamp on the camera.
    fn shade(&self) -> String {
        let (normal, cosine) = self.facing();
        let normal = normal * cosine.signum();
        let sun = normal.dot(SUN.normalize()).max(0.0);
        let light = 0.6 * sun + 0.12 * (normal.y + 1.5) + 0.25 * cosine.abs();
        let (red, green, blue) = ((self.colour * light).map(f32::sqrt) * 255.0).cast::<u8>().into();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Returns the picture of the model with its vertices at `positions`.
pub fn draw(model: &Model, positions: &[Vec3], caption: &str) -> String {
    let points = in_unit_sphere(positions);
    let floor = bounds(points.iter().copied()).0.y;
    let shadow = |point: Vec3| point - SUN * ((point.y - floor) / SUN.y);

    let camera = Mat4::perspective(0.5, 1.0, 1.0, 10.0, ClipSpace::VULKAN)
        * Mat4::look_at_rh(EYE, Vec3::ZERO, Vec3::Y);
    let everything = points.iter().flat_map(|point| [*point, shadow(*point)]);
    let (low, high) = bounds(everything.map(|point| camera.project_point3(point)));
    let zoom = ((SIZE - 2.0 * MARGIN) / (high - low).xy().max(1e-3)).min_element();
    let outline = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| {
            (camera.project_point3(corner) - low.lerp(high, 0.5)).xy() * zoom + SIZE / 2.0
        });
        format!("{:.1},{:.1} {:.1},{:.1} {:.1},{:.1}", a.x, a.y, b.x, b.y, c.x, c.y)
    };

    let mut triangles = triangles(model, &points);
    triangles.sort_by(|a, b| b.depth().total_cmp(&a.depth()));

    let (width, height) = SIZE.into();
    let caption = caption.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // Outlines in the fill's colour hide the seams that antialiasing leaves between triangles.
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' stroke-width='0.7' stroke-linejoin='round'>\n\
         <rect width='{width}' height='{height}' fill='#f6f3ee'/>\n\
         <g fill='#ddd7ce' stroke='#ddd7ce'>\n"
    );
    for triangle in &triangles {
        svg += &format!("<polygon points='{}'/>\n", outline(triangle.corners.map(shadow)));
    }
    svg += "</g>\n";
    for triangle in &triangles {
        let (points, colour) = (outline(triangle.corners), triangle.shade());
        svg += &format!("<polygon points='{points}' fill='{colour}' stroke='{colour}'/>\n");
    }
    svg + &format!(
        "<text x='20' y='32' font-family='sans-serif' font-size='16' fill='#555'>{caption}</text>\n\
         </svg>\n"
    )
}

fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

fn in_unit_sphere(positions: &[Vec3]) -> Vec<Vec3> {
    let (low, high) = bounds(positions.iter().copied());
    let centre = low.lerp(high, 0.5);
    let radius = high.distance(centre).max(f32::MIN_POSITIVE);
    positions.iter().map(|position| (position - centre) / radius).collect()
}

fn triangles(model: &Model, mut points: &[Vec3]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for part in &model.parts {
        let colours = colours(part);
        triangles.extend(part.triangles.iter().map(|corners| Triangle {
            corners: corners.map(|corner| points[corner as usize]),
            colour: corners.iter().map(|corner| colours[*corner as usize]).sum::<Vec3>() / 3.0,
        }));
        points = &points[part.positions.count..];
    }
    triangles
}

/// Gives each joint a hue, and each vertex the blend of its joints' hues, in linear light.
fn colours(part: &Part) -> Vec<Vec3> {
    let hue = |joint: u32| {
        let turns = vec3(0.0, 0.2, 0.42) + joint as f32 / 17.0;
        turns.map(|turns| (0.68 + 0.3 * (TAU * turns).cos()).powi(2))
    };
    let mut colours = vec![Vec3::ZERO; part.positions.count];
    for influences in &part.influences {
        for (colour, (joints, weights)) in colours.iter_mut().zip(influences.each()) {
            *colour += (0..4).map(|k| hue(joints[k]) * weights[k]).sum::<Vec3>();
        }
    }
    colours
}

//! Seeded points and solids, and slow searches in `f64` for the distances between them.

use alinea::geometry::{Aabb, Capsule, Obb};
use alinea::{DVec3, Float, Mat3, Vec3, Vector};
use fastrand::Rng;

use support::values::{pose, vector};

pub const UNIT_BOX: Aabb = Aabb::new(Vec3::ZERO, Vec3::ONE);

pub fn points<T: Float, const K: usize>(random: &mut Rng) -> [Vector<T, 3>; K] {
    [(); K].map(|()| vector(random))
}

/// Nearer to touching than this, either answer is right.
pub const BLUR: f64 = 1e-4;

/// Half of all points lie on a coarse lattice, so that edges and axes are often parallel or of no length.
pub fn point(random: &mut Rng) -> Vec3 {
    let point: Vec3 = vector(random);
    if random.bool() { (point * 1.4).round() } else { point * 1.4 }
}

pub fn obb(random: &mut Rng) -> Obb {
    let axes =
        if random.u8(..3) == 0 { Mat3::IDENTITY } else { Mat3::from_quat(pose(random).rotation) };
    Obb::new(point(random), axes, point(random).abs() * 0.7)
}

pub fn capsule(random: &mut Rng) -> Capsule {
    Capsule::new(point(random), point(random), random.f32() * 0.6 + 0.01)
}

/// Returns where a convex function is least between 0 and `end`.
pub fn lowest(end: f64, function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, end);
    for _ in 0..45 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) { high -= third } else { low += third }
    }
    low
}

pub fn from_obb(obb: Obb, point: DVec3) -> f64 {
    let local = obb.axes.as_dmat3().transpose() * (point - obb.center.as_dvec3());
    let beyond = local.abs() - obb.half_size.as_dvec3();
    if beyond.max_element() > 0.0 { beyond.max(0.0).length() } else { beyond.max_element() }
}

pub fn from_capsule(capsule: Capsule, point: DVec3) -> f64 {
    let (start, along) = (capsule.start.as_dvec3(), (capsule.end - capsule.start).as_dvec3());
    let t = ((point - start).dot(along) / along.length_squared().max(1e-300)).clamp(0.0, 1.0);
    point.distance(start + along * t) - f64::from(capsule.radius)
}

pub fn corners(obb: Obb) -> [Vec3; 8] {
    let signs = |bits: usize| Vec3::from_fn(|axis| [-1.0, 1.0][bits >> axis & 1]);
    std::array::from_fn(|bits| obb.center + obb.axes * (obb.half_size * signs(bits)))
}

/// Compares answers with signed gaps, and counts the clear ones of each kind.
#[derive(Default)]
pub struct Tally(pub [u32; 2]);

impl Tally {
    #[track_caller]
    pub fn check(&mut self, meets: bool, gap: f64) {
        if gap.abs() > BLUR {
            assert_eq!(meets, gap < 0.0, "the gap is {gap}");
            self.0[usize::from(meets)] += 1;
        }
    }
}

//! The jobs, and the inputs that every contestant gets.

use std::hint::black_box;

use alinea::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    TransformPoint,
    Normalize,
    NormalizeFast,
    Rotate,
    Mat3TimesVec3,
    Inverse,
    InverseFast,
    ParticleStep,
    Skinning,
}

impl Work {
    pub const ALL: [Self; 9] = [
        Self::TransformPoint,
        Self::Normalize,
        Self::NormalizeFast,
        Self::Rotate,
        Self::Mat3TimesVec3,
        Self::Inverse,
        Self::InverseFast,
        Self::ParticleStep,
        Self::Skinning,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::TransformPoint => "transform_point3",
            Self::Normalize => "normalize",
            Self::NormalizeFast => "normalize_fast",
            Self::Rotate => "quat * vec3",
            Self::Mat3TimesVec3 => "mat3 * vec3",
            Self::Inverse => "mat4 inverse",
            Self::InverseFast => "mat4 inverse_fast",
            Self::ParticleStep => "particle step",
            Self::Skinning => "skinning",
        }
    }

    pub fn is_unguarded_twin(self) -> bool {
        matches!(self, Self::NormalizeFast | Self::InverseFast)
    }

    /// The bytes read and written for one element.
    pub fn bytes(self) -> usize {
        match self {
            Self::Inverse | Self::InverseFast => 128,
            Self::ParticleStep => 36,
            Self::Skinning => 48,
            _ => 24,
        }
    }

    /// As many elements as take 24 KiB, which a first-level cache holds.
    pub fn cached_len(self) -> usize {
        if self == Self::ParticleStep { 1024 } else { 24 * 1024 / self.bytes() }
    }
}

pub const DT: f32 = 1.0 / 64.0;
/// As many as the glTF sample Fox has.
pub const JOINTS: usize = 65;

/// Repeats a few thousand seeded values: drawing forty million would take longer than the race.
fn seeded<V: Copy>(seed: u64, len: usize, value: impl Fn(&mut dyn FnMut() -> f32) -> V) -> Vec<V> {
    let mut random = fastrand::Rng::with_seed(seed);
    let some: Vec<V> =
        (0..len.min(4099)).map(|_| value(&mut || random.f32() * 2.0 - 1.0)).collect();
    some.into_iter().cycle().take(len).collect()
}

pub fn points(len: usize) -> Vec<Vec3> {
    seeded(1, len, |next| Vec3::from_fn(|_| next() * 10.0))
}

pub fn velocities(len: usize) -> Vec<Vec3> {
    seeded(2, len, |next| Vec3::from_fn(|_| next()))
}

pub fn rotation() -> Quat {
    quat(0.2, -0.4, 0.1, 0.9).normalize()
}

pub fn transforms(len: usize) -> Vec<Mat4> {
    seeded(3, len, |next| {
        let rotation = Quat::from_vec4(Vec4::from_fn(|_| next()).normalize());
        let scale = Vec3::from_fn(|_| 1.5 + next());
        Mat4::from_scale_rotation_translation(scale, rotation, Vec3::from_fn(|_| next() * 10.0))
    })
}

/// Returns four indices below `count` for each vertex.
pub fn joints(len: usize, count: usize) -> Vec<U16Vec4> {
    seeded(4, len, |next| U16Vec4::from_fn(|_| (next().abs() * (count as f32 - 0.01)) as u16))
}

pub fn weights(len: usize) -> Vec<Vec4> {
    seeded(5, len, |next| {
        let weights = Vec4::from_fn(|_| next().abs() + 0.01);
        weights / weights.element_sum()
    })
}

/// A contestant, with the first numbers that it computed.
pub struct Entry {
    pub name: &'static str,
    pub sample: Vec<f32>,
    pub routine: Box<dyn FnMut()>,
}

impl Entry {
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.sample.iter().zip(&other.sample).all(|(a, b)| (a - b).abs() <= 1e-3 * b.abs().max(1.0))
    }

    /// `run` does the job on `state`, and `first` reads the first element of its result.
    pub fn new<S: 'static>(
        name: &'static str,
        mut state: S,
        run: impl Fn(&mut S) + 'static,
        first: impl Fn(&S) -> Vec<f32>,
    ) -> Self {
        run(&mut state);
        Self { name, sample: first(&state), routine: Box::new(move || run(black_box(&mut state))) }
    }
}

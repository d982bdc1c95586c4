//! One struct of each kind, and seeded values of it.
#![forbid(unsafe_code)]

use std::fmt::Debug;

use alinea::geometry::Sphere;
use alinea::{Affine3, AlignedVec3, DVec2, Element, U8Vec4, Vec3};
use fastrand::Rng;

/// Longer than two blocks and a warp, and a multiple of no width.
pub const LEN: usize = 83;

pub trait Sample: Element + Debug + PartialEq {
    fn draw(random: &mut Rng) -> Self;

    fn many(seed: u64) -> Vec<Self> {
        let mut random = Rng::with_seed(seed);
        (0..LEN).map(|_| Self::draw(&mut random)).collect()
    }
}

/// Returns any bits that hold no NaN, in a float of either width.
fn bits<T: bytemuck::Pod>(random: &mut Rng) -> T {
    let mut value = T::zeroed();
    bytemuck::bytes_of_mut(&mut value).fill_with(|| random.u8(..) & !0x10);
    value
}

macro_rules! samples {
    ($($Type:ty { $($field:tt $(: $value:expr)?),+ })+) => {$(
        impl Sample for $Type {
            fn draw(random: &mut Rng) -> Self {
                Self { $($field: samples!(@value $($value)?)(random)),+ }
            }
        }
    )+};
    (@value) => { bits };
    (@value $value:expr) => { $value };
}

/// Words of two kinds.
#[derive(Clone, Copy, Debug, PartialEq, Element, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "derive", derive(alinea::layout::GpuLayout))]
#[repr(C)]
pub struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    pub mass: f32,
    pub bounces: u32,
}

/// Words and bytes.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
pub struct Instance {
    pub model: Affine3,
    pub colour: U8Vec4,
    pub id: u32,
}

/// Gaps between and after fields of every width.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
pub struct Gapped {
    pub flag: i8,
    pub time: DVec2,
    pub level: i16,
    pub normal: AlignedVec3,
    pub id: u32,
}

/// Signed fields that share a word.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
pub struct Narrow(pub i8, pub u8, pub i16);

/// Less than a word.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
pub struct Pair<A, B = u8>(pub A, pub B);

/// Nested, with arrays, and in the order that the compiler likes.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
pub struct Nested<const N: usize> {
    pub tag: u8,
    pub pairs: [Pair<f64, u32>; N],
    pub inner: Gapped,
    pub grid: [[u16; 3]; 2],
    pub bound: Sphere,
}

samples! {
    Particle { position, velocity, mass, bounces }
    Instance { model, colour, id }
    Gapped { flag, time, level, normal: |random| AlignedVec3::from_array(bits(random)), id }
    Narrow { 0, 1, 2 }
    Pair<i8> { 0, 1 }
    Pair<f64, u32> { 0, 1 }
    Nested<2> { tag, pairs: |random: &mut Rng| [Pair::draw(random), Pair::draw(random)], inner: Gapped::draw, grid, bound }
}

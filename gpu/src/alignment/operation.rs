//! What the kernels compute, and the host's answer to each.

use alinea::{Mat4, Vec3, Vec4};
use bytemuck::Pod;

use super::representation::Representation::{BuiltIn, Four, On8, On16, Packed, Unwritten};
use super::representation::{Contents, Representation};

/// How many terms the accumulating kernels add. Each reads the next element, up to the last.
pub const TERMS: usize = 16;

/// The first argument of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Left {
    /// One 4x4 matrix for all threads, passed by value.
    OneMatrix,
    /// An array.
    Each(Contents),
}

/// The work of a kernel `(left, right, out, count)`, in which thread `i` writes `out[i]`.
pub struct Operation {
    /// The template in `alignment.cu`, and the middle of each kernel's name.
    pub name: &'static str,
    /// The words for a table.
    pub title: &'static str,
    /// The first argument.
    pub left: Left,
    /// What the second array holds.
    pub right: Contents,
    /// What the output holds.
    pub out: Contents,
    /// The representations that have a kernel.
    pub representations: &'static [Representation],
    /// Computes the output with alinea, from and to packed words.
    pub host: fn(&[u32], &[u32]) -> Vec<u32>,
}

impl Operation {
    /// Returns the threads in a block, the same for both languages.
    pub fn threads(&self, representation: Representation) -> u32 {
        // Aligned matrix products run faster with fewer threads resident, and only one such block fits.
        if self.out == Contents::Mat4 && representation != Packed { 1024 } else { 256 }
    }
}

const EACH_ALIGNMENT: &[Representation] = &[BuiltIn, Packed, On8, On16];

/// Every operation, in the order of the table.
pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "transform",
        title: "mat4 * vec4",
        left: Left::OneMatrix,
        right: Contents::Vec4,
        out: Contents::Vec4,
        representations: EACH_ALIGNMENT,
        host: |m, v| each(m, v, |m: &[Mat4], v: &[Vec4], i| m[0] * v[i]),
    },
    Operation {
        name: "transform_sum",
        title: "mat4 * vec4, 16 times",
        left: Left::OneMatrix,
        right: Contents::Vec4,
        out: Contents::Vec4,
        representations: EACH_ALIGNMENT,
        host: |m, v| each(m, v, |m: &[Mat4], v: &[Vec4], i| accumulate(v, i, |v| m[0] * v)),
    },
    Operation {
        name: "transform_each",
        title: "own mat4 * vec4",
        left: Left::Each(Contents::Mat4),
        right: Contents::Vec4,
        out: Contents::Vec4,
        representations: EACH_ALIGNMENT,
        host: |m, v| each(m, v, |m: &[Mat4], v: &[Vec4], i| m[i] * v[i]),
    },
    Operation {
        name: "product",
        title: "mat4 * mat4",
        left: Left::Each(Contents::Mat4),
        right: Contents::Mat4,
        out: Contents::Mat4,
        representations: EACH_ALIGNMENT,
        host: |a, b| each(a, b, |a: &[Mat4], b: &[Mat4], i| a[i] * b[i]),
    },
    Operation {
        name: "dot",
        title: "dot of vec4",
        left: Left::Each(Contents::Vec4),
        right: Contents::Vec4,
        out: Contents::Float,
        representations: EACH_ALIGNMENT,
        host: |a, b| each(a, b, |a: &[Vec4], b: &[Vec4], i| a[i].dot(b[i])),
    },
    Operation {
        name: "gather",
        title: "random gather of vec3",
        left: Left::Each(Contents::Vec3),
        right: Contents::Index,
        out: Contents::Vec3,
        representations: EACH_ALIGNMENT,
        host: |v, at| each(v, at, |v: &[Vec3], at: &[u32], i| v[at[i] as usize]),
    },
    Operation {
        name: "cross",
        title: "cross",
        left: Left::Each(Contents::Vec3),
        right: Contents::Vec3,
        out: Contents::Vec3,
        representations: &[BuiltIn, Packed, On8, On16, Unwritten, Four],
        host: |a, b| each(a, b, |a: &[Vec3], b: &[Vec3], i| a[i].cross(b[i])),
    },
    Operation {
        name: "cross_sum",
        title: "cross, 16 times",
        left: Left::Each(Contents::Vec3),
        right: Contents::Vec3,
        out: Contents::Vec3,
        representations: &[On16, Unwritten, Four],
        host: |a, b| each(a, b, |a: &[Vec3], b: &[Vec3], i| accumulate(b, i, |b| a[i].cross(b))),
    },
];

fn each<A: Pod, B: Pod, Out: Pod>(
    left: &[u32],
    right: &[u32],
    element: impl Fn(&[A], &[B], usize) -> Out,
) -> Vec<u32> {
    let (left, right): (&[A], &[B]) = (bytemuck::cast_slice(left), bytemuck::cast_slice(right));
    bytemuck::cast_vec((0..right.len()).map(|i| element(left, right, i)).collect())
}

fn accumulate<V: Pod + std::ops::Add<Output = V>>(v: &[V], i: usize, term: impl Fn(V) -> V) -> V {
    (0..TERMS).fold(V::zeroed(), |sum, k| sum + term(v[(i + k).min(v.len() - 1)]))
}

//! The memory of a tree. The CPU and a GPU each lay their own kind of tree out in it.

use crate::batch::{self, Aos};
use crate::device::{Device, DeviceBatch, Error};
use crate::number::{Float, Real};
use crate::{Matrix, UVec4, Vector};

/// A link to a leaf keeps 27 bits for its place.
const MOST_SHAPES: usize = (1 << 27) - 1;
/// Set in a link to a leaf.
pub const LEAF: u32 = 1 << 31;
/// Set in a link if each shape below it repeats one with a lower index, and so can be no search's best. Without
/// this, a search that comes to many shapes in one spot would test them all.
pub const REPEATED: u32 = 1 << 30;

/// Sixteen floats or indices, by their bits.
pub type Line<T> = Vector<<T as Real>::Bits, 16>;
/// The corners of one shape, and its index, by their bits.
pub type Record<T, const K: usize> = Matrix<<T as Real>::Bits, K, 4>;

/// A tree over shapes of `K` corners, which are made from elements of `V` corners each: vertices, points or boxes.
pub struct Storage<T: Float, const K: usize, const V: usize> {
    /// The number of shapes.
    pub len: usize,
    /// The number of elements.
    pub element_len: usize,
    /// Scratch memory for a padded copy of the elements.
    pub elements: DeviceBatch<Matrix<T, V, 4>, Aos>,
    /// For each slot of the leaves: the element of each corner, and last the shape's index.
    pub sources: DeviceBatch<UVec4, Aos>,
    /// On a GPU, for each node: the slots at which its first child starts, and at which both end.
    #[allow(dead_code, reason = "a build may have no GPU")]
    pub ranges: DeviceBatch<UVec4, Aos>,
    pub nodes: DeviceBatch<Line<T>, Aos>,
    pub leaves: DeviceBatch<Record<T, K>, Aos>,
}

impl<T: Float, const K: usize, const V: usize> Storage<T, K, V> {
    pub fn new(device: &Device) -> Result<Self, Error> {
        Ok(Self {
            len: 0,
            element_len: 0,
            elements: device.zeros(0)?,
            sources: device.zeros(0)?,
            ranges: device.zeros(0)?,
            nodes: device.zeros(0)?,
            leaves: device.zeros(0)?,
        })
    }
}

pub fn fits(len: usize) -> Result<usize, batch::Error> {
    if len <= MOST_SHAPES { Ok(len) } else { Err(batch::Error::TooManyForTree { len }) }
}

/// The error of an element that is not [valid](super::shapes::is_valid).
pub const fn invalid<const K: usize>(index: usize) -> batch::Error {
    match K {
        1 => batch::Error::NotFinite { index },
        2 => batch::Error::BoxWithNan { index },
        _ => batch::Error::VertexNotFinite { index },
    }
}

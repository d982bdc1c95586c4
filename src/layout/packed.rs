//! The packed layout.

use super::Layout;
use crate::number::{Scalar, Sealed};

/// The default layout: a vector is exactly `[T; N]`, like CUDA's `float3` and GLM's `vec3`.
#[derive(Clone, Copy, Debug)]
pub struct Packed;

impl Sealed for Packed {}

impl<T: Scalar, const N: usize> Layout<T, N> for Packed {
    type Padding = [T; 0];
    type Alignment = ();

    const ZERO_PADDING: [T; 0] = [];
    const IS_ALIGNED: bool = false;
}

//! The random structs as rustc compiled them.

use core::mem::offset_of;

use alinea::layout::{Description, GpuLayout, SourceError};
use alinea::{Affine, AlignTo, Aligned, Matrix, Packed, Quaternion, Vector};
use half::f16;

use crate::laid_out::{self, LaidOut};
use crate::model::{self, Struct};

pub struct RustStruct {
    /// This and `check_wgsl` are under test. The other fields are measured without alinea.
    pub layout: &'static Description,
    pub check_wgsl: fn(&str, &str) -> Result<(), SourceError>,
    size: usize,
    pub align: usize,
    offsets: &'static [usize],
}

pub struct RustLeaf {
    size: usize,
    column_stride: usize,
}

include!(concat!(env!("OUT_DIR"), "/structs.rs"));

pub fn lay_out(structs: &[Struct]) -> Vec<LaidOut> {
    let leaves = model::leaves(structs);
    laid_out::from_sizes(
        structs,
        |index| (STRUCTS[index].size, STRUCTS[index].offsets.to_vec()),
        |leaf| {
            let measured = &LEAVES[leaves.binary_search(&leaf).unwrap()];
            (measured.size, measured.column_stride)
        },
    )
}

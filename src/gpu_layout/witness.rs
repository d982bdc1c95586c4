//! Who says where a GPU has a field, and where wgpu's back ends depart from WGSL.

/// Where the GPU's number in a mismatch comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Witness {
    /// The rules of the language.
    Rules,
    /// A hand-written declaration.
    #[cfg_attr(not(any(feature = "cuda", feature = "naga")), expect(dead_code))]
    Source,
    /// wgpu's OpenGL and WebGL2 back end. It declares members with no offsets, so it reads a
    /// uniform by `std140` and a storage buffer by `std430`.
    OpenGl,
    /// wgpu's Direct3D back end. In a uniform, it fills gaps with whole 32-bit words, and HLSL
    /// aligns a vector only as its scalars.
    Direct3D,
}

impl Witness {
    /// Returns the back end that reads the columns of such a uniform matrix 16 bytes apart, where
    /// WGSL has them closer. Direct3D splits up matrices of two rows, and OpenGL has no `f16`.
    pub const fn that_widens_columns(scalar_size: usize, rows: usize) -> Option<Self> {
        match (scalar_size, rows) {
            (4, 2) => Some(Self::OpenGl),
            (2, 3 | 4) => Some(Self::Direct3D),
            _ => None,
        }
    }
}

/// Returns where Direct3D reads a uniform's 16-bit scalar, vector or matrix of `size` bytes, if
/// the scalar before it ends at `data_end`.
pub(super) const fn direct3d_offset(offset: usize, size: usize, data_end: usize) -> usize {
    let has_filler = offset.saturating_sub(data_end) >= 4;
    // HLSL lets no vector straddle two registers of 16 bytes.
    let would_straddle = offset.is_multiple_of(16) && size > 2;
    if has_filler || would_straddle { offset } else { data_end }
}

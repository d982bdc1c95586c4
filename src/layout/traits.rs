//! What every layout of a vector provides.

use crate::number::{Scalar, Sealed};

/// A way to store `N` values of `T`: [`Packed`](super::Packed), or `Aligned` with the feature `aligned`.
///
/// The trait is sealed, because byte casts rely on it.
#[diagnostic::on_unimplemented(
    message = "there is no `{Self}` layout for a vector of {N} `{T}`",
    label = "not a vector that `{Self}` can store",
    note = "aligned vectors and matrix columns have 2, 3 or 4 plain numbers; use the packed layout for any other",
    note = "in code that is generic over the layout, add the bound `L: Layout<T, N>` or `L: SmallLayout<T>`"
)]
pub trait Layout<T: Scalar, const N: usize>: Copy + Send + Sync + Sealed + 'static {
    /// The lanes stored after the elements: `[T; 0]`, or `[T; 1]` in an aligned 3-vector.
    type Padding: Copy + Send + Sync;
    /// A type with the alignment that the vector needs beyond that of `T`.
    type Alignment: Copy + Send + Sync;

    /// What constructors and operations write in the padding.
    const ZERO_PADDING: Self::Padding;
    /// Whether this is the aligned layout.
    const IS_ALIGNED: bool;
}

/// A layout for 2-, 3- and 4-vectors alike, which quaternions and transforms need.
pub trait SmallLayout<T: Scalar>: Layout<T, 2> + Layout<T, 3> + Layout<T, 4> {}

impl<T: Scalar, L: Layout<T, 2> + Layout<T, 3> + Layout<T, 4>> SmallLayout<T> for L {}

/// A matrix or transform whose constructors take vectors and rotations in the layout `M`.
///
/// Each takes its own layout. `AlignedMat3` and `AlignedAffine3` also take packed ones, as glam's
/// `Mat3A` and `Affine3A` do.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` does not take `{M}` values",
    note = "to change between packed and aligned, use `.to_layout()` or `From`"
)]
pub trait Takes<M> {}

//! The marker traits that say a value is nothing but its scalars' bytes.
#![allow(unsafe_code)]

use crate::geometry::*;
use crate::layout::Layout;
use crate::number::Scalar;
use crate::{Affine, AlignTo, Alignable, DualQuaternion, Matrix, Quaternion, Vector};

macro_rules! mark_shape {
    ($Shape:ident [$($N:ident)?] $($field:ident)+; $Marker:path) => {
        // SAFETY: a shape is `repr(C)` and holds only `T` and packed vectors of it, so has no gap.
        unsafe impl<T: Scalar + $Marker $(, const $N: usize)?> $Marker for $Shape<T $(, $N)?> {}
    };
}

/// Gives every type the marker `$Marker` wherever its scalar has it.
macro_rules! as_its_scalars {
    ($Marker:path) => {
        // SAFETY: a vector is `repr(C)` and holds only values of `T`. Layouts are sealed, and
        // each makes its size a multiple of its alignment with a real field, never a gap.
        unsafe impl<T: Scalar + $Marker, const N: usize, L: Layout<T, N>> $Marker
            for Vector<T, N, L>
        {
        }

        // SAFETY: an array of vectors.
        unsafe impl<T: Scalar + $Marker, const C: usize, const R: usize, L: Layout<T, R>> $Marker
            for Matrix<T, C, R, L>
        {
        }

        // SAFETY: one vector.
        unsafe impl<T: Scalar + $Marker, L: Layout<T, 4>> $Marker for Quaternion<T, L> {}

        // SAFETY: two quaternions of one type, one after the other.
        unsafe impl<T: Scalar + $Marker, L: Layout<T, 4>> $Marker for DualQuaternion<T, L> {}

        for_each_shape!(mark_shape, $Marker);

        // SAFETY: vectors of one type, one after the other.
        unsafe impl<T: Scalar + $Marker, const N: usize, L: Layout<T, N>> $Marker
            for Affine<T, N, L>
        {
        }

        // SAFETY: the value, then an array of bytes that fills the struct up to its alignment.
        unsafe impl<V: Alignable<BYTES> + $Marker, const BYTES: usize> $Marker
            for AlignTo<V, BYTES>
        {
        }
    };
}

as_its_scalars!(bytemuck::Zeroable);
as_its_scalars!(bytemuck::Pod);
#[cfg(feature = "cust")]
as_its_scalars!(cust_core::DeviceCopy);
#[cfg(feature = "cuda")]
as_its_scalars!(cudarc::driver::DeviceRepr);
#[cfg(feature = "cuda")]
as_its_scalars!(cudarc::driver::ValidAsZeroBits);

//! The marker traits of plain data, for shapes and dual quaternions.
#![allow(unsafe_code)]

use crate::DualQuaternion;
use crate::geometry::*;
use crate::layout::Layout;
use crate::number::Scalar;

macro_rules! mark_shape {
    ($Shape:ident [$($N:ident)?] $($field:ident)+; $Marker:path) => {
        // SAFETY: a shape is `repr(C)` and holds only `T` and packed vectors of it, so has no gap.
        unsafe impl<T: Scalar + $Marker $(, const $N: usize)?> $Marker for $Shape<T $(, $N)?> {}
    };
}

macro_rules! mark_all {
    ($Marker:path) => {
        for_each_shape!(mark_shape, $Marker);

        // SAFETY: two quaternions of one type, one after the other.
        unsafe impl<T: Scalar + $Marker, L: Layout<T, 4>> $Marker for DualQuaternion<T, L> {}
    };
}

mark_all!(bytemuck::Zeroable);
mark_all!(bytemuck::Pod);
#[cfg(feature = "cust")]
mark_all!(cust_core::DeviceCopy);
#[cfg(feature = "cuda")]
mark_all!(cudarc::driver::DeviceRepr);
#[cfg(feature = "cuda")]
mark_all!(cudarc::driver::ValidAsZeroBits);

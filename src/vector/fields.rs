//! `.x`, `.y`, `.z` and `.w`, through `Deref`.
#![allow(unsafe_code)]

use super::Vector;
use crate::layout::Layout;
use crate::number::Scalar;

/// Lets `$Type` be used as `$Fields`, a `repr(C)` struct that names its leading parts in order.
macro_rules! deref_to_fields {
    ([$($generics:tt)*] $Type:ty => $Fields:ty) => {
        #[allow(unsafe_code)]
        impl<$($generics)*> core::ops::Deref for $Type {
            type Target = $Fields;

            #[inline(always)]
            fn deref(&self) -> &$Fields {
                const { assert!($crate::vector::fields::fits::<Self, $Fields>()) };
                // SAFETY: both are `repr(C)`, and the target repeats the leading parts of `Self`.
                unsafe { &*(self as *const Self).cast() }
            }
        }

        #[allow(unsafe_code)]
        impl<$($generics)*> core::ops::DerefMut for $Type {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut $Fields {
                const { assert!($crate::vector::fields::fits::<Self, $Fields>()) };
                // SAFETY: as in `deref`; the target has no padding that a write could leave unset.
                unsafe { &mut *(self as *mut Self).cast() }
            }
        }
    };
}
pub(crate) use deref_to_fields;

pub(crate) const fn fits<Whole, Fields>() -> bool {
    size_of::<Fields>() <= size_of::<Whole>() && align_of::<Fields>() <= align_of::<Whole>()
}

/// The fields of a 2-vector.
#[repr(C)]
#[allow(missing_docs)]
pub struct Xy<T> {
    pub x: T,
    pub y: T,
}

/// The fields of a 3-vector.
#[repr(C)]
#[allow(missing_docs)]
pub struct Xyz<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

/// The fields of a 4-vector or a quaternion.
#[repr(C)]
#[allow(missing_docs)]
pub struct Xyzw<T> {
    pub x: T,
    pub y: T,
    pub z: T,
    pub w: T,
}

deref_to_fields!([T: Scalar, L: Layout<T, 2>] Vector<T, 2, L> => Xy<T>);
deref_to_fields!([T: Scalar, L: Layout<T, 3>] Vector<T, 3, L> => Xyz<T>);
deref_to_fields!([T: Scalar, L: Layout<T, 4>] Vector<T, 4, L> => Xyzw<T>);

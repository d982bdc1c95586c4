//! `.x`, `.y`, `.z` and `.w`, through `Deref`.

use super::Vector;
use super::cast::deref_to_fields;
use crate::layout::Layout;
use crate::number::Scalar;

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

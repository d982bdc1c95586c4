//! `.x_axis` to `.w_axis`, through `Deref`.

use super::Matrix;
use crate::layout::Layout;
use crate::number::Scalar;
use crate::vector::Vector;
use crate::vector::cast::deref_to_fields;

/// The fields of a matrix with two columns.
#[repr(C)]
#[allow(missing_docs)]
pub struct Axes2<V> {
    pub x_axis: V,
    pub y_axis: V,
}

/// The fields of a matrix with three columns.
#[repr(C)]
#[allow(missing_docs)]
pub struct Axes3<V> {
    pub x_axis: V,
    pub y_axis: V,
    pub z_axis: V,
}

/// The fields of a matrix with four columns.
#[repr(C)]
#[allow(missing_docs)]
pub struct Axes4<V> {
    pub x_axis: V,
    pub y_axis: V,
    pub z_axis: V,
    pub w_axis: V,
}

macro_rules! axes {
    ($($C:literal $Axes:ident),+) => {$(
        deref_to_fields!(
            [T: Scalar, const R: usize, L: Layout<T, R>]
            Matrix<T, $C, R, L> => $Axes<Vector<T, R, L>>
        );
    )+};
}
axes!(2 Axes2, 3 Axes3, 4 Axes4);

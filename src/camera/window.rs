//! Window coordinates: pixels from the viewport's lower left, and depth from 0 to 1.

use super::DepthRange;
use crate::layout::SmallLayout;
use crate::matrix::Matrix;
use crate::number::{Mask, Real};
use crate::vector::Vector;

/// Returns the window coordinates of the origin of device coordinates, and of one unit there.
#[inline(always)]
fn placement<T: Real, L: SmallLayout<T>>(
    [x, y, width, height]: [T; 4],
    depth: DepthRange,
) -> [Vector<T, 3, L>; 2] {
    let half = T::from_f64(0.5);
    let (middle, span) = match depth {
        DepthRange::NegativeOneToOne => (half, half),
        DepthRange::ZeroToOne => (T::ZERO, T::ONE),
    };
    let (across, up) = (width * half, height * half);
    [Vector::from_array([x + across, y + up, middle]), Vector::from_array([across, up, span])]
}

#[inline(always)]
pub fn from_device<T: Real, L: SmallLayout<T>>(
    point: Vector<T, 3, L>,
    viewport: [T; 4],
    depth: DepthRange,
) -> Vector<T, 3, L> {
    let [origin, unit] = placement(viewport, depth);
    point * unit + origin
}

#[inline(always)]
pub fn to_device<T: Real, L: SmallLayout<T>>(
    point: Vector<T, 3, L>,
    viewport: [T; 4],
    depth: DepthRange,
) -> Vector<T, 3, L> {
    let [origin, unit] = placement(viewport, depth);
    (point - origin) / unit
}

/// Returns the matrix that stretches a rectangle of the window over all of clip space.
#[inline(always)]
pub fn pick<T: Real, L: SmallLayout<T>>(
    center: Vector<T, 2, L>,
    size: Vector<T, 2, L>,
    viewport: [T; 4],
) -> Matrix<T, 4, 4, L> {
    let [origin, unit] = placement::<T, L>(viewport, DepthRange::ZeroToOne);
    let half_size = (size * T::from_f64(0.5)).extend(T::ONE);
    let mut matrix = Matrix::from_diagonal((unit / half_size).extend(T::ONE));
    matrix[3] = ((origin - center.extend(T::ZERO)) / half_size).extend(T::ONE);
    size.cmpgt(T::ZERO).all().select(matrix, Matrix::IDENTITY)
}

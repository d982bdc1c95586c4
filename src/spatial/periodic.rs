//! Searching across the faces of a periodic box.
//!
//! A periodic grid is an ordinary one, of points that are moved by whole periods into the box around the
//! origin. That move is exact, which one into a box that starts at the origin is not. A query that is
//! within the radius of a face searches again at the opposite face. The period is above twice the
//! radius, so no query is near both faces of an axis, and no point passes the test of two searches.

use crate::batch::Error;
use crate::number::elementary::precision::SignBit;
use crate::number::{Float, Integer, Mask, Real};
use crate::vector::{Vector, build_vector};

pub fn check<T: Float, const N: usize>(period: Vector<T, N>, radius: T) -> Result<(), Error> {
    let bits = |length: T| length.convert::<f64>().to_bits();
    match (0..N).find(|&axis| !period[axis].cmpgt(radius + radius)) {
        Some(axis) => Err(Error::Period { axis, bits: bits(period[axis]), radius: bits(radius) }),
        None => Ok(()),
    }
}

/// Moves a point by whole periods to within half a period of the origin, exactly.
#[inline(always)]
pub fn centred<T: Real, const N: usize>(point: Vector<T, N>, period: Vector<T, N>) -> Vector<T, N> {
    build_vector!(|axis| centred_along(point[axis], period[axis]))
}

#[cfg_attr(optimized, inline(always))]
fn centred_along<T: Real>(x: T, period: T) -> T {
    let rest = x.abs().cmplt(period).keep_or(
        x,
        #[inline(always)]
        move || x % period,
    );
    let is_outside = rest.abs().cmpgt(period * T::from_f64(0.5));
    is_outside.select(rest - period.with_sign_bit(rest), rest)
}

/// One of a query's searches: within the box, or across some of its faces.
#[derive(Clone, Copy)]
pub struct Crossing<T: Real, const N: usize> {
    /// The point in the box whose cells are searched.
    pub around: Vector<T, N>,
    pub is_last: T::Mask,
    /// Zero, or across a face half a period. The query and the points each move by this, towards each
    /// other: near the faces that is exact, and a move of one by a whole period is not.
    shift: Vector<T, N>,
    shifted_query: Vector<T, N>,
    /// Whether the query is less than a period from the origin, so that the way to an image is exact.
    is_close: Vector<T::Mask, N>,
    /// What an image lacks of its point if so, and else of its gap from the query.
    offset: Vector<T, N>,
}

impl<T: Real, const N: usize> Crossing<T, N> {
    /// Returns the search with this number, whose bits say which of the near faces it crosses.
    #[cfg_attr(optimized, inline(always))]
    pub fn new<U: Integer<Mask = T::Mask>>(
        query: Vector<T, N>,
        period: Vector<T, N>,
        radius_squared: T,
        mut number: U,
    ) -> Self {
        let (inside, mut is_last) = (centred(query, period), T::Mask::TRUE);
        let (mut around, mut shift) = (inside, Vector::ZERO);
        for axis in 0..N {
            let opposite = -(period[axis] * T::from_f64(0.5)).with_sign_bit(inside[axis]);
            let to_face = inside[axis] + opposite;
            let is_near = (to_face * to_face).cmple(radius_squared);
            let crosses = is_near & (number & U::ONE).cmpeq(U::ONE);
            number = is_near.select(number.shr_by(1), number);
            is_last = is_last & (crosses | !is_near);
            (around[axis], shift[axis]) =
                crosses.select((opposite, opposite), (inside[axis], T::ZERO));
        }
        let is_close = query.abs().cmplt(period);
        let offset = Vector::select(is_close, inside - query + (shift + shift), -query);
        Self { around, is_last, shift, shifted_query: inside + shift, is_close, offset }
    }

    /// Returns the way from the query to the image of one of the grid's points.
    #[inline(always)]
    pub fn gap(&self, point: Vector<T, N>) -> Vector<T, N> {
        (point - self.shift) - self.shifted_query
    }

    #[inline(always)]
    pub fn image(&self, point: Vector<T, N>) -> Vector<T, N> {
        Vector::select(self.is_close, point, self.gap(point)) - self.offset
    }
}

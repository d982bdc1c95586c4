//! Whether a point is inside a mesh that may have holes.
//!
//! The winding number is the mean, over all directions, of a ray's signed crossings. It is 1 inside a closed
//! surface and 0 outside, and changes smoothly across a hole. Rays in fixed directions sample it. Their counts are
//! integers, so the answer does not depend on the order in which a tree finds the triangles.

use super::tree::probe::{Beside, Point};
use crate::number::{Integer, Mask, Number, Real, Scalar, repeat_while};

const MOST_RAYS: u32 = 64;

/// Returns the direction of a ray. Each four point to the corners of a tetrahedron, and the next four away
/// from them. None lies in a plane that meshes favour.
#[inline(always)]
fn direction<R: Real>(number: Beside<R, u32>) -> Point<R> {
    let whole = |value| Beside::<R, u32>::from_i64(value);
    let (eight, eighth) = (number.shr_by(3), R::from_f64(0.125));
    // Equal steps of height cut a sphere into equal areas. The first is near the diagonal.
    let step: R = ((eight * whole(3) + whole(4)) & whole(7)).cast_into();
    let z = (step + R::from_f64(0.531_7)) * eighth;
    let turn = eight.cast_into::<R>() * R::from_f64(core::f64::consts::GOLDEN_RATIO - 1.0)
        + R::from_f64(0.427_3);
    let tangent = turn - turn.floor();
    let scale = (R::ONE - z * z).sqrt() / (R::ONE + tangent * tangent);
    let (x, y) = ((R::ONE - tangent * tangent) * scale, (tangent + tangent) * scale);
    let signed = {
        #[inline(always)]
        |value: R, bits: Beside<R, u32>| (bits & whole(1)).cmpeq(whole(0)).select(value, -value)
    };
    let (first, second, opposite) = (number, number.shr_by(1), number.shr_by(2));
    Point::new(
        signed(x, first ^ opposite),
        signed(y, second ^ opposite),
        signed(z, first ^ second ^ opposite),
    )
}

/// Tests whether the winding number is beyond a half, or the point on the surface. `crossings` casts a ray from
/// the point, where that is wanted, and gives its signed count and whether it starts on a triangle.
#[inline(always)]
pub fn is_inside<R: Real>(
    is_wanted: R::Mask,
    crossings: impl Fn(Point<R>, R::Mask) -> (Beside<R, i32>, R::Mask),
) -> R::Mask {
    type Count<R> = Beside<R, i32>;
    let whole = |value| Count::<R>::from_i64(value);
    // Twice the distance of the total from that of a winding number of a half.
    let margin = |rays: Count<R>, total: Count<R>| {
        (total.max_fast(whole(0) - total) * whole(2) - rays).min_fast(whole(MOST_RAYS.into()))
    };
    let is_open = {
        #[inline(always)]
        |(rays, total, touches): (Count<R>, Count<R>, R::Mask)| {
            // Two standard deviations decide, so four rays that agree do.
            let is_clear = (margin(rays, total) * margin(rays, total)).cmpge(rays * whole(4));
            let is_due = rays.cmpgt(whole(0)) & (rays & whole(3)).cmpeq(whole(0));
            is_wanted & !touches & !(is_clear & is_due)
        }
    };
    let (rays, total, touches) = repeat_while(
        MOST_RAYS,
        (Scalar::ZERO, Scalar::ZERO, R::Mask::FALSE),
        is_open,
        #[inline(always)]
        |state @ (rays, total, _)| {
            let (count, touches) = crossings(direction::<R>(rays.cast_into()), is_open(state));
            (rays + whole(1), total + count, touches)
        },
    );
    touches | margin(rays, total).cmpgt(whole(0))
}

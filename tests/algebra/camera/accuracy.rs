//! Views and projections, one element at a time, against exact arithmetic.

use alinea::camera::{ClipSpace, DepthRange, Handedness, model};
use alinea::{Affine, Matrix};
use alinea_exact::{Exact, Exacts, Square};

use support::accuracy::Width;
use support::{for_each_width, properties};

/// The rotation from the world to a left-handed camera.
fn view(direction: Exacts<3>, up: Exacts<3>) -> Square<3> {
    let (z, x) = (direction.unit(), up.cross(direction).unit());
    // Within a few ulp of parallel, any other `up` may stand in.
    let clear = up.unit().cross(z).length() > Exact::from(1e-6);
    Square([if clear { x } else { x / 0.0 }, z.cross(x), z]).transpose()
}

fn views<T: Width>() {
    properties! {
        draw;
        4, given [direction, up] = draw.points(),
            Matrix::<T, 3, 3>::look_to(direction, up, Handedness::Left) => view(direction, up);
        4, given [eye, center, up] = draw.points(), Affine::<T, 3>::look_at(eye, center, up, Handedness::Right) => {
            (view(eye - center, up), -(view(eye - center, up) * eye))
        };
        6, given [eye, center, up, forward, top] = draw.points(), {
            model::look_at_mat3(eye, center, up, forward, top)
        } => view(center - eye, up).transpose() * view(forward, top);
    }
}

/// Returns `(a, b)` such that `a + b * x` takes `low` to `bottom`, and `high` to 1.
fn onto(bottom: f64, low: Exact, high: Exact) -> (Exact, Exact) {
    ((high * bottom - low) / (high - low), Exact::from(1.0 - bottom) / (high - low))
}

fn depth(bottom: f64, near: Exact, far: Exact) -> (Exact, Exact) {
    onto(bottom, Exact::ONE / near, Exact::ONE / far)
}

fn projections<T: Width>() {
    for (range, bottom) in [(DepthRange::ZeroToOne, 0.0), (DepthRange::NegativeOneToOne, -1.0)] {
        let clip = ClipSpace { depth: range, ..ClipSpace::OPENGL.left_handed() };
        properties! {
            draw;
            3, given (fov, aspect) = (T::from_f64(3.1 * draw.little() * 2.0), draw.tame(2).length()), {
                let m = Matrix::<T, 4, 4>::perspective_infinite(fov, aspect, T::ONE, clip);
                (m[0].x, m[1].y)
            } => {
                let (sin, cos) = (fov / 2.0).sin_cos();
                (cos / sin / aspect, cos / sin)
            };
            3, given (near, far) = (draw.length(), draw.length()), {
                let m = Matrix::<T, 4, 4>::perspective(T::ONE, T::ONE, near, far, clip);
                (m[2].z, m[3].z)
            } => depth(bottom, near, far);
            3, given (left, right, near) = (draw.number(), draw.number(), draw.length()), {
                let m = Matrix::<T, 4, 4>::frustum(left, right, right, left, near, T::INFINITY, clip);
                [(m[2].x, m[0].x), (m[2].y, m[1].y)]
            } => [onto(-1.0, left / near, right / near), onto(-1.0, right / near, left / near)];
            3, given (low, high) = (draw.number(), draw.number()), {
                let m = Matrix::<T, 4, 4>::orthographic(low, high, high, low, low, high, clip);
                [0, 1, 2].map(|i| (m[3][i], m[i][i]))
            } => [onto(-1.0, low, high), onto(-1.0, high, low), onto(bottom, low, high)];
        }
    }
}

for_each_width!(views, projections);

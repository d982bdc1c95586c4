//! Products of matrices, affine transforms and vectors, against exact arithmetic.

use alinea::Affine;
use alinea_exact::Exact;

use support::accuracy::{Draw, Width};
use support::reference::{quat, xyz};
use support::{for_each_width, properties};

fn affine<T: Width, const N: usize>(draw: &mut Draw<T>) -> Affine<T, N> {
    Affine { matrix: draw.matrix(), translation: draw.vector() }
}

fn products<T: Width>() {
    properties! {
        draw, Elements;
        2, given (m, v) = (draw.tame(2).matrix::<4>(), draw.vector::<4>()), (m * v, v * m) => (m * v, m.transpose() * v);
        2, given (a, b) = (draw.tame(2).matrix::<3>(), draw.matrix::<3>()), a * b => a * b;
        2, given (a, b) = (affine::<T, 3>(draw.tame(2)), affine::<T, 3>(draw)), a * b => (a.0 * b.0, a.0 * b.1 + a.1);
        2, given (a, v) = (affine::<T, 2>(draw.tame(2)), draw.vector()),
            (a.transform_point2(v), a.transform_vector2(v)) => (a.0 * v + a.1, a.0 * v);
        2, given (m, v) = (draw.tame(2).matrix::<4>(), draw.vector()),
            (m.transform_point3(v), m.transform_vector3(v)) => (xyz(m * quat(v, Exact::ONE)), xyz(m * quat(v, Exact::ZERO)));
    }
    properties! {
        draw;
        3, given (m, v) = {
            let point = draw.vector();
            (draw.tame(5).matrix::<4>(), point)
        }, m.project_point3(v) => xyz(m * quat(v, Exact::ONE)) / (m * quat(v, Exact::ONE))[3];
    }
}

for_each_width!(products);

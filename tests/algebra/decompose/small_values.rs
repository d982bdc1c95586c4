//! Decompositions of matrices whose parts differ widely in scale. A product of the factors hides
//! the small parts, so these compare the factors themselves.

use std::array::from_fn;

use alinea::{Matrix, Vector};
use alinea_exact::{Exact, Exacts, Square};

use support::accuracy::{Argument, Draw, Width, two_to_the};
use support::{for_each_width, properties};

/// Returns the singular values in descending order, and the nearest rotation, by Jacobi's method.
fn values_and_rotation<const N: usize>(matrix: Square<N>) -> ([Exact; N], Square<N>) {
    let (mut u, mut v, mut settled) = (matrix.0, Square::<N>::identity().0, false);
    while !std::mem::replace(&mut settled, true) {
        for (p, q) in (0..N).flat_map(|p| (0..p).map(move |q| (p, q))) {
            let (first, second, coupling) = (u[p].dot(u[p]), u[q].dot(u[q]), u[p].dot(u[q]));
            if coupling * coupling > (first * second).ldexp(-200) {
                let gap = (first - second) / (coupling * 2.0);
                let tan = Exact::ONE / (gap.abs() + (gap * gap + Exact::ONE).sqrt());
                let tan = if gap < Exact::ZERO { -tan } else { tan };
                let cos = Exact::ONE / (tan * tan + Exact::ONE).sqrt();
                for m in [&mut u, &mut v] {
                    (m[p], m[q]) = ((m[p] + m[q] * tan) * cos, (m[q] - m[p] * tan) * cos);
                }
                settled = false;
            }
        }
    }
    let mut values = u.map(Exacts::length);
    let mut units = Square(u.map(Exacts::unit));
    if units.inverse_and_determinant().1 < Exact::ZERO {
        let weakest = (0..N).fold(0, |best, c| if values[c] < values[best] { c } else { best });
        units.0[weakest] = units.0[weakest] * -Exact::ONE;
    }
    values.sort_by(|a, b| b.partial_cmp(a).unwrap());
    (values, units * Square(v).transpose())
}

/// Returns powers of two up to `1 / parts` of the range. Neighbours are often alike.
fn scales<T: Width, const N: usize>(draw: &mut Draw<T>, parts: i32) -> [f64; N] {
    let reach = (T::MAX_EXPONENT / parts - 8) >> draw.random.u8(..3);
    let mut exponent = draw.random.i32(-reach..=reach);
    let mut scales = from_fn(|_| {
        if draw.random.u8(..3) > 0 {
            exponent = draw.random.i32(-reach..=reach);
        }
        two_to_the(exponent)
    });
    draw.random.shuffle(&mut scales);
    scales
}

/// Returns a well-conditioned matrix, which may mirror, with each column scaled.
fn uneven_columns<T: Width, const N: usize>(draw: &mut Draw<T>) -> Matrix<T, N, N> {
    let (scales, shift) = (scales::<T, N>(draw, 1), draw.random.usize(..N));
    Matrix::from_fn(|c, r| {
        let dominant = f64::from((c + shift) % N == r) * [1.0, -1.0][draw.random.usize(..2)];
        T::from_f64((dominant * N as f64 + draw.uniform(-1.0, 1.0)) * scales[c])
    })
}

/// Returns a well-conditioned positive definite matrix, with rows and columns scaled alike.
fn uneven_symmetric<T: Width, const N: usize>(draw: &mut Draw<T>) -> Matrix<T, N, N> {
    let scales = scales::<T, N>(draw, 2);
    let any = Matrix::<T, N, N>::from_fn(|c, r| {
        T::from_f64(
            (f64::from(c == r) * 2.0 * N as f64 + draw.uniform(-1.0, 1.0)) * scales[c] * scales[r],
        )
    });
    any + any.transpose()
}

fn in_any_size<T: Width, const N: usize>() {
    let apart = |values: Vector<T, N>| values.to_array();
    properties! {
        draw;
        8, given m = uneven_columns::<T, N>(draw), (apart(m.svd().1), m.polar().0) => values_and_rotation(m);
        8, given m = uneven_columns::<T, N>(draw).transpose(), m.polar().0 => values_and_rotation(m).1;
    }
    properties! {
        draw, Elements;
        8, given m = uneven_symmetric::<T, N>(draw), {
            let mut values = apart(m.symmetric_eigen().0).exact();
            values.reverse();
            values
        } => values_and_rotation(m).0;
    }
}

fn small_parts_keep_their_digits<T: Width>() {
    in_any_size::<T, 2>();
    in_any_size::<T, 3>();
    in_any_size::<T, 4>();
}

for_each_width!(small_parts_keep_their_digits);

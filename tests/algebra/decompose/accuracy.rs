//! Decompositions: the factors have their form, and their exact product is the matrix.

use alinea::{Matrix, Vector};
use alinea_exact::{Exact, Square};

use support::accuracy::{Argument, Draw, Format, Width, assert_no_faults, cases};
use support::for_each_width;

fn diagonal<T: Width, const N: usize>(values: Vector<T, N>) -> Square<N> {
    Matrix::<T, N, N>::from_diagonal(values).exact()
}

fn faults<T: Width, const N: usize>() -> Vec<String> {
    let Format { epsilon, least, max } = Format::of::<T>();
    let allowed = epsilon * (3 * N + 4) as f64;
    let is_orthogonal =
        |q: Square<N>| (q.transpose() * q - Square::identity()).largest() <= allowed;
    let is_rotation =
        |q: Square<N>| is_orthogonal(q) && q.inverse_and_determinant().1 > Exact::ZERO;
    let faults = (0..cases() * 2 / N).flat_map(|case| {
        let matrix = Draw::<T>::new(case).matrix::<N>();
        let symmetric = Matrix::<T, N, N>::from_fn(|c, r| matrix[c.min(r)][c.max(r)]);
        let size =
            |m: Square<N>| m.0.iter().map(|column| column.dot(*column)).sum::<Exact>().sqrt();
        // A value may be out of range if the matrix's norm is.
        let rebuilds = |product: Square<N>, m: Square<N>| {
            let error = (product - m).largest();
            error <= size(m) * allowed + least * N as f64 || error.is_undefined() && size(m) > max
        };
        let whole = matrix.exact();
        let ((q, r), (u, values, v), (rotation, stretch)) =
            (matrix.qr(), matrix.svd(), matrix.polar());
        let (roots, vectors) = symmetric.symmetric_eigen();
        let is_upper =
            (0..N).all(|c| r[c][c] >= T::ZERO && (c + 1..N).all(|row| r[c][row] == T::ZERO));
        let eighth = (matrix * T::from_f64(0.125)).polar().1.exact();
        let is_symmetric = stretch == stretch.transpose();
        let [q, r, u, v, rotation, stretch, vectors] =
            [q, r, u, v, rotation, stretch, vectors].exact();
        let stretch_fits = stretch.largest() < max || eighth.largest() * 8.1 > max;
        let holds = [
            ("qr", is_orthogonal(q) && is_upper && rebuilds(q * r, whole)),
            (
                "svd",
                is_orthogonal(u)
                    && is_rotation(v)
                    && (-values).as_array().is_sorted()
                    && values[N - 1] >= T::ZERO
                    && rebuilds(u * diagonal(values) * v.transpose(), whole),
            ),
            (
                "polar",
                is_rotation(rotation)
                    && is_symmetric
                    && stretch_fits
                    && rebuilds(rotation * stretch, whole),
            ),
            (
                "eigen",
                is_rotation(vectors)
                    && roots.as_array().is_sorted()
                    && rebuilds(vectors * diagonal(roots) * vectors.transpose(), symmetric.exact()),
            ),
        ];
        let broken = holds.into_iter().filter(|(_, holds)| !holds);
        broken.map(move |(name, _)| format!("case {case}: `{name}` of {matrix:?}"))
    });
    faults.take(3).collect()
}

fn factors_rebuild_the_matrix<T: Width>() {
    assert_no_faults(
        [faults::<T, 2>(), faults::<T, 3>(), faults::<T, 4>(), faults::<T, 6>()].concat(),
    );
}

for_each_width!(factors_rebuild_the_matrix);

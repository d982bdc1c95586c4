//! `symmetric_eigen`, `svd`, `polar` and `qr`, with repeated, clustered or vanishing values.

use alinea::{DMat3, DVec3, Float, Matrix, Vector};
use fastrand::Rng;

use support::values::{epsilon, rotation, scales, vector};
use support::{assert_within, in_both_widths};

/// Returns three values, of which any may be zero, equal, nearly equal or far smaller.
fn spectrum<T: Float>(random: &mut Rng) -> DVec3 {
    let first = 0.5 + random.f64() / 2.0;
    let mut next = |previous: f64| {
        let small = epsilon::<T>().powf(random.f64() * 3.0);
        [0.0, previous, previous * (1.0 - small), previous * small, random.f64()][random.usize(..5)]
    };
    let second = next(first);
    DVec3::new(first, second, next(second))
}

fn sorted(values: DVec3) -> DVec3 {
    let mut values = values.to_array();
    values.sort_by(f64::total_cmp);
    values.into()
}

fn assert_orthogonal<T: Float, const N: usize>(matrix: Matrix<T, N, N>) {
    let wide = matrix.cast::<f64>();
    assert_within!(wide.transpose() * wide, Matrix::<f64, N, N>::IDENTITY, 4 * N);
}

fn assert_rotation<T: Float, const N: usize>(matrix: Matrix<T, N, N>) {
    assert_orthogonal(matrix);
    assert!(matrix.determinant() > T::ZERO);
}

fn repeated_eigenvalues_are_found<T: Float>(random: &mut Rng) {
    for _ in 0..1500 {
        let expected = spectrum::<T>(random).copysign(vector::<f64, 3>(random) + 0.7);
        let axes = DMat3::from_quat(rotation(random));
        let matrix = (axes.mul_diagonal_scale(expected) * axes.transpose()).map(T::from_f64);
        let scale = scales::<T>()[random.usize(1..7)];
        let (values, vectors) = (matrix * scale).symmetric_eigen();
        assert_within!(values / scale, sorted(expected), 10, matrix);
        assert_rotation(vectors);
        assert_within!(matrix * vectors, vectors.mul_diagonal_scale(values / scale), 6, matrix);
    }
}

fn repeated_singular_values_are_found<T: Float>(random: &mut Rng) {
    for _ in 0..1500 {
        let (expected, mirror) = (spectrum::<T>(random), if random.bool() { 1.0 } else { -1.0 });
        let [left, right] = [(); 2].map(|()| DMat3::from_quat(rotation(random)));
        let matrix = (left.mul_diagonal_scale(expected * mirror) * right).map(T::from_f64);
        let scale = scales::<T>()[random.usize(1..7)];
        let (u, values, v) = (matrix * scale).svd();
        assert_within!(values / scale, sorted(expected).zyx(), 10, matrix);
        assert!(values.x >= values.y && values.y >= values.z && values.z >= T::ZERO);
        assert_orthogonal(u);
        assert_rotation(v);
        assert_within!(u.mul_diagonal_scale(values / scale) * v.transpose(), matrix, 8);

        let (turn, stretch) = matrix.polar();
        assert_rotation(turn);
        assert_eq!(stretch, stretch.transpose());
        assert_within!(turn * stretch, matrix, 12);
    }
}

/// Small whole numbers give exact zeros, equal columns and ties, and stay exact as subnormals.
fn whole_numbers_factor<T: Float, const N: usize>(random: &mut Rng) {
    for round in 0..1200 / (N * N) {
        let mut m = Matrix::<T, N, N>::from_fn(|_, _| T::from_i64(random.i64(-1..=1)));
        match round % 4 {
            0 => m = Matrix::from_fn(|c, r| m[0][c] * m[1][r]),
            1 => m[random.usize(..N)] = m[random.usize(..N)],
            _ => {}
        }
        let (subnormal, allowed) = (scales::<T>()[0], 4 * N * N);
        let (u, values, v) = m.signed_svd();
        assert_within!(u.mul_diagonal_scale(values) * v.transpose(), m, allowed);
        assert_eq!((m * subnormal).signed_svd().0, u);

        let symmetric = m + m.transpose();
        let (values, vectors) = symmetric.symmetric_eigen();
        assert_within!(
            vectors.mul_diagonal_scale(values) * vectors.transpose(),
            symmetric,
            allowed
        );
        assert!(values.to_array().is_sorted());
        assert_eq!((symmetric * subnormal).symmetric_eigen().1, vectors);

        let (q, r) = m.qr();
        assert_within!(q * r, m, allowed);
        assert!((0..N).all(|c| r[c][c] >= T::ZERO && (c + 1..N).all(|row| r[c][row] == T::ZERO)));
        assert_eq!((m * subnormal).orthonormalize(), q);
        [u, v, vectors].into_iter().for_each(assert_rotation);
        assert_orthogonal(q);
    }
}

fn every_size_factors<T: Float>(random: &mut Rng) {
    whole_numbers_factor::<T, 2>(random);
    whole_numbers_factor::<T, 3>(random);
    whole_numbers_factor::<T, 6>(random);
}

fn what_is_not_finite_gives_nan<T: Float>(_: &mut Rng) {
    for (index, bad) in (0..9).flat_map(|index| [(index, T::NAN), (index, T::INFINITY)]) {
        let mut m = Matrix::<T, 3, 3>::IDENTITY;
        m[index / 3][index % 3] = bad;
        for vector in
            [m.symmetric_eigen().0, m.svd().1, m.polar().0[0], m.qr().0[0], m.solve(Vector::X)]
        {
            assert!(vector.is_nan_mask().all(), "{m:?}");
        }
        assert_eq!(Matrix::<T, 3, 3>::IDENTITY.try_solve(m[index / 3]), None);
    }
}

in_both_widths!(
    repeated_eigenvalues_are_found,
    repeated_singular_values_are_found,
    every_size_factors,
    what_is_not_finite_gives_nan
);

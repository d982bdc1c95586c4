//! Linear systems of every size and scale.

use alinea::{Float, Matrix, Vector};
use fastrand::Rng;

use support::values::{matrix, scales, two_to_the, vector};
use support::{assert_within, in_both_widths};

fn systems_solve<T: Float, const N: usize>(random: &mut Rng) {
    for _ in 0..40 {
        let mut columns =
            *(matrix::<T, N, N>(random) + Matrix::<T, N, N>::IDENTITY * T::from_f64(9.0)).columns();
        random.shuffle(&mut columns);
        let (mut m, x) = (Matrix::from_columns(columns), vector::<T, N>(random));
        let reach = T::MAX_EXPONENT * 3 / 4;
        let sizes = Vector::<T, N>::from_fn(|_| two_to_the(random.i32(-reach..reach)));
        let by_columns = m.mul_diagonal_scale(sizes);
        assert_within!(by_columns.solve(m * x) * sizes, x, 8);
        assert_within!((Matrix::from_diagonal(sizes) * m).solve(m * x * sizes), x, 8, m, sizes);
        assert_eq!(m.solve(Vector::ZERO), Vector::ZERO);

        let (copy, original) = (random.usize(1..N), 0);
        m[copy] = m[original] * T::from_f64(-2.0);
        assert_eq!((m.try_solve(x), m.transpose().try_solve(x)), (None, None), "{m:?}");
    }
    let subnormal = Matrix::<T, N, N>::IDENTITY * scales::<T>()[0];
    assert_eq!(subnormal.try_solve(subnormal[1]), Some(Vector::Y));
    assert_eq!(subnormal.try_solve(Vector::ONE), None);
}

fn systems_of_every_size_and_scale_solve<T: Float>(random: &mut Rng) {
    // The largest row's tiny element makes a poor pivot once its column is scaled up.
    let (huge, x) = (T::EPSILON.powi(-3), vector::<T, 2>(random));
    let lopsided = Matrix::<T, 2, 2>::from_rows_array(&[huge * T::EPSILON, huge, T::ONE, -x.x]);
    assert_within!(lopsided.solve(lopsided * x), x, 4);
    systems_solve::<T, 2>(random);
    systems_solve::<T, 3>(random);
    systems_solve::<T, 4>(random);
    systems_solve::<T, 9>(random);
}

in_both_widths!(systems_of_every_size_and_scale_solve);

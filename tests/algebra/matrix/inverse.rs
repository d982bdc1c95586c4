//! Inverses and determinants of ordinary, badly scaled, singular and non-finite matrices.

use alinea::{Float, Layout, Matrix, Packed, SmallLayout, Vector};
use fastrand::Rng;

use support::any_layout::{
    epsilons, least_exponent, matrix, regular, rotation, two_to_the, vector,
};
use support::{assert_near, bits, for_each_float_and_layout};

/// Makes tests of each `fn name<T, N, L>(random)` for every size, float and layout.
macro_rules! for_each_size {
    ($($name:ident),+ $(,)?) => {
        mod sizes {
            use super::*;
            $(
                fn $name<T: Float, L: SmallLayout<T>>() {
                    let random = &mut Rng::with_seed(3);
                    for _ in 0..150 {
                        super::$name::<T, 2, L>(random);
                        super::$name::<T, 3, L>(random);
                        super::$name::<T, 4, L>(random);
                    }
                    for _ in 0..20 {
                        super::$name::<T, 6, Packed>(random);
                        super::$name::<T, 9, Packed>(random);
                    }
                }
                for_each_float_and_layout!($name);
            )+
        }
    };
}
for_each_size!(
    inverse_undoes_the_matrix,
    determinant_is_that_of_the_factors,
    tiny_and_huge_matrices_invert,
    scaled_columns_invert,
    scaled_rows_invert,
    scaled_sparse_matrices_invert,
    dependent_columns_have_no_inverse,
    nearly_dependent_columns_invert,
    non_finite_matrices_have_no_inverse,
);

fn elements<T: Float, const N: usize, L: Layout<T, N>>(m: Matrix<T, N, N, L>) -> [[u64; N]; N] {
    m.to_cols_array_2d().map(|column| column.map(bits))
}

#[track_caller]
fn assert_no_inverse<T: Float, const N: usize, L: Layout<T, N>>(m: Matrix<T, N, N, L>) {
    assert_eq!(m.try_inverse(), None, "{m:?}");
    assert_eq!(elements(m.inverse()), [[bits(T::NAN); N]; N]);
}

fn inverse_undoes_the_matrix<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) {
    let m: Matrix<T, N, N, L> = regular(random);
    assert_near!(m * m.inverse(), Matrix::IDENTITY, epsilons(8));
    assert_near!(m.inverse() * m, Matrix::IDENTITY, epsilons(8));
    assert_eq!(m.try_inverse(), Some(m.inverse()));
    assert_eq!(elements(m.inverse_fast()), elements(m.inverse()));
}

fn determinant_is_that_of_the_factors<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) {
    let diagonal = Vector::<T, N, L>::from_fn(|_| T::from_i64([-3, -2, 2, 3][random.usize(..4)]));
    let noise: Matrix<T, N, N, L> = matrix(random);
    let half = |keep: fn(&usize, &usize) -> bool| {
        Matrix::<T, N, N, L>::from_fn(|c, r| if keep(&c, &r) { noise[c][r] } else { T::ZERO })
    };
    let mut m =
        (half(usize::lt) + Matrix::IDENTITY) * (half(usize::gt) + Matrix::from_diagonal(diagonal));
    let expected = diagonal.element_product();
    assert!((m.determinant() / expected - T::ONE).abs() < epsilons(64), "{m:?}");
    (m[0], m[N - 1]) = (m[N - 1], m[0]);
    assert!((m.determinant() / expected + T::ONE).abs() < epsilons(64), "{m:?}");
}

fn tiny_and_huge_matrices_invert<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) {
    let m: Matrix<T, N, N, L> = regular(random);
    let scale: T = two_to_the(random.i32(4 - T::MAX_EXPONENT..T::MAX_EXPONENT - 4));
    assert_near!((m * scale).inverse() * scale, m.inverse(), epsilons(4));
    // This one's inverse is out of range.
    assert_no_inverse(Matrix::<T, N, N, L>::IDENTITY * two_to_the::<T>(least_exponent::<T>()));
}

/// Returns a diagonal matrix of powers of two from all over the range.
fn scales<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) -> Matrix<T, N, N, L> {
    let reach = random.i32(1..T::MAX_EXPONENT - 8);
    Matrix::from_diagonal(Vector::from_fn(|_| two_to_the(random.i32(-reach..=reach))))
}

fn scaled_columns_invert<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) {
    let (m, scales) = (regular::<T, N, L>(random), scales::<T, N, L>(random));
    assert_near!(scales * (m * scales).inverse(), m.inverse(), epsilons(16));
}

fn scaled_rows_invert<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) {
    let (m, scales) = (regular::<T, N, L>(random), scales::<T, N, L>(random));
    assert_near!((scales * m).inverse() * scales, m.inverse(), epsilons(16));
}

fn scaled_sparse_matrices_invert<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) {
    // Zeros hide a row's scale from the columns that it skips.
    let shift = random.usize(..N);
    let m = Matrix::<T, N, N, L>::from_fn(|c, r| match random.u8(..2) {
        _ if (c + shift) % N == r => T::from_i64(N as i64),
        0 => T::ZERO,
        _ => T::from_f64(random.f64() * 2.0 - 1.0),
    });
    let [left, right] = [(); 2].map(|()| {
        Matrix::<T, N, N, L>::from_diagonal(Vector::from_fn(|_| two_to_the(random.i32(-50..=50))))
    });
    assert_near!(right * (left * m * right).inverse() * left, m.inverse(), epsilons(16));
}

fn dependent_columns_have_no_inverse<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) {
    // Small whole numbers make a product of exactly this rank.
    let rank = random.usize(..N);
    let mut whole = |columns: usize| {
        Matrix::<T, N, N, L>::from_fn(|c, _| {
            T::from_i64(random.i64(-9..=9) * i64::from(c < columns))
        })
    };
    let singular = whole(rank) * whole(N);
    assert_no_inverse(singular);
    assert_no_inverse(
        singular * two_to_the::<T>(random.i32(-T::MAX_EXPONENT..T::MAX_EXPONENT - 12)),
    );

    let mut repeated: Matrix<T, N, N, L> = matrix(random);
    repeated[random.usize(1..N)] = repeated[0];
    assert_no_inverse(repeated);
    assert_no_inverse(repeated.transpose());
}

fn nearly_dependent_columns_invert<T: Float, const N: usize, L: Layout<T, N>>(random: &mut Rng) {
    // Every column leans towards the first, which is where cofactors cancel.
    let base: Matrix<T, N, N, L> = regular(random);
    let gap: T = two_to_the(-random.i32(1..T::FRACTION_BITS as i32 - 10));
    let m = Matrix::<T, N, N, L>::from_fn(|c, r| base[0][r] + base[c][r] * gap);
    let inverse = m.try_inverse().unwrap_or_else(|| panic!("{m:?} has an inverse"));
    // The documented cancellation up to which cofactors are used.
    let cancellation: T = two_to_the(if size_of::<T>() == 4 { 16 } else { 35 });
    let tolerance = (epsilons::<T>(16) / gap).max(epsilons::<T>(1) * cancellation);
    // A step of Newton's method gives the error of the inverse, whose elements are near 1 / gap.
    let error = inverse * (m * inverse - Matrix::IDENTITY);
    assert_near!(error * gap, Matrix::ZERO, tolerance);
}

fn non_finite_matrices_have_no_inverse<T: Float, const N: usize, L: Layout<T, N>>(
    random: &mut Rng,
) {
    let mut m: Matrix<T, N, N, L> = if random.bool() { regular(random) } else { Matrix::IDENTITY };
    m[random.usize(..N)][random.usize(..N)] =
        [T::NAN, T::INFINITY, T::NEG_INFINITY][random.usize(..3)];
    assert_no_inverse(m);
}

fn far_translations_invert<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(4);
    for power in 0..T::MAX_EXPONENT - 4 {
        let (turn, distance): (_, T) = (rotation::<T, L>(random), two_to_the(power));
        let offset: Vector<T, 3, L> = vector(random);
        let m = Matrix::<T, 4, 4, L>::from_rotation_translation(turn, offset * distance);
        let mut inverse = m.inverse();
        inverse[3] = (inverse[3].truncate() / distance).extend(inverse[3].w);
        let back = turn.conjugate();
        let expected = Matrix::<T, 4, 4, L>::from_rotation_translation(back, -(back * offset));
        assert_near!(inverse, expected, epsilons(16));
    }
}

for_each_float_and_layout!(far_translations_invert);

//! `inverse`, `determinant` and `solve`: within 4ε times the condition number, at every size.

use std::array::from_fn;

use alinea::camera::ClipSpace;
use alinea::number::Lanes;
use alinea::{Matrix, Vector};
use alinea_exact::{Exact, Exacts, Square};

use support::accuracy::{Argument, Draw, Format, Width, assert_no_faults, cases, two_to_the};
use support::reference::xyz;
use support::{for_each_width, properties};

type Doubles<const N: usize> = Matrix<f64, N, N>;

/// Returns the largest singular value, from below.
fn norm<const N: usize>(matrix: Square<N>) -> Exact {
    let size = matrix.largest().exponent();
    let m = Doubles::<N>::from_fn(|c, r| matrix.0[c][r].ldexp(-size).to_f64());
    let start = Vector::<f64, N>::from_fn(|i| (i as f64 + 0.7).sin());
    let direction = (0..8).fold(start, |v, _| ((m * v) * m).normalize());
    let by_columns = m.columns().iter().fold(0.0, |largest, column| column.length().max(largest));
    Exact::from((m * direction).length().max(by_columns)).ldexp(size)
}

fn dense<T: Width, const N: usize>(draw: &mut Draw<T>) -> Doubles<N> {
    Matrix::from_fn(|_, _| draw.uniform(-1.0, 1.0))
}

/// Returns a matrix with one element near 1 in each row and column, and a few that are `other`.
fn sparse<T: Width, const N: usize>(
    draw: &mut Draw<T>,
    other: fn(&mut Draw<T>) -> f64,
) -> Doubles<N> {
    let mut rows: [usize; N] = from_fn(|r| r);
    draw.random.shuffle(&mut rows);
    let one_in = draw.random.usize(2..=N + 1);
    Matrix::from_fn(|c, r| match draw.random.usize(..one_in) {
        _ if rows[c] == r => draw.uniform(0.2, 1.0),
        0 => other(draw),
        _ => 0.0,
    })
}

fn maybe_tiny<T: Width>(draw: &mut Draw<T>) -> f64 {
    let power = draw.random.i32(-T::MAX_EXPONENT..0) * i32::from(draw.random.u8(..3) == 0);
    draw.uniform(-1.0, 1.0) * two_to_the(power)
}

fn awkward<T: Width, const N: usize>(draw: &mut Draw<T>, kind: usize) -> Matrix<T, N, N> {
    let (a, b, little) = (dense::<T, N>(draw), dense::<T, N>(draw), draw.little());
    let matrix = match kind % 8 {
        0 => return draw.matrix(),
        1 => a,
        2 => a.qr().0,
        // Any set of singular values is small, by a little or by a lot.
        3 | 4 => {
            let small = if kind % 8 == 3 { little } else { draw.uniform(0.01, 0.3) };
            let values =
                Vector::from_fn(|i| if i > 0 && draw.random.u8(..4) > 0 { small } else { 1.0 });
            a.qr().0.mul_diagonal_scale(values) * b.qr().0
        }
        5 => Matrix::from_fn(|c, r| 1.0 + a[c][r] * little.sqrt()),
        6 => sparse(draw, maybe_tiny),
        // An affine transform with a long translation, and columns that lean together.
        _ => Matrix::from_fn(|c, r| match (c == N - 1, r == N - 1) {
            (last, true) => f64::from(last),
            (true, false) => a[c][r] / little,
            (false, false) => a[0][r] + a[c][r] * b[0][0],
        }),
    };
    let scale = if draw.random.bool() { 0 } else { draw.scale / draw.random.i32(1..=N as i32) };
    (matrix * two_to_the(scale)).map(T::from_f64)
}

fn are_as_good_as_pivoting<T: Width, const N: usize>() -> Vec<String> {
    let (Format { epsilon, least, max }, mut judged) = (Format::of::<T>(), 0);
    let faults = (0..cases() * 8 / N).filter_map(|case| {
        let draw = &mut Draw::<T>::new(case / 8);
        draw.random.seed(case as u64);
        let (matrix, right) = (awkward::<T, N>(draw, case), draw.vector::<N>());
        let (inverse, determinant) = matrix.exact().inverse_and_determinant();
        if inverse.largest().is_undefined() {
            return None;
        }
        let bound = norm(matrix.exact()) * norm(inverse) * epsilon * 4.0;
        if bound > Exact::ONE {
            return None;
        }
        judged += 1;
        let share = |error: Exact, size: Exact| {
            let fits = size * (bound + 1.0) < max;
            if fits { (error / (size * bound + least)).to_f64() } else { 0.0 }
        };
        let solution = inverse * right.exact();
        let shares = [
            share((matrix.inverse().exact() - inverse).largest(), inverse.largest()),
            share((matrix.determinant().into() - determinant).abs(), determinant.abs()),
            share((matrix.solve(right).exact() - solution).largest(), solution.largest()),
        ];
        (!shares.iter().all(|&share| share <= 1.0))
            .then(|| format!("case {case}: {shares:?} of the bound, for {matrix:?} and {right:?}"))
    });
    let faults = faults.collect();
    assert!(judged > cases() * 4 / N, "only {judged} matrices are regular");
    faults
}

/// Scaling rows and columns by powers of two only scales the answers.
fn ignore_scaling<T: Width, const N: usize>() -> Vec<String> {
    let Format { epsilon, .. } = Format::of::<T>();
    let faults = (0..cases() * 2 / N).filter_map(|case| {
        let draw = &mut Draw::<T>::new(case);
        let reach = draw.random.i32(1..T::MAX_EXPONENT / 2 - 12);
        let [rows, columns]: [[i32; N]; 2] =
            [(); 2].map(|()| from_fn(|_| draw.random.i32(-reach..=reach)));
        let plain = if case % 3 == 0 { dense::<T, N>(draw) } else { sparse(draw, maybe_tiny) };
        let matrix = Matrix::<T, N, N>::from_fn(|c, r| {
            T::from_f64(plain[c][r] * two_to_the(rows[r] + columns[c]))
        });
        let right =
            Vector::<T, N>::from_fn(|r| T::from_f64(draw.uniform(-1.0, 1.0) * two_to_the(rows[r])));

        let unscaled = Square::<N>::from_fn(|c, r| {
            matrix.exact().0[c][r].ldexp(-i64::from(rows[r] + columns[c]))
        });
        let (inverse, determinant) = unscaled.inverse_and_determinant();
        let bound = norm(unscaled) * norm(inverse) * epsilon * 4.0;
        let solution = inverse * Exacts(from_fn(|r| right.exact()[r].ldexp(-i64::from(rows[r]))));
        let (found, solved) = (matrix.inverse().exact(), matrix.solve(right).exact());
        let found = Square::from_fn(|c, r| found.0[c][r].ldexp(i64::from(rows[c] + columns[r])));
        let solved = Exacts(from_fn(|c| solved[c].ldexp(columns[c].into())));
        let determinant =
            determinant.ldexp(rows.iter().chain(&columns).map(|&e| i64::from(e)).sum());
        let fits = determinant.exponent().abs() < i64::from(T::MAX_EXPONENT) - 2;
        let shares = [
            (found - inverse).largest() / inverse.largest(),
            (solved - solution).largest() / solution.largest(),
            if fits {
                (matrix.determinant().into() / determinant - 1.0).abs()
            } else {
                Exact::ZERO
            },
        ]
        .map(|error| (error / bound).to_f64());
        (bound < Exact::ONE && !shares.iter().all(|&share| share <= 1.0))
            .then(|| format!("case {case}: {shares:?} of the bound, for {matrix:?}"))
    });
    faults.collect()
}

fn refuse_the_singular<T: Width, const N: usize>() -> Vec<String> {
    let faults = (0..cases() * 2 / N).filter_map(|case| {
        let draw = &mut Draw::<T>::new(case);
        let (rank, zeros) = (draw.random.usize(1..N), draw.random.i64(0..3));
        let mut whole = |columns: usize| {
            Doubles::<N>::from_fn(|c, _| {
                (draw.random.i64(-99..=99)
                    * i64::from(c < columns && draw.random.i64(0..4) >= zeros))
                    as f64
            })
        };
        let low_rank = whole(rank) * whole(N);
        let (any, (rows, shift)) =
            (dense::<T, N>(draw), (draw.random.usize(1..=N), draw.random.usize(..N)));
        let matrix = match case % 4 {
            0 | 1 => low_rank,
            // A block of zeros that every term of the determinant meets.
            2 => Matrix::from_fn(|c, r| {
                if (r + shift) % N < rows && c <= N - rows { 0.0 } else { any[c][r] }
            }),
            _ => Matrix::from_fn(|c, r| any[if c == rank { 0 } else { c }][r]),
        };
        let reach = draw.random.i32(1..T::MAX_EXPONENT / 2 - 20) * i32::from(draw.random.bool());
        let [rows, columns]: [[i32; N]; 2] =
            [(); 2].map(|()| from_fn(|_| draw.random.i32(-reach..=reach)));
        let matrix = Matrix::<T, N, N>::from_fn(|c, r| {
            T::from_f64(matrix[c][r] * two_to_the(rows[r] + columns[c]))
        });
        let refused = matrix.try_inverse().is_none() && matrix.try_solve(matrix[0]).is_none();
        (!refused).then(|| format!("case {case}: {matrix:?} is singular"))
    });
    faults.collect()
}

macro_rules! at_each_size {
    ($($name:ident: $faults:ident;)+) => {
        $(fn $name<T: Width>() {
            let sizes = [$faults::<T, 2>, $faults::<T, 3>, $faults::<T, 4>, $faults::<T, 6>, $faults::<T, 9>];
            assert_no_faults(sizes.into_iter().flat_map(|faults| faults().into_iter().take(3)));
        })+
        for_each_width!($($name),+);
    };
}
at_each_size! {
    errors_follow_the_condition_number: are_as_good_as_pivoting;
    scaled_rows_and_columns_change_nothing: ignore_scaling;
    singular_matrices_are_refused: refuse_the_singular;
}

/// A camera a million near distances out, which in `f32` is some ten ulp from singular.
fn adjugates<T: Width>() {
    fn of_size<T: Width, const N: usize>() {
        properties! {
            draw;
            4, given m = draw.tame(N as i32).matrix::<N>(), m.adjugate() => {
                let (inverse, determinant) = m.inverse_and_determinant();
                Square::<N>::from_fn(|c, r| inverse.0[c][r] * determinant)
            };
        }
    }
    of_size::<T, 2>();
    of_size::<T, 3>();
    of_size::<T, 4>();
    of_size::<T, 5>();
    let diagonal =
        |numbers: [i64; 5]| Matrix::<T, 5, 5>::from_diagonal(numbers.map(T::from_i64).into());
    assert_eq!(diagonal([2, 0, 3, 1, 1]).adjugate(), diagonal([0, 6, 0, 0, 0]));
}

fn far_cameras_unproject<T: Width>() {
    for case in 0..cases() {
        let draw = &mut Draw::<T>::new(36 * case);
        let distance = T::from_f64(0.01 * draw.uniform(0.01, 0.12)) / T::EPSILON;
        let (eye, [near, far]) = (draw.unit::<3>() * distance, [0.01, 1000.0].map(T::from_f64));
        let lens =
            Matrix::<T, 4, 4>::perspective(T::ONE, T::from_f64(1.5), near, far, ClipSpace::WGPU);
        let camera = lens * Matrix::<T, 4, 4>::look_to_rh(eye, draw.unit(), Vector::Y);
        let inverse = camera.try_inverse().unwrap_or_else(|| panic!("{camera:?} has an inverse"));
        let exact = camera.exact().inverse_and_determinant().0
            * Exacts([0.0, 0.0, 0.5, 1.0].map(Exact::from));
        let found = inverse.project_point3(Vector::Z * T::from_f64(0.5)).exact();
        let error = (found - xyz(exact) / exact[3]).largest();
        assert!(
            error <= (distance * T::EPSILON * T::from_f64(16.0)).into(),
            "{error:?} for {camera:?}"
        );
    }
}

fn products_of_pivots_stay_in_range<T: Width>() {
    let large = T::MAX.sqrt() * T::from_f64(2.0);
    for shift in 0..4 {
        let diagonal = [large, large, large.recip(), T::ONE];
        let matrix =
            Matrix::<T, 4, 4>::from_diagonal(Vector::from_fn(|i| diagonal[(i + shift) % 4]));
        for determinant in [matrix.determinant(), matrix.resize::<6, 6>().determinant()] {
            assert!((determinant / large - T::ONE).abs() <= T::EPSILON, "{matrix:?}");
        }
    }
}

#[test]
fn the_largest_matrices_fit_a_threads_stack() {
    fn run<T: alinea::Real>(matrix: Matrix<T, 9, 9>) -> [T; 7] {
        let (solution, inverse) = (matrix.solve(matrix[0])[0], matrix.inverse()[0][0]);
        let factors = [
            matrix.polar().1[0][0],
            matrix.svd().1[0],
            matrix.symmetric_eigen().0[0],
            matrix.qr().1[0][0],
        ];
        [solution, inverse, matrix.determinant(), factors[0], factors[1], factors[2], factors[3]]
    }
    let work = || {
        let rows = Vector::<f64, 9>::from_fn(|r| two_to_the(200 * (r as i32 % 3) - 200));
        let matrix = Matrix::from_diagonal(rows) * dense::<f64, 9>(&mut Draw::new(0));
        assert_eq!(
            run(matrix.map(Lanes::from)).map(|lanes: Lanes<f64>| lanes.to_array()[3]),
            run(matrix)
        );
        let mut batch = vec![matrix; 17];
        alinea::fuse!(|mut batch| batch = batch.polar().1 + batch.inverse()).unwrap();
        assert_eq!(batch[16], matrix.polar().1 + matrix.inverse());
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

for_each_width!(adjugates, far_cameras_unproject, products_of_pivots_stay_in_range);

//! Formulas of vectors, matrices and quaternions.

use alinea::{Matrix, Quaternion, glm};
use alinea_exact::Square;

use super::*;

in_both_widths! {
    faceforward_finds_the_sign_of_any_product 4000,
    model_steps_are_products 500,
    lenses_hold_at_any_size 1000,
    points_reach_the_window_and_come_back 1000,
    rotations_keep_their_angle_axis_and_sign 500,
}

fn square<T: Float, const N: usize>(m: Matrix<T, N, N>) -> Square<N> {
    Square::from_fn(|c, r| exact(m[c][r]))
}

fn extended(v: Exacts<3>) -> Exacts<4> {
    Exacts([v[0], v[1], v[2], Exact::ONE])
}

#[track_caller]
fn assert_matrix<T: Float, const N: usize>(
    ours: Matrix<T, N, N>,
    answer: Square<N>,
    bound: Square<N>,
    case: impl Debug,
) {
    for (c, r) in (0..N * N).map(|i| (i / N, i % N)) {
        assert_within(ours[c][r], answer.0[c][r], bound.0[c][r] * 8.0, (c, r, &case));
    }
}

fn faceforward_finds_the_sign_of_any_product<T: Float>(random: &mut Rng) {
    let [a, mut b]: [Vector<T, 3>; 2] = [(); 2].map(|()| vector(random));
    if random.bool() {
        b[random.usize(..3)] = T::ZERO;
    }
    let (product, size) = (exacts(a).dot(exacts(b)), exacts(a).abs().dot(exacts(b).abs()));
    if product.abs() >= size * 2.0 * wide(T::epsilon()) {
        let answer = if product < Exact::ZERO { Vector::X } else { Vector::NEG_X };
        assert_eq!(glm::faceforward(Vector::<T, 3>::X, a, b), answer, "{a:?} {b:?}");
    }
}

/// Rodrigues' formula.
fn rotation(axis: Exacts<3>, angle: Exact) -> Square<4> {
    let (sin, cos) = angle.sin_cos();
    Square::from_fn(|c, r| {
        if c == 3 || r == 3 || axis == Exacts::ZERO {
            return Square::<4>::identity().0[c][r];
        }
        let (axis, v) = (axis.unit(), Square::<3>::identity().0[c]);
        (v * cos + axis.cross(v) * sin + axis * (axis.dot(v) * (-cos + 1.0)))[r]
    })
}

fn model_steps_are_products<T: Float>(random: &mut Rng) {
    // The product itself is the matrices' own, so `m` keeps its sums in range.
    let m = Matrix::<T, 4, 4>::from_cols_array_2d(
        &[(); 4].map(|()| (ordinary::<T, 4>(random) * T::from_f64(0.25)).to_array()),
    );
    let (v, angle): (Vector<T, 3>, T) = (vector(random), uniform(random, -7.0, 7.0));
    let [x_by, y_by, z_by]: [Vector<T, 2>; 3] = [(); 3].map(|()| vector(random));
    let check = |ours, step: Square<4>, size: Square<4>| {
        assert_matrix(
            ours,
            square(m) * step,
            square(m).abs() * size,
            (m, v, angle, x_by, y_by, z_by),
        );
    };

    let mut step = Square::identity();
    step.0[3] = extended(exacts(v));
    check(glm::translate(m, v), step, step.abs());
    let step = Square::from_fn(|c, r| if c == r { extended(exacts(v))[c] } else { Exact::ZERO });
    check(glm::scale(m, v), step, step.abs());
    check(
        glm::rotate(m, angle, v),
        rotation(exacts(v), exact(angle)),
        Square::from_fn(|_, _| Exact::ONE),
    );

    let [x, y, z] = [x_by, y_by, z_by].map(exacts);
    let [o, l] = [Exact::ZERO, Exact::ONE];
    let loss = |i: usize, by: Exacts<2>| -exact(v[i]) * (by[0] + by[1]);
    let rows = [
        [l, x[0], x[1], loss(0, x)],
        [y[0], l, y[1], loss(1, y)],
        [z[0], z[1], l, loss(2, z)],
        [o, o, o, l],
    ];
    let step = Square(rows.map(Exacts)).transpose();
    if step.largest() <= exact(T::MAX) {
        check(glm::shear(m, v, x_by, y_by, z_by), step, step.abs());
    }
}

fn lenses_hold_at_any_size<T: Float>(random: &mut Rng) {
    let [width, height, near]: [T; 3] =
        [(); 3].map(|()| number::<T>(random).abs().max(T::ZERO.next_up()));
    let fov: T = T::from_f64(3.0 * (-random.f64().powi(4) * 100.0).exp2());
    let (sin, cos) = (exact(fov) * 0.5).sin_cos();
    let answer = cos / sin * exact(height) / exact(width);
    let lens = glm::perspective_fov(fov, width, height, T::ONE, T::from_f64(2.0));
    assert_within(lens[0].x, answer, answer * 8.0, (fov, width, height));

    let epsilon: T = T::from_f64((-random.f64() * 30.0).exp2());
    let lens = glm::tweaked_infinite_perspective_eps(fov, T::ONE, near, epsilon);
    let shift = (exact(epsilon) - 2.0) * exact(near);
    assert_within(lens[3].z, shift, shift * 2.0, (near, epsilon));
    assert_within(lens[2].z, exact(epsilon) - 1.0, Exact::ONE, epsilon);
}

/// Checks `end / end.w`, where each element of `end` is a sum of terms of the given `size`.
#[track_caller]
fn assert_quotient<T: Float>(
    ours: Vector<T, 3>,
    end: Exacts<4>,
    size: Exacts<4>,
    [unit, origin]: [[f64; 3]; 2],
    case: impl Debug,
) {
    if end[3].abs() > size[3] * 100.0 * wide(T::epsilon()) {
        for i in 0..3 {
            let quotient = end[i] / end[3];
            let bound = (size[i] + size[3] * quotient.abs()) / end[3].abs() * unit[i] + origin[i];
            assert_within(ours[i], quotient * unit[i] + origin[i], bound * 8.0, (i, &case));
        }
    }
}

fn points_reach_the_window_and_come_back<T: Float>(random: &mut Rng) {
    let eye = ordinary::<T, 3>(random) * T::from_f64((random.f64() * 14.0).exp2());
    let view = glm::look_at(eye, ordinary(random), Vector::Y);
    let near: T = T::from_f64((-random.f64() * 7.0).exp2());
    let lens = glm::perspective_zo(uniform(random, 0.1, 3.0), T::ONE, near, T::from_f64(1e4));
    let viewport = glm::ivec4(10, 20, 640, 480);
    let (unit, origin) = ([320.0, 240.0, 1.0], [330.0, 260.0, 0.0]);

    let mut model_view =
        glm::scale(view, Vector::splat(if random.bool() { T::ONE } else { any_scale(random) }));
    if random.bool() {
        model_view[3] = Vector::W;
    }
    let point: Vector<T, 3> = vector(random);
    let (first, second, start) = (square(model_view), square(lens), extended(exacts(point)));
    let ours = glm::project_zo(point, model_view, lens, viewport);
    let size = second.abs() * (first.abs() * start.abs());
    assert_quotient(
        ours,
        second * (first * start),
        size,
        [unit, origin],
        (point, model_view, lens),
    );

    // A caller may pass the projection as either matrix.
    let (first, second) = if random.bool() { (lens, view) } else { (Matrix::IDENTITY, lens) };
    let point: Vector<T, 3> = vector(random);
    let ours = glm::un_project_zo(point, second, first, viewport);
    let start = extended(Exacts([0, 1, 2].map(|i| (exact(point[i]) - origin[i]) / unit[i])));
    let (mut end, mut size) = (start, start.abs());
    for matrix in [first, second].map(square) {
        // A stable inverse errs by |inverse| |matrix| |inverse|.
        let inverse = matrix.inverse_and_determinant().0;
        (end, size) = (inverse * end, inverse.abs() * (matrix.abs() * (inverse.abs() * size)));
    }
    // The reference rounds too, if only past 400 bits.
    let size = size + Exacts([size.largest().ldexp(-340); 4]);
    assert_quotient(ours, end, size, [[1.0; 3], [0.0; 3]], (point, first, second));
}

fn rotations_keep_their_angle_axis_and_sign<T: Float>(random: &mut Rng) {
    let q = Quaternion::from_vec4(vector::<T, 4>(random).normalize_or(Vector::W));
    let (part, w) = (exacts(q.xyz()), exact(q.w));
    let angle = part.length().atan2(w) * 2.0;
    assert_within(glm::angle(q), angle, angle * 6.0, q);
    let axis = if part == Exacts::ZERO { exacts(Vector::<T, 3>::Z) } else { part.unit() };
    (0..3).for_each(|i| assert_within(glm::axis(q)[i], axis[i], axis[i] * 4.0, q));

    let turn = rotation(part, angle);
    let matrix = Matrix::<T, 3, 3>::from_cols_array_2d(
        &[0, 1, 2].map(|c| [0, 1, 2].map(|r| T::from_f64(turn.0[c][r].to_f64()))),
    );
    let (ahead, up) = (matrix[2] * any_scale::<T>(random).max(T::epsilon()), matrix[1]);
    for ours in
        [glm::quat_cast(matrix), glm::quat_look_at_lh(ahead, up), glm::quat_look_at_rh(-ahead, up)]
    {
        let (ours, unit) = (ours.to_vec4(), exacts(q.to_vec4()).unit());
        let answer = if unit.dot(exacts(ours)) < Exact::ZERO { -unit } else { unit };
        (0..4).for_each(|i| assert_within(ours[i], answer[i], 4.0.into(), q));
        assert!(
            wide(ours.max_element() + ours.min_element()) >= -4.0 * wide(T::epsilon()),
            "{ours:?}"
        );
    }

    let [x, y, z] = glm::euler_angles(q).to_array().map(exact);
    let [about_x, about_y, about_z] = Square::<3>::identity().0;
    let rebuilt = rotation(about_z, z) * rotation(about_y, y) * rotation(about_x, x);
    assert!((rebuilt - turn).largest() <= exact(T::epsilon()) * 16.0, "{q:?}");
}

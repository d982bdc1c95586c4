//! Decompositions, systems, exponentials and dual quaternions agree with nalgebra's.

use alinea::{DDualQuat, DMat3, DQuat, DVec3, EulerRot, Matrix, Vector};
use fastrand::Rng;
use nalgebra as na;

use support::assert_within;
use support::values::{beside, matrix, vector};

type T = f64;

fn theirs<const C: usize, const R: usize>(matrix: Matrix<T, C, R>) -> na::DMatrix<T> {
    na::DMatrix::from_fn(R, C, |r, c| matrix[c][r])
}

fn ours<const C: usize, const R: usize>(matrix: na::DMatrix<T>) -> Matrix<T, C, R> {
    Matrix::from_cols_slice(matrix.as_slice())
}

fn their_quaternion(q: DQuat) -> na::Quaternion<T> {
    q.to_array().into()
}

fn our_quaternion(q: na::Quaternion<T>) -> DQuat {
    DQuat::from_slice(q.coords.as_slice())
}

fn square<const N: usize>(random: &mut Rng) {
    let (m, right) = (matrix::<T, N, N>(random), vector::<T, N>(random));
    let singular_values = theirs(m).singular_values();
    assert_within!(m.svd().1, Vector::<T, N>::from_slice(singular_values.as_slice()), 100);

    let mut values = theirs(m + m.transpose()).symmetric_eigenvalues();
    values.as_mut_slice().sort_by(T::total_cmp);
    assert_within!(m.symmetric_eigen().0 * 2.0, Vector::<T, N>::from_slice(values.as_slice()), 200);

    let solution = theirs(m).lu().solve(&theirs(Matrix::from_columns([right]))).unwrap();
    let (size, condition) = (solution.amax(), singular_values[0] / singular_values[N - 1]);
    assert_within!(m.solve(right) / size, ours::<1, N>(solution)[0] / size, 8.0 * condition);
}

#[test]
fn values_and_solutions_agree() {
    let mut random = Rng::with_seed(1);
    for _ in 0..30 {
        square::<3>(&mut random);
        square::<9>(&mut random);
    }
}

#[test]
fn qr_and_polar_agree() {
    let mut random = Rng::with_seed(2);
    for _ in 0..50 {
        let (tall, wide) = (matrix::<T, 2, 4>(&mut random), matrix::<T, 4, 2>(&mut random));
        assert_within!(tall.orthonormalize(), ours::<2, 4>(theirs(tall).qr().q()), 100);
        assert_within!(tall.qr().0 * tall.qr().1, tall, 8);
        assert_within!(wide.qr().1, ours::<4, 2>(theirs(wide).qr().r()), 100);

        let m = matrix::<T, 3, 3>(&mut random);
        let m = m * m.determinant().signum();
        assert_within!(m.polar().0, ours::<3, 3>(theirs(m).polar().1), 1e5);
        // A mirror goes into the weakest direction.
        let (_, values, _) = (-m).signed_svd();
        assert_within!((-m).polar().1.symmetric_eigen().0.zyx(), values, 32);
        assert!(values.z < 0.0);
    }
}

#[test]
fn quaternion_functions_agree() {
    let mut random = Rng::with_seed(3);
    for _ in 0..100 {
        let (q, spin) = (DQuat::from_vec4(vector(&mut random)), vector::<T, 3>(&mut random) * 9.0);
        assert_within!(q.exp(), our_quaternion(their_quaternion(q).exp()), 32);
        assert_within!(q.ln(), our_quaternion(their_quaternion(q).ln()), 100);
        assert_within!(q.powf(1.7), our_quaternion(their_quaternion(q).powf(1.7)), 200);

        let (q, unit) = (q.normalize(), na::UnitQuaternion::new_normalize(their_quaternion(q)));
        let step = na::UnitQuaternion::from_scaled_axis(na::Vector3::from(spin.to_array()) * 0.3);
        assert_within!(q.integrate(spin, 0.3), our_quaternion(*(step * unit)), 16);
        assert_within!(q.integrate_local(spin, 0.3), our_quaternion(*(unit * step)), 16);
        let angles = DVec3::from(q.to_euler(EulerRot::XYZEx));
        assert_within!(angles, DVec3::from(unit.euler_angles()), 400);
        assert_within!(DMat3::from_quat(q).orthonormalize(), DMat3::from_quat(q), 16);
    }
}

#[test]
fn dual_quaternions_agree() {
    let mut random = Rng::with_seed(4);
    for _ in 0..100 {
        let [(a, their_a), (b, their_b)] = [(); 2].map(|()| {
            let rotation = DQuat::from_vec4(vector(&mut random)).normalize();
            let shift: DVec3 = vector(&mut random);
            let unit = na::UnitQuaternion::new_unchecked(their_quaternion(rotation));
            let theirs = na::UnitDualQuaternion::from_parts(shift.to_array().into(), unit);
            (DDualQuat::from_rotation_translation(rotation, shift), theirs)
        });
        let t = random.f64();
        let pairs = [
            (a, their_a),
            (a * b.inverse(), their_a * their_b.inverse()),
            (a.sclerp(b, t), their_a.sclerp(&their_b, t)),
            (DDualQuat::from_affine3(&(a * 3.0).normalize().into()), their_a),
        ];
        for (ours, theirs) in pairs {
            let point: DVec3 = vector(&mut random);
            let moved = theirs.transform_point(&point.to_array().into());
            assert_within!(
                ours.transform_point3(point),
                DVec3::from_slice(moved.coords.as_slice()),
                200
            );
            assert_within!(beside(our_quaternion(theirs.real), ours.real), ours.real, 100);
        }
        // Halfway, the linear blend lies on the screw.
        assert_within!(a.lerp(b, 0.5).dual, a.sclerp(b, 0.5).dual, 32);
    }
}

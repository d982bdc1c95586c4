//! What the docs promise of degenerate input holds for every extreme case.

use alinea::{Float, Matrix, Vec3, Vector, glm, vec3};

use support::catalog::arguments::{Arguments, cases};

fn is_rotation_or_mirror<T: Float>(m: Matrix<T, 3, 3>) -> bool {
    (m.transpose() * m).abs_diff_eq(Matrix::IDENTITY, T::EPSILON * T::from_f64(64.0))
}

fn is_all_nan<T: Float, const N: usize>(m: Matrix<T, N, N>) -> bool {
    m.columns().iter().all(|column| column.is_nan_mask().all())
}

fn inverse_is_finite_or_all_nan<T: Float, const N: usize>(m: Matrix<T, N, N>) -> bool {
    m.try_inverse().map_or(is_all_nan(m.inverse()), |inverse| inverse.is_finite())
}

fn promises_hold<T: Float>() {
    let mut broken = std::collections::BTreeMap::new();
    for case in cases::<T>() {
        let Arguments { a, b, p, m2, m3, m4, m5, .. } = Arguments::new(&case);
        let has_direction = |v: Vector<T, 3>| v.is_finite() && v != Vector::ZERO;
        let half_turn = T::from_f64(std::f64::consts::PI);
        macro_rules! promise {
            ($($holds:expr),+ $(,)?) => {$(if !$holds {
                broken.entry(stringify!($holds)).or_insert(format!("{:?}", case.floats));
            })+};
        }
        promise! {
            a.try_normalize().is_some() == has_direction(a),
            a.try_normalize().is_none_or(|unit| unit.is_normalized()),
            a != Vector::ZERO || a.normalize() == Vector::ZERO,
            p.try_normalize().is_none_or(|unit| unit.is_normalized()),
            p.try_inverse().is_none_or(|inverse| inverse.is_finite()),
            inverse_is_finite_or_all_nan(m2),
            inverse_is_finite_or_all_nan(m3),
            inverse_is_finite_or_all_nan(m4),
            inverse_is_finite_or_all_nan(m5),
            m3.try_solve(a).is_none_or(|solution| solution.is_finite()),
            a.is_finite() || glm::perlin(a).is_nan() && glm::simplex(a).is_nan(),
        }
        if has_direction(a) && has_direction(b) {
            promise! {
                (T::ZERO..=half_turn).contains(&a.angle_between(b)),
                alinea::Quaternion::from_rotation_arc(a, b).is_normalized(),
                is_rotation_or_mirror(Matrix::<T, 3, 3>::look_to(a, b, alinea::camera::Handedness::Right)),
            }
        }
        if m3.is_finite() {
            let (u, _, v) = m3.svd();
            promise! {
                is_rotation_or_mirror(u) && is_rotation_or_mirror(v),
                is_rotation_or_mirror(m3.qr().0),
                is_rotation_or_mirror(m3.polar().0),
                is_rotation_or_mirror(m3.symmetric_eigen().1),
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn single() {
    promises_hold::<f32>();
}

#[test]
fn double() {
    promises_hold::<f64>();
}

#[test]
fn the_sign_of_a_nan_reaches_no_number() {
    for nan in [f32::NAN, -f32::NAN] {
        assert_eq!(glm::pack_half(nan), 0x7E00);
        assert!(vec3(1.0, 0.0, nan).any_orthonormal_pair().0.is_nan_mask().all());
    }
    assert_eq!(Vec3::X.any_orthonormal_pair(), (Vec3::NEG_Z, Vec3::Y));
}

//! Scale, rotation and translation of transforms that are mirrored, flattened, tiny, huge or sheared.

use alinea::{Affine, Float, Matrix, Quaternion, Vector};
use fastrand::Rng;

use support::values::{narrow_rotation, rotation, scales, vector};
use support::{assert_within, in_both_widths, uniform};

type Mat4<T> = Matrix<T, 4, 4>;

/// Returns a scale that is zero, or of either sign and any size.
fn any_scale<T: Float>(random: &mut Rng) -> T {
    let size = if random.bool() { T::ONE } else { scales::<T>()[random.usize(..7)] };
    size * uniform(random, 0.5, 2.0) * T::from_i64(random.i64(-1..=1))
}

/// Compares each column relative to its own length, down to the step between subnormals.
fn assert_same_columns<T: Float, const N: usize>(
    actual: Matrix<T, N, N>,
    expected: Matrix<T, N, N>,
) {
    for c in 0..N {
        let size = expected[c].length().max(T::MIN_POSITIVE);
        assert_within!(actual[c] / size, expected[c] / size, 12, expected);
    }
}

fn any_scales_come_apart<T: Float>(random: &mut Rng) {
    for _ in 0..4000 {
        let (scale, shift) = (Vector::from_fn(|_| any_scale::<T>(random)), vector(random));
        let turn = narrow_rotation(rotation(random));
        let matrix = Mat4::from_scale_rotation_translation(scale, turn, shift);
        let parts = matrix.try_to_scale_rotation_translation();
        let (s, r, t) = parts.unwrap_or_else(|| panic!("{scale:?} {turn:?}"));
        assert_within!(r.length(), 1.0, 3);
        assert_same_columns(Mat4::from_scale_rotation_translation(s, r, t), matrix);
        assert!(t == shift && s.y >= T::ZERO && s.z >= T::ZERO);

        let flat =
            Affine::from_scale_angle_translation(scale.xy(), uniform(random, -3.0, 3.0), t.xy());
        let (s, angle, t) = flat.to_scale_angle_translation();
        assert_same_columns(Affine::from_scale_angle_translation(s, angle, t).matrix, flat.matrix);
    }
}

fn flattening_alone_is_no_rotation<T: Float>(_: &mut Rng) {
    for bits in 0..8 {
        let scale = Vector::<T, 3>::from_fn(|i| T::from_i64((bits >> i & 1) * (i as i64 + 2)));
        let parts = Mat4::from_scale(scale).try_to_scale_rotation_translation();
        assert_eq!(parts, Some((scale, Quaternion::IDENTITY, Vector::ZERO)));
    }
}

fn shear_and_perspective_do_not_come_apart<T: Float>(random: &mut Rng) {
    let slight = T::EPSILON.sqrt();
    for _ in 0..300 {
        let (c, other) = (random.usize(..3), random.usize(1..3));
        let turn = Mat4::<T>::from_quat(narrow_rotation(rotation(random)));
        let sizes = Mat4::from_scale(Vector::from_fn(|_| scales::<T>()[random.usize(1..7)]));
        let [mut sheared, mut collapsed] = [turn; 2];
        sheared[c] += turn[(c + other) % 3] * slight;
        collapsed[c] = turn[(c + other) % 3];
        let [mut projected, mut weighted, mut broken] = [turn * sizes; 3];
        projected[c].w = slight * slight;
        weighted[3].w += slight;
        broken[random.usize(..4)][random.usize(..4)] = [T::NAN, T::INFINITY][random.usize(..2)];
        for matrix in [sheared * sizes, collapsed * sizes, projected, weighted, broken] {
            assert_eq!(matrix.try_to_scale_rotation_translation(), None, "{matrix:?}");
        }
        assert_within!(collapsed.to_scale_rotation_translation().1.length(), 1.0, 3);
    }
}

fn a_chain_of_rotations_comes_apart<T: Float>(random: &mut Rng) {
    for _ in 0..20 {
        let chain: Mat4<T> =
            (0..50).map(|_| Mat4::from_quat(narrow_rotation(rotation(random)))).product();
        assert!(chain.inverse().try_to_scale_rotation_translation().is_some());
    }
}

in_both_widths!(
    any_scales_come_apart,
    flattening_alone_is_no_rotation,
    shear_and_perspective_do_not_come_apart,
    a_chain_of_rotations_comes_apart
);

//! Octahedral normals.

use alinea::Vec3;
use fastrand::Rng;

use crate::samples::point;

#[test]
fn an_infinite_direction_keeps_its_sign_in_the_fold() {
    for x in [f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(Vec3::new(x, 0.25, -1.0).to_octahedral().x, x.signum());
    }
}

#[test]
fn octahedral_normals_come_back_from_any_length() {
    let random = &mut Rng::with_seed(6);
    for _ in 0..5000 {
        let direction = point(random) * [1.0, 1e-35, 2e38][random.usize(..3)];
        let stored = direction.to_octahedral();
        assert!(
            stored.abs().max_element() <= 1.0
                && (stored.abs().element_sum() <= 1.0 + 1e-6 || direction.z < 0.0)
        );
        assert!(
            Vec3::from_octahedral(stored).abs_diff_eq(direction.normalize_or(Vec3::Z), 5e-7),
            "{direction}"
        );
    }
}

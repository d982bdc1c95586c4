//! Screw motions.

use alinea::{DDualQuat, DQuat, DVec3};

use support::assert_within;

type T = f64;

#[test]
fn a_screw_with_no_turn_is_a_straight_line() {
    let turn = DQuat::from_rotation_y(0.7);
    let start = DDualQuat::from_rotation_translation(turn, DVec3::ZERO);
    for angle in [0.0, 1e-300, 1e-17, 1e-15] {
        let end = DDualQuat::from_rotation_translation(turn.integrate(DVec3::X, angle), DVec3::ONE);
        for same in [end, -end] {
            let (rotation, shift) = start.sclerp(same, 0.25).to_rotation_translation();
            assert_within!(rotation, turn, 4);
            assert_within!(shift, DVec3::splat(0.25), 4);
        }
    }
    assert_eq!(DDualQuat::ZERO.normalize(), DDualQuat::ZERO);
}

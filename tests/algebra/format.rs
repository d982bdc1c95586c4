//! Printing and hashing.

use std::collections::HashSet;

use alinea::*;

#[test]
fn printing() {
    let (v, m) = (vec2(1.0, -2.5), imat2(ivec2(1, 2), ivec2(3, 4)));
    assert_eq!(
        format!("{v} {v:.2} {v:4} {v:.2?}"),
        "[1, -2.5] [1.00, -2.50] [   1, -2.5] Vec2(1.00, -2.50)"
    );
    assert_eq!(
        format!("{m} {m:?}"),
        "[[1, 2], [3, 4]] IMat2 { x_axis: IVec2(1, 2), y_axis: IVec2(3, 4) }"
    );
    assert_eq!(format!("{0} {0:?}", Quat::IDENTITY), "[0, 0, 0, 1] Quat(0.0, 0.0, 0.0, 1.0)");
    assert_eq!(Affine2::from_translation(v).to_string(), "[[1, 0], [0, 1], [1, -2.5]]");
    assert_eq!(bvec2(true, false).to_string(), "[true, false]");
}

#[test]
fn hashing_follows_equality() {
    let cells = HashSet::from([aligned_ivec3(1, 2, 3), aligned_ivec3(3, 2, 1)]);
    assert!(cells.contains(&bytemuck::cast::<_, AlignedIVec3>([1, 2, 3, 99])));
    assert!(!cells.contains(&aligned_ivec3(1, 2, 4)));
    assert_eq!(HashSet::from([UMat2::IDENTITY, UMat2::ZERO, UMat2::default()]).len(), 2);
}

//! Fields, indices and swizzles.

use std::collections::HashSet;

use alinea::*;

#[test]
fn fields_and_indices_name_the_same_parts() {
    let mut v = aligned_ivec4(1, 2, 3, 4);
    (v.x, v[1], v.as_mut_array()[2]) = (v.w, v.z, v[0]);
    assert_eq!(v.as_ref(), &[4, 3, 1, 4]);

    let mut m = AlignedIMat3::from_cols_array(&[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!((m.y_axis.z, m[2][0], m.col(1).x, m.row(1).z, m.diagonal().y), (6, 7, 4, 8, 5));
    (m.z_axis.y, m[0][1], m.col_mut(1).x) = (0, 0, 0);
    assert_eq!(m.to_cols_array(), [1, 0, 3, 0, 5, 6, 7, 0, 9]);

    let mut q = quat(1.0, 2.0, 3.0, 4.0);
    (q.x, q[3]) = (q[1], q.z);
    assert_eq!(<(f32, f32, f32, f32)>::from(q), (2.0, 2.0, 3.0, 3.0));

    let mut a = AlignedAffine3::ZERO;
    (a.matrix3.z_axis.x, a.translation.y) = (1.0, 2.0);
    assert_eq!(a.to_cols_array_2d()[2..], [[1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]);
}

#[test]
#[should_panic(expected = "out of bounds")]
fn an_index_cannot_reach_the_padding() {
    let _ = AlignedVec3::ONE[3];
}

#[test]
fn swizzles_spell_their_elements() {
    let v = aligned_ivec4(1, 2, 3, 4);
    assert_eq!((v.wx().to_array(), v.zzy().to_array()), ([4, 1], [3, 3, 2]));
    assert_eq!(v.ywxz().to_array(), [2, 4, 1, 3]);
    assert_eq!(bvec2(true, false).yxxy(), bvec4(false, true, true, false));
    assert_eq!(ivec3(1, 2, 3).swizzle([2, 2, 0, 1, 0, 1]).to_array(), [3, 3, 1, 2, 1, 2]);

    let words: HashSet<&str> = include_str!("../../src/vector/swizzle.rs")
        .split([' ', '\n', ';'])
        .filter(|word| word.len() > 1 && word.chars().all(|letter| "xyzw".contains(letter)))
        .collect();
    assert_eq!(words.len(), 4 * 4 + 4 * 4 * 4 + 4 * 4 * 4 * 4, "every name is declared");
}

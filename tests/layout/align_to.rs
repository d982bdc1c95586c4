//! `AlignTo`: its padding, and the operations that it keeps.

use alinea::*;
use bytemuck::{Pod, bytes_of, cast};

#[test]
fn a_custom_alignment_pads_with_zeros() {
    fn check<V: Alignable<BYTES> + Pod, const BYTES: usize>(value: V, size: usize, align: usize) {
        let wrapped = AlignTo::<V, BYTES>::new(value);
        assert_eq!((size_of_val(&wrapped), align_of_val(&wrapped)), (size, align));
        let (own, padding) = bytes_of(&wrapped).split_at(size_of::<V>());
        assert_eq!(own, bytes_of(&value));
        assert!(padding.iter().all(|byte| *byte == 0));
        let named = size_of::<V>() + size_of::<V::Padding>();
        assert_eq!(named, size, "a gap that no field covers would make `Pod` unsound");
    }
    check::<_, 16>(Vec3::ONE, 16, 16);
    check::<_, 8>(Vec3::ONE, 16, 8);
    check::<_, 8>(U8Vec3::MAX, 8, 8);
    check::<_, 8>(AlignedDVec3::ONE, 32, 32);
    check::<_, 64>(Mat4::IDENTITY, 64, 64);
    check::<_, 32>(Mat3::IDENTITY, 64, 32);
    check::<_, 32>(AlignedMat3::IDENTITY, 64, 32);
    check::<_, 128>(Quat::IDENTITY, 128, 128);
    check::<_, 16>(Affine2::IDENTITY, 32, 16);
    check::<_, 128>(AlignedAffine3::IDENTITY, 128, 128);
    check::<_, 64>(Matrix::<f64, 9, 9>::IDENTITY, 704, 64);
}

#[test]
#[allow(clippy::op_ref, reason = "references are what is tested")]
fn a_custom_alignment_keeps_the_operations() {
    let mut p = AlignTo::<Vec3, 16>::new(vec3(1.0, 2.0, 2.0));
    let m = AlignTo::<Mat4, 64>::new(Mat4::from_scale(*p));
    let q = AlignTo::<Quat, 16>::new(quat(1.0, 0.0, 0.0, 0.0));
    assert_eq!((p.length(), p.zyx().x, p[1], m.w_axis), (3.0, 2.0, 2.0, Vec4::W));
    assert_eq!([p + p, p * 2.0, *p + p, p - -p, 2.0 * p, &p + &p], [vec3(2.0, 4.0, 4.0); 6]);
    assert_eq!((m * m * Vec4::ONE, q * p), (vec4(1.0, 4.0, 4.0, 1.0), vec3(1.0, -2.0, -2.0)));
    assert_eq!((2.0 * m, 2.0 * q), (*m * 2.0, *q * 2.0));
    assert_eq!(!AlignTo::<U8Vec2, 8>::default() >> 4 & u8vec2(1, 6), u8vec2(1, 6));
    p += p;
    p.x = 0.5;
    assert_eq!(format!("{p} {p:?}"), "[0.5, 4, 4] Vec3(0.5, 4.0, 4.0)");
    assert_eq!(p, cast([0.5, 4.0, 4.0, f32::NAN]));
    assert_eq!(*AlignTo::<Mat4, 64>::default(), Mat4::IDENTITY);
}

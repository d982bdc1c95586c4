//! `f16` vectors.

use alinea::{AlignedF16Vec3, AlignedVec3, F16Vec2, Vec2, aligned_dvec3, f16vec2};
use half::f16;

use support::bits;

#[test]
fn every_half_converts_as_the_half_crate_does() {
    for code in 0..=u16::MAX {
        let half = f16::from_bits(code);
        let stored = f16vec2(half, f16::ONE);
        assert_eq!(bits(Vec2::from(stored).x), bits(half.to_f32()));
        assert_eq!(bits(stored.to_f64().x), bits(half.to_f64()));
        let scaled = stored.to_f32() * 1.2345;
        let back: F16Vec2 = scaled.to_f16();
        assert_eq!(bits(back.x.to_f32()), bits(f16::from_f32(scaled.x).to_f32()));
    }
}

#[test]
fn an_aligned_vector_is_eight_plain_bytes() {
    let stored: AlignedF16Vec3 = aligned_dvec3(1.0, -2.0, 0.5).to_f16();
    assert_eq!(bytemuck::cast::<_, [u16; 4]>(stored), [0x3c00, 0xc000, 0x3800, 0]);
    assert_eq!(AlignedVec3::from(stored).to_array(), [1.0, -2.0, 0.5]);
    assert_eq!(align_of::<AlignedF16Vec3>(), 8);
}

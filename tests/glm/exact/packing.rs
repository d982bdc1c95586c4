//! Each format gives the code nearest to the value.

use alinea::glm;
use alinea::number::Number;

use super::*;

in_both_widths! {
    fixed_point_is_nearest 2000,
    small_floats_are_nearest 4000,
    shared_exponents_lose_half_a_step 2000,
    rgbm_is_tight_and_undone 2000,
}

fn fixed_point_is_nearest<T: Float>(random: &mut Rng) {
    let v: Vector<T, 4> = vector(random);
    let check = |codes: [f64; 4], full: [f64; 4], lowest: f64| {
        for i in 0..4 {
            let scaled = exact(v[i]).max(lowest.into()).min(Exact::ONE) * full[i];
            let allowed = scaled.abs() * wide(T::epsilon()) + 0.5;
            assert!((scaled - codes[i]).abs() <= allowed, "{v:?}: {codes:?} of {full:?}");
        }
    };
    let fields = |word: u32| glm::unpack_u3x10_1x2(word).cast::<f64>().to_array();
    let signed_fields = |word: u32| glm::unpack_i3x10_1x2(word).cast::<f64>().to_array();
    check(fields(glm::pack_unorm3x10_1x2(v).cast_into()), [1023.0, 1023.0, 1023.0, 3.0], 0.0);
    check(signed_fields(glm::pack_snorm3x10_1x2(v).cast_into()), [511.0, 511.0, 511.0, 1.0], -1.0);
    macro_rules! of_each_type {
        ($pack:ident $unpack:ident $lowest:literal: $($I:ty)+) => {$(
            let codes: Vector<$I, 4> = glm::$pack(v);
            check(codes.cast::<f64>().to_array(), [<$I>::MAX as f64; 4], $lowest);
            let codes = Vector::<$I, 3>::new(<$I>::MIN, <$I>::MAX, random.u64(..) as $I);
            let values: Vector<T, 3> = glm::$unpack(codes);
            for i in 0..3 {
                let answer = (exact(codes[i] as f64) / <$I>::MAX as f64).max((-1.0).into());
                assert_within(values[i], answer, answer * 2.0, codes);
            }
        )+};
    }
    of_each_type!(pack_unorm unpack_unorm 0.0: u8 u16 u32 u64);
    of_each_type!(pack_snorm unpack_snorm -1.0: i8 i16 i32 i64);
}

/// Rounds a magnitude to a float with five exponent bits, whose range has no upper end.
fn nearest_small_float(size: f64, fraction_bits: i64) -> f64 {
    let step = ((Exact::from(size).exponent().max(-14) - fraction_bits) as f64).exp2();
    (size / step).round_ties_even() * step
}

/// Returns any number, or one at or beside a tie of a small float.
fn bright<T: Float>(random: &mut Rng) -> T {
    let tie = T::from_f64(
        f64::from(random.u16(..4096) >> random.u8(..6)) * f64::from(random.i8(-26..8)).exp2(),
    );
    [tie, tie.next_up(), tie.next_down(), number(random)][random.usize(..4)]
}

fn small_floats_are_nearest<T: Float>(random: &mut Rng) {
    let x: T = bright(random);
    let nearest = nearest_small_float(wide(x).abs(), 10);
    let half = if nearest > 65504.0 { f64::INFINITY } else { nearest }.copysign(wide(x));
    let ours = glm::unpack_half1x16(glm::pack_half1x16(x).cast_into::<u16>());
    assert_eq!(f64::from(ours).to_bits(), half.to_bits(), "{x:?}");
    let ours =
        glm::unpack_f2x11_1x10(glm::pack_f2x11_1x10(Vector::<T, 3>::splat(x)).cast_into::<u32>());
    let answer = [(6, 65024.0), (6, 65024.0), (5, 64512.0)]
        .map(|(bits, top)| nearest_small_float(wide(x).max(0.0), bits).min(top));
    assert_eq!(ours.cast::<f64>().to_array(), answer, "{x:?}");
}

fn shared_exponents_lose_half_a_step<T: Float>(random: &mut Rng) {
    let color = Vector::<T, 3>::from_fn(|_| bright(random));
    let clamped = color.to_array().map(|x| wide(x).clamp(0.0, 65408.0));
    let mut steps = (-24..8).map(|power| f64::from(power).exp2());
    let step = steps.find(|step| clamped.iter().all(|x| (x / step).round() < 512.0)).unwrap();
    let ours = glm::unpack_f3x9_e1x5(glm::pack_f3x9_e1x5(color).cast_into::<u32>());
    assert_eq!(
        ours.cast::<f64>().to_array(),
        clamped.map(|x| (x / step).round() * step),
        "{color:?}"
    );
}

fn rgbm_is_tight_and_undone<T: Float>(random: &mut Rng) {
    let color: Vector<T, 3> = vector(random);
    let packed = glm::pack_rgbm(color);
    let (level, needed) =
        ((wide(packed.w) * 255.0).round(), (wide(color.max_element()) * 42.5).clamp(1.0, 255.0));
    assert!(needed - 1e-4 <= level && level < needed + 1.0001, "{color:?}");
    let any: Vector<T, 4> = vector(random);
    for i in 0..3 {
        let answer = exact(color[i]) * 42.5 / level;
        assert_within(packed[i], answer, answer * 2.0, color);
        let answer = exact(any[i]) * exact(any.w) * 6.0;
        assert_within(glm::unpack_rgbm(any)[i], answer, answer * 2.0, any);
    }
}

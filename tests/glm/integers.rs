//! The integer functions against bit-by-bit definitions.

use alinea::glm;
use fastrand::Rng;

#[test]
fn bit_fields_hold_for_every_byte_and_run() {
    for x in (0..=u8::MAX).step_by(5) {
        for (offset, count) in (0..10).flat_map(|offset| (0..10).map(move |count| (offset, count)))
        {
            let run = (((1_u32 << count) - 1) << offset) as u8;
            let field = (u32::from(x & run) >> offset) as u8;
            let is_negative = run != 0 && x & (0x80 >> run.leading_zeros()) != 0;
            let signed = i32::from(field) - (i32::from(is_negative) << run.count_ones());
            assert_eq!(glm::bitfield_extract(x, offset, count), field);
            assert_eq!(glm::bitfield_extract(x as i8, offset, count), signed as i8);
            assert_eq!(glm::bitfield_insert(!x, field, offset, count), !x ^ run);
            assert_eq!(glm::bitfield_fill_one(x, offset, count), x | run);
            assert_eq!(glm::bitfield_fill_zero(x as i8, offset, count), (x & !run) as i8);
            assert_eq!(glm::bitfield_rotate_left(x as i8, count), x.rotate_left(count) as i8);
            assert_eq!(glm::bitfield_rotate_right(x, count), x.rotate_right(count));
        }
    }
    assert_eq!(glm::mask(glm::ivec4(-1, 3, 31, 32)), glm::ivec4(0, 7, i32::MAX, -1));
    assert_eq!(glm::bitfield_fill_one(0_u64, 63, u32::MAX), 1 << 63);
    assert_eq!(glm::bitfield_extract(u64::MAX, 0, 64), u64::MAX);
}

#[test]
fn bits_are_found_and_counted() {
    for x in 0..=u8::MAX {
        let set: Vec<i32> = (0..8).filter(|bit| x >> bit & 1 != 0).collect();
        assert_eq!(glm::bit_count(x), set.len() as i32);
        assert_eq!(glm::find_lsb(x), *set.first().unwrap_or(&-1));
        assert_eq!(glm::find_msb(x), *set.last().unwrap_or(&-1));
        assert_eq!(glm::find_msb(x as i8), glm::find_msb(if x < 128 { x } else { !x }));
        for nth in -1..11 {
            let expected = set.get((nth - 1) as usize).unwrap_or(&-1);
            assert_eq!(glm::find_nsb(x as i8, nth), *expected, "{x}, {nth}");
        }
    }
}

#[test]
fn morton_codes_deal_out_the_bits() {
    fn dealt(coordinates: &[u32]) -> u64 {
        let n = coordinates.len();
        (0..64).map(|bit| u64::from(coordinates[bit % n] >> (bit / n) & 1) << bit).sum()
    }
    let mut random = Rng::with_seed(3);
    for _ in 0..200 {
        let [x, y, z, w] = [(); 4].map(|()| random.u32(..));
        assert_eq!(glm::bitfield_interleave(x, y), dealt(&[x, y]));
        assert_eq!(glm::bitfield_interleave3(x, y, z), dealt(&[x, y, z]));
        assert_eq!(
            glm::bitfield_interleave4(x as u16, y as u16, z as u16, w as u16),
            dealt(&[x, y, z, w])
        );
        assert_eq!(
            glm::bitfield_interleave3(x as i8, y as i8, z as i8),
            dealt(&[x, y, z]) as i32 & 0xff_ffff
        );
        assert_eq!(glm::bitfield_deinterleave(dealt(&[x, y])), glm::uvec2(x, y));
        assert_eq!(
            glm::bitfield_deinterleave(dealt(&[x, y]) as i16),
            glm::i8vec2(x as i8, y as i8)
        );
    }
}

#[test]
fn powers_of_two_and_multiples_match_a_search() {
    for x in -100_i32..=100 {
        let powers = || (0..9).map(|n| x.signum() << n);
        assert_eq!(glm::is_power_of_two(x), x.unsigned_abs().is_power_of_two());
        assert_eq!(Some(glm::next_power_of_two(x)), powers().find(|p| p.abs() >= x.abs()));
        assert_eq!(Some(glm::prev_power_of_two(x)), powers().rfind(|p| p.abs() <= x.abs()));
        assert_eq!(Some(glm::round_power_of_two(x)), powers().min_by_key(|p| p.abs_diff(x)));
        for step in 1..8 {
            let quotient = f64::from(x) / f64::from(step);
            let expected =
                [quotient.floor(), quotient.ceil(), quotient.round()].map(|n| n as i32 * step);
            assert_eq!(
                [glm::prev_multiple, glm::next_multiple, glm::round_multiple].map(|f| f(x, step)),
                expected
            );
            let halves = [glm::floor_multiple, glm::ceil_multiple, glm::round_multiple]
                .map(|f| f(x as f32 / 2.0, step as f32 / 2.0));
            assert_eq!(halves, expected.map(|n| n as f32 / 2.0));
            assert_eq!(glm::is_multiple(x, step), x % step == 0);
        }
    }
    assert_eq!(glm::floor_multiple(glm::u8vec2(0, 255), 10), glm::u8vec2(0, 250));
    assert_eq!(glm::round_power_of_two(glm::u8vec2(192, 193)), glm::u8vec2(128, 0));
    assert_eq!(glm::floor_power_of_two(i8::MIN), i8::MIN);
    assert!(glm::is_multiple(i32::MIN, -1) && glm::is_multiple(0, 0) && !glm::is_multiple(3_u8, 0));
}

#[test]
fn carries_and_wide_products() {
    assert_eq!(glm::uadd_carry(glm::uvec2(u32::MAX, 1), 2), (glm::uvec2(1, 3), glm::uvec2(1, 0)));
    assert_eq!(glm::usub_borrow(glm::uvec2(1, 2), 2), (glm::uvec2(u32::MAX, 0), glm::uvec2(1, 0)));
    assert_eq!(glm::umul_extended(u32::MAX, u32::MAX), (u32::MAX - 1, 1));
    assert_eq!(glm::imul_extended(i32::MIN, 3), (-2, i32::MIN));
}

//! Every integer width against `i128`, up to its ends. A debug build also checks each step.

use alinea::glm;

use super::*;

macro_rules! in_width {
    ($($T:ident)+) => {$(
        #[test]
        fn $T() {
            let draw = |random: &mut Rng| {
                let power = (1 as $T) << random.u32(..$T::BITS);
                let any = random.u64(..) as $T;
                let marks = [0, $T::MIN, $T::MAX, power, power.wrapping_neg(), power.wrapping_mul(3), any, any >> random.u32(..$T::BITS)];
                random.choice(marks).unwrap().wrapping_add(random.i8(-1..2) as $T)
            };
            repeat(3000, |random| {
                let (x, y) = (draw(random), draw(random));
                let (a, b, width) = (i128::from(x), i128::from(y), $T::BITS);

                let floor = a.checked_abs().and_then(i128::checked_ilog2).map_or(0, |power| 1 << power);
                let ceil = if floor == a.abs() { floor } else { 2 * floor };
                let nearest = if ceil - a.abs() < a.abs() - floor { ceil } else { floor };
                let ours = [glm::floor_power_of_two(x), glm::ceil_power_of_two(x), glm::round_power_of_two(x)];
                assert_eq!(ours, [floor, ceil, nearest].map(|power| (power * a.signum()) as $T), "{x}");
                assert_eq!(glm::is_power_of_two(x), a != 0 && floor == ceil, "{x}");

                assert_eq!(glm::is_multiple(x, y), a.checked_rem(b).unwrap_or(a) == 0, "{x} {y}");
                if let Some(floor) = a.checked_rem_euclid(b).map(|rest| a - rest) {
                    let ceil = if floor == a { a } else { floor + b.abs() };
                    let nearest = if 2 * (ceil - a) < b.abs() + i128::from(a > 0) { ceil } else { floor };
                    let functions = [glm::floor_multiple, glm::ceil_multiple, glm::round_multiple];
                    for (function, answer) in functions.into_iter().zip([floor, ceil, nearest]) {
                        if let Ok(answer) = $T::try_from(answer) {
                            assert_eq!(function(x, y), answer, "{x} {y}");
                        }
                    }
                }

                let set: Vec<i32> = (0..width as i32).filter(|bit| a >> bit & 1 == 1).collect();
                let nth = [random.i32(-1..70), i32::MIN, i32::MAX][random.usize(..9).saturating_sub(6)];
                assert_eq!(glm::find_nsb(x, nth), *set.get((nth as usize).wrapping_sub(1)).unwrap_or(&-1));
                assert_eq!((glm::bit_count(x), glm::find_lsb(x)), (set.len() as i32, *set.first().unwrap_or(&-1)));
                assert_eq!(glm::find_msb(x), a.max(!a).checked_ilog2().map_or(-1, |bit| bit as i32));
                assert_eq!(glm::mask(x), ((1_i128 << a.clamp(0, 64)) - 1) as $T);

                let [offset, count] = [(); 2].map(|()| if random.u8(..8) == 0 { u32::MAX - random.u32(..2) } else { random.u32(..width + 2) });
                let (start, end) = (offset.min(width), offset.saturating_add(count).min(width));
                let run = (1_i128 << end) - (1 << start);
                let sign = if $T::MIN != 0 && end > start { a >> (end - 1) & 1 } else { 0 };
                assert_eq!(i128::from(glm::bitfield_extract(x, offset, count)), ((a & run) >> start) - (sign << (end - start)));
                assert_eq!(glm::bitfield_insert(x, y, offset, count), (a & !run | b << start & run) as $T);
                assert_eq!(glm::bitfield_fill_one(x, offset, count), (a | run) as $T);
                assert_eq!(glm::bitfield_fill_zero(x, offset, count), (a & !run) as $T);
                assert_eq!(glm::bitfield_rotate_left(x, count), x.rotate_left(count));
                assert_eq!(glm::bitfield_rotate_right(x, count), x.rotate_right(count));
            });
        }
    )+};
}
in_width!(i8 u8 i16 u16 i32 u32 i64 u64);

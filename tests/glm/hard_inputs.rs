//! The kinds of input that break naive formulas, in both widths.

use alinea::glm;
use fastrand::Rng;

use support::uniform;

macro_rules! in_width {
    ($module:ident $T:ident) => {
        mod $module {
            use alinea::{Matrix, Quaternion, Vector};

            use super::*;

            type V3 = Vector<$T, 3>;
            type V4 = Vector<$T, 4>;
            type M4 = Matrix<$T, 4, 4>;
            const EPSILON: $T = $T::EPSILON;

            #[test]
            fn rounding_holds_at_ties_and_on_large_values() {
                let below_half = (0.5 as $T).next_down();
                let ties = V4::new(-2.5, 0.5, below_half, -below_half);
                assert_eq!(glm::round(ties), V4::new(-3.0, 1.0, 0.0, 0.0));
                assert_eq!(glm::round_even(ties), V4::new(-2.0, 0.0, 0.0, 0.0));
                assert_eq!(glm::iround(ties), glm::ivec4(-3, 1, 0, 0));
                let large =
                    V4::new(1.0 / EPSILON + 1.0, -1.0 / EPSILON - 3.0, $T::MAX, $T::INFINITY);
                for function in [glm::floor, glm::ceil, glm::trunc, glm::round, glm::round_even] {
                    assert_eq!(function(large), large);
                }
            }

            #[test]
            fn wrapping_stays_inside_its_range() {
                let tiny = -EPSILON * EPSILON;
                assert_eq!(glm::fract(tiny), (1.0 as $T).next_down());
                assert_eq!(glm::modulo(tiny, 360.0), (360.0 as $T).next_down());
                assert_eq!(glm::modulo(-tiny, -360.0), (-360.0 as $T).next_up());
                let huge = (2.0 as $T).powi(100);
                assert_eq!(glm::modulo(V3::new(huge, -huge, 14.0), -7.0), V3::new(-5.0, -2.0, 0.0));
                assert_eq!(
                    glm::mirror_repeat(V4::new(huge, -1.25, 3.0, tiny)),
                    V4::new(0.0, 0.75, 1.0, -tiny)
                );
            }

            #[test]
            fn limits_ignore_nan() {
                let (a, b) = (V3::new($T::NAN, 2.0, 1.0), V3::new(-3.0, $T::NAN, 4.0));
                assert_eq!(glm::min(a, b), V3::new(-3.0, 2.0, 1.0));
                assert_eq!(glm::max(a, b), V3::new(-3.0, 2.0, 4.0));
                assert_eq!(glm::clamp(a, 0.0, 1.5), V3::new(0.0, 1.5, 1.0));
            }

            #[test]
            fn mixing_reaches_both_ends() {
                let (large, small): ($T, $T) = (1e30, 0.375);
                assert_eq!(
                    (glm::mix(large, small, 1.0), glm::mix(small, large, 0.0)),
                    (small, small)
                );
                assert_eq!(glm::mix($T::MIN, $T::MAX, 0.5), 0.0);
            }

            #[test]
            fn floats_come_apart_at_any_size() {
                let tiny = (0.0 as $T).next_up();
                for x in [tiny, -3.0 * tiny, $T::MIN_POSITIVE, -1.0, 12.5, $T::MAX] {
                    let (mantissa, exponent) = glm::frexp(x);
                    assert!((0.5..1.0).contains(&mantissa.abs()), "{x}");
                    assert_eq!(glm::ldexp(mantissa, exponent), x);
                }
                assert_eq!(glm::frexp($T::INFINITY), ($T::INFINITY, 0));
                assert_eq!(glm::frexp(0.0 as $T), (0.0, 0));
                assert_eq!(
                    glm::ldexp(V3::ONE, glm::ivec3(i32::MAX, i32::MIN, 3)),
                    V3::new($T::INFINITY, 0.0, 8.0)
                );
                let parts = glm::modf(V3::new(-2.25, $T::INFINITY, 3.0));
                assert_eq!(parts, (V3::new(-0.25, 0.0, 0.0), V3::new(-2.0, $T::INFINITY, 3.0)));
            }

            #[test]
            fn steps_between_floats_cross_zero_and_stop_at_infinity() {
                let tiny = (0.0 as $T).next_up();
                for start in [-2.0 * tiny, -0.0, 0.0, 1.0, -1.0, $T::MAX, $T::NEG_INFINITY] {
                    let (mut up, mut down): ($T, $T) = (start, start);
                    for steps in 0..5 {
                        assert_eq!(glm::next_float_by(start, steps).to_bits(), up.to_bits());
                        assert_eq!(glm::prev_float_by(start, steps).to_bits(), down.to_bits());
                        (up, down) = (up.next_up(), down.next_down());
                    }
                }
                assert_eq!(glm::float_distance(tiny, -2.0 * tiny), 3);
                assert_eq!(glm::float_distance($T::MIN, $T::MAX), 2 * $T::MAX.to_bits());
                let near =
                    glm::equal_ulps(V3::new(1.0 + EPSILON, 1.0 + 2.0 * EPSILON, $T::NAN), 1.0, 1);
                assert_eq!(near, glm::bvec3(true, false, false));
            }

            #[test]
            fn halves_round_once_to_even_and_keep_subnormals() {
                for code in (0..0x7c00_u16).step_by(7).chain([0x3ff, 0x400, 0x7bfe]) {
                    let [low, high] = [code, code + 1].map(|code| glm::unpack_half1x16(code) as $T);
                    let tie = (low + high) / 2.0;
                    let packed = glm::pack_half(V4::new(-low, tie.next_down(), tie, tie.next_up()));
                    assert_eq!(packed.to_array(), [code | 0x8000, code, code + code % 2, code + 1]);
                }
                let limit: $T = 65520.0;
                let edges = V4::new(limit.next_down(), limit, $T::MIN, $T::MIN_POSITIVE);
                assert_eq!(glm::pack_half(edges).to_array(), [0x7bff, 0x7c00, 0xfc00, 0]);
                assert!(glm::unpack_half1x16(glm::pack_half1x16($T::NAN)).is_nan());
            }

            #[test]
            fn fixed_point_clamps_and_does_not_spill() {
                assert_eq!(
                    glm::pack_unorm4x8(V4::new($T::INFINITY, -0.2, $T::NAN, 0.5)),
                    0x8000_00ff
                );
                assert_eq!(glm::pack_snorm4x8(V4::new(-1e30, 0.0, $T::NAN, -0.5)), 0xc000_0081);
                assert_eq!(glm::unpack_snorm4x8(0x8081_007f), glm::vec4(1.0, 0.0, -1.0, -1.0));
                let wide: glm::ivec3 = glm::pack_snorm(V3::new(-1.0, 1.0, 0.0));
                assert_eq!(wide, glm::ivec3(-i32::MAX, i32::MAX, 0));
                for code in (0..=u16::MAX).step_by(85).map(glm::u16vec2::splat) {
                    assert_eq!(glm::pack_unorm(glm::unpack_unorm::<$T, _, _, _>(code)), code);
                }
            }

            #[test]
            fn bright_colours_clamp_and_keep_dark_values() {
                let floats = |color: V3| glm::unpack_f2x11_1x10(glm::pack_f2x11_1x10(color));
                assert_eq!(
                    floats(V3::new(-1.0, 1e9, $T::INFINITY)),
                    glm::vec3(0.0, 65024.0, f32::INFINITY)
                );
                let step = 1.0 / 1_048_576.0;
                assert_eq!(floats(V3::new(step as $T, 0.0, 1.99)), glm::vec3(step, 0.0, 2.0));
                assert_eq!(
                    glm::isnan(floats(V3::new(1.0, $T::NAN, 1.0))),
                    glm::bvec3(false, true, false)
                );
                let shared = |color: V3| glm::unpack_f3x9_e1x5(glm::pack_f3x9_e1x5(color));
                assert_eq!(shared(V3::new(1e9, $T::NAN, -1.0)), glm::vec3(65408.0, 0.0, 0.0));
                assert_eq!(shared(V3::new(1.999, 0.5, 0.0)), glm::vec3(2.0, 0.5, 0.0));
                assert_eq!(glm::pack_f3x9_e1x5(V3::ZERO), 0);
                assert_eq!(glm::unpack_rgbm(glm::pack_rgbm(V3::ZERO)), V3::ZERO);
            }

            #[test]
            fn black_and_white_survive_srgb() {
                let color = V4::new(0.0, 1.0, 1.0, 0.5);
                assert_eq!(glm::convert_linear_to_srgb(color), color);
                assert_eq!(glm::convert_srgb_to_linear(color), color);
                assert_eq!(glm::convert_srgb_to_linear(-12.92 as $T), -1.0);
            }

            #[test]
            fn a_view_along_up_is_still_a_rotation() {
                let mut random = Rng::with_seed(2);
                for _ in 0..100 {
                    let [eye, up] =
                        [(); 2].map(|()| V3::from_fn(|_| uniform(&mut random, -3.0, 3.0)));
                    let view = glm::look_at(eye, eye - up * 2.0, up);
                    let seen = view.transform_point3(eye - up * 2.0);
                    assert!(seen.abs_diff_eq(V3::NEG_Z * up.length() * 2.0, 40.0 * EPSILON));
                    let rotation = view.resize::<3, 3>();
                    assert!(
                        (rotation * rotation.transpose())
                            .abs_diff_eq(glm::identity(), 8.0 * EPSILON)
                    );
                    let turned = glm::quat_look_at(up, up) * V3::NEG_Z;
                    assert!(turned.abs_diff_eq(up.normalize(), 8.0 * EPSILON));
                }
            }

            #[test]
            fn deep_projections_map_both_ways() {
                let (near, far) = (0.01, 100.0 / EPSILON);
                let lens: M4 = glm::perspective_rh_zo(1.0, 1.5, near, far);
                assert!((lens.project_point3(V3::NEG_Z * far).z - 1.0).abs() <= 2.0 * EPSILON);
                let view = glm::look_at(V3::splat(2000.0), V3::ZERO, V3::Y);
                let viewport = glm::uvec4(0, 0, 800, 600);
                let point = glm::un_project_zo(V3::new(400.0, 300.0, 0.5), view, lens, viewport);
                let expected = V3::splat(2000.0) - V3::ONE.normalize() * 0.02;
                assert!(point.abs_diff_eq(expected, 8000.0 * EPSILON), "{point}");
            }

            #[test]
            fn endless_projections_are_the_limits_of_finite_ones() {
                let pairs: [(fn($T, $T, $T) -> M4, fn($T, $T, $T, $T) -> M4); 6] = [
                    (glm::infinite_perspective_rh, glm::perspective_rh),
                    (glm::infinite_perspective_lh, glm::perspective_lh),
                    (glm::infinite_perspective_rh_no, glm::perspective_rh_no),
                    (glm::infinite_perspective_rh_zo, glm::perspective_rh_zo),
                    (glm::infinite_perspective_lh_no, glm::perspective_lh_no),
                    (glm::infinite_perspective_lh_zo, glm::perspective_lh_zo),
                ];
                for (endless, finite) in pairs {
                    assert_eq!(endless(1.0, 1.5, 0.1), finite(1.0, 1.5, 0.1, 1e30));
                }
            }

            #[test]
            fn tiny_turns_keep_their_angle_and_axis() {
                let turn: Quaternion<$T> = glm::angle_axis(1e-25, V3::Y);
                assert!((glm::angle(turn) / 1e-25 - 1.0).abs() <= 4.0 * EPSILON);
                assert!(glm::axis(turn).abs_diff_eq(V3::Y, EPSILON));
                assert_eq!(glm::angle(-turn), glm::two_pi::<$T>());
                assert_eq!(glm::rotate(M4::IDENTITY, 1.0, V3::ZERO), M4::IDENTITY);
                assert_eq!(glm::rotate(turn, 1.0, V3::X * 1e-30), glm::rotate(turn, 1.0, V3::X));
            }

            #[test]
            fn euler_angles_rebuild_a_rotation_in_gimbal_lock() {
                for yaw in [glm::half_pi::<$T>(), -glm::half_pi::<$T>() + 30.0 * EPSILON] {
                    let build = |angles: V3| -> Quaternion<$T> {
                        glm::angle_axis(angles.z, V3::Z)
                            * glm::angle_axis(angles.y, V3::Y)
                            * glm::angle_axis(angles.x, V3::X)
                    };
                    let turn = build(V3::new(0.3, yaw, -1.1));
                    let rebuilt = glm::mat3_cast(build(glm::euler_angles(turn)));
                    assert!(rebuilt.abs_diff_eq(glm::mat3_cast(turn), 16.0 * EPSILON));
                }
            }

            #[test]
            fn total_reflection_refracts_to_zero() {
                assert_eq!(glm::refract(V3::new(0.8, -0.6, 0.0), V3::Y, 1.5), V3::ZERO);
                assert_eq!(glm::refract(-1.0 as $T, 1.0, 1.5), -1.0);
            }

            #[test]
            fn shear_moves_each_coordinate_by_the_other_two() {
                let [x_by, y_by, z_by] =
                    [[2.0, 3.0], [5.0, 7.0], [11.0, 13.0]].map(Vector::from_array);
                let shear = glm::shear(M4::IDENTITY, V3::new(1.0, 0.0, 0.0), x_by, y_by, z_by);
                assert_eq!(
                    shear.transform_point3(V3::new(1.0, 10.0, 100.0)),
                    V3::new(316.0, 715.0, 241.0)
                );
            }

            #[test]
            fn noise_is_continuous_on_the_diagonal_and_bounded_far_away() {
                for along in [0.1, 0.3, 7.2] {
                    let point = V3::splat(along);
                    let beside = glm::simplex(point + V3::new(2e-5, 1e-5, 0.0));
                    assert!((glm::simplex(point) - beside).abs() < 1e-3);
                }
                assert_eq!(
                    glm::perlin(V3::new(0.25, 0.5, 289.0 * 65536.0)),
                    glm::perlin(V3::new(0.25, 0.5, 0.0))
                );
                assert!(glm::perlin(V3::new(0.25, 1e30, 0.5)).abs() <= 1.0);
                assert!(glm::simplex(V4::NAN).is_nan() && glm::perlin(V4::INFINITY).is_nan());
            }
        }
    };
}
in_width!(single f32);
in_width!(double f64);

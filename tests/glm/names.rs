//! docs/porting-glm.md against GLM's list of functions.

use crate::support::shared;

const GUIDE: &str = include_str!("../../docs/porting-glm.md");

/// Lists names, and has the compiler prove that `glm` exports each.
macro_rules! exported {
    ($(#[$condition:meta])? $list:ident: $($name:ident)+) => {
        const $list: &[&str] = &[$(stringify!($name)),+];
        $(#[$condition])?
        #[allow(unused_imports, reason = "resolving them is the test")]
        use alinea::glm::{$($name as _),+};
    };
}

exported! {
    FUNCTIONS:
    abs acos acosh acot acoth acsc acsch affine_inverse all angle angle_axis any asec asech asin
    asinh atan atan2 atanh axis bit_count bitfield_deinterleave bitfield_extract bitfield_fill_one
    bitfield_fill_zero bitfield_insert bitfield_interleave bitfield_interleave3 bitfield_interleave4
    bitfield_reverse bitfield_rotate_left bitfield_rotate_right ceil ceil_multiple ceil_power_of_two
    clamp column conjugate convert_linear_to_srgb convert_linear_to_srgb_gamma
    convert_srgb_to_linear convert_srgb_to_linear_gamma cos cos_one_over_two cosh cot coth cross csc
    csch degrees determinant distance dot e epsilon epsilon_equal epsilon_not_equal equal equal_eps
    equal_ulps euler euler_angles exp exp2 faceforward fclamp find_lsb find_msb find_nsb
    float_bits_to_int float_bits_to_uint float_distance floor floor_multiple floor_power_of_two fma
    fmax fmin four_over_pi fract frexp frustum frustum_lh frustum_lh_no frustum_lh_zo frustum_no
    frustum_rh frustum_rh_no frustum_rh_zo frustum_zo golden_ratio greater_than greater_than_equal
    half_pi identity imul_extended infinite_perspective infinite_perspective_lh
    infinite_perspective_lh_no infinite_perspective_lh_zo infinite_perspective_rh
    infinite_perspective_rh_no infinite_perspective_rh_zo int_bits_to_float inverse
    inverse_transpose inversesqrt iround is_multiple is_power_of_two isfinite isinf isnan ldexp
    length lerp less_than less_than_equal ln_ln_two ln_ten ln_two log log2 look_at look_at_lh
    look_at_rh make_mat2 make_mat2x2 make_mat2x3 make_mat2x4 make_mat3 make_mat3x2 make_mat3x3
    make_mat3x4 make_mat4 make_mat4x2 make_mat4x3 make_mat4x4 make_quat make_vec1 make_vec2
    make_vec3 make_vec4 mask mat3_cast mat4_cast matrix_comp_mult max min mirror_clamp mirror_repeat
    mix mix_bool modf modulo next_float next_float_by next_multiple next_power_of_two normalize not
    not_ not_equal one one_over_pi one_over_root_two one_over_two_pi ortho ortho_2d ortho_lh
    ortho_lh_no ortho_lh_zo ortho_no ortho_rh ortho_rh_no ortho_rh_zo ortho_zo outer_product
    pack_double2x32 pack_f2x11_1x10 pack_f3x9_e1x5 pack_half pack_half1x16 pack_half2x16
    pack_half4x16 pack_i3x10_1x2 pack_int2x16 pack_int2x32 pack_int2x8 pack_int4x16 pack_int4x8
    pack_rgbm pack_snorm pack_snorm1x16 pack_snorm1x8 pack_snorm2x16 pack_snorm2x8
    pack_snorm3x10_1x2 pack_snorm4x16 pack_snorm4x8 pack_u3x10_1x2 pack_uint2x16 pack_uint2x32
    pack_uint2x8 pack_uint4x16 pack_uint4x8 pack_unorm pack_unorm1x16 pack_unorm1x5_1x6_1x5
    pack_unorm1x8 pack_unorm2x16 pack_unorm2x3_1x2 pack_unorm2x4 pack_unorm2x8 pack_unorm3x10_1x2
    pack_unorm3x5_1x1 pack_unorm4x16 pack_unorm4x4 pack_unorm4x8 perlin perlin_periodic perspective
    perspective_fov perspective_fov_lh perspective_fov_lh_no perspective_fov_lh_zo
    perspective_fov_no perspective_fov_rh perspective_fov_rh_no perspective_fov_rh_zo
    perspective_fov_zo perspective_lh perspective_lh_no perspective_lh_zo perspective_no
    perspective_rh perspective_rh_no perspective_rh_zo perspective_zo pi pick_matrix pitch pow
    prev_float prev_float_by prev_multiple prev_power_of_two project project_no project_zo
    quarter_pi quat_cast quat_look_at quat_look_at_lh quat_look_at_rh radians reflect refract repeat
    roll root_five root_half_pi root_ln_four root_pi root_three root_two root_two_pi rotate round
    round_even round_multiple round_power_of_two row saturate scale sec sech shear sign simplex sin
    sinh slerp smoothstep sqrt step tan tanh tau third three_over_two_pi translate transpose trunc
    tweaked_infinite_perspective tweaked_infinite_perspective_eps two_over_pi two_over_root_pi
    two_pi two_thirds uadd_carry uint_bits_to_float umul_extended un_project un_project_no
    un_project_zo unpack_double2x32 unpack_f2x11_1x10 unpack_f3x9_e1x5 unpack_half unpack_half1x16
    unpack_half2x16 unpack_half4x16 unpack_i3x10_1x2 unpack_int2x16 unpack_int2x32 unpack_int2x8
    unpack_int4x16 unpack_int4x8 unpack_rgbm unpack_snorm unpack_snorm1x16 unpack_snorm1x8
    unpack_snorm2x16 unpack_snorm2x8 unpack_snorm3x10_1x2 unpack_snorm4x16 unpack_snorm4x8
    unpack_u3x10_1x2 unpack_uint2x16 unpack_uint2x32 unpack_uint2x8 unpack_uint4x16 unpack_uint4x8
    unpack_unorm unpack_unorm1x16 unpack_unorm1x5_1x6_1x5 unpack_unorm1x8 unpack_unorm2x16
    unpack_unorm2x3_1x2 unpack_unorm2x4 unpack_unorm2x8 unpack_unorm3x10_1x2 unpack_unorm3x5_1x1
    unpack_unorm4x16 unpack_unorm4x4 unpack_unorm4x8 uround usub_borrow value_ptr with_column
    with_row yaw zero
}
exported! {
    #[cfg(feature = "rand")] RANDOM:
    ball_rand circular_rand disk_rand gauss_rand linear_rand spherical_rand
}

fn is_exported(name: &str) -> bool {
    FUNCTIONS.contains(&name) || RANDOM.contains(&name)
}

/// The guide's rule: a word starts at a capital that follows or precedes a small letter or
/// follows a digit.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = format!("_{name}_").chars().collect();
    let mut snake = String::new();
    for window in letters.windows(3) {
        let ends_acronym = window[0].is_uppercase() && window[2].is_lowercase();
        let follows_word = window[0].is_lowercase() || window[0].is_numeric();
        if window[1].is_uppercase() && (ends_acronym || follows_word) {
            snake.push('_');
        }
        snake.push(window[1].to_ascii_lowercase());
    }
    snake
}

/// Returns the start of each piece of code in one column of the guide's tables.
fn names_in_column(column: usize) -> impl Iterator<Item = &'static str> {
    let cells =
        GUIDE.lines().filter_map(move |line| line.strip_prefix('|')?.split('|').nth(column));
    cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .filter_map(|code| code.split('(').next())
}

#[test]
fn each_name_of_glm_follows_the_rule_or_is_listed() {
    let Some(path) = shared("names/glm.tsv") else { return };
    let list = std::fs::read_to_string(path).unwrap();
    let rows: Vec<_> = list.lines().filter_map(|line| line.split_once('\t')).skip(1).collect();
    assert!(rows.len() > 900);
    let listed: Vec<_> = names_in_column(0).collect();
    let missing = rows.iter().filter(|(header, name)| {
        let whole_header = header.starts_with("gtx/") && listed.contains(header);
        !(is_exported(&snake_case(name)) || listed.contains(name) || whole_header)
    });
    assert_eq!(missing.collect::<Vec<_>>(), [] as [&(&str, &str); 0]);
}

#[test]
fn each_function_that_the_guide_offers_exists() {
    let offered: Vec<_> =
        names_in_column(1).filter_map(|code| code.strip_prefix("glm::")).collect();
    assert!(offered.contains(&"modulo"));
    assert_eq!(offered.into_iter().find(|name| !is_exported(name)), None);
}

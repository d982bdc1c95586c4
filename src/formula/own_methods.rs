//! Telling this library's methods from those that a user's trait adds to its types.
//!
//! rustc names the function that a path calls, but not that of a method call. So this goes by the receiver's
//! type and the method's name. A name that is missing here costs a recording at each call. Where a user's trait
//! reuses one, the tracer still sees each number that the method makes.

pub fn is_own_method(receiver: &str, method: &str) -> bool {
    let is_swizzle = method.trim_start_matches("with_").bytes().all(|name| b"xyzw".contains(&name));
    is_own_receiver(receiver) && (is_swizzle || NAMES.split_whitespace().any(|name| name == method))
}

/// Tests for a type of this library, a number, an array or a range, whatever it holds.
fn is_own_receiver(name: &str) -> bool {
    let outermost = name.trim_start_matches('&').trim_start_matches("mut ");
    ["alinea::", "core::ops::range::", "["].iter().any(|start| outermost.starts_with(start))
        || !outermost.contains("::")
}

/// A test in `tests/package/structure` finds what this lacks.
const NAMES: &str = "
    aabb abs abs_diff abs_diff_eq acos acosh add_mat2 add_mat3 add_mat4 adjugate aligned_with all and and_then angle
    angle_between angle_to any any_orthogonal_vector any_orthonormal_pair any_orthonormal_vector area as_affine2
    as_affine3 as_affine3a as_array as_daffine2 as_daffine3 as_dmat2 as_dmat3 as_dmat4 as_dquat as_dvec2 as_dvec3
    as_dvec4 as_i16vec2 as_i16vec3 as_i16vec4 as_i64vec2 as_i64vec3 as_i64vec4 as_i8vec2 as_i8vec3 as_i8vec4
    as_isizevec2 as_isizevec3 as_isizevec4 as_ivec2 as_ivec3 as_ivec4 as_mat2 as_mat3 as_mat4 as_mut_array as_quat
    as_u16vec2 as_u16vec3 as_u16vec4 as_u64vec2 as_u64vec3 as_u64vec4 as_u8vec2 as_u8vec3 as_u8vec4 as_usizevec2
    as_usizevec3 as_usizevec4 as_uvec2 as_uvec3 as_uvec4 as_vec2 as_vec3 as_vec3a as_vec4 asin asinh at atan atan2
    atanh barycentric bit_count bitmask branch cast cast_into cast_signed cast_unsigned cbrt ceil center
    chebyshev_distance checked_add checked_add_signed checked_add_unsigned checked_barycentric checked_div
    checked_intersect_aabb checked_intersect_capsule checked_intersect_obb checked_intersect_plane
    checked_intersect_sphere checked_intersect_triangle checked_inverse checked_manhattan_distance checked_mul
    checked_neg checked_normalize checked_rem checked_shl checked_shr checked_solve checked_sub checked_sub_unsigned
    checked_to_scale_rotation_translation clamp clamp_fast clamp_length clamp_length_max clamp_length_min clone
    cloned closest_point closest_points cmpeq cmpge cmpgt cmple cmplt cmpne col col_mut columns conjugate contains
    contains_point convert coordinates copied copysign cos cosh count count_ones count_zeros cross determinant
    determinant_fast diagonal direction distance distance_squared div_ceil div_euclid div_scalar dot dot_into_vec
    element_product element_sum enumerate even_steps exp exp2 exp_m1 expect exponent extend filter flatten floor
    fold for_each fract fract_gl gather gather_weighted group hypot ilog10 ilog2 including integrate integrate_local
    intersection intersects_aabb intersects_capsule intersects_obb intersects_sphere into into_iter inv_mul inverse
    inverse_fast inverse_or_zero inverse_transform_point inverse_transform_vector is_empty is_finite is_finite_mask
    is_infinite is_multiple_of is_nan is_nan_mask is_near_identity is_negative is_negative_bitmask is_negative_mask
    is_none is_none_or is_normal is_normalized is_positive is_power_of_two is_sign_negative is_sign_positive is_some
    is_some_and isqrt iter iter_mut keep_or ldexp leading_ones leading_zero_count leading_zeros len length
    length_fast length_recip length_squared lerp lerp_monotonic ln ln_1p log log10 log2 manhattan_distance map
    map_or map_or_else max max_element max_element_fast max_fast max_num max_position midpoint min min_element
    min_element_fast min_fast min_num min_position modulo move_towards mul_add mul_diagonal_scale mul_mat2 mul_mat3
    mul_mat4 mul_quat mul_scalar mul_transpose_vec2 mul_transpose_vec3 mul_transpose_vec3a mul_transpose_vec4
    mul_vec2 mul_vec3 mul_vec3a mul_vec4 near next_down next_multiple_of next_power_of_two next_up normal normalize
    normalize_and_length normalize_fast normalize_or normalize_or_zero or or_else orthonormalize outer_product
    overflowing_add overflowing_mul overflowing_sub perp perp_dot polar pose position pow powf powi product project
    project_onto project_onto_normalized project_point3 project_point3a qr recip reflect refract reject_from
    reject_from_normalized rem_euclid remap replace resize rev reverse_bits reversed_bits rotate rotate_angle
    rotate_axis rotate_left rotate_right rotate_towards rotate_x rotate_y rotate_z round round_ties_even row rsqrt
    saturate saturating_abs saturating_add saturating_add_signed saturating_add_unsigned saturating_div
    saturating_mul saturating_neg saturating_pow saturating_sub saturating_sub_unsigned sclerp segment select set
    set_row shl_by shr_by signed_distance signed_svd signum sin sin_cos sinh size skip slerp slerp_long smoothstep
    solve split spread sqrt step step_by sub_mat2 sub_mat3 sub_mat4 sum surface_area svd swap swap_bytes swizzle
    symmetric_eigen t_at_length take tan tanh test then then_some to_angle to_array to_axis_angle to_bits
    to_cols_array to_cols_array_2d to_components to_degrees to_euler to_f16 to_f32 to_f64 to_homogeneous to_layout
    to_octahedral to_polar to_radians to_rotation_translation to_rows_array to_scale_angle_translation
    to_scale_rotation_translation to_scaled_axis to_spherical to_swing_twist to_vec3 to_vec3a to_vec4 trailing_ones
    trailing_zeros transform_point transform_point2 transform_point3 transform_point3a transform_vector
    transform_vector2 transform_vector3 transform_vector3a transformed transpose transpose_mul_vec2
    transpose_mul_vec3 transpose_mul_vec3a transpose_mul_vec4 trunc truncate try_barycentric try_intersect_aabb
    try_intersect_capsule try_intersect_obb try_intersect_plane try_intersect_sphere try_intersect_triangle
    try_inverse try_normalize try_solve try_to_scale_rotation_translation union unsigned_abs unwrap unwrap_or
    unwrap_or_default unwrap_or_else velocity wrapping_abs wrapping_add wrapping_add_signed wrapping_add_unsigned
    wrapping_div wrapping_mul wrapping_neg wrapping_pow wrapping_rem wrapping_shl wrapping_shr wrapping_sub
    wrapping_sub_unsigned write_cols_to_slice write_to_slice xor zip
";

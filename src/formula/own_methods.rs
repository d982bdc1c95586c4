//! Telling this library's methods from those that a user's trait adds to its types.
//!
//! rustc names the function that a path calls, but not that of a method call. So this goes by the receiver's
//! type and the method's name: where the type has such a method of ours, Rust finds no other. A method that is
//! missing here costs a recording at each call. Those that take the mask need no entry.

/// The kinds of number in a type, as bits.
type Numbers = u8;

const FLOAT: Numbers = 1;
const SIGNED: Numbers = 2;
const UNSIGNED: Numbers = 4;
const TRUTH: Numbers = 8;
const INTEGER: Numbers = SIGNED | UNSIGNED;
const NUMBER: Numbers = FLOAT | INTEGER;
const ANY: Numbers = NUMBER | TRUTH;

/// `receiver` is what `type_name` gives.
#[must_use]
pub fn is_own_method(receiver: &str, method: &str) -> bool {
    let around = ["&", "mut ", "dyn ", "alinea::formula::borrowed::Borrowed<"];
    if let Some(inner) = around.iter().find_map(|prefix| receiver.strip_prefix(prefix)) {
        return is_own_method(inner, method);
    }
    let (path, arguments) = receiver.split_once('<').unwrap_or((receiver, ""));
    let name = match path.rsplit_once("::") {
        _ if receiver.starts_with('[') => "[",
        Some((module, name)) if module.starts_with("alinea::") => name,
        _ => return false,
    };
    let words = || arguments.split(|c: char| !c.is_alphanumeric());
    let numbers = words().find_map(numbers_of).filter(|_| name != "LaneMask").unwrap_or(TRUTH);
    let mut sizes = words().filter_map(|word| word.parse().ok());
    let size = [sizes.next().unwrap_or(0), sizes.next().unwrap_or(0)];
    let has_it = |&(ty, kinds, sizes, methods): &Row| {
        (ty == name || ty == "*")
            && kinds & numbers != 0
            && methods.split_whitespace().any(|own| own == method)
            && is_among(size, sizes)
    };
    name == "Vector" && is_swizzle(method, size[0]) || METHODS.iter().any(has_it)
}

fn numbers_of(word: &str) -> Option<Numbers> {
    match word.split_at_checked(1)? {
        ("L", "aneMask") => Some(TRUTH),
        (_, width) if width != "size" && width.parse::<u8>().is_err() => None,
        ("f", _) => Some(FLOAT),
        ("i", _) => Some(SIGNED),
        ("u", _) => Some(UNSIGNED),
        _ => None,
    }
}

fn is_among([columns, rows]: [usize; 2], sizes: &str) -> bool {
    let own = if rows == 0 { std::format!("{columns}") } else { std::format!("{columns}x{rows}") };
    sizes.is_empty()
        || sizes.split(' ').any(|size| size == own || size == "square" && columns == rows)
}

/// Tests for the likes of `zyx`, `with_x` and `with_zx`.
fn is_swizzle(method: &str, len: usize) -> bool {
    let (axes, names) = (&b"xyzw"[..len.min(4)], method.trim_start_matches("with_").as_bytes());
    let is_distinct = (0..names.len()).all(|at| !names[..at].contains(&names[at]));
    let fits = if method.starts_with("with_") {
        is_distinct && (1..len).contains(&names.len())
    } else {
        (2..=4).contains(&names.len())
    };
    (2..=4).contains(&len) && fits && names.iter().all(|name| axes.contains(name))
}

/// A type, its numbers, its sizes unless it may have any, and methods that all those have.
type Row = (&'static str, Numbers, &'static str, &'static str);

/// Tests in `tests/package` have rustc confirm each entry, and find what is missing.
#[rustfmt::skip]
pub const METHODS: &[Row] = &[
    ("*", ANY, "", "clone into"),
    ("Lanes", FLOAT, "", "powi"),
    ("Vector", FLOAT, "", "powi"),
    ("[", ANY, "", "is_empty len map"),
    ("Table", ANY, "", "gather gather_weighted is_empty len"),
    ("Rows", ANY, "", "is_empty len"),
    ("Part", ANY, "", "is_empty len"),
    ("Constant", ANY, "", "is_empty len"),
    ("Group", ANY, "", "is_empty len"),
    ("Local", ANY, "", "len"),
    ("Joined", ANY, "", "len"),
    ("Adder", ANY, "", "is_empty len"),
    ("Range", ANY, "", "contains"),
    ("Maybe", ANY, "", "cloned copied flatten"),
    ("Lanes", FLOAT, "", "
        acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh exp exp2 exp_m1 exponent floor fract
        fract_gl hypot is_finite is_infinite is_nan is_normal is_sign_negative is_sign_positive ldexp lerp
        lerp_monotonic ln ln_1p log log10 log2 modulo move_towards mul_add next_down next_up powf recip remap round
        round_ties_even rsqrt saturate sin sin_cos sinh smoothstep sqrt step tan tanh to_bits to_degrees to_radians
        total_cmp trunc"),
    ("Lanes", INTEGER, "", "
        abs_diff bit_count cast_signed cast_unsigned checked_add checked_div checked_mul checked_neg checked_rem
        checked_shl checked_shr checked_sub cmp count_ones count_zeros is_multiple_of is_negative is_positive
        is_power_of_two leading_ones leading_zero_count leading_zeros next_power_of_two overflowing_add
        overflowing_mul overflowing_sub pow reverse_bits reversed_bits rotate_left rotate_right saturating_abs
        saturating_add saturating_add_signed saturating_add_unsigned saturating_mul saturating_neg saturating_pow
        saturating_sub shl_by shr_by swap_bytes trailing_ones trailing_zeros unsigned_abs wrapping_abs wrapping_add
        wrapping_add_signed wrapping_add_unsigned wrapping_mul wrapping_neg wrapping_pow wrapping_shl wrapping_shr
        wrapping_sub"),
    ("Lanes", NUMBER, "", "
        cast cast_into cmpeq cmpge cmpgt cmple cmplt cmpne max max_fast max_num midpoint min min_fast min_num
        partial_cmp to_array"),
    ("Lanes", FLOAT | SIGNED, "", "abs signum"),
    ("LaneMask", TRUTH, "", "convert select then_some to_array"),
    ("Vector", FLOAT, "", "
        abs_diff_eq angle_between ceil checked_normalize clamp_length clamp_length_max clamp_length_min copysign cos
        distance exp exp2 floor fract fract_gl is_finite is_finite_mask is_nan is_nan_mask is_normalized length
        length_fast length_recip lerp lerp_monotonic ln log2 midpoint move_towards mul_add normalize
        normalize_and_length normalize_fast normalize_or normalize_or_zero orthonormalize powf project_onto
        project_onto_normalized recip reflect refract reject_from reject_from_normalized round saturate sin sin_cos
        smoothstep sqrt step trunc try_normalize"),
    ("Vector", NUMBER, "", "
        cast clamp_fast cmpeq cmpge cmpgt cmple cmplt cmpne distance_squared dot dot_into_vec element_product
        element_sum length_squared max max_element max_element_fast max_fast max_position min min_element
        min_element_fast min_fast min_position outer_product"),
    ("Vector", INTEGER, "", "
        chebyshev_distance checked_add checked_div checked_manhattan_distance checked_mul checked_sub
        manhattan_distance saturating_add saturating_add_signed saturating_mul saturating_sub wrapping_add
        wrapping_add_signed wrapping_mul wrapping_sub"),
    ("Vector", ANY, "", "as_array as_mut_array map resize select swizzle to_array to_layout write_to_slice"),
    ("Vector", TRUTH, "", "all any bitmask set test"),
    ("Vector", FLOAT | SIGNED, "", "abs is_negative_bitmask is_negative_mask signum"),
    ("Vector", SIGNED, "", "
        saturating_add_unsigned saturating_sub_unsigned wrapping_add_unsigned wrapping_sub_unsigned"),
    ("Vector", NUMBER, "2", "
        as_dvec2 as_i16vec2 as_i64vec2 as_i8vec2 as_isizevec2 as_ivec2 as_u16vec2 as_u64vec2 as_u8vec2 as_usizevec2
        as_uvec2 as_vec2"),
    ("Vector", FLOAT | SIGNED, "2", "perp perp_dot rotate"),
    ("Vector", FLOAT, "2", "rotate_angle to_angle to_polar"),
    ("Vector", FLOAT, "2 3", "angle_to rotate_towards"),
    ("Vector", ANY, "2 3", "extend"),
    ("Vector", NUMBER, "3", "
        as_dvec3 as_i16vec3 as_i64vec3 as_i8vec3 as_isizevec3 as_ivec3 as_u16vec3 as_u64vec3 as_u8vec3 as_usizevec3
        as_uvec3 as_vec3 cross"),
    ("Vector", FLOAT, "3", "
        any_orthogonal_vector any_orthonormal_pair any_orthonormal_vector rotate_axis rotate_x rotate_y rotate_z slerp
        to_homogeneous to_octahedral to_spherical"),
    ("Vector", ANY, "3 4", "truncate"),
    ("Vector", NUMBER, "4", "
        as_dvec4 as_i16vec4 as_i64vec4 as_i8vec4 as_isizevec4 as_ivec4 as_u16vec4 as_u64vec4 as_u8vec4 as_usizevec4
        as_uvec4 as_vec4"),
    ("Vector", FLOAT, "4", "project"),
    ("Matrix", FLOAT, "", "
        abs abs_diff_eq cast columns div_scalar is_finite is_nan map mul_scalar orthonormalize qr recip resize
        to_cols_array_2d to_layout transpose write_cols_to_slice"),
    ("Matrix", FLOAT, "2x2", "
        add_mat2 as_dmat2 as_mat2 mul_mat2 mul_transpose_vec2 mul_vec2 sub_mat2 transpose_mul_vec2"),
    ("Matrix", FLOAT, "2x2 2x3 3x3 4x3 4x4", "to_cols_array"),
    ("Matrix", FLOAT, "2x2 3x3 4x4", "to_rows_array"),
    ("Matrix", FLOAT, "3x3", "
        add_mat3 as_dmat3 as_mat3 mul_mat3 mul_transpose_vec3 mul_vec3 sub_mat3 transform_point2 transform_vector2
        transpose_mul_vec3"),
    ("Matrix", FLOAT, "3x3 4x4", "to_euler"),
    ("Matrix", FLOAT, "4x4", "
        add_mat4 as_dmat4 as_mat4 checked_to_scale_rotation_translation mul_mat4 mul_transpose_vec4 mul_vec4
        project_point3 sub_mat4 to_scale_rotation_translation transform_point3 transform_vector3 transpose_mul_vec4
        try_to_scale_rotation_translation"),
    ("Matrix", FLOAT, "square", "
        adjugate checked_inverse checked_solve determinant determinant_fast diagonal inverse inverse_fast
        inverse_or_zero mul_diagonal_scale polar signed_svd solve svd symmetric_eigen try_inverse try_solve"),
    ("Quaternion", FLOAT, "", "
        abs_diff_eq angle_between as_dquat as_quat cast checked_inverse checked_normalize conjugate dot exp integrate
        integrate_local inverse is_finite is_nan is_near_identity is_normalized length length_recip length_squared
        lerp ln mul_quat mul_vec3 normalize normalize_fast powf rotate_towards slerp slerp_long to_array to_axis_angle
        to_euler to_layout to_scaled_axis to_swing_twist to_vec4 try_inverse try_normalize write_to_slice"),
    ("DualQuaternion", FLOAT, "", "
        aligned_with inverse lerp normalize sclerp to_layout to_rotation_translation transform_point3
        transform_vector3"),
    ("Affine", FLOAT, "", "
        abs_diff_eq cast checked_inverse inverse inverse_fast is_finite is_nan to_layout transform_point
        transform_vector try_inverse"),
    ("Affine", FLOAT, "2", "as_affine2 as_daffine2 to_scale_angle_translation transform_point2 transform_vector2"),
    ("Affine", FLOAT, "2 3", "to_cols_array to_cols_array_2d write_cols_to_slice"),
    ("Affine", FLOAT, "3", "
        as_affine3 as_daffine3 checked_to_scale_rotation_translation to_scale_rotation_translation transform_point3
        transform_vector3 try_to_scale_rotation_translation"),
    ("Aabb", FLOAT, "", "
        center closest_point contains_point including intersection intersects_aabb is_empty size surface_area transformed union"),
    ("Capsule", FLOAT, "", "
        aabb closest_point contains_point intersects_aabb intersects_capsule intersects_obb intersects_sphere segment
        signed_distance"),
    ("Cubic", FLOAT, "", "length position split t_at_length velocity"),
    ("Frustum", FLOAT, "", "contains_point intersects_aabb intersects_capsule intersects_obb intersects_sphere"),
    ("Isometry2", FLOAT, "", "
        inv_mul inverse inverse_transform_point inverse_transform_vector lerp normalize slerp transform_point
        transform_vector"),
    ("Isometry3", FLOAT, "", "
        inv_mul inverse inverse_transform_point inverse_transform_vector lerp normalize slerp transform_point
        transform_vector"),
    ("Maybe", ANY, "", "and is_none is_some or unwrap_or unwrap_or_default xor zip"),
    ("Obb", FLOAT, "", "
        aabb closest_point contains_point intersects_aabb intersects_obb intersects_sphere signed_distance
        surface_area transformed"),
    ("OrderingInLanes", ANY, "", "is_eq is_ge is_gt is_le is_lt is_ne reverse"),
    ("Plane", FLOAT, "", "closest_point signed_distance"),
    ("Ray", FLOAT, "", "
        at checked_intersect_aabb checked_intersect_capsule checked_intersect_obb checked_intersect_sphere
        closest_point try_intersect_aabb try_intersect_capsule try_intersect_obb try_intersect_sphere"),
    ("Ray", FLOAT, "3", "
        checked_intersect_plane checked_intersect_triangle try_intersect_plane try_intersect_triangle"),
    ("Rotation2", FLOAT, "", "angle angle_to direction inv_mul inverse lerp normalize slerp"),
    ("ScaleRotationTranslation", FLOAT, "", "
        inv_mul inverse inverse_transform_point inverse_transform_vector lerp pose slerp transform_point
        transform_vector"),
    ("Segment", FLOAT, "", "closest_point closest_points"),
    ("Sphere", FLOAT, "", "aabb closest_point contains_point intersects_aabb intersects_sphere signed_distance"),
    ("Triangle", FLOAT, "", "area barycentric checked_barycentric closest_point normal try_barycentric"),
];

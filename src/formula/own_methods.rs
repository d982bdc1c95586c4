//! This library's methods for each type, and where Rust finds them.
//!
//! rustc names the function that a path calls, but not that of a method call. So this goes by the receiver's
//! type and the method's name. Where the type has such a method of ours, `hiding.rs` sees to it that Rust finds no
//! other. A method that is missing here can be hidden, and costs a recording at each call unless it takes the mask.

use alinea_macros::method_name;

use super::hiding::{
    Absent, AbsentBehind, AbsentFromSlice, Added, ByMut, ByRef, ByValue, Has, Name, Standard, Tried,
};
use super::unlift::{Methods, Size, family};
use super::witness::Witness;
use crate::random::draws::for_each_draw;

/// The kinds of number in a type, as bits.
type Kinds = u8;

const FLOAT: Kinds = 1;
const SIGNED: Kinds = 2;
const UNSIGNED: Kinds = 4;
const TRUTH: Kinds = 8;
const ANY: Kinds = FLOAT | SIGNED | UNSIGNED | TRUTH;

/// The groups of numbers that a row can be for, each as a bound and as bits.
mod numbers {
    #![allow(non_upper_case_globals, reason = "a row names both with one word")]
    use super::{ANY, FLOAT, Kinds, SIGNED, TRUTH, UNSIGNED};
    use crate::number::{Float, Int, Mask, Primitive, Scalar, Signed};

    macro_rules! groups {
        ($($Group:ident = $kinds:expr, [$($bounds:tt)+];)+) => {$(
            pub trait $Group: $($bounds)+ {}
            impl<P: $($bounds)+> $Group for P {}
            pub const $Group: Kinds = $kinds;
        )+};
    }
    groups! {
        Floats = FLOAT, [Float];
        Integers = SIGNED | UNSIGNED, [Int];
        SignedIntegers = SIGNED, [Int + Signed];
        SignedNumbers = FLOAT | SIGNED, [Primitive + Signed];
        Numbers = FLOAT | SIGNED | UNSIGNED, [Primitive];
        Truths = TRUTH, [Mask];
        Any = ANY, [Scalar];
    }

    /// Lanes of any integer have the methods that `std` gives to one sign.
    pub trait Signs {
        type IfSigned<Signed, Unsigned>;
    }
    pub const Signs: Kinds = Integers;

    macro_rules! signs {
        ($($Chosen:ident: $($I:ty)+;)+) => {$($(
            impl Signs for $I {
                type IfSigned<Signed, Unsigned> = $Chosen;
            }
        )+)+};
    }
    signs!(Signed: i8 i16 i32 i64 isize; Unsigned: u8 u16 u32 u64 usize;);
}

/// `receiver` is what `type_name` gives.
#[must_use]
pub fn is_own_method(receiver: &str, method: &str) -> bool {
    let around = ["&", "mut ", "dyn ", "alinea::formula::borrowed::Borrowed<"];
    if let Some(inner) = around.iter().find_map(|prefix| receiver.strip_prefix(prefix)) {
        return is_own_method(inner, method);
    }
    let (path, arguments) = receiver.split_once('<').unwrap_or((receiver, ""));
    let name = match path.rsplit_once("::") {
        _ if receiver.starts_with('[') => "Array",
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

fn numbers_of(word: &str) -> Option<Kinds> {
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
    let own =
        if rows == 0 { std::format!("{columns}") } else { std::format!("{columns} x {rows}") };
    sizes.is_empty()
        || sizes.split(", ").any(|size| size == own || size == "square" && columns == rows)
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
type Row = (&'static str, Kinds, &'static str, &'static str);

/// Says where the methods of each row are found. `P` is the number.
macro_rules! found {
    ($($Family:ident $Numbers:ident $sizes:tt $Found:ty: $($method:ident)+;)+) => {$(
        const _: () = {
            trait Sizes {}
            found!(@sizes $sizes);
            $(impl<P: numbers::$Numbers, S: Sizes> Has<method_name!($method)> for Methods<family::$Family, P, S> {
                type Found = $Found;
            })+
        };
    )+};
    (@sizes []) => { impl<S> Sizes for S {} };
    (@sizes [square]) => { impl<const N: usize> Sizes for Size<N, N> {} };
    (@sizes [$($columns:literal $(x $rows:literal)?),+]) => { $(impl Sizes for Size<$columns $(, $rows)?> {})+ };
}

macro_rules! methods {
    ([$($row:expr,)+] $($Family:ident $Numbers:ident [$($sizes:tt)*] $Found:ty: $($method:ident)+;)+) => {
        /// Tests in `tests/package` have rustc confirm each entry, and find what is missing.
        pub const METHODS: &[Row] = &[
            $($row,)+
            $((stringify!($Family), numbers::$Numbers, stringify!($($sizes)*), stringify!($($method)+)),)+
        ];
        found!($($Family $Numbers [$($sizes)*] $Found: $($method)+;)+);
    };
}

methods! {
    [
        ("*", ANY, "", "clone into"),
        ("Lanes", SIGNED | UNSIGNED, "", "max min"),
        ("Table", ANY, "", "gather gather_weighted is_empty len"),
        ("Rows", ANY, "", "is_empty len"),
        ("Part", ANY, "", "is_empty len"),
        ("Constant", ANY, "", "is_empty len"),
        ("Group", ANY, "", "is_empty len"),
        ("Local", ANY, "", "len"),
        ("Joined", ANY, "", "len"),
        ("Adder", ANY, "", "is_empty len"),
    ]
    Array Any [] Absent: is_empty len;
    Array Any [] ByValue: map;
    Range Any [] ByRef: contains;
    Maybe Any [] ByValue: and cloned copied flatten or unwrap_or unwrap_or_default xor zip;
    Maybe Any [] ByRef: is_none is_some;
    OrderingInLanes Any [] ByValue: is_eq is_ge is_gt is_le is_lt is_ne reverse then;
    LaneMask Truths [] ByValue: then_some;
    LaneMask Truths [] Added<bool>: select;
    LaneMask Truths [] Absent: convert to_array;
    Lanes Floats [] ByValue:
        acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh exp exp2 exp_m1 floor fract hypot is_finite
        is_infinite is_nan is_normal is_sign_negative is_sign_positive ln ln_1p log log10 log2 max min mul_add
        next_down next_up powf powi recip round round_ties_even sin sin_cos sinh sqrt tan tanh to_bits to_degrees
        to_radians trunc;
    Lanes Floats [] ByRef: total_cmp;
    Lanes Floats [] Added<P>:
        exponent fract_gl lerp lerp_monotonic modulo move_towards remap rsqrt saturate smoothstep step;
    Lanes Floats [] Added<P::Int>: ldexp;
    Lanes Integers [] ByValue:
        abs_diff checked_add checked_div checked_mul checked_neg checked_rem checked_shl checked_shr checked_sub
        count_ones count_zeros leading_ones leading_zeros overflowing_add overflowing_mul overflowing_sub pow
        reverse_bits rotate_left rotate_right saturating_add saturating_mul saturating_pow saturating_sub swap_bytes
        trailing_ones trailing_zeros wrapping_add wrapping_mul wrapping_neg wrapping_pow wrapping_shl wrapping_shr
        wrapping_sub;
    Lanes Signs [] P::IfSigned<ByValue, Absent>:
        cast_unsigned is_negative is_positive saturating_abs saturating_add_unsigned saturating_neg unsigned_abs
        wrapping_abs wrapping_add_unsigned;
    Lanes Signs [] P::IfSigned<Absent, ByValue>:
        cast_signed is_multiple_of is_power_of_two next_power_of_two saturating_add_signed wrapping_add_signed;
    Lanes Integers [] Standard: cmp;
    Lanes Integers [] Added<P>: bit_count leading_zero_count reversed_bits;
    Lanes Integers [] Added<u32>: shl_by shr_by;
    Lanes Numbers [] ByValue: midpoint;
    Lanes Numbers [] Standard: partial_cmp;
    Lanes Numbers [] Added<P>: cmpeq cmpge cmpgt cmple cmplt cmpne max_fast max_num min_fast min_num;
    Lanes Numbers [] Added<()>: cast;
    Lanes Numbers [] Added<(), Witness<P>>: cast_into;
    Lanes Numbers [] Absent: to_array;
    Lanes SignedNumbers [] ByValue: abs signum;
    Vector Floats [] ByValue:
        abs_diff_eq angle_between ceil checked_normalize clamp_length clamp_length_max clamp_length_min copysign cos
        distance exp exp2 floor fract fract_gl is_finite is_finite_mask is_nan is_nan_mask is_normalized length
        length_fast length_recip lerp lerp_monotonic ln log2 midpoint move_towards mul_add normalize
        normalize_and_length normalize_fast normalize_or normalize_or_zero orthonormalize powf powi project_onto
        project_onto_normalized recip reflect refract reject_from reject_from_normalized round saturate sin sin_cos
        smoothstep sqrt step trunc;
    Vector Numbers [] ByValue:
        cast clamp clamp_fast cmpeq cmpge cmpgt cmple cmplt cmpne distance_squared div_euclid dot dot_into_vec
        element_product element_sum length_squared max max_element max_element_fast max_fast max_position min
        min_element min_element_fast min_fast min_position outer_product rem_euclid;
    Vector Integers [] ByValue:
        chebyshev_distance checked_add checked_div checked_manhattan_distance checked_mul checked_sub
        manhattan_distance saturating_add saturating_add_signed saturating_div saturating_mul saturating_sub
        wrapping_add wrapping_add_signed wrapping_div wrapping_mul wrapping_sub;
    Vector Floats [] Tried: try_normalize;
    Vector Any [] ByRef: as_array;
    Vector Any [] ByMut: as_mut_array;
    Vector Any [] ByValue: map resize swizzle to_array to_layout write_to_slice;
    Vector Truths [] ByValue: all any bitmask select test;
    Vector Truths [] ByMut: set;
    Vector SignedNumbers [] ByValue: abs is_negative_bitmask is_negative_mask signum;
    Vector SignedIntegers [] ByValue:
        saturating_add_unsigned saturating_sub_unsigned wrapping_add_unsigned wrapping_sub_unsigned;
    Vector Numbers [2] ByValue:
        as_dvec2 as_i16vec2 as_i64vec2 as_i8vec2 as_isizevec2 as_ivec2 as_u16vec2 as_u64vec2 as_u8vec2 as_usizevec2
        as_uvec2 as_vec2;
    Vector SignedNumbers [2] ByValue: perp perp_dot rotate;
    Vector Floats [2] ByValue: rotate_angle to_angle to_polar;
    Vector Floats [2, 3] ByValue: angle_to rotate_towards;
    Vector Any [2, 3] ByValue: extend;
    Vector Numbers [3] ByValue:
        as_dvec3 as_i16vec3 as_i64vec3 as_i8vec3 as_isizevec3 as_ivec3 as_u16vec3 as_u64vec3 as_u8vec3 as_usizevec3
        as_uvec3 as_vec3 cross;
    Vector Floats [3] ByValue:
        any_orthogonal_vector any_orthonormal_pair any_orthonormal_vector rotate_axis rotate_x rotate_y rotate_z slerp
        to_homogeneous to_octahedral to_spherical;
    Vector Any [3, 4] ByValue: truncate;
    Vector Numbers [4] ByValue:
        as_dvec4 as_i16vec4 as_i64vec4 as_i8vec4 as_isizevec4 as_ivec4 as_u16vec4 as_u64vec4 as_u8vec4 as_usizevec4
        as_uvec4 as_vec4;
    Vector Floats [4] ByValue: project;
    Matrix Floats [] ByRef:
        abs abs_diff_eq col columns div_scalar is_finite is_nan mul_scalar orthonormalize qr recip row
        to_cols_array_2d transpose write_cols_to_slice;
    Matrix Floats [] ByValue: cast map resize to_layout;
    Matrix Floats [2 x 2] ByRef: add_mat2 mul_mat2 mul_transpose_vec2 mul_vec2 sub_mat2 transpose_mul_vec2;
    Matrix Floats [2 x 2] ByValue: as_dmat2 as_mat2;
    Matrix Floats [2 x 2, 2 x 3, 3 x 3, 4 x 3, 4 x 4] ByRef: to_cols_array;
    Matrix Floats [2 x 2, 3 x 3, 4 x 4] ByRef: to_rows_array;
    Matrix Floats [3 x 3] ByRef:
        add_mat3 mul_mat3 mul_transpose_vec3 mul_vec3 sub_mat3 transform_point2 transform_vector2 transpose_mul_vec3;
    Matrix Floats [3 x 3] ByValue: as_dmat3 as_mat3;
    Matrix Floats [3 x 3, 4 x 4] ByRef: to_euler;
    Matrix Floats [4 x 4] ByRef:
        add_mat4 checked_to_scale_rotation_translation mul_mat4 mul_transpose_vec4 mul_vec4 project_point3 sub_mat4
        to_scale_rotation_translation transform_point3 transform_vector3 transpose_mul_vec4
        try_to_scale_rotation_translation;
    Matrix Floats [4 x 4] ByValue: as_dmat4 as_mat4;
    Matrix Floats [square] ByRef:
        adjugate checked_inverse checked_solve determinant determinant_fast diagonal inverse inverse_fast
        inverse_or_zero mul_diagonal_scale polar signed_svd solve svd symmetric_eigen try_inverse try_solve;
    Matrix Floats [] ByMut: col_mut set_row;
    Quaternion Floats [] ByValue:
        abs_diff_eq angle_between as_dquat as_quat cast checked_inverse checked_normalize conjugate dot exp integrate
        integrate_local inverse is_finite is_nan is_near_identity is_normalized length length_recip length_squared
        lerp ln mul_quat mul_vec3 normalize normalize_fast powf rotate_towards slerp slerp_long to_array to_axis_angle
        to_euler to_layout to_scaled_axis to_swing_twist to_vec4 write_to_slice xyz;
    Quaternion Floats [] Tried: try_inverse try_normalize;
    DualQuaternion Floats [] ByValue:
        aligned_with inverse lerp normalize sclerp to_layout to_rotation_translation transform_point3
        transform_vector3;
    Affine Floats [] ByRef:
        abs_diff_eq checked_inverse inverse inverse_fast is_finite is_nan transform_point transform_vector
        try_inverse;
    Affine Floats [] ByValue: cast to_layout;
    Affine Floats [2] ByValue: as_affine2 as_daffine2;
    Affine Floats [2] ByRef: to_scale_angle_translation transform_point2 transform_vector2;
    Affine Floats [2, 3] ByRef: to_cols_array to_cols_array_2d write_cols_to_slice;
    Affine Floats [3] ByValue: as_affine3 as_daffine3;
    Affine Floats [3] ByRef:
        checked_to_scale_rotation_translation to_scale_rotation_translation transform_point3 transform_vector3
        try_to_scale_rotation_translation;
    Aabb Floats [] ByRef:
        center closest_point contains_point including intersection intersects_aabb is_empty size surface_area
        transformed union;
    Capsule Floats [] ByRef:
        aabb closest_point contains_point intersects_aabb intersects_capsule intersects_obb intersects_sphere segment
        signed_distance;
    Cubic Floats [] ByRef: length position split t_at_length velocity;
    Frustum Floats [] ByRef: contains_point intersects_aabb intersects_capsule intersects_obb intersects_sphere;
    Isometry2 Floats [] ByRef:
        inv_mul inverse inverse_transform_point inverse_transform_vector lerp normalize slerp transform_point
        transform_vector;
    Isometry3 Floats [] ByRef:
        inv_mul inverse inverse_transform_point inverse_transform_vector lerp normalize slerp transform_point
        transform_vector;
    Obb Floats [] ByRef:
        aabb closest_point contains_point intersects_aabb intersects_obb intersects_sphere is_empty signed_distance
        surface_area transformed;
    Plane Floats [] ByRef: closest_point signed_distance;
    Ray Floats [] ByRef:
        at checked_intersect_aabb checked_intersect_capsule checked_intersect_obb checked_intersect_sphere
        closest_point try_intersect_aabb try_intersect_capsule try_intersect_obb try_intersect_sphere;
    Ray Floats [3] ByRef:
        checked_intersect_plane checked_intersect_triangle try_intersect_plane try_intersect_triangle;
    Rotation2 Floats [] ByValue: angle angle_to direction inv_mul inverse lerp normalize slerp;
    ScaleRotationTranslation Floats [] ByRef:
        inv_mul inverse inverse_transform_point inverse_transform_vector lerp pose slerp transform_point
        transform_vector;
    Segment Floats [] ByRef: closest_point closest_points;
    Sphere Floats [] ByRef: aabb closest_point contains_point intersects_aabb intersects_sphere signed_distance;
    Triangle Floats [] ByRef: area barycentric checked_barycentric closest_point normal try_barycentric;
}

// A GPU need not know these: they take the mask, or no plain type has them.
found! {
    Array Any [] Absent: chunks chunks_exact contains first get iter iter_mut last partition_point swap windows;
    Array Any [] Absent: weighted_sum;
    Array Any [] AbsentFromSlice: gather gather_weighted;
    Vector Any [] Absent: is_empty iter len;
    Matrix Any [] Absent: is_empty iter len;
    Vector Any [] AbsentBehind: chunks chunks_exact contains first get last partition_point windows;
    Matrix Any [] AbsentBehind: chunks chunks_exact contains first get last partition_point windows;
    Range Any [] ByMut: all any find find_map next nth position;
    Maybe Any [] ByValue:
        and_then expect filter is_none_or is_some_and map map_or map_or_else or_else unwrap unwrap_or_else;
    Maybe Any [] ByMut: replace take;
    OrderingInLanes Any [] ByValue: then_with;
    LaneMask Truths [] ByValue: then;
    LaneMask Truths [] Added<fn() -> bool>: branch;
    Lanes Floats [] ByValue: clamp;
    Lanes Numbers [] ByValue: div_euclid rem_euclid;
    Lanes Integers [] ByValue: ilog10 ilog2 isqrt saturating_div wrapping_div wrapping_rem;
    Lanes Signs [] P::IfSigned<Absent, ByValue>: div_ceil next_multiple_of;
    Rng Any [] ByMut: range;
}

macro_rules! draws {
    ($($(#[$doc:meta])* $name:ident -> $Plain:ty = $draw:ident $(::<$F:ty>)?;)+) => {
        found!(Rng Any [] ByMut: $($name)+;);
    };
}
for_each_draw!(draws);

impl<F, P, S> Has<method_name!(clone)> for Methods<F, P, S> {
    type Found = Standard;
}

macro_rules! swizzles {
    ($($least:literal: $($len:literal)+;)+) => {$($(
        impl<P, const HASH: u64> Has<Name<HASH, $least>> for Methods<family::Vector, P, Size<$len>> {
            type Found = ByValue;
        }
    )+)+};
}
swizzles!(2: 2 3 4; 3: 3 4; 4: 4;);

//! What the lowering is told about this library's names, which it cannot ask rustc for.
//!
//! No entry decides a result. One that also fits a name of the user's own costs time at most, or gives a
//! compile error, since the type still decides what a call means.

/// Calls one of the lowering's macros, with these lists before its input:
///
/// 1. `std`'s methods of floats whose bits vary by platform, or differ from ours. See `plain.rs`.
/// 2. The methods that have a version for formulas, such as `__clamp`. See `overrides.rs`.
/// 3. Functions of a few instructions, which are not worth a jump.
/// 4. Longer functions that still have no slow path for unusual numbers.
/// 5. The methods of a vector of floats that work component by component.
/// 6. The methods of an array that lives in a GPU's local memory.
/// 7. `std`'s functions that build an array, and may keep their closure out of line.
/// 8. The methods that find an item of a table, and so give a reference that differs between lanes.
/// 9. Types and traits that leave their number to inference. A size may follow the name.
/// 10. What the names of concrete types, such as `U8Vec4`, contain.
#[doc(hidden)]
#[macro_export]
macro_rules! __lower {
    ($lower:ident $($input:tt)*) => {
        $crate::__private::$lower! {
            [
                sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sin_cos exp exp2 exp_m1
                ln ln_1p log log2 log10 cbrt powf powi hypot to_degrees to_radians min max clamp copysign
                mul_add midpoint is_sign_negative is_sign_positive
            ]
            [
                clamp powi div_euclid rem_euclid wrapping_div saturating_div col col_mut row set_row
                branch keep_or into_iter
            ]
            [
                abs min max clamp floor ceil signum copysign dot length_squared mul_add distance_squared
                truncate extend splat new select any all len is_empty cmplt cmple cmpgt cmpge cmpeq cmpne
                is_some is_none is_nan is_finite wrapping_add wrapping_sub wrapping_mul to_bits from_bits
                into from vec2 vec3 vec4 dvec2 dvec3 dvec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4
            ]
            [sqrt]
            [
                abs ceil clamp clamp_fast cos exp floor fract lerp ln max max_fast min min_fast mul_add
                recip round saturate signum sin sqrt trunc
            ]
            [len swap]
            [map from_fn]
            [get first last next nth find min max min_by max_by min_by_key max_by_key]
            [
                Vector Matrix Quaternion DualQuaternion Affine Aabb Cubic Frustum Plane Ray Segment Sphere
                Capsule Obb Isometry Rotation ScaleRotationTranslation
                Triangle Lanes Traced LaneMask Scalar Number Signed Integer Real Mask Blend Splat Default
                From Into
            ]
            [Vec Mat Quat Affine]
            $($input)*
        }
    };
}

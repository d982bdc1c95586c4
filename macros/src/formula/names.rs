//! What the lowering knows about a name.

use syn::{Ident, Path};

fn is_among(name: &Ident, list: &str) -> bool {
    let name = name.to_string();
    list.split_whitespace().any(|listed| listed == name)
}

pub fn is_capitalized(name: &Ident) -> bool {
    name.to_string().starts_with(char::is_uppercase)
}

pub fn last(path: &Path) -> &Ident {
    &path.segments.last().expect("a path has a segment").ident
}

pub fn is_primitive(name: &Ident) -> bool {
    is_among(name, "f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize bool")
}

/// A type or trait that is over lanes already.
pub fn is_lanes(name: &Ident) -> bool {
    is_among(name, "Lanes Traced LaneMask Scalar Number Signed Integer Real Mask Blend Splat")
}

/// A type or trait that is generic over the number, which inference then makes lanes.
pub fn is_generic(name: &Ident) -> bool {
    let text = name.to_string();
    let family = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
    is_lanes(name)
        || matches!(family, "Vector" | "Matri")
        || is_among(name, "Quaternion DualQuaternion Affine Default From Into")
        || is_among(name, "Aabb Cubic Frustum Plane Ray Segment Sphere Triangle")
}

const PREFIXES: &str = "d i u b i8 u8 i16 u16 i64 u64 isize usize";

/// Returns `vec`, `mat` and so on, for a name like `dvec3` or `U8Vec4`.
fn family(name: &Ident) -> Option<&'static str> {
    let name = name.to_string().to_lowercase();
    ["vec", "mat", "dualquat", "quat", "affine"].into_iter().find(|&family| {
        name.split_once(family).is_some_and(|(prefix, size)| {
            (prefix.is_empty() || PREFIXES.split(' ').any(|known| known == prefix))
                && size.trim_end_matches('a').chars().all(|c| c.is_ascii_digit() || c == 'x')
                && family.ends_with("quat") == size.trim_end_matches('a').is_empty()
        })
    })
}

/// One of alinea's names for a concrete type, such as `Vec3`.
pub fn is_alias(name: &Ident) -> bool {
    is_capitalized(name) && family(name).is_some()
}

/// Returns the family of a constructor like `vec3`.
pub fn constructor(name: &Ident) -> Option<&'static str> {
    family(name).filter(|family| !is_capitalized(name) && matches!(*family, "vec" | "mat" | "quat"))
}

/// A method of floats whose bits `std` leaves to the platform.
pub fn is_redirected(name: &Ident) -> bool {
    is_among(name, "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sin_cos")
        || is_among(name, "exp exp2 exp_m1 ln ln_1p log log2 log10 cbrt powf powi hypot")
        || is_among(name, "to_degrees to_radians min max clamp copysign mul_add midpoint")
        || is_among(name, "is_sign_negative is_sign_positive")
}

/// A method of a few instructions that changes nothing.
pub fn is_cheap(name: &Ident) -> bool {
    is_among(name, "abs min max clamp floor ceil signum copysign dot length_squared mul_add")
        || is_among(name, "distance_squared truncate extend splat new select any all len is_empty")
        || is_among(name, "cmplt cmple cmpgt cmpge cmpeq cmpne is_some is_none is_nan is_finite")
        || is_among(name, "wrapping_add wrapping_sub wrapping_mul to_bits from_bits into")
}

/// A method that leaves its receiver as it is.
pub fn only_reads(name: &Ident) -> bool {
    is_cheap(name)
        || is_redirected(name)
        || is_among(name, "iter into_iter as_array as_ref as_slice columns length distance sqrt")
}

/// A method whose result may take its type from its use, or that the lowering rewrites. A formula
/// cannot have one of these names.
pub fn is_reserved(name: &Ident) -> bool {
    is_among(name, "into try_into cast_into into_lanes collect fold select branch keep_or")
}

/// A method or function whose integers choose a formula, and stay plain.
pub fn takes_plain_integers(name: &Ident) -> bool {
    is_among(name, "powi col col_mut row set_row test set shl_by shr_by swizzle from_f64 from_i64")
        || is_among(name, "from_mat3_minor from_mat4_minor repeat_while")
        || is_among(name, "skip take step_by nth windows chunks chunks_exact split_at")
}

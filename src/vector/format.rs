//! Printing. Width and precision apply to each element.

use core::any::Any;
use core::fmt::{self, Debug, Display, Formatter};

use super::Vector;
use crate::layout::Layout;
use crate::number::Scalar;

/// Writes `[a, b, c]`.
pub fn display_list(items: impl IntoIterator<Item: Display>, f: &mut Formatter<'_>) -> fmt::Result {
    f.write_str("[")?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        item.fmt(f)?;
    }
    f.write_str("]")
}

impl<T: Scalar + Display, const N: usize, L: Layout<T, N>> Display for Vector<T, N, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        display_list(&self.elements, f)
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Debug for Vector<T, N, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_name::<T>("Vec", &[N], L::IS_ALIGNED, f)?;
        let mut tuple = f.debug_tuple("");
        for element in &self.elements {
            match (element as &dyn Any).downcast_ref::<bool>() {
                Some(&flag) => tuple.field(&format_args!("{:#x}", u32::from(flag).wrapping_neg())),
                None => tuple.field(element),
            };
        }
        tuple.finish()
    }
}

/// Writes the name of an alias, such as `IVec2` or `Mat3x4`. Where glam has the type, it is glam's: `Vec3A`.
pub fn write_name<T: Scalar>(
    family: &str,
    sizes: &[usize],
    is_aligned: bool,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let ends_in_a = is_aligned && T::NAME == "f32" && matches!(sizes, [3] | [3, 3]);
    if is_aligned && !ends_in_a {
        f.write_str("Aligned")?;
    }
    f.write_str(match T::NAME {
        "bool" => "B",
        "f16" => "F16",
        "f64" => "D",
        "i8" => "I8",
        "i16" => "I16",
        "i32" => "I",
        "i64" => "I64",
        "isize" => "ISize",
        "u8" => "U8",
        "u16" => "U16",
        "u32" => "U",
        "u64" => "U64",
        "usize" => "USize",
        _ => "",
    })?;
    f.write_str(family)?;
    match sizes {
        [columns, rows] if columns != rows => write!(f, "{columns}x{rows}")?,
        [size, ..] => write!(f, "{size}")?,
        [] => {}
    }
    f.write_str(if ends_in_a { "A" } else { "" })
}

//! Printing. Width and precision apply to each element.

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
        write!(f, "Vec{N}")?;
        let mut tuple = f.debug_tuple("");
        for element in &self.elements {
            tuple.field(element);
        }
        tuple.finish()
    }
}

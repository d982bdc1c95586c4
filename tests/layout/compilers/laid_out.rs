//! What a compiler did with a struct, in a form that all of them share.

use crate::model::{Base, Leaf, Struct};

/// One compiler's layout of one struct.
#[derive(Debug)]
pub struct LaidOut {
    /// The offset of each member.
    pub members: Vec<usize>,
    /// The offset of every scalar that is not marked padding, in the order of declaration.
    pub scalars: Vec<usize>,
    /// The distance between the elements of an array of the struct.
    pub stride: usize,
}

impl LaidOut {
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.scalars == other.scalars && self.stride == other.stride
    }
}

/// Returns the offsets of `len` copies of `scalars`, `stride` apart.
pub fn repeat(scalars: &[usize], len: usize, stride: usize) -> Vec<usize> {
    (0..len).flat_map(|i| scalars.iter().map(move |scalar| i * stride + scalar)).collect()
}

/// Returns the offsets of the scalars of a vector.
pub fn vector(len: usize, scalar_size: usize) -> Vec<usize> {
    repeat(&[0], len, scalar_size)
}

/// Lays out structs in Rust or C++, where an array's stride is the size of its element.
///
/// `of_struct` gives a struct's size and member offsets, `of_leaf` a leaf's size and column stride.
pub fn from_sizes(
    structs: &[Struct],
    of_struct: impl Fn(usize) -> (usize, Vec<usize>),
    of_leaf: impl Fn(Leaf) -> (usize, usize),
) -> Vec<LaidOut> {
    let mut all: Vec<LaidOut> = Vec::new();
    for (index, of) in structs.iter().enumerate() {
        let (stride, members) = of_struct(index);
        let mut scalars = Vec::new();
        for (field, offset) in of.fields.iter().zip(&members) {
            let (size, one) = match field.base {
                _ if field.is_marked_padding => continue,
                Base::Struct(inner) => (all[inner].stride, all[inner].scalars.clone()),
                Base::Leaf(leaf) => {
                    let (size, column_stride) = of_leaf(leaf);
                    (
                        size,
                        repeat(&vector(leaf.rows, leaf.scalar_size()), leaf.columns, column_stride),
                    )
                }
            };
            let inside = repeat(&one, field.lengths.iter().product(), size);
            scalars.extend(inside.iter().map(|scalar| offset + scalar));
        }
        all.push(LaidOut { members, scalars, stride });
    }
    all
}

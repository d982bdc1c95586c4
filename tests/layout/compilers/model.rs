//! Seeded random structs, in terms that owe nothing to alinea.
#![allow(dead_code, reason = "the build script and the tests each use their own part")]

use fastrand::Rng;

/// How many structs have only ordinary fields. Those after them may mark padding.
pub const PLAIN: usize = 700;
const WITH_MARKED_PADDING: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Scalar,
    Vector,
    Quaternion,
    Matrix,
    Affine,
}

/// A scalar or one of alinea's types.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leaf {
    pub family: Family,
    pub scalar: &'static str,
    pub columns: usize,
    pub rows: usize,
    pub aligned: bool,
    pub align_to: Option<usize>,
}

impl Leaf {
    pub fn scalar_size(self) -> usize {
        self.scalar[1..].parse::<usize>().unwrap() / 8
    }

    pub fn has_columns(self) -> bool {
        matches!(self.family, Family::Matrix | Family::Affine)
    }

    pub fn in_rust(self) -> String {
        let Self { scalar, columns, rows, .. } = self;
        let layout = if self.aligned { "Aligned" } else { "Packed" };
        let value = match self.family {
            Family::Scalar => scalar.into(),
            Family::Vector => format!("Vector<{scalar}, {rows}, {layout}>"),
            Family::Quaternion => format!("Quaternion<{scalar}, {layout}>"),
            Family::Matrix => format!("Matrix<{scalar}, {columns}, {rows}, {layout}>"),
            Family::Affine => format!("Affine<{scalar}, {rows}, {layout}>"),
        };
        self.align_to.map_or(value.clone(), |bytes| format!("AlignTo<{value}, {bytes}>"))
    }
}

#[derive(Clone, Copy)]
pub enum Base {
    Leaf(Leaf),
    /// An earlier struct, by index.
    Struct(usize),
}

pub struct Field {
    pub name: String,
    pub base: Base,
    /// Array lengths around the base, outermost first.
    pub lengths: Vec<usize>,
    pub is_marked_padding: bool,
}

/// The name of every field of marked padding starts with this.
pub const FILLER: &str = "filler";

#[derive(Clone, Copy, PartialEq)]
pub enum Repr {
    Plain,
    Align(usize),
    Packed(usize),
}

pub struct Struct {
    pub repr: Repr,
    pub fields: Vec<Field>,
    style: Style,
    depth: usize,
    /// Rust forbids `repr(align)` anywhere inside a packed struct.
    holds_repr_align: bool,
}

/// Evenly random structs would nearly all fail, so each leans towards what some rules accept.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Packed,
    Aligned,
    SixteenBytes,
    /// Short vectors and matrices in a struct of 16-byte alignment, which back ends get wrong.
    Narrow,
    Anything,
}

pub fn structs() -> Vec<Struct> {
    let mut random = Rng::with_seed(0x1a70_0715);
    let mut all = Vec::new();
    while all.len() < PLAIN + WITH_MARKED_PADDING {
        let next = random_struct(&mut random, &all);
        all.push(next);
    }
    all
}

fn pick<T: Copy>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())]
}

fn random_struct(random: &mut Rng, earlier: &[Struct]) -> Struct {
    use Style::*;
    let style =
        pick(random, &[Packed, Aligned, SixteenBytes, SixteenBytes, Narrow, Narrow, Anything]);
    let nestable: Vec<usize> = (0..earlier.len())
        .filter(|&i| earlier[i].depth < 3 && earlier[i].fields.len() < 4)
        .filter(|&i| earlier[i].style == style || random.u8(..10) == 0)
        .collect();

    let (mut fields, mut depth, mut holds_repr_align) = (Vec::new(), 1, false);
    for position in 0..random.usize(1..=5) {
        let style = if random.u8(..10) == 0 { Anything } else { style };
        let base = if !nestable.is_empty() && random.u8(..5) == 0 {
            let index = pick(random, &nestable);
            depth = depth.max(earlier[index].depth + 1);
            holds_repr_align |= earlier[index].holds_repr_align;
            Base::Struct(index)
        } else if style == Narrow {
            Base::Leaf(narrow_leaf(random, position))
        } else {
            Base::Leaf(random_leaf(random, style))
        };
        let lengths = (0..pick(random, &[0, 0, 0, 0, 0, 0, 1, 1, 2])).map(|_| random.usize(1..=3));
        let is_alone = style == Narrow && matches!(base, Base::Leaf(_));
        let (name, lengths) = (format!("m{position}"), lengths.filter(|_| !is_alone).collect());
        fields.push(Field { name, base, lengths, is_marked_padding: false });

        if earlier.len() >= PLAIN && random.bool() {
            let base = Base::Leaf(scalar(pick(random, &["u8", "u32", "u32"])));
            let (name, lengths) = (format!("{FILLER}{position}"), vec![random.usize(0..=4)]);
            fields.push(Field { name, base, lengths, is_marked_padding: true });
        }
    }

    let repr = match random.u8(..10) {
        0 => Repr::Align(pick(random, &[8, 16, 16, 32, 64])),
        1 | 2 if !holds_repr_align => Repr::Packed(pick(random, &[1, 2, 4, 8])),
        _ => Repr::Plain,
    };
    holds_repr_align |= matches!(repr, Repr::Align(_));
    Struct { repr, fields, style, depth, holds_repr_align }
}

fn scalar(scalar: &'static str) -> Leaf {
    Leaf { family: Family::Scalar, scalar, columns: 1, rows: 1, aligned: false, align_to: None }
}

fn narrow_leaf(random: &mut Rng, position: usize) -> Leaf {
    let (element, rows) = (pick(random, &["f16", "f16", "f16", "f32"]), random.usize(2..=4));
    let vector = Leaf { family: Family::Vector, rows, aligned: true, ..scalar(element) };
    match random.u8(..6) {
        _ if position == 0 => Leaf { scalar: "f32", rows: 4, ..vector },
        0 | 1 => scalar(element),
        2 => Leaf { family: Family::Matrix, columns: random.usize(2..=4), ..vector },
        _ => vector,
    }
}

fn random_leaf(random: &mut Rng, style: Style) -> Leaf {
    use Family::*;
    let every = ["f16", "f16", "f64", "f64", "i8", "u8", "i16", "u16", "i64", "u64", "f32"];
    let is_unusual = match style {
        Style::Anything => random.bool(),
        Style::SixteenBytes => false,
        _ => random.u8(..8) == 0,
    };
    let element = pick(random, if is_unusual { &every } else { &["f32", "f32", "i32", "u32"] });
    let family =
        pick(random, &[Scalar, Scalar, Vector, Vector, Vector, Matrix, Matrix, Quaternion, Affine]);
    let family = if family == Scalar && style == Style::SixteenBytes { Vector } else { family };
    if family == Scalar {
        return scalar(element);
    }

    let is_long = style != Style::SixteenBytes && random.u8(..12) == 0;
    let least = if style == Style::SixteenBytes { 3 } else { 2 };
    let (columns, rows) = match (family, random.usize(least..=4)) {
        (Quaternion, _) => (1, 4),
        (Affine, rows) => (rows.min(3) + 1, rows.min(3)),
        (Vector, _) if is_long => (1, pick(random, &[6, 9])),
        (Vector, rows) => (1, rows),
        _ if is_long => (6, 6),
        (_, rows) => (random.usize(2..=4), rows),
    };
    let aligned = rows <= 4
        && match style {
            Style::Packed => false,
            Style::Anything => random.bool(),
            _ => true,
        };
    let align_to = (style == Style::Anything && random.u8(..6) == 0)
        .then(|| pick(random, &[8, 16, 16, 32, 64]));
    Leaf { family, scalar: element, columns, rows, aligned, align_to }
}

/// Returns each distinct leaf, in a fixed order.
pub fn leaves(structs: &[Struct]) -> Vec<Leaf> {
    let fields = structs.iter().flat_map(|of| &of.fields);
    let leaves = fields.filter_map(|field| match field.base {
        Base::Leaf(leaf) => Some(leaf),
        Base::Struct(_) => None,
    });
    leaves.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

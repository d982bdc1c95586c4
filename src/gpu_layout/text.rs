//! Text built in a `const fn`, without an allocator, and the names of types in Rust.

use super::description::{Description, Kind, ScalarType, Sequence, Shape};

/// A short string on the stack. What does not fit is left out.
pub(super) struct Text {
    bytes: [u8; 2048],
    len: usize,
}

impl Text {
    pub const fn new() -> Self {
        Self { bytes: [0; _], len: 0 }
    }

    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    pub const fn say(&mut self, words: &str) -> &mut Self {
        let free = self.bytes.split_at_mut(self.len).1;
        if let Some((room, _)) = free.split_at_mut_checked(words.len()) {
            room.copy_from_slice(words.as_bytes());
            self.len += words.len();
        }
        self
    }

    pub const fn number(&mut self, number: usize) -> &mut Self {
        if number >= 10 {
            self.number(number / 10);
        }
        self.say(["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][number % 10])
    }

    pub const fn bytes(&mut self, count: usize) -> &mut Self {
        self.number(count).say(unit(count))
    }

    /// Writes a type as Rust code would name it.
    pub const fn rust_type(&mut self, description: &Description) -> &mut Self {
        if let Some(shape) = description.shape() {
            return self.shape(shape);
        }
        match description.kind {
            Kind::Scalar(scalar) => self.say(scalar.name()),
            Kind::Struct { name, .. } => self.say(name),
            Kind::Repeat { element, len, .. } => {
                self.say("[").rust_type(element).say("; ").number(len).say("]")
            }
            Kind::AlignTo(value) => {
                self.say("AlignTo<").rust_type(value).say(", ").number(description.align).say(">")
            }
        }
    }

    /// Writes the alias of a shape, or its generic name where it has none.
    pub const fn shape(&mut self, shape: Shape) -> &mut Self {
        let Shape { sequence, scalar, columns, rows, aligned } = shape;
        let real = matches!(scalar, ScalarType::F32 | ScalarType::F64);
        let square_of_words =
            matches!(scalar, ScalarType::I32 | ScalarType::U32) && columns == rows;
        let (alias, generic, has_alias) = match sequence {
            Sequence::Vector | Sequence::Array => ("Vec", "Vector<", true),
            Sequence::Quaternion => ("Quat", "Quaternion<", real),
            Sequence::Matrix => ("Mat", "Matrix<", real || square_of_words),
            Sequence::Affine => ("Affine", "Affine<", real),
        };
        let (is_matrix, is_quaternion) =
            (matches!(sequence, Sequence::Matrix), matches!(sequence, Sequence::Quaternion));

        if has_alias && shape.is_small() {
            self.say(if aligned { "Aligned" } else { "" }).say(scalar.prefix()).say(alias);
            if is_matrix && columns != rows {
                self.number(columns).say("x");
            }
            return if is_quaternion { self } else { self.number(rows) };
        }
        self.say(generic).say(scalar.name());
        if is_matrix {
            self.say(", ").number(columns);
        }
        if !is_quaternion {
            self.say(", ").number(rows);
        }
        self.say(if aligned { ", Aligned>" } else { ">" })
    }
}

pub(super) const fn unit(bytes: usize) -> &'static str {
    if bytes == 1 { " byte" } else { " bytes" }
}

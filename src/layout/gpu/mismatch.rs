//! What differs, and where.

use core::fmt::{self, Debug, Display, Formatter};

use super::check::{MAX_DEPTH, MAX_SIZE};
use super::description::{Description, Kind, ScalarType};
use super::mend;
use super::rules::Rules;
use super::text::{Text, unit};

/// A difference between Rust's layout and a GPU's.
///
/// It prints the field's path, both numbers, and the change that mends it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mismatch {
    pub(super) path: Path,
    pub(super) rules: Rules,
    pub(super) problem: Problem,
    /// Whether the GPU's number comes from a hand-written declaration rather than from the rules.
    pub(super) hand_written: bool,
}

/// What a [`Mismatch`] is about. Numbers are in bytes: Rust's, and what the GPU has or demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`rust` and `gpu` mean the same in each variant")]
pub enum Problem {
    /// A field starts elsewhere. Offsets count from the start of the outermost struct.
    Offset { rust: usize, gpu: usize },
    /// The columns of a matrix lie at another distance.
    ColumnStride { rust: usize, gpu: usize },
    /// The elements of an array lie at another distance.
    ArrayStride { rust: usize, gpu: usize },
    /// An array of the whole type would have another stride.
    Size { rust: usize, gpu: usize },
    /// CUDA aligns a struct more strictly.
    Alignment { rust: usize, gpu: usize },
    /// The language lacks this scalar, or gives it no fixed size.
    Scalar(ScalarType),
    /// A struct has no data, or an array no elements.
    Empty,
    /// The type nests deeper than [`MAX_DEPTH`].
    TooDeep,
    /// The type is larger than [`MAX_SIZE`].
    TooLarge,
}

impl Problem {
    /// Says that the columns or elements of `sequence` lie `gpu` bytes apart on the GPU.
    pub(super) const fn stride(sequence: &Description, gpu: usize) -> Self {
        let sequence = sequence.unwrapped();
        let Kind::Repeat { element, .. } = sequence.kind else { unreachable!() };
        match sequence.shape() {
            Some(shape) if shape.has_columns() => Self::ColumnStride { rust: element.size, gpu },
            _ => Self::ArrayStride { rust: element.size, gpu },
        }
    }
}

impl Mismatch {
    pub(super) const fn new(path: Path, rules: Rules, problem: Problem) -> Self {
        Self { path, rules, problem, hand_written: false }
    }

    /// Returns the way to the field, such as `Scene.lights[0].color`.
    pub fn path(&self) -> impl Display + use<> {
        self.path
    }

    /// Returns the rules that do not hold.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Returns what differs, with both numbers.
    pub const fn problem(&self) -> Problem {
        self.problem
    }

    pub(super) const fn message(&self) -> Text {
        let mut text = Text::new();
        self.path.write(text.say("`"));
        self.write_problem(text.say("` "));
        mend::write(self, text.say("; "));
        text
    }

    const fn write_problem(&self, text: &mut Text) {
        let (before, rust, after, gpu) = match self.problem {
            Problem::Offset { rust, gpu } => ("is at offset ", rust, "", gpu),
            Problem::ColumnStride { rust, gpu } => ("has columns ", rust, " bytes apart", gpu),
            Problem::ArrayStride { rust, gpu } => ("has elements ", rust, " bytes apart", gpu),
            Problem::Size { rust, gpu } => ("has an array stride of ", rust, unit(rust), gpu),
            Problem::Alignment { rust, gpu } => ("is aligned to ", rust, unit(rust), gpu),
            Problem::Scalar(scalar) => {
                let why = match scalar {
                    ScalarType::Bool | ScalarType::Isize | ScalarType::Usize => {
                        "`, which has no portable bytes in "
                    }
                    _ => "`, which does not exist in ",
                };
                text.say("holds `").say(scalar.name()).say(why).say(self.rules.name());
                return;
            }
            Problem::Empty => {
                text.say("is empty, which cannot be declared in ").say(self.rules.name());
                return;
            }
            Problem::TooDeep => {
                text.say("is nested more than ").number(MAX_DEPTH).say(" levels deep");
                return;
            }
            Problem::TooLarge => {
                text.say("is larger than ").bytes(MAX_SIZE);
                return;
            }
        };
        text.say(before).number(rust).say(after).say(" in Rust, but ").number(gpu).say(" in ");
        text.say(if self.hand_written { "the source" } else { self.rules.name() });
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.message().as_str())
    }
}

/// The message again, since `unwrap` and a `main` that returns the error print this.
impl Debug for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for Mismatch {}

/// The way from a type to one of its parts: a field's index in a struct, 0 in a sequence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Path {
    root: &'static Description,
    steps: [u32; MAX_DEPTH],
    len: u8,
}

impl Path {
    pub const fn new(root: &'static Description) -> Self {
        Self { root, steps: [0; _], len: 0 }
    }

    pub const fn is_full(&self) -> bool {
        self.len as usize == MAX_DEPTH
    }

    pub const fn then(mut self, index: usize) -> Self {
        self.steps[self.len as usize] = index as u32;
        self.len += 1;
        self
    }

    /// Returns the type at the end of the path.
    pub const fn target(&self) -> &'static Description {
        self.after(self.len as usize)
    }

    /// Returns the struct and the index of the last field on the path.
    pub const fn last_field(&self) -> Option<(&'static Description, usize)> {
        let mut step = self.len as usize;
        while step > 0 {
            step -= 1;
            let parent = self.after(step);
            if let Kind::Struct { .. } = parent.kind {
                return Some((parent, self.steps[step] as usize));
            }
        }
        None
    }

    const fn after(&self, steps: usize) -> &'static Description {
        let Some(last) = steps.checked_sub(1) else { return self.root };
        let parent = self.after(last).unwrapped();
        match parent.kind {
            Kind::Repeat { element, .. } => element,
            _ => parent.fields()[self.steps[last] as usize].description,
        }
    }

    const fn write(&self, text: &mut Text) {
        text.rust_type(self.root);
        let mut step = 0;
        while step < self.len as usize {
            match self.after(step).fields() {
                [] => text.say("[0]"),
                fields => text.say(".").say(fields[self.steps[step] as usize].name),
            };
            step += 1;
        }
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = Text::new();
        self.write(&mut text);
        f.pad(text.as_str())
    }
}

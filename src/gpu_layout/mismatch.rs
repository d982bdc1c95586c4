//! What differs, and where.

use core::fmt::{self, Debug, Display, Formatter};

use super::description::ScalarType;
use super::mend;
use super::path::{MAX_DEPTH, Path};
use super::problem::{MAX_ATTRIBUTES, MAX_SIZE, MAX_STRIDE, Problem};
use super::rules::Rules;
use super::text::{Text, unit};
use super::witness::Witness;

/// A difference between Rust's layout and a GPU's.
///
/// It prints the field's path, both numbers, and the change that mends it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mismatch {
    pub(super) path: Path,
    pub(super) rules: Rules,
    pub(super) problem: Problem,
    pub(super) witness: Witness,
}

impl Mismatch {
    pub(super) const fn new(path: Path, rules: Rules, problem: Problem) -> Self {
        Self { path, rules, problem, witness: Witness::Rules }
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
        mend::write(text.say("; "), &self.path, self.rules, self.problem, self.witness);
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
            Problem::NoFormat => {
                text.say("has a length that no vertex format has");
                return;
            }
            Problem::NotNormalizable => {
                text.say("is marked `normalized`, but holds no integers of 8 or 16 bits");
                return;
            }
            Problem::TooManyAttributes => {
                text.say("does not fit in ").number(MAX_ATTRIBUTES).say(" attributes");
                return;
            }
            Problem::TooWide => {
                text.say("is larger than ").bytes(MAX_STRIDE);
                return;
            }
            Problem::TooLarge => {
                text.say("is larger than ").bytes(MAX_SIZE);
                return;
            }
        };
        text.say(before).number(rust).say(after).say(" in Rust, but ").number(gpu).say(" in ");
        text.say(match self.witness {
            Witness::Rules => self.rules.name(),
            Witness::Source => "the source",
            Witness::OpenGl => "wgpu's OpenGL back end",
            Witness::Direct3D => "wgpu's Direct3D back end",
        });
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

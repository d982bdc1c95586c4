//! Comparing a Rust type with a declaration that someone wrote by hand.

#[cfg(feature = "cuda")]
pub(super) mod cuda;
#[cfg(feature = "cuda")]
pub(crate) mod device;
#[cfg(feature = "cuda")]
pub(crate) mod nvrtc;
#[cfg(feature = "naga")]
pub(super) mod wgsl;

use core::fmt::{self, Debug, Display, Formatter};
use std::boxed::Box;
use std::collections::HashMap;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::declare::names::Names;
use super::mismatch::Path;
use super::text::Text;
use super::{Description, Field, Kind, Mismatch, Problem, Rules, ScalarType};

/// Why a Rust type could not be shown to match a GPU's source.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceError {
    /// An offset, a stride, a size or an alignment differs.
    Mismatch(Mismatch),
    /// A field has another type on one side, or is missing there.
    Field {
        /// The way to the field, such as `Scene.lights[0].color`.
        path: String,
        /// What Rust has.
        rust: String,
        /// What the source has.
        source: String,
    },
    /// The source does not compile, or lacks the type. Holds the compiler's message.
    Invalid(String),
    /// NVRTC or the device could not be used. Holds the reason.
    Unavailable(String),
}

impl Display for SourceError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mismatch(mismatch) => Display::fmt(mismatch, f),
            Self::Field { path, rust, source } => {
                write!(f, "`{path}` is {rust} in Rust, but {source} in the source")
            }
            Self::Invalid(message) | Self::Unavailable(message) => f.write_str(message),
        }
    }
}

/// The message again, since `unwrap` and a `main` that returns the error print this.
impl Debug for SourceError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for SourceError {}

impl From<Mismatch> for SourceError {
    fn from(mismatch: Mismatch) -> Self {
        Self::Mismatch(mismatch)
    }
}

/// A type as a compiler reports it. Vectors, matrices and arrays are all `Repeat`, so that
/// `[[f32; 4]; 4]` matches `mat4x4<f32>`.
enum Found {
    Scalar(ScalarType),
    /// `len` is `None` for an array that fills the rest of its buffer.
    Repeat {
        element: Box<Found>,
        len: Option<usize>,
        stride: usize,
    },
    Struct(Vec<FoundMember>),
    /// Something that no Rust type matches, in words.
    Other(String),
}

struct FoundMember {
    name: String,
    offset: usize,
    found: Found,
}

impl Found {
    fn repeat(element: Self, len: usize, stride: usize) -> Self {
        Self::Repeat { element: Box::new(element), len: Some(len), stride }
    }

    fn vector(scalar: ScalarType, len: usize) -> Self {
        Self::repeat(Self::Scalar(scalar), len, scalar.size())
    }
}

impl Display for Found {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Repeat { element, len: Some(len), .. } => write!(f, "{len} x {element}"),
            Self::Repeat { element, len: None, .. } => write!(f, "an array of {element}"),
            Self::Struct(_) => f.write_str("a struct"),
            Self::Other(words) => f.write_str(words),
        }
    }
}

/// Tests whether a field holds data, and so must have a counterpart in the source.
fn is_data(field: &Field) -> bool {
    !field.padding && !field.name.starts_with('_')
}

/// Compares one Rust type with what a compiler found.
struct Comparison {
    root: &'static Description,
    names: Names,
}

impl Comparison {
    fn new(root: &'static Description, rules: Rules) -> Result<Self, Mismatch> {
        // Which numbers exist is for the source's compiler to say: naga has more than WGSL.
        root.admit(Rules::Cuda).map_err(|refusal| Mismatch { rules, ..refusal })?;
        Ok(Self { root, names: Names::new(rules, &[root]) })
    }

    /// Compares the whole type. `size` is `None` where the source leaves it open.
    fn run(&self, found: &Found, size: Option<usize>) -> Result<(), SourceError> {
        let (path, rust) = (Path::new(self.root), self.root.size);
        self.compare(path, 0, found)?;
        match size {
            Some(gpu) if gpu != rust => Err(self.mismatch(path, Problem::Size { rust, gpu })),
            _ => Ok(()),
        }
    }

    fn mismatch(&self, path: Path, problem: Problem) -> SourceError {
        Mismatch { hand_written: true, ..Mismatch::new(path, self.names.rules, problem) }.into()
    }

    fn compare(&self, path: Path, offset: usize, found: &Found) -> Result<(), SourceError> {
        let description = path.target();
        if !same_type(description, found) {
            return Err(other_type(path, found));
        }
        match (description.unwrapped().kind, found) {
            (_, Found::Struct(members)) => self.fields(path, offset, members),
            (Kind::Repeat { element, len, .. }, Found::Repeat { element: theirs, stride, .. }) => {
                self.compare(path.then(0), offset, theirs)?;
                if len > 1 && *stride != element.size {
                    return Err(self.mismatch(path, Problem::stride(description, *stride)));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn fields(&self, path: Path, offset: usize, found: &[FoundMember]) -> Result<(), SourceError> {
        let description = path.target();
        let mut unmatched: HashMap<&str, &FoundMember> =
            found.iter().map(|member| (member.name.as_str(), member)).collect();
        for member in self.names.members(description) {
            let (field, path) = (member.field, path.then(member.index));
            let theirs = unmatched.remove(&*member.name).or_else(|| unmatched.remove(field.name));
            if !is_data(field) {
                continue;
            }
            let theirs = theirs.ok_or_else(|| other_type(path, &"missing"))?;
            let (rust, gpu) = (offset + field.offset, offset + theirs.offset);
            if rust != gpu {
                return Err(self.mismatch(path, Problem::Offset { rust, gpu }));
            }
            self.compare(path, rust, &theirs.found)?;
        }

        // A member that lies in Rust's padding would read bytes that nobody wrote.
        let is_padding = |name: &str| name.starts_with('_') || name.starts_with("pad");
        let is_extra = |name: &str| unmatched.contains_key(name) && !is_padding(name);
        match found.iter().find(|member| is_extra(&member.name)) {
            None => Ok(()),
            Some(extra) => Err(SourceError::Field {
                path: format!("{path}.{}", extra.name),
                rust: "missing".into(),
                source: extra.found.to_string(),
            }),
        }
    }
}

/// Tests whether scalars and lengths agree, down to the next struct.
fn same_type(description: &Description, found: &Found) -> bool {
    match (description.unwrapped().kind, found) {
        (Kind::Scalar(ours), Found::Scalar(theirs)) => ours == *theirs,
        (Kind::Struct { .. }, Found::Struct(_)) => true,
        (
            Kind::Repeat { element, len, .. },
            Found::Repeat { element: theirs, len: their_len, .. },
        ) => {
            // The source may name a vector's padding lanes, as `float4` does for an aligned `Vec3`.
            let is_vector = matches!(element.kind, Kind::Scalar(_));
            let most = if is_vector { description.size / element.size } else { len };
            their_len.is_none_or(|theirs| (len..=most).contains(&theirs))
                && same_type(element, theirs)
        }
        _ => false,
    }
}

fn other_type(path: Path, source: &dyn Display) -> SourceError {
    let rust = Text::new().rust_type(path.target()).as_str().to_string();
    SourceError::Field { path: path.to_string(), rust, source: source.to_string() }
}

//! Comparing a Rust type with what a compiler found.

use core::fmt::Display;
use std::collections::HashMap;
use std::format;
use std::string::ToString;

use super::error::SourceError;
use super::found::{Found, FoundMember};
use crate::gpu_layout::declare::names::Names;
use crate::gpu_layout::path::Path;
use crate::gpu_layout::text::Text;
use crate::gpu_layout::witness::Witness;
use crate::gpu_layout::{Description, Field, Kind, Mismatch, Problem, Rules};

/// Tests whether a field holds data, and so must have a counterpart in the source.
pub fn is_data(field: &Field) -> bool {
    !field.padding && !field.name.starts_with('_')
}

/// Compares one Rust type with what a compiler found.
pub struct Comparison {
    root: &'static Description,
    pub names: Names,
    /// Whose numbers are being compared with Rust's.
    pub witness: Witness,
}

impl Comparison {
    pub fn new(root: &'static Description, rules: Rules) -> Result<Self, Mismatch> {
        // Which numbers exist is for the source's compiler to say: naga has more than WGSL.
        root.admit(Rules::Cuda).map_err(|refusal| Mismatch { rules, ..refusal })?;
        Ok(Self { root, names: Names::new(rules, &[root]), witness: Witness::Source })
    }

    /// Compares the whole type. `size` is `None` where the source leaves it open.
    pub fn run(&self, found: &Found, size: Option<usize>) -> Result<(), SourceError> {
        let (path, rust) = (Path::new(self.root), self.root.size);
        self.compare(path, 0, found)?;
        match size {
            Some(gpu) if gpu != rust => Err(self.mismatch(path, Problem::Size { rust, gpu })),
            _ => Ok(()),
        }
    }

    pub fn mismatch(&self, path: Path, problem: Problem) -> SourceError {
        Mismatch { witness: self.witness, ..Mismatch::new(path, self.names.rules, problem) }.into()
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

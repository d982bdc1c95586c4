//! What NVRTC finds in hand-written CUDA C++.
//!
//! C++ cannot list a struct's members, so the Rust type says what to ask. The answers are
//! constants, which a kernel that never runs leaves in its PTX.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::comparison::{Comparison, is_data};
use super::error::SourceError;
use super::found::{Found, FoundMember};
use super::nvidia;
use crate::gpu_layout::declare::names::{Member, Names};
use crate::gpu_layout::path::Path;
use crate::gpu_layout::{Description, Kind, Problem, Rules, ScalarType};

pub(crate) fn check(
    description: &'static Description,
    source: &str,
    name: &str,
) -> Result<(), SourceError> {
    let comparison = Comparison::new(description, Rules::Cuda)?;
    let is_in_type_name = |c: char| c.is_alphanumeric() || "_:<>, ".contains(c);
    if name.is_empty() || !name.chars().all(is_in_type_name) {
        return Err(SourceError::Invalid(format!("{name:?} is not the name of a type")));
    }

    // The same walk runs twice: once to gather the questions, and once to use their answers.
    let mut questions = String::new();
    let mut ask = |question: String| {
        questions += &format!("    alinea_probe::report<{question}>();\n");
        0
    };
    Probe { names: &comparison.names, ask: &mut ask }.whole(description);
    let ptx = nvidia::compile(&format!(
        "{source}\n\n#line 1 \"alinea\"\nstruct __half;\n{}\nusing alinea_subject = {name};\n\
         extern \"C\" __global__ void alinea_questions() {{\n{questions}}}\n",
        include_str!("probe.cuh"),
    ))?;

    let answers = ptx.lines().filter_map(|line| line.trim().strip_prefix("// alinea_probe "));
    let answers: Vec<usize> = answers.filter_map(|number| number.parse().ok()).collect();
    if answers.len() != questions.lines().count() {
        return Err(SourceError::Unavailable("NVRTC's PTX lacks the measurements".into()));
    }
    let mut answers = answers.into_iter();
    let mut answer = |_| answers.next().expect("the answers were counted");
    let (found, size, gpu) =
        Probe { names: &comparison.names, ask: &mut answer }.whole(description);

    comparison.run(&found, Some(size))?;
    let rust = description.align;
    if gpu > rust {
        return Err(comparison.mismatch(Path::new(description), Problem::Alignment { rust, gpu }));
    }
    Ok(())
}

/// Asks for the value of C++ constants. Which it asks for never depends on an answer.
struct Probe<'a> {
    names: &'a Names,
    ask: &'a mut dyn FnMut(String) -> usize,
}

impl Probe<'_> {
    /// Returns the whole type, its size and its alignment.
    fn whole(&mut self, description: &Description) -> (Found, usize, usize) {
        let found = self.find(description, "alinea_subject");
        let [size, align] =
            ["sizeof", "alignof"].map(|of| (self.ask)(format!("{of}(alinea_subject)")));
        (found, size, align)
    }

    fn find(&mut self, description: &Description, ty: &str) -> Found {
        let description = description.unwrapped();
        match description.kind {
            Kind::Struct { .. } => Found::Struct(self.members(description, ty)),
            Kind::Repeat { element, len, .. } if holds_scalars(element) => self.matrix(ty, len),
            Kind::Repeat { element, .. } if !matches!(element.kind, Kind::Scalar(_)) => {
                let element_type = format!("alinea_probe::element<{ty}>");
                let size = (self.ask)(format!("sizeof({ty})"));
                let stride = (self.ask)(format!("sizeof({element_type})"));
                Found::repeat(self.find(element, &element_type), size / stride.max(1), stride)
            }
            kind => match (self.scalars(ty), kind) {
                (None, _) => unknown(),
                (Some((scalar, 1)), Kind::Scalar(_)) => Found::Scalar(scalar),
                (Some((scalar, count)), _) => Found::vector(scalar, count),
            },
        }
    }

    fn members(&mut self, description: &Description, ty: &str) -> Vec<FoundMember> {
        let members = self.names.members(description).into_iter();
        let measure = |member: Member| {
            let name = member.name;
            let offset = (self.ask)(format!("__INTADDR__(&(({ty}*)0)->{name})"));
            let member_type = format!("alinea_probe::plain<decltype({ty}::{name})>");
            FoundMember { name, offset, found: self.find(member.field.description, &member_type) }
        };
        members.filter(|member| is_data(member.field)).map(measure).collect()
    }

    /// Reads `columns` vectors, which the source may hold as vectors or as one run of numbers.
    fn matrix(&mut self, ty: &str, columns: usize) -> Found {
        let scalars = self.scalars(ty);
        let size = (self.ask)(format!("sizeof({ty})"));
        let column = (self.ask)(format!("alinea_probe::column<{ty}, sizeof({ty}) / {columns}>()"));
        let Some((scalar, count)) = scalars else { return unknown() };
        let rows = count / columns;
        let stride = if column == 0 { rows * scalar.size() } else { column };
        if count % columns != 0 || stride * columns > size {
            return Found::vector(scalar, count);
        }
        Found::repeat(Found::vector(scalar, rows), columns, stride)
    }

    /// Returns a type's first scalar, and how many of those it starts with.
    fn scalars(&mut self, ty: &str) -> Option<(ScalarType, usize)> {
        use ScalarType::*;
        let code = (self.ask)(format!("alinea_probe::scalar<{ty}>()"));
        let count = (self.ask)(format!("alinea_probe::count<{ty}>()"));
        let family: &[ScalarType] = match code / 16 {
            0 => &[U8, U16, U32, U64],
            1 => &[I8, I16, I32, I64],
            _ => &[F16, F32, F64],
        };
        family.iter().find(|scalar| scalar.size() == code % 16).map(|&scalar| (scalar, count))
    }
}

/// Tests for a vector, or an array of scalars.
fn holds_scalars(description: &Description) -> bool {
    matches!(
        description.unwrapped().kind,
        Kind::Repeat { element: Description { kind: Kind::Scalar(_), .. }, .. }
    )
}

fn unknown() -> Found {
    Found::Other("a type whose numbers cannot be seen".into())
}

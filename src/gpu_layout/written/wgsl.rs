//! What naga finds in hand-written WGSL.

use std::boxed::Box;
use std::collections::HashMap;
use std::format;
use std::vec::Vec;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Handle, Module, ScalarKind, Type, TypeInner};

use super::comparison::Comparison;
use super::error::SourceError;
use super::found::{Found, FoundMember};
use super::reading::{Numbers, Reading, length};
use crate::gpu_layout::rules::round_up;
use crate::gpu_layout::{Description, Kind, Rules, ScalarType};

pub(crate) fn check(
    description: &'static Description,
    source: &str,
    name: &str,
) -> Result<(), SourceError> {
    let mut comparison = Comparison::new(description, Rules::Wgsl)?;
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| SourceError::Invalid(error.emit_to_string(source)))?;
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| SourceError::Invalid(error.emit_to_string(source)))?;
    let (handle, ty) = (module.types.iter())
        .find(|(_, ty)| ty.name.as_deref() == Some(name))
        .ok_or_else(|| SourceError::Invalid(format!("the source has no struct `{name}`")))?;

    let is_open = ty.inner.is_dynamically_sized(&module.types);
    for reading in Reading::all(&module, handle) {
        comparison.witness = reading.witness;
        let reader = Reader { module: &module, reading: &reading, comparison: &comparison };
        // OpenGL may round a uniform up at its end, which moves nothing.
        let Numbers { size, align, .. } = reading.types[handle.index()];
        let may_differ = !is_open && size != round_up(description.size, align);
        comparison.run(&reader.find(handle, Some(description)), may_differ.then_some(size))?;
    }
    Ok(())
}

struct Reader<'a> {
    module: &'a Module,
    reading: &'a Reading,
    comparison: &'a Comparison,
}

impl Reader<'_> {
    /// Reads a type. It opens only structs that have a counterpart in `rust`, so the work is
    /// bounded by the Rust type, however the source nests.
    fn find(&self, ty: Handle<Type>, rust: Option<&Description>) -> Found {
        let Numbers { stride, ref offsets, .. } = self.reading.types[ty.index()];
        match self.module.types[ty].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => made_of(scalar, Found::Scalar),
            TypeInner::Vector { size, scalar } => {
                made_of(scalar, |scalar| Found::vector(scalar, size as usize))
            }
            TypeInner::Matrix { columns, rows, scalar } => made_of(scalar, |scalar| {
                Found::repeat(Found::vector(scalar, rows as usize), columns as usize, stride)
            }),
            TypeInner::Array { base, size, .. } => {
                let rust = rust.and_then(|rust| match rust.kind {
                    Kind::Repeat { element, .. } => Some(element),
                    _ => None,
                });
                let element = Box::new(self.find(base, rust));
                Found::Repeat { element, len: length(size), stride }
            }
            TypeInner::Struct { ref members, .. } => {
                Found::Struct(rust.map_or(Vec::new(), |rust| self.members(members, offsets, rust)))
            }
            _ => Found::Other("not plain data".into()),
        }
    }

    fn members(
        &self,
        members: &[naga::StructMember],
        offsets: &[usize],
        rust: &Description,
    ) -> Vec<FoundMember> {
        let mut by_name = HashMap::new();
        for member in self.comparison.names.members(rust) {
            by_name.entry(member.field.name.into()).or_insert(member.field.description);
            by_name.insert(member.name, member.field.description);
        }
        let read = |(member, &offset): (&naga::StructMember, _)| {
            let name = member.name.clone().unwrap_or_default();
            let found = self.find(member.ty, by_name.get(&name).copied());
            FoundMember { name, offset, found }
        };
        members.iter().zip(offsets).map(read).collect()
    }
}

fn made_of(scalar: naga::Scalar, build: impl FnOnce(ScalarType) -> Found) -> Found {
    build(match (scalar.kind, scalar.width) {
        (ScalarKind::Float, 2) => ScalarType::F16,
        (ScalarKind::Float, 4) => ScalarType::F32,
        (ScalarKind::Float, 8) => ScalarType::F64,
        (ScalarKind::Sint, 2) => ScalarType::I16,
        (ScalarKind::Sint, 4) => ScalarType::I32,
        (ScalarKind::Sint, 8) => ScalarType::I64,
        (ScalarKind::Uint, 2) => ScalarType::U16,
        (ScalarKind::Uint, 4) => ScalarType::U32,
        (ScalarKind::Uint, 8) => ScalarType::U64,
        (ScalarKind::Bool, _) => ScalarType::Bool,
        _ => return Found::Other("not plain data".into()),
    })
}

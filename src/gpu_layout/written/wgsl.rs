//! What naga finds in hand-written WGSL.

use std::boxed::Box;
use std::collections::HashMap;
use std::format;
use std::vec::Vec;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};

use super::comparison::Comparison;
use super::error::SourceError;
use super::found::{Found, FoundMember};
use crate::gpu_layout::{Description, Kind, Rules, ScalarType};

pub(crate) fn check(
    description: &'static Description,
    source: &str,
    name: &str,
) -> Result<(), SourceError> {
    let comparison = Comparison::new(description, Rules::Wgsl)?;
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| SourceError::Invalid(error.emit_to_string(source)))?;
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| SourceError::Invalid(error.emit_to_string(source)))?;
    let (handle, ty) = (module.types.iter())
        .find(|(_, ty)| ty.name.as_deref() == Some(name))
        .ok_or_else(|| SourceError::Invalid(format!("the source has no struct `{name}`")))?;

    let is_open = ty.inner.is_dynamically_sized(&module.types);
    let size = (!is_open).then(|| ty.inner.size(module.to_ctx()) as usize);
    comparison.run(
        &Reader { module: &module, comparison: &comparison }.find(handle, Some(description)),
        size,
    )
}

struct Reader<'a> {
    module: &'a Module,
    comparison: &'a Comparison,
}

impl Reader<'_> {
    /// Reads a type. It opens only structs that have a counterpart in `rust`, so the work is
    /// bounded by the Rust type, however the source nests.
    fn find(&self, ty: Handle<Type>, rust: Option<&Description>) -> Found {
        match self.module.types[ty].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => made_of(scalar, Found::Scalar),
            TypeInner::Vector { size, scalar } => {
                made_of(scalar, |scalar| Found::vector(scalar, size as usize))
            }
            TypeInner::Matrix { columns, rows, scalar } => made_of(scalar, |scalar| {
                let stride = (rows as usize).next_power_of_two() * scalar.size();
                Found::repeat(Found::vector(scalar, rows as usize), columns as usize, stride)
            }),
            TypeInner::Array { base, size, stride } => {
                let rust = rust.and_then(|rust| match rust.kind {
                    Kind::Repeat { element, .. } => Some(element),
                    _ => None,
                });
                let len = match size {
                    ArraySize::Constant(len) => Some(len.get() as usize),
                    _ => None,
                };
                let element = Box::new(self.find(base, rust));
                Found::Repeat { element, len, stride: stride as usize }
            }
            TypeInner::Struct { ref members, .. } => {
                Found::Struct(rust.map_or(Vec::new(), |rust| self.members(members, rust)))
            }
            _ => Found::Other("not plain data".into()),
        }
    }

    fn members(&self, members: &[naga::StructMember], rust: &Description) -> Vec<FoundMember> {
        let mut by_name = HashMap::new();
        for member in self.comparison.names.members(rust) {
            by_name.entry(member.field.name.into()).or_insert(member.field.description);
            by_name.insert(member.name, member.field.description);
        }
        let read = |member: &naga::StructMember| {
            let name = member.name.clone().unwrap_or_default();
            let found = self.find(member.ty, by_name.get(&name).copied());
            FoundMember { name, offset: member.offset as usize, found }
        };
        members.iter().map(read).collect()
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

//! The random structs in WGSL, as naga lays them out.

use std::collections::BTreeSet;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{ArraySize, Handle, Module, Type, TypeInner};

use crate::laid_out::{LaidOut, repeat, vector};
use crate::model::{Base, FILLER, Family, Leaf, Struct};

/// Declares struct `index` and those inside it.
pub fn declare(structs: &[Struct], index: usize) -> String {
    let (mut pending, mut source) = (BTreeSet::from([index]), String::from("enable f16;\n"));
    while let Some(index) = pending.pop_last() {
        source += &format!("struct S{index} {{\n");
        for field in &structs[index].fields {
            let base = match field.base {
                Base::Leaf(leaf) => leaf_type(leaf),
                Base::Struct(inner) => {
                    pending.insert(inner);
                    format!("S{inner}")
                }
            };
            let ty = field.lengths.iter().rev().fold(base, |ty, len| format!("array<{ty}, {len}>"));
            source += &format!("    {}: {ty},\n", field.name);
        }
        source += "}\n";
    }
    source
}

fn leaf_type(leaf @ Leaf { scalar, columns, rows, .. }: Leaf) -> String {
    let column = match rows {
        ..=4 => format!("vec{rows}<{scalar}>"),
        _ => format!("array<{scalar}, {rows}>"),
    };
    match leaf.family {
        Family::Scalar => scalar.into(),
        Family::Vector | Family::Quaternion => column,
        _ if scalar.starts_with('f') && rows <= 4 => format!("mat{columns}x{rows}<{scalar}>"),
        _ => format!("array<{column}, {columns}>"),
    }
}

/// Returns a shader that uses an array of struct `index` in an address space.
pub fn shader(declarations: &str, index: usize, space: &str) -> String {
    format!(
        "{declarations}@group(0) @binding(0) var<{space}> pair: array<S{index}, 2>;
        @compute @workgroup_size(1) fn main() {{ let first = pair[0].m0; }}"
    )
}

/// Compiles with the types of standard WGSL only.
pub fn compile(shader: &str) -> Result<(Module, ModuleInfo), String> {
    let module = naga::front::wgsl::parse_str(shader).map_err(|error| error.to_string())?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::SHADER_FLOAT16)
        .validate(&module)
        .map_err(|error| format!("{error:?}"))?;
    Ok((module, info))
}

/// Lays out the array of a [`shader`].
pub fn lay_out(shader: &str) -> Result<LaidOut, String> {
    let (module, _) = compile(shader)?;
    let (_, pair) = module.global_variables.iter().next().unwrap();
    let TypeInner::Array { base, stride, .. } = module.types[pair.ty].inner else { unreachable!() };
    let TypeInner::Struct { members, .. } = &module.types[base].inner else { unreachable!() };
    let members = members.iter().map(|member| member.offset as usize).collect();
    Ok(LaidOut { members, scalars: scalars(&module, base), stride: stride as usize })
}

fn scalars(module: &Module, ty: Handle<Type>) -> Vec<usize> {
    match &module.types[ty].inner {
        TypeInner::Scalar(_) => vec![0],
        TypeInner::Vector { size, scalar } => vector(*size as usize, scalar.width.into()),
        matrix @ TypeInner::Matrix { columns, rows, scalar } => {
            let (columns, size) = (*columns as usize, matrix.size(module.to_ctx()) as usize);
            repeat(&vector(*rows as usize, scalar.width.into()), columns, size / columns)
        }
        TypeInner::Array { base, size: ArraySize::Constant(len), stride } => {
            repeat(&scalars(module, *base), len.get() as usize, *stride as usize)
        }
        TypeInner::Struct { members, .. } => (members.iter())
            .filter(|member| !member.name.as_ref().unwrap().starts_with(FILLER))
            .flat_map(|member| {
                scalars(module, member.ty).into_iter().map(|at| at + member.offset as usize)
            })
            .collect(),
        other => panic!("no random struct holds {other:?}"),
    }
}

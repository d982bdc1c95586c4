//! Where each type of a WGSL module has its parts: as written, and as wgpu's back ends read it.

use std::vec;
use std::vec::Vec;

use naga::{AddressSpace, ArraySize, Handle, Module, Scalar, Type, TypeInner};

use crate::gpu_layout::rules::{UNIFORM_ALIGN, round_up};
use crate::gpu_layout::witness::{Witness, direct3d_offset};

/// The numbers of one type.
#[derive(Default)]
pub struct Numbers {
    pub size: usize,
    pub align: usize,
    /// Between the columns of a matrix, or the elements of an array.
    pub stride: usize,
    /// Of the members of a struct.
    pub offsets: Vec<usize>,
}

/// The numbers of every type, by the index of its handle. A type comes after those inside it.
pub struct Reading {
    pub witness: Witness,
    pub types: Vec<Numbers>,
}

impl Reading {
    /// Returns WGSL's own reading, then each that could differ where the module puts `subject`.
    pub fn all(module: &Module, subject: Handle<Type>) -> Vec<Self> {
        let in_uniform = lies_in(module, subject, |space| space == AddressSpace::Uniform);
        let in_storage =
            lies_in(module, subject, |space| matches!(space, AddressSpace::Storage { .. }));
        // OpenGL refuses such a module, and so cannot misread it.
        let has_f16 = module.types.iter().any(|(_, ty)| ty.inner.scalar() == Some(Scalar::F16));

        let mut all = vec![Self::as_written(module)];
        if in_uniform {
            all.push(Self::of_direct3d_uniforms(module));
        }
        if in_uniform && !has_f16 {
            all.push(Self::of_opengl(module, UNIFORM_ALIGN));
        }
        if (in_storage || !in_uniform) && !has_f16 {
            all.push(Self::of_opengl(module, 1));
        }
        all
    }

    fn as_written(module: &Module) -> Self {
        let numbers = |(_, ty): (_, &Type)| {
            let size = ty.inner.size(module.to_ctx()) as usize;
            let (stride, offsets) = match &ty.inner {
                TypeInner::Matrix { columns, .. } => (size / *columns as usize, vec![]),
                TypeInner::Array { stride, .. } => (*stride as usize, vec![]),
                TypeInner::Struct { members, .. } => {
                    (0, members.iter().map(|member| member.offset as usize).collect())
                }
                _ => (0, vec![]),
            };
            Numbers { size, align: 1, stride, offsets }
        };
        Self { witness: Witness::Source, types: module.types.iter().map(numbers).collect() }
    }

    /// Lays everything out anew. Columns, elements and structs are aligned to `least` or more.
    fn of_opengl(module: &Module, least: usize) -> Self {
        let mut types: Vec<Numbers> = Vec::new();
        let repeat = |size: usize, align: usize, len: usize| {
            let align = align.max(least);
            let stride = round_up(size, align);
            Numbers { size: stride.saturating_mul(len), align, stride, offsets: vec![] }
        };
        for (_, ty) in module.types.iter() {
            let size = ty.inner.size(module.to_ctx()) as usize;
            types.push(match &ty.inner {
                TypeInner::Matrix { columns, .. } => {
                    let column = size / *columns as usize;
                    repeat(column, column, *columns as usize)
                }
                TypeInner::Array { base, size: len, .. } => {
                    let element = &types[base.index()];
                    repeat(element.size, element.align, length(*len).unwrap_or(1))
                }
                TypeInner::Struct { members, .. } => {
                    let (mut end, mut align, mut offsets) = (0, 1, Vec::new());
                    for member in members.iter().map(|member| &types[member.ty.index()]) {
                        let offset = round_up(end, member.align);
                        offsets.push(offset);
                        (end, align) =
                            (offset.saturating_add(member.size), align.max(member.align));
                    }
                    Numbers { offsets, ..repeat(end, align, 1) }
                }
                _ => Numbers { size, align: size.next_power_of_two(), ..Numbers::default() },
            });
        }
        Self { witness: Witness::OpenGl, types }
    }

    fn of_direct3d_uniforms(module: &Module) -> Self {
        let mut types = Self::as_written(module).types;
        let mut data_ends: Vec<usize> = Vec::new();
        for ((_, ty), numbers) in module.types.iter().zip(&mut types) {
            data_ends.push(match &ty.inner {
                TypeInner::Matrix { rows, scalar, .. } => {
                    let widener = Witness::that_widens_columns(scalar.width.into(), *rows as usize);
                    if widener == Some(Witness::Direct3D) {
                        numbers.stride = UNIFORM_ALIGN;
                    }
                    numbers.size
                }
                TypeInner::Array { base, .. } => {
                    numbers.size.saturating_sub(numbers.stride) + data_ends[base.index()]
                }
                TypeInner::Struct { members, .. } => {
                    let mut end = 0;
                    for (member, offset) in members.iter().zip(&mut numbers.offsets) {
                        let inner = &module.types[member.ty].inner;
                        if inner.scalar_width() == Some(2) {
                            let size = inner.size(module.to_ctx()) as usize;
                            *offset = direct3d_offset(*offset, size, end);
                        }
                        end = *offset + data_ends[member.ty.index()];
                    }
                    end
                }
                _ => numbers.size,
            });
        }
        Self { witness: Witness::Direct3D, types }
    }
}

/// Returns `None` for an array that fills the rest of its buffer.
pub fn length(size: ArraySize) -> Option<usize> {
    match size {
        ArraySize::Constant(len) => Some(len.get() as usize),
        _ => None,
    }
}

/// Tests whether a variable in such an address space holds `subject`, at any depth.
fn lies_in(module: &Module, subject: Handle<Type>, is_space: fn(AddressSpace) -> bool) -> bool {
    let mut holds: Vec<bool> = Vec::new();
    for (handle, ty) in module.types.iter() {
        holds.push(match &ty.inner {
            _ if handle == subject => true,
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
                holds[base.index()]
            }
            TypeInner::Struct { members, .. } => {
                members.iter().any(|member| holds[member.ty.index()])
            }
            _ => false,
        });
    }
    let mut variables = module.global_variables.iter();
    variables.any(|(_, variable)| is_space(variable.space) && holds[variable.ty.index()])
}

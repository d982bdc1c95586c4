//! The kernels' names, and the CUDA source that defines them.

use super::operation::{Left, OPERATIONS, Operation, TERMS};
use super::storage::{Shape, Storage};
use crate::twin::CUDA_TYPES;

/// What a kernel is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// `cuda/alignment.cu`.
    Cuda,
    /// `kernels/src/benchmark.rs`.
    Rust,
}

/// Returns a kernel's name, or `None` for CUDA's own types in Rust.
pub fn kernel_name(language: Language, operation: &Operation, storage: Storage) -> Option<String> {
    let prefix = match (language, storage) {
        (Language::Rust, Storage::BuiltIn) => return None,
        (Language::Rust, _) => "rust",
        (Language::Cuda, _) => "cuda",
    };
    Some(format!("{prefix}_{}_{}", operation.name, storage.suffix()))
}

/// Returns every CUDA kernel, each with assertions of Rust's numbers for its argument types.
pub fn cuda_source() -> String {
    let mut source = format!("{CUDA_TYPES}constexpr int TERMS = {TERMS};\n");
    source += include_str!("../../cuda/alignment.cu");
    for operation in OPERATIONS {
        source.extend(operation.storages.iter().filter_map(|&storage| define(operation, storage)));
    }
    source
}

fn define(operation: &Operation, storage: Storage) -> Option<String> {
    let name = kernel_name(Language::Cuda, operation, storage)?;
    let (left_shape, left) = match operation.left {
        Left::OneMatrix => (Shape::Mat4, format!("{name}_left")),
        Left::Each(shape) => (shape, format!("const {name}_left*")),
    };
    let types = [("left", left_shape), ("right", operation.right), ("out", operation.out)]
        .map(|(role, shape)| storage.type_of(shape).declare(&format!("{name}_{role}")))
        .concat();
    let template = operation.name;
    Some(format!("{types}KERNEL({name}, {template}, {left}, const {name}_right*, {name}_out)\n"))
}

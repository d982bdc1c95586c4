//! The kernels' names, and the CUDA source that defines them.

use super::operation::{Left, OPERATIONS, Operation, TERMS};
use super::representation::{CUDA_TYPES, Contents, Representation};

/// What a kernel is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// `cuda/alignment.cu`.
    Cuda,
    /// `kernels/src/benchmark.rs`.
    Rust,
}

/// Returns a kernel's name, or `None` for CUDA's own types in Rust.
pub fn kernel_name(
    language: Language,
    operation: &Operation,
    representation: Representation,
) -> Option<String> {
    let prefix = match (language, representation) {
        (Language::Rust, Representation::BuiltIn) => return None,
        (Language::Rust, _) => "rust",
        (Language::Cuda, _) => "cuda",
    };
    Some(format!("{prefix}_{}_{}", operation.name, representation.suffix()))
}

/// Returns every CUDA kernel, each with assertions of Rust's numbers for its argument types.
pub fn cuda_source() -> String {
    let mut source = format!("{CUDA_TYPES}constexpr int TERMS = {TERMS};\n");
    source += include_str!("../../cuda/alignment.cu");
    for operation in OPERATIONS {
        source.extend(
            operation
                .representations
                .iter()
                .filter_map(|&representation| define(operation, representation)),
        );
    }
    source
}

fn define(operation: &Operation, representation: Representation) -> Option<String> {
    let name = kernel_name(Language::Cuda, operation, representation)?;
    let (left_contents, left) = match operation.left {
        Left::OneMatrix => (Contents::Mat4, format!("{name}_left")),
        Left::Each(contents) => (contents, format!("const {name}_left*")),
    };
    let types = [("left", left_contents), ("right", operation.right), ("out", operation.out)]
        .map(|(role, contents)| representation.type_of(contents).declare(&format!("{name}_{role}")))
        .concat();
    let template = operation.name;
    Some(format!("{types}KERNEL({name}, {template}, {left}, const {name}_right*, {name}_out)\n"))
}

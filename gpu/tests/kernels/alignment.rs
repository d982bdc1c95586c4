//! The benchmark's kernels move data as their representation promises, and round as the host does.

use alinea_gpu::alignment::{self, Contents, Language, OPERATIONS, Operation, Representation};
use alinea_gpu::compile;

use crate::{ptx, support};

#[test]
fn cuda_kernels() {
    let Some(compiled) = ptx::from_cuda(&alignment::cuda_source()) else { return };
    check_all(Language::Cuda, &compiled.unwrap());
}

/// This build also evaluates the library's own layout assertions for the device.
#[test]
fn rust_kernels() {
    if let Err(reason) = compile::require_rust_src() {
        return support::skip(&reason.to_string());
    }
    check_all(Language::Rust, &compile::rust_kernels().unwrap());
}

fn check_all(language: Language, compiled: &str) {
    for operation in OPERATIONS {
        for &representation in operation.representations {
            if let Some(name) = alignment::kernel_name(language, operation, representation) {
                check_accesses(
                    &name,
                    &ptx::instructions(compiled, &name),
                    operation,
                    representation,
                );
            }
        }
    }
    // ptxas may fuse any product and sum that lack `.rn`.
    for fusable in ["fma.", "mad.f32", "mul.f32", "add.f32", "sub.f32", "mul.f64", "add.f64"] {
        assert!(!compiled.contains(fusable), "{language:?} has {fusable}");
    }
    ptx::assemble(&format!("{language:?}"), compiled);
}

fn check_accesses(
    name: &str,
    instructions: &[&str],
    operation: &Operation,
    representation: Representation,
) {
    let count = |prefix: &str| instructions.iter().filter(|op| op.starts_with(prefix)).count();
    let seen: Vec<_> = instructions.iter().filter(|op| op.contains(".global.")).collect();
    // An index, and the result of a dot product, are single words in any representation.
    let loads = count("ld.global") - usize::from(operation.right == Contents::Index);
    let stores = count("st.global") - usize::from(operation.out == Contents::Float);
    let (wide_loads, wide_stores) = (count("ld.global.v4"), count("st.global.v4"));

    assert!(loads > 0, "{name}: {seen:?}");
    assert_eq!(count("ld.local") + count("call"), 0, "{name} was not inlined into registers");
    match (representation, operation.out) {
        (Representation::Packed, _) | (Representation::BuiltIn, Contents::Vec3) => {
            assert_eq!(count("ld.global.v") + count("st.global.v"), 0, "{name}: {seen:?}");
        }
        (Representation::On8, _) => {
            assert!(count("ld.global.v2") > 0 && wide_loads + wide_stores == 0, "{name}: {seen:?}");
        }
        (Representation::Unwritten, _) => {
            assert_eq!((wide_loads, wide_stores), (loads, 0), "{name}: {seen:?}");
        }
        (Representation::On16 | Representation::Four | Representation::BuiltIn, _) => {
            assert_eq!((wide_loads, wide_stores), (loads, stores), "{name}: {seen:?}");
        }
    }
}

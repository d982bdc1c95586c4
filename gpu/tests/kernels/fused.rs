//! The kernels that `fuse!` is measured against compile, and the tuned ones are tuned.

use alinea_gpu::fused::OPERATIONS;

use crate::ptx;

#[test]
fn each_kind_of_operation_compiles_with_wide_accesses() {
    for operation in OPERATIONS.iter().filter(|row| row.title.contains('3')) {
        let Some(compiled) = ptx::from_cuda(&operation.cuda_source()) else { return };
        let compiled = compiled.unwrap();
        let opcodes = ptx::instructions(&compiled, "tuned_2");
        let mut accesses = opcodes
            .iter()
            .filter(|op| op.contains(".global.f") || op.contains(".global.v"))
            .peekable();
        assert!(accesses.peek().is_some() && accesses.all(|op| op.contains(".v2")), "{opcodes:?}");
        assert!(!compiled.contains(".local"), "{} leaves its registers", operation.title);
    }
}

#[test]
fn the_gravity_kernels_read_their_tile_from_shared_memory() {
    let Some(compiled) = ptx::from_cuda(alinea_gpu::gravity::CUDA_SOURCE) else { return };
    let compiled = compiled.unwrap();
    for kernel in ["exact", "fast"] {
        assert!(
            ptx::instructions(&compiled, kernel).iter().any(|op| op.starts_with("ld.shared.v4"))
        );
    }
}

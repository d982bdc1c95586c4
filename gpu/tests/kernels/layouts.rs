//! CUDA's compiler agrees with Rust on every layout.

use alinea_gpu::layouts;

use crate::ptx;

#[test]
fn every_probe_compiles_with_rusts_numbers_asserted() {
    let probes = layouts::probes();
    let Some(compiled) = ptx::from_cuda(&layouts::cuda_source(&probes)) else { return };
    let compiled = compiled.unwrap();
    for probe in &probes {
        assert!(!ptx::instructions(&compiled, &probe.kernel()).is_empty());
    }
    ptx::assemble("probes", &compiled);
}

#[test]
fn a_wrong_size_alignment_or_offset_does_not_compile() {
    let right = layouts::probes().into_iter().find(|probe| probe.name == "AlignedMat3").unwrap();
    let [mut smaller, mut looser, mut moved] = [right.clone(), right.clone(), right];
    (smaller.size, looser.alignment, moved.offsets[3].1) = (36, 4, 12);
    for (wrong, message) in [
        (smaller, "sizeof(AlignedMat3) is 36 in Rust"),
        (looser, "alignof(AlignedMat3) is 4 in Rust"),
        (moved, "(AlignedMat3, columns[1].x) is 12 in Rust"),
    ] {
        let Some(compiled) = ptx::from_cuda(&layouts::cuda_source(&[wrong])) else { return };
        let log = compiled.unwrap_err().to_string();
        assert!(log.contains("static assertion failed") && log.contains(message), "{log}");
    }
}

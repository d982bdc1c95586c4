//! The long bodies and their peers compile with no GPU.

use std::fs;
use std::path::Path;

use alinea_gpu::compile;

use crate::program::{printed, program};
use crate::{ptx, support};

#[test]
fn the_arm_and_the_lidar_assemble() {
    if let Err(reason) = compile::require_nvrtc() {
        return support::skip(&reason.to_string());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("long-bodies");
    let arguments = ["long-bodies", "--only", "featherstone,lidar", "--ptx"];
    printed(program().args(arguments).arg(&folder).output().unwrap());
    for (name, is_fused) in [
        ("featherstone-cuda-loops", true),
        ("featherstone-cuda-unrolled", true),
        ("featherstone-cuda-loops-no-fma", false),
        ("featherstone-cuda-unrolled-no-fma", false),
        ("featherstone-formula-loops", false),
        ("featherstone-formula-unrolled", false),
        ("lidar-ray", false),
        ("lidar-textbook", false),
    ] {
        let compiled = fs::read_to_string(folder.join(name).with_extension("ptx")).expect(name);
        // ptxas may fuse any product that lacks `.rn`.
        assert_eq!(compiled.contains("mul.f32"), is_fused, "{name}");
        ptx::assemble(name, &compiled);
    }
}

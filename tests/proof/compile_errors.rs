//! What a user reads when the build fails. A `no_std` crate without an allocator gets the same.

use std::fs;
use std::path::Path;
use std::process::Command;

const SOURCE: &str = "
#![no_std]
use alinea::layout::GpuLayout;
use alinea::{Mat3, Vec3};

#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(cuda, scalar)] struct Sound { position: Vec3 }
#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(cuda, wgsl)] struct Rock { inertia: Mat3 }
#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(std430)] struct Ray { from: Vec3, to: Vec3 }
#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(cuda)] struct Flag { set: bool }
#[derive(GpuLayout)] #[repr(align(16))] struct Loose { x: f32 }
#[derive(GpuLayout)] #[repr(C)] enum Mode { On }
#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(hlsl)] struct Other { x: f32 }
#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(wgsl)] struct Pair<T>(T, T);
#[derive(GpuLayout)] #[repr(C)] struct Skipped { #[gpu_layout(skip)] x: f32 }
#[derive(GpuLayout)] #[repr(C)] struct Letter { x: char }
";

const ERRORS: [&str; 9] = [
    "`Rock.inertia` has columns 12 bytes apart in Rust, but 16 in WGSL; use AlignedMat3",
    "`Ray.to` is at offset 12 in Rust, but 16 in std430; add 4 bytes of padding before `to`",
    "`Flag.set` holds `bool`",
    "`Loose` lacks `#[repr(C)]`",
    "only a struct has a `GpuLayout`",
    "unknown rules `hlsl`: expected one of cuda, wgsl, wgsl_uniform, std140, std430, scalar",
    "`const _: () = <Pair<..>>::LAYOUT.assert(Rules::Wgsl);`",
    "a field takes only `padding` or `normalized`",
    "`char` has no layout on a GPU",
];

#[test]
fn each_mistake_gives_one_helpful_error() {
    let library = env!("CARGO_MANIFEST_DIR");
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("layout-errors");
    let manifest = format!(
        "[package]\nname = 'mistakes'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n\
         [dependencies]\nalinea = {{ path = '{library}', default-features = false, features = ['derive'] }}\n"
    );
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::write(package.join("lib.rs"), SOURCE).unwrap();
    fs::copy(Path::new(library).join("Cargo.lock"), package.join("Cargo.lock")).unwrap();

    let arguments = "check --offline --message-format=short --color=never --target-dir=target";
    let cargo =
        Command::new(env!("CARGO")).args(arguments.split(' ')).current_dir(package).output();
    let log = String::from_utf8(cargo.unwrap().stderr).unwrap();
    for error in ERRORS {
        assert!(log.contains(error), "{error} is not in:\n{log}");
    }
    assert!(log.contains(&format!("due to {} previous errors", ERRORS.len())), "{log}");
}

//! The program as a user runs it.

use std::process::{Command, Output};

use alinea_gpu::device::Device;

use crate::support;

pub fn program() -> Command {
    Command::new(env!("CARGO_BIN_EXE_alinea-gpu"))
}

pub fn printed(ran: Output) -> String {
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

#[test]
fn without_a_gpu_it_says_so_once_and_prints_the_layouts() {
    let printed = printed(program().env("CUDA_VISIBLE_DEVICES", "").output().unwrap());
    let row = |name: &str| {
        let line = printed.lines().find(|line| line.starts_with(&format!("| {name} "))).unwrap();
        line.split('|').map(str::trim).collect::<Vec<_>>()[2..6].join(";")
    };
    assert_eq!(row("Vec3"), "12;4;;float3");
    assert_eq!(row("AlignedI8Vec4"), "4;4;;char4");
    assert_eq!(row("AlignedMat3"), "48;16;16;alinea_AlignedMat3");
    assert_eq!(printed.lines().filter(|line| line.contains("GPU")).count(), 1);
    assert!(printed.lines().last().unwrap().starts_with("Nothing was run on a GPU: "));
}

#[test]
fn bad_arguments_are_refused_before_anything_runs() {
    for arguments in [
        &["--elements", "0"][..],
        &["--elements", "1000000000"],
        &["speed"],
        &["--threads", "1025"],
        &["--only", "sonar"],
        &["--docs", "no-such-folder"],
    ] {
        let ran = program().args(arguments).output().unwrap();
        assert!(!ran.status.success() && ran.stdout.is_empty());
        assert!(String::from_utf8_lossy(&ran.stderr).contains(arguments.last().unwrap()));
    }
}

#[test]
fn without_a_gpu_the_docs_are_not_rewritten() {
    let mut program = program();
    program.env("CUDA_VISIBLE_DEVICES", "").args(["--docs", env!("CARGO_TARGET_TMPDIR")]);
    let ran = program.output().unwrap();
    assert!(!ran.status.success() && ran.stdout.is_empty());
    assert!(String::from_utf8_lossy(&ran.stderr).starts_with("error: --docs needs a GPU: "));
}

#[test]
fn on_a_gpu_every_layout_and_result_is_right() {
    if let Err(reason) = Device::open() {
        return support::skip_gpu(format!("{reason:#}"));
    }
    let arguments =
        ["layouts", "alignment", "views", "fused", "gravity", "--elements", "1001", "--out"];
    let printed =
        printed(program().args(arguments).arg(env!("CARGO_TARGET_TMPDIR")).output().unwrap());
    assert!(printed.contains("agrees on all") && printed.contains("alignment.svg"), "{printed}");
    assert!(printed.contains("the host's bits") && printed.contains("particle step"), "{printed}");
}

#[test]
fn on_a_gpu_the_long_bodies_are_right() {
    if let Err(reason) = Device::open() {
        return support::skip_gpu(format!("{reason:#}"));
    }
    let arguments = ["long-bodies", "--only", "featherstone,lidar", "--elements", "5001"];
    let printed = printed(program().args(arguments).output().unwrap());
    assert!(printed.contains("CUDA, unrolled") && printed.contains("textbook"), "{printed}");
}

//! Real models against their reference poses, and the built-in one.

use std::sync::Mutex;

use alinea::batch::{InstructionSet, cap_instruction_set};

use super::*;

/// Held by the tests that read or cap the instruction set.
static CAP: Mutex<()> = Mutex::new(());

/// Reads a model among the outside data, or skips the test. The published package has no `support::shared`.
#[allow(clippy::explicit_write, reason = "the harness would capture `eprintln!`")]
fn shared(name: &str) -> Option<Vec<u8>> {
    use std::io::{Write, stderr};

    let Some(folder) = std::env::var_os("ALINEA_SHARED") else {
        writeln!(
            stderr(),
            "SKIPPED {name}: ALINEA_SHARED does not name the folder of outside data"
        )
        .unwrap();
        return None;
    };
    let path = PathBuf::from(folder).join("models").join(name);
    Some(fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
}

#[test]
fn the_foxes_match_their_reference_poses() {
    for name in ["Fox", "Fox_quantized"] {
        let Some(glb) = shared(&format!("{name}.glb")) else { return };
        let poses = read_positions(&shared(&format!("{name}.poses.f32")).unwrap());
        assert_eq!(poses.len(), 3 * 1728);
        for (time, pose) in ["0.1", "0.37", "0.7"].into_iter().zip(poses.chunks(1728)) {
            let output = run_on(&glb, &["--animation", "0", "--time", time]).unwrap();
            assert_near(&output.positions, pose, 1e-4);
        }
        let run = run_on(&glb, &["--animation", "2"]).unwrap();
        assert!(run.report.contains("1728 vertices, 24 joints, animation 2 \"Run\""));
    }
}

#[test]
#[cfg(feature = "glam")]
fn poses_with_no_reference_file_match_another_implementation() {
    let cases = [
        ("second/RiggedFigure.glb", 0, 5e-5),
        ("Fox.glb", 1, 1e-3),
        ("Fox.glb", 2, 1e-3),
        ("second/RobotExpressive.glb", 0, 5e-5),
        ("second/RobotExpressive.glb", 10, 5e-5),
    ];
    for (name, animation, tolerance) in cases {
        let Some(glb) = shared(name) else { return };
        for time in [0.1, 0.37, 0.7] {
            let options = ["--animation", &animation.to_string(), "--time", &time.to_string()];
            let positions = run_on(&glb, &options).unwrap().positions;
            assert_near(&positions, &reference::pose(&glb, animation, time), tolerance);
        }
    }
}

#[test]
fn the_robot_keeps_its_rigid_parts() {
    let Some(glb) = shared("second/RobotExpressive.glb") else { return };
    assert_eq!(run_on(&glb, &[]).unwrap().positions.len(), 7214);
}

#[test]
fn the_figures_stand_upright_and_agree() {
    let Some(plain) = shared("second/RiggedFigure.glb") else { return };
    let quantized = shared("second/RiggedFigure_quantized.glb").unwrap();
    for time in ["0", "0.6", "1.25"] {
        let [plain, quantized] =
            [&plain, &quantized].map(|glb| run_on(glb, &["--time", time]).unwrap().positions);
        assert_eq!(plain.len(), 370);
        assert_near(&quantized, &plain, 2e-3);
        // The mesh is stored with z up; only the root's matrix, applied once, makes that y.
        let top = plain.iter().fold(Vec3::MIN, |top, position| top.max(position));
        assert!((1.4..1.5).contains(&top.y) && top.z < 0.5, "{top}");
    }
}

#[test]
fn with_no_arguments_the_built_in_model_runs_in_every_way() {
    let _alone = CAP.lock();
    let report = Scratch::new().run(&[]).unwrap();
    let instructions = alinea::number::single_value_instructions();
    let lanes = &alinea::batch::instruction_set().to_string();
    for words in [
        "built-in model: 2100 vertices",
        "packed",
        "aligned",
        instructions,
        "fused",
        lanes,
        "bits agree",
    ] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let Some(glb) = shared("second/RiggedFigure_quantized.glb") else { return };
    let _alone = CAP.lock();
    for highest in [InstructionSet::Sse2, InstructionSet::Avx2, InstructionSet::Avx512] {
        let name = cap_instruction_set(highest).to_string();
        let report = run_on(&glb, &["--time", "0.4"]).unwrap().report;
        assert!(
            report.lines().any(|line| line.contains("fused") && line.contains(&name)),
            "{report}"
        );
    }
}

#[test]
fn the_built_in_model_sways_in_a_loop() {
    let glb = crate::built_in::anemone().to_glb();
    let [start, middle, end] =
        ["0", "1", "2"].map(|time| run_on(&glb, &["--time", time]).unwrap().positions);
    assert_near(&end, &start, 1e-4);
    assert_near(&middle[..12], &start[..12], 1e-6);
    assert!(start.iter().zip(&middle).any(|(a, b)| a.distance(*b) > 1.0));
}

/// Returns the corners of each shaded triangle, in the order drawn.
fn drawn(svg: &str) -> Vec<Vec<f32>> {
    let shaded = svg.lines().filter(|line| line.starts_with("<polygon") && line.contains("fill"));
    let corners = |line: &str| line.split('\'').nth(1).unwrap().to_owned();
    shaded
        .map(|line| corners(line).split([' ', ',']).map(|x| x.parse().unwrap()).collect())
        .collect()
}

#[test]
fn the_picture_is_upright_in_frame_and_drawn_from_back_to_front() {
    // A tall triangle near the eye comes first in the file, and a short one far from it second.
    let mut file = triangle();
    let wall =
        |z: f32, height: f32| [Vec3::Z * z, Vec3::Z * z + Vec3::X, Vec3::Z * z + Vec3::Y * height];
    let mut primitives = [0, 1].map(|_| file.document.pointer(PRIMITIVE).unwrap().clone());
    for (primitive, corners) in primitives.iter_mut().zip([wall(3.0, 5.0), wall(-3.0, 1.0)]) {
        primitive["attributes"]["POSITION"] = file.accessor("VEC3", FLOAT, &corners).into();
    }
    file.set("/meshes/0", json!({ "primitives": primitives }));
    let triangles = drawn(&run_on(&file.to_glb(), &[]).unwrap().svg);
    let [far, near] = [0, 1].map(|i| triangles[i][1] - triangles[i][5]);
    assert!(0.0 < far && 4.0 * far < near, "{triangles:?}");
    for [x, y] in triangles.concat().as_chunks().0 {
        assert!((0.0..960.0).contains(x) && (0.0..720.0).contains(y));
    }
}

#[test]
fn names_stay_text() {
    let mut file = triangle();
    file.set("/animations/0", json!({ "name": "</text><script>&\u{1b}[2J\n\u{ffff}" }));
    let Output { report, svg, .. } = run_on(&file.to_glb(), &[]).unwrap();
    assert!(
        svg.contains("\"&lt;/text&gt;&lt;script&gt;&amp;\u{fffd}[2J\u{fffd}\u{fffd}\""),
        "{svg}"
    );
    assert!(!report.contains('\u{1b}'));
}

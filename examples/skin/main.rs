//! Skins an animated glTF model in each layout and in a batch, and checks that the bits agree.
//!
//! ```text
//! cargo run --release --features aligned --example skin -- Fox.glb --time 0.4 --svg fox.svg
//! ```

mod arguments;
mod built_in;
#[path = "../files/mod.rs"]
mod files;
#[cfg(feature = "cuda")]
mod on_gpu;
mod picture;
mod skinning;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use arguments::Arguments;
use files::asset::Asset;
use files::model::Model;
use files::{Result, output, printable};

/// How long each way of skinning is repeated to find its best time.
const TIMING: Duration = Duration::from_millis(50);

fn main() -> ExitCode {
    match run(std::env::args_os().skip(1), TIMING, &mut std::io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("skin: {problem}");
            ExitCode::FAILURE
        }
    }
}

/// Does what the arguments ask, and prints the report.
fn run(
    arguments: impl Iterator<Item = OsString>,
    timing: Duration,
    terminal: &mut impl Write,
) -> Result<()> {
    let mut print =
        |text: &str| writeln!(terminal, "{text}").map_err(|error| format!("cannot print: {error}"));
    let Some(arguments) = Arguments::parse(arguments)? else {
        return print(arguments::HELP);
    };
    let gpu = arguments.gpu.then(skinning::on_first_gpu).transpose()?;
    let name = match &arguments.model {
        Some(path) => printable(&path.to_string_lossy()),
        None => "built-in model".to_owned(),
    };
    let in_model = |problem: String| format!("{name}: {}", printable(&problem));

    let asset = match &arguments.model {
        Some(path) => Asset::read(path),
        None => Asset::in_memory(&built_in::anemone().to_glb()),
    };
    let asset = asset.map_err(in_model)?;
    let model = Model::load(&asset, arguments.animation, arguments.time).map_err(in_model)?;
    if !model.has_skinned_part() {
        return Err(in_model("there is no skinned mesh with positions".into()));
    }
    let skinned = skinning::skin(&model, timing, gpu).map_err(in_model)?;
    let pose = match &model.clip {
        Some(clip) => {
            format!("{} at {} s of {:.2} s", printable(&clip.title), arguments.time, clip.end)
        }
        None => "rest pose".to_owned(),
    };

    let mut files = Vec::new();
    if let Some(path) = &arguments.out {
        let coordinates = skinned.positions.iter().flat_map(|position| position.to_array());
        files.push((path.as_path(), coordinates.flat_map(f32::to_le_bytes).collect()));
    }
    if let Some(path) = &arguments.svg {
        files.push((path.as_path(), picture::draw(&model, &skinned.positions, &pose).into_bytes()));
    }
    let written = output::write_all(&files, &asset.files)?;

    let vertices = skinned.positions.len();
    let joints = model.joint_count();
    let mut report = format!("{name}: {vertices} vertices, {joints} joints, {pose}\n");
    for skinning::Timing { way, instructions, best } in skinned.timings {
        let (total, each) = (best.as_secs_f64() * 1e6, best.as_secs_f64() * 1e9 / vertices as f64);
        report += &format!("  {way:<8} {instructions:<8} {total:9.1} us {each:8.2} ns a vertex\n");
    }
    print(&(report + "the bits agree"))?;
    written.keep();
    Ok(())
}

//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use alinea::batch::{InstructionSet, cap_instruction_set};
use alinea::{UVec2, uvec2};

use crate::choice::Choice;
use crate::files::Result;

pub const HELP: &str = "\
usage: trace [MODEL] [--size WIDTHxHEIGHT] [--samples N] [--picture FILE.png] [--cpu] [--lanes SET] [--wgpu]

  MODEL                 a .glb or .gltf file; without one, a built-in scene
  --size WIDTHxHEIGHT   in pixels (default: 640x400)
  --samples N           paths for each pixel (default: 64); four times as many halve the noise
  --picture FILE.png    where to draw (default: target/trace.png)
  --cpu                 stay on the CPU, even if there is a GPU
  --lanes sse2|avx2     the same, with nothing above that instruction set
  --wgpu                run on any GPU through wgpu, with the same bits (needs the feature `wgpu`)
  --wgpu-flush          the same but faster, where subnormals may become zero";

const MOST_PIXELS_ACROSS: u32 = 8192;
const MOST_SAMPLES: u32 = 1_000_000;

pub struct Arguments {
    pub model: Option<PathBuf>,
    pub size: UVec2,
    pub samples: u32,
    pub picture: Option<PathBuf>,
    pub device: Choice,
}

impl Arguments {
    /// Returns `None` if the user asked for help.
    pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Option<Self>> {
        let mut arguments = Self {
            model: None,
            size: uvec2(640, 400),
            samples: 64,
            picture: None,
            device: Choice::Best,
        };
        while let Some(word) = words.next() {
            let option = &*word.to_string_lossy();
            let mut value = || words.next().ok_or(format!("{option} needs a value"));
            let wrong =
                |wanted: &str, value: &OsString| format!("{option} needs {wanted}, not {value:?}");
            match option {
                "-h" | "--help" => return Ok(None),
                "--cpu" => arguments.device = Choice::Cpu,
                "--wgpu" => arguments.device = Choice::Wgpu,
                "--wgpu-flush" => arguments.device = Choice::WgpuFlush,
                "--size" => {
                    let value = value()?;
                    let side = |text| count(text, MOST_PIXELS_ACROSS);
                    let sides = value.to_str().and_then(|text| text.split_once('x'));
                    let size =
                        sides.and_then(|(width, height)| Some(uvec2(side(width)?, side(height)?)));
                    let wanted = format!("WIDTHxHEIGHT, each from 1 to {MOST_PIXELS_ACROSS}");
                    arguments.size = size.ok_or_else(|| wrong(&wanted, &value))?;
                }
                "--samples" => {
                    let (value, wanted) = (value()?, format!("a number from 1 to {MOST_SAMPLES}"));
                    let samples = count(&value.to_string_lossy(), MOST_SAMPLES);
                    arguments.samples = samples.ok_or_else(|| wrong(&wanted, &value))?;
                }
                "--picture" => {
                    let value = value()?;
                    if !value.to_string_lossy().to_lowercase().ends_with(".png") {
                        return Err(wrong("a name that ends in .png", &value));
                    }
                    arguments.picture = Some(value.into());
                }
                "--lanes" => {
                    let value = value()?;
                    arguments.device = Choice::Cpu;
                    cap_instruction_set(match value.to_str() {
                        Some("sse2") => InstructionSet::Sse2,
                        Some("avx2") => InstructionSet::Avx2,
                        _ => return Err(wrong("sse2 or avx2", &value)),
                    });
                }
                _ if option.starts_with('-') => {
                    return Err(format!("unknown option {option:?}; --help lists them"));
                }
                _ if arguments.model.is_some() => {
                    return Err(format!("one model at a time: {word:?} is a second"));
                }
                _ => arguments.model = Some(word.into()),
            }
        }
        Ok(Some(arguments))
    }
}

/// Makes the folder too.
pub fn default_picture() -> Result<PathBuf> {
    std::fs::create_dir_all("target")
        .map_err(|error| format!("cannot make the folder target: {error}"))?;
    Ok("target/trace.png".into())
}

fn count(text: &str, most: u32) -> Option<u32> {
    text.parse().ok().filter(|count| (1..=most).contains(count))
}

//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use crate::Result;

pub const HELP: &str = "\
usage: skin [MODEL] [--animation N] [--time SECONDS] [--out FILE] [--svg FILE] [--gpu]

  MODEL           a skinned .glb or .gltf file; without one, a built-in model
  --animation N   which animation, counting from 0 (default: the first)
  --time SECONDS  when (default: 0); outside the animation, its nearer end
  --out FILE      write world positions as little-endian f32 x, y, z, in accessor order
  --svg FILE      draw the pose, coloured by joint
  --gpu           skin on an NVIDIA GPU too (needs the feature cuda)";

#[derive(Default)]
pub struct Arguments {
    pub model: Option<PathBuf>,
    pub animation: Option<usize>,
    pub time: f32,
    pub out: Option<PathBuf>,
    pub svg: Option<PathBuf>,
    pub gpu: bool,
}

impl Arguments {
    /// Returns `None` if the user asked for help.
    pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Option<Self>> {
        let mut arguments = Self::default();
        while let Some(word) = words.next() {
            let mut value = || {
                let value = words.next().filter(|next| !next.as_encoded_bytes().starts_with(b"--"));
                value.ok_or_else(|| format!("{} needs a value", word.display()))
            };
            match &*word.to_string_lossy() {
                "-h" | "--help" => return Ok(None),
                "--animation" => {
                    let wanted = "--animation needs a whole number from 0";
                    arguments.animation = Some(number(value()?, wanted, |_| true)?);
                }
                "--time" => {
                    let wanted = "--time needs a finite number of seconds";
                    arguments.time = number(value()?, wanted, f32::is_finite)?;
                }
                "--out" => arguments.out = Some(value()?.into()),
                "--svg" => arguments.svg = Some(value()?.into()),
                "--gpu" => arguments.gpu = true,
                option if option.starts_with('-') => {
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

fn number<T: FromStr + Copy>(text: OsString, wanted: &str, valid: fn(T) -> bool) -> Result<T> {
    let parsed = text.to_str().and_then(|text| text.parse().ok());
    parsed.filter(|value| valid(*value)).ok_or_else(|| format!("{wanted}, not {text:?}"))
}

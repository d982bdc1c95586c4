//! The command line, or a page's query.

use std::path::PathBuf;

use alinea::device::Subnormals;

use crate::Error;

const USAGE: &str = "usage: live [--particles N] [--steps N] [--wgpu-flush] [--picture FILE.png]";

pub struct Options {
    pub particles: usize,
    /// Where to stop and print the checksum. With none, the dam breaks again and again.
    pub steps: Option<usize>,
    pub subnormals: Subnormals,
    pub picture: Option<PathBuf>,
}

impl Options {
    pub fn parse(mut words: impl Iterator<Item = String>) -> Result<Self, Error> {
        let mut options =
            Self { particles: 8192, steps: None, subnormals: Subnormals::Keep, picture: None };
        while let Some(option) = words.next() {
            let mut value = || words.next().ok_or(format!("`{option}` needs a value"));
            let mut number = |least: usize| {
                let number = value()?.parse().ok();
                let number = number.filter(|number| (least..=100_000_000).contains(number));
                number.ok_or(format!("`{option}` takes a number from {least} to 100000000"))
            };
            match &*option {
                "--particles" => options.particles = number(200)?,
                "--steps" => options.steps = Some(number(0)?),
                "--wgpu-flush" => options.subnormals = Subnormals::MayFlush,
                "--picture" => options.picture = Some(value()?.into()),
                "--help" | "-h" if cfg!(not(target_family = "wasm")) => {
                    println!("{USAGE}");
                    std::process::exit(0);
                }
                _ => return Err(format!("`{option}` is no option\n{USAGE}").into()),
            }
        }
        if options
            .picture
            .as_ref()
            .is_some_and(|path| path.extension().is_none_or(|end| end != "png"))
        {
            return Err("`--picture` takes a name that ends in .png".into());
        }
        Ok(options)
    }
}

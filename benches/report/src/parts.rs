//! The benchmark runs: how each is built, and which tables it gives.

use std::process::Command;
use std::{fs, path};

use anyhow::{Context, Result, ensure};

use crate::page;

#[derive(Clone, Copy, PartialEq)]
enum Build {
    Default,
    CappedAtAvx2,
    Native,
    Game,
    Unoptimized,
}

pub struct Part {
    pub name: &'static str,
    bench: &'static str,
    build: Build,
    /// Criterion's filter.
    filter: Option<&'static str>,
    /// Those that the page shows.
    tables: &'static [&'static str],
}

pub const PARTS: [Part; 8] = [
    Part::new("loops", "loops", Build::Default, &["means", "ratios"]),
    Part::new("loops-game", "loops", Build::Game, &["means"]),
    Part::new("loops-unoptimized", "loops", Build::Unoptimized, &["means"]),
    Part::new("single", "single", Build::Default, &["means", "ratios"]),
    Part::new("batch-avx512", "batch", Build::Default, &["cache", "others"]),
    Part::new("batch-avx2", "batch", Build::CappedAtAvx2, &["cache", "others"]),
    Part {
        filter: Some("cache/"),
        ..Part::new("batch-native", "batch", Build::Native, &["cache"])
    },
    Part::new("elementary", "elementary", Build::Default, &["functions"]),
];

impl Part {
    const fn new(
        name: &'static str,
        bench: &'static str,
        build: Build,
        tables: &'static [&'static str],
    ) -> Self {
        Self { name, bench, build, filter: None, tables }
    }

    /// Tests whether this CPU has the instruction set that it is named after.
    pub fn can_run(&self) -> bool {
        let flags = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        match self.name {
            "batch-avx512" => flags.contains(" avx512vl"),
            "batch-avx2" => flags.contains(" avx2"),
            _ => true,
        }
    }

    /// Returns the names of its tables' markers in the page.
    pub fn sections(&self) -> impl Iterator<Item = String> {
        self.tables.iter().map(|table| format!("{} {table}", self.name))
    }

    /// Returns the folder and the flag of its C++ peers, if it has them.
    pub fn cpp(&self) -> Option<(&'static str, &'static str)> {
        match (self.bench, self.build) {
            ("elementary" | "loops", _) | (_, Build::Game | Build::Unoptimized) => None,
            (_, Build::Default | Build::CappedAtAvx2) => Some(("target/cpp", "")),
            (_, Build::Native) => Some(("target/native/cpp", "-march=native")),
        }
    }

    pub fn build(&self) -> Result<()> {
        eprintln!("Building {}", self.name);
        if let Some((folder, arch)) = self.cpp() {
            let settings = [format!("OUT=../../{folder}"), format!("ARCH={arch}")];
            output(
                Command::new("make").args(["-j", "-C", "benches/cpp", "CXX=g++"]).args(settings),
            )
            .context("the C++ peers need make, g++, libglm-dev and libeigen3-dev")?;
        }
        output(self.cargo().arg("--no-run")).map(drop)
    }

    /// Returns the name and the text of each table of the page, and all of its tables together.
    pub fn measure(&self) -> Result<(Vec<(String, String)>, String)> {
        eprintln!("Measuring {}", self.name);
        let mut cargo = self.cargo();
        if let Some((folder, _)) = self.cpp() {
            cargo.env("ALINEA_CPP_PEERS", path::absolute(folder)?.join("peers.so"));
        }
        let printed = output(cargo.args(["--", "--discard-baseline"]).args(self.filter))?;
        let text = |table: &&str| page::section(&printed, table).map(str::to_owned);
        let texts: Result<Vec<_>> = self.tables.iter().map(text).collect();
        let shown = self.sections().zip(texts.context("the benchmark left out a table")?).collect();
        Ok((shown, printed[printed.find("<!-- begin").unwrap_or(0)..].to_owned()))
    }

    fn cargo(&self) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["bench", "--bench", self.bench]);
        // The caller's settings would make the tables' headings untrue.
        cargo.env_remove("ALINEA_CAP").env_remove("ALINEA_CPP_PEERS");
        cargo.env_remove("CARGO_ENCODED_RUSTFLAGS").env("RUSTFLAGS", "");
        match self.build {
            Build::Default => &mut cargo,
            Build::CappedAtAvx2 => cargo.env("ALINEA_CAP", "avx2"),
            Build::Native => cargo
                .env("RUSTFLAGS", "-C target-cpu=native")
                .args(["--target-dir", "target/native"]),
            Build::Game => cargo.args(["--profile", "game"]),
            Build::Unoptimized => cargo.args(["--profile", "dev"]),
        };
        cargo
    }
}

/// Runs `command`, and returns what it printed. A failure comes with the end of its messages.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let lines: Vec<_> = messages.lines().collect();
    let end = lines[lines.len().saturating_sub(40)..].join("\n");
    ensure!(output.status.success(), "{command:?} failed with {}:\n{end}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

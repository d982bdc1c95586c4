//! The lines that say what each part was measured on.

use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result};

use crate::parts::{PARTS, Part, output};

/// Returns `old` with this machine and its compilers for `parts`.
pub fn updated(old: &str, parts: &[&Part]) -> Result<String> {
    let cpu = fs::read_to_string("/proc/cpuinfo").context("cannot read /proc/cpuinfo")?;
    let field = |name: &str| {
        let mut fields = cpu.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map_or("?", |(_, value)| value.trim())
    };
    let version = |program: &str| -> Result<String> {
        let text = output(Command::new(program).arg("--version"))?;
        let mut words = text.lines().next().unwrap_or_default().split(' ');
        let number = words.find(|word| word.split('.').all(|part| part.parse::<u32>().is_ok()));
        Ok(format!("{program} {}", number.unwrap_or("?")))
    };
    let mut here = format!(
        "{} (family {}, model {}), {} cores, {}",
        field("model name"),
        field("cpu family"),
        field("model"),
        thread::available_parallelism()?,
        version("rustc")?
    );
    if parts.iter().any(|part| part.cpp().is_some()) {
        here += &format!(", {}", version("g++")?);
    }
    Ok(merged(old, &parts.iter().map(|part| part.name).collect::<Vec<_>>(), &here))
}

/// Gives each machine one line, which lists its parts. Those not `measured` keep their machine.
fn merged(old: &str, measured: &[&str], here: &str) -> String {
    let mut machines: Vec<(&str, Vec<String>)> = Vec::new();
    for part in PARTS {
        let name = format!("`{}`", part.name);
        let mut lines = old.lines().filter_map(|line| line.strip_prefix("- ")?.rsplit_once(": "));
        let before = lines.find(|(_, names)| names.contains(&name)).map(|(machine, _)| machine);
        let Some(machine) = measured.contains(&part.name).then_some(here).or(before) else {
            continue;
        };
        match machines.iter_mut().find(|(known, _)| *known == machine) {
            Some((_, names)) => names.push(name),
            None => machines.push((machine, vec![name])),
        }
    }
    machines.iter().map(|(machine, names)| format!("- {machine}: {}\n", names.join(", "))).collect()
}

#[test]
fn parts_that_did_not_run_keep_their_machine() {
    let mixed = merged("- old: `single`, `batch-avx2`, `batch-native`", &["batch-avx2"], "new");
    assert_eq!(mixed, "- old: `single`, `batch-native`\n- new: `batch-avx2`\n");
    let all = merged(&mixed, &["single", "batch-native"], "new");
    assert_eq!(all, "- new: `single`, `batch-avx2`, `batch-native`\n");
}

//! The functions that shaders call. A shader gets only those that it uses.
//!
//! In the files of `library`, a blank line parts the declarations, and none has one inside.

use std::collections::BTreeSet;
use std::string::String;
use std::sync::LazyLock;
use std::vec::Vec;

use rustc_hash::FxHashMap;

const FILES: [&str; 7] = [
    include_str!("library/integer.wgsl"),
    include_str!("library/f32.wgsl"),
    include_str!("library/f32_kept.wgsl"),
    include_str!("library/f32_soft.wgsl"),
    include_str!("library/wide.wgsl"),
    include_str!("library/f64.wgsl"),
    include_str!("library/f64_soft.wgsl"),
];

struct Declaration {
    name: &'static str,
    text: String,
}

static DECLARATIONS: LazyLock<FxHashMap<&str, Declaration>> = LazyLock::new(|| {
    let declaration = |lines: &[&'static str]| {
        let code: Vec<_> =
            lines.iter().copied().filter(|line| !line.trim_start().starts_with("//")).collect();
        let name = words(code.first()?).filter(|&word| word != "private").nth(1)?;
        Some((name, Declaration { name, text: code.join("\n") }))
    };
    let files: Vec<&'static str> = match std::env::var("LIB") {
        Ok(dir) => std::vec![
            std::fs::read_to_string(std::format!("{dir}/all.wgsl")).unwrap().leak() as &str
        ],
        _ => FILES.into(),
    }; // EXPERIMENT
    let lines: Vec<_> = files.iter().flat_map(|file| file.lines().chain([""])).collect();
    lines.split(|line| line.is_empty()).filter_map(declaration).collect()
});

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn mentioned(text: &str) -> impl Iterator<Item = &'static Declaration> {
    words(text).filter_map(|word| DECLARATIONS.get(word))
}

/// Returns `shader` with the declarations that it needs after it.
pub fn complete(mut shader: String) -> String {
    let (mut needed, mut unread) = (BTreeSet::new(), Vec::from_iter(mentioned(&shader)));
    while let Some(next) = unread.pop() {
        if needed.insert(next.name) {
            unread.extend(mentioned(&next.text));
        }
    }
    needed.iter().for_each(|name| shader.extend(["\n", &DECLARATIONS[name].text, "\n"]));
    shader
}

/// Returns about how many instructions some code has, once a driver has inlined all that it calls.
pub fn weight(code: &str) -> usize {
    let is_operator = |token: &&str| token.bytes().all(|byte| b"+-*/&|^<>=!".contains(&byte));
    let operators = code.split(' ').filter(|token| !["", "="].contains(token)).filter(is_operator);
    let builtins = words(code).filter(|word| ["select", "min", "max", "clamp"].contains(word));
    let bodies =
        mentioned(code).filter_map(|called| called.text.strip_prefix("fn ")?.split_once('\n'));
    operators.count() + builtins.count() + bodies.map(|(_, body)| weight(body)).sum::<usize>()
}

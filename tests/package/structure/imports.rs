//! Which files of `src` each one names, by a path from `crate` or `super`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The tokens of each file, without comments and strings, by its path within `src`.
pub struct Sources(BTreeMap<String, Vec<String>>);

type ItemPath = Vec<String>;

impl Sources {
    pub fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let (mut files, mut paths) = (BTreeMap::new(), vec![root.clone()]);
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
                files.insert(name, tokens(&std::fs::read_to_string(path).unwrap()));
            }
        }
        Self(files)
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn tokens(&self, file: &str) -> &[String] {
        &self.0[file]
    }

    /// Returns the files that define what `file` names. A `pub use` in a `mod.rs` names nothing.
    pub fn imported_by(&self, file: &str) -> BTreeSet<&str> {
        let tokens = self.tokens(file);
        let is_passed_on = |at: usize| {
            let statement = tokens[..at].rsplit(|token| token == ";").next().unwrap();
            is_index(file) && statement.windows(2).any(|pair| pair == ["pub", "use"])
        };
        let starts = (1..tokens.len() - 1).filter(|&at| {
            let is_root = ["crate", "super"].contains(&&*tokens[at]) && tokens[at - 1] != "::";
            is_root && tokens[at + 1] == "::" && !is_passed_on(at)
        });
        let paths = starts.flat_map(|at| expand(&tokens[at..]).0);
        let defining = paths.filter_map(|path| self.resolve(file, &path));
        defining.filter(|&found| found != file).collect()
    }

    /// Follows `path`, as written in `file`, through modules and re-exports.
    fn resolve(&self, file: &str, path: &[String]) -> Option<&str> {
        let (file, _) = self.0.get_key_value(file)?;
        let module = file.trim_end_matches("lib.rs").trim_end_matches("mod.rs");
        let module = Path::new(module.trim_end_matches(".rs"));
        let file_of = |module: &Path| {
            let name = module.to_str()?.replace('\\', "/");
            let names = [format!("{name}.rs"), format!("{name}/mod.rs"), format!("{name}lib.rs")];
            names.into_iter().find(|name| self.0.contains_key(name))
        };
        let Some((first, rest)) = path.split_first() else {
            return (!is_index(file)).then_some(file);
        };
        let next = match &**first {
            "crate" => Some("lib.rs".to_owned()),
            "super" => file_of(module.parent()?),
            "self" | "*" => Some(file.clone()),
            // `lib.rs` declares `layout`, whose public path the struct checker shares.
            "layout" if file == "lib.rs" => {
                let checker = self.resolve("gpu_layout/mod.rs", rest);
                return checker.filter(|file| !is_index(file)).or(Some("layout/traits.rs"));
            }
            child => file_of(&module.join(child)),
        };
        if let Some(next) = next {
            return self.resolve(&next, rest);
        }
        if !is_index(file) {
            return Some(file);
        }
        let tokens = self.tokens(file);
        let uses = (1..tokens.len()).filter(|&at| tokens[at - 1] == "use");
        let mut passed_on = uses.flat_map(|at| expand(&tokens[at..]).0);
        match passed_on.find(|path| path.len() > 1 && path.last() == Some(first)) {
            Some(source) => self.resolve(file, &[&source, rest].concat()),
            None => (file != "lib.rs").then_some(file),
        }
    }
}

fn is_index(file: &str) -> bool {
    file == "lib.rs" || file.ends_with("mod.rs")
}

/// Returns the paths that `a::{b, c::d}` at the start of `tokens` stands for, and what follows it.
fn expand(tokens: &[String]) -> (Vec<ItemPath>, &[String]) {
    match tokens {
        [open, ..] if open == "{" => {
            let (mut paths, mut rest) = (Vec::new(), tokens);
            while rest[0] != "}" && rest[1] != "}" {
                let (more, after) = expand(&rest[1..]);
                paths.extend(more);
                rest =
                    &after[after.iter().position(|token| token == "," || token == "}").unwrap()..];
            }
            (paths, &rest[if rest[0] == "}" { 1 } else { 2 }..])
        }
        [name, separator, rest @ ..] if separator == "::" => {
            let (mut paths, rest) = expand(rest);
            paths.iter_mut().for_each(|path| path.insert(0, name.clone()));
            (paths, rest)
        }
        _ => (vec![vec![tokens[0].clone()]], &tokens[1..]),
    }
}

/// Splits what comes before the unit tests into words, `::` and single marks.
fn tokens(source: &str) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    for line in source.split("#[cfg(test)]").next().unwrap().lines() {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut previous = ' ';
        for c in line.split("//").next().unwrap().split('"').step_by(2).flat_map(str::chars) {
            match tokens.last_mut() {
                Some(last) if is_word(previous) && is_word(c) || [previous, c] == [':'; 2] => {
                    last.push(c)
                }
                _ if c.is_whitespace() => {}
                _ => tokens.push(c.into()),
            }
            previous = c;
        }
    }
    tokens
}

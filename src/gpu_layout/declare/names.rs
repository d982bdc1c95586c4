//! Identifiers for structs and fields that are valid and distinct in the target language.

use std::collections::{HashMap, HashSet};
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, vec};

use super::reserved;
use crate::gpu_layout::rules::Cursor;
use crate::gpu_layout::{Description, Field, Kind, Rules};

/// The structs of one source text, and what they are called there.
pub(crate) struct Names {
    pub rules: Rules,
    /// Each struct once, after those that it contains.
    pub structs: Vec<&'static Description>,
    names: HashMap<&'static Description, String>,
    taken: HashSet<String>,
}

/// One line of a struct's declaration.
pub(crate) struct Member {
    pub name: String,
    /// The field's position in the Rust struct.
    #[cfg_attr(not(any(feature = "cuda", feature = "naga")), expect(dead_code))]
    pub index: usize,
    pub field: &'static Field,
    /// For marked padding, the bytes that this member fills.
    pub filler: Option<usize>,
}

impl Names {
    #[inline]
    pub fn new(rules: Rules, types: &[&'static Description]) -> Self {
        let (mut structs, mut seen) = (Vec::new(), HashSet::new());
        for description in types {
            collect_structs(description, &mut seen, &mut structs);
        }

        // Where two structs share a name, the one that was asked for keeps it.
        let mut by_claim = structs.clone();
        by_claim.sort_by_cached_key(|of| types.iter().position(|t| t == of).unwrap_or(usize::MAX));
        let wanted = by_claim.iter().map(|description| match description.kind {
            // The languages' own types and functions, too many to list, start in lower case.
            Kind::Struct { name, .. } if name.starts_with(char::is_lowercase) => format!("{name}_"),
            Kind::Struct { name, .. } => name.to_string(),
            _ => unreachable!("only structs were collected"),
        });
        let given = assign(rules, wanted.collect(), &HashSet::new());
        let taken = given.iter().cloned().collect();
        Self { rules, structs, names: by_claim.into_iter().zip(given).collect(), taken }
    }

    #[inline]
    pub fn of_struct(&self, description: &Description) -> &str {
        &self.names[description]
    }

    #[inline]
    pub fn members(&self, description: &Description) -> Vec<Member> {
        let mut cursor = Cursor::new(self.rules);
        let mut members = Vec::new();
        for (index, field) in description.fields().iter().enumerate() {
            let size = cursor.place(field).size;
            let member = |name: String, filler| Member { name, index, field, filler };
            match (field.padding, self.rules, size) {
                (false, ..) => members.push(member(field.name.into(), None)),
                (true, _, 0) => {}
                (true, Rules::Cuda, _) | (true, _, 4) => {
                    members.push(member(field.name.into(), Some(size)));
                }
                (true, ..) => members.extend(
                    (0..size / 4).map(|word| member(format!("{}_{word}", field.name), Some(4))),
                ),
            }
        }
        let given = self.of_members(members.iter().map(|member| member.name.clone()).collect());
        members.into_iter().zip(given).map(|(member, name)| Member { name, ..member }).collect()
    }

    /// Returns distinct, legal names that are as near as can be to the `wanted` ones.
    #[inline]
    pub fn of_members(&self, wanted: Vec<String>) -> Vec<String> {
        assign(self.rules, wanted, &self.taken)
    }
}

#[inline]
fn collect_structs(
    description: &'static Description,
    seen: &mut HashSet<&'static Description>,
    structs: &mut Vec<&'static Description>,
) {
    match description.kind {
        Kind::Repeat { element, .. } => collect_structs(element, seen, structs),
        Kind::Struct { fields, .. } if seen.insert(description) => {
            for field in fields.iter().filter(|field| !field.padding) {
                collect_structs(field.description, seen, structs);
            }
            structs.push(description);
        }
        _ => {}
    }
}

/// Returns a distinct identifier for each name. Names that can stay as they are go first, so a
/// renamed one never takes their place.
#[inline]
fn assign(rules: Rules, wanted: Vec<String>, taken: &HashSet<String>) -> Vec<String> {
    let is_free = |name: &str| !reserved::is_word(rules, name) && !taken.contains(name);
    let mut used = HashSet::new();
    let mut given = vec![String::new(); wanted.len()];
    for (name, given) in wanted.iter().zip(&mut given) {
        if *name == identifier(rules, name) && is_free(name) && used.insert(name.clone()) {
            given.clone_from(name);
        }
    }
    for (name, given) in wanted.iter().zip(&mut given).filter(|(_, given)| given.is_empty()) {
        let mut stem = identifier(rules, name);
        if !is_free(&stem) && !stem.ends_with('_') {
            stem.push('_');
        }
        let numbered = (2..).map(|number| format!("{}_{number}", stem.trim_end_matches('_')));
        let mut candidates = [stem.clone()].into_iter().chain(numbered);
        let is_new = |name: &String| is_free(name) && !used.contains(name);
        *given = candidates.find(is_new).expect("numbers never run out");
        used.insert(given.clone());
    }
    given
}

/// Spells `name` with the characters that every language takes, and with no reserved beginning.
#[inline]
pub(crate) fn identifier(rules: Rules, name: &str) -> String {
    let mut spelled = String::new();
    for c in name.chars() {
        match c {
            '_' if spelled.ends_with('_') => {}
            '0'..='9' if spelled.is_empty() => spelled.extend(['_', c]),
            _ if c == '_' || c.is_ascii_alphanumeric() => spelled.push(c),
            _ => spelled += &format!("u{:04x}", u32::from(c)),
        }
    }
    if spelled.is_empty() || spelled == "_" || reserved::has_prefix(rules, &spelled) {
        spelled = format!("x_{}", spelled.trim_start_matches('_'));
    }
    spelled
}

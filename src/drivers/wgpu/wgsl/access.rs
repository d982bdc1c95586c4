//! Loads, stores and atomics on the elements of one binding.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::arguments;
use super::arithmetic::{extended, literal, low_bits};
use super::slots::{Access, whole_width};
use super::text::{Text, emit, list};
use crate::batch::BLOCK;
use crate::fuse::reduce::Fold;
use crate::ir::{Addressing, Binding, StoredComponent, Type};

/// Which words of a 64-bit minimum or maximum a kernel folds. WGSL has atomics only for words, so the
/// high ones are settled by a launch of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Half {
    High,
    Low,
}

pub struct Accessor<'a> {
    pub binding: &'a Binding,
    pub number: usize,
    pub slot: u8,
    /// That of the slot.
    pub access: Access,
}

impl Accessor<'_> {
    /// Returns the position of a component of the element `at`, counted in numbers of its size.
    fn position(&self, part: StoredComponent) -> String {
        let ([offset, _, pitch, first], size) = (arguments::extent(self.number), part.ty.size());
        let row = part.row as usize;
        match self.binding.addressing {
            Addressing::Bits => format!("{offset} / 4u + at / 32u"),
            Addressing::Aos { .. } => {
                let (within, stride) = (part.offset as usize / size, self.binding.size / size);
                format!("{offset} / {size}u + at * {stride}u + {within}u")
            }
            Addressing::Soa { .. } => {
                format!("({offset} + {row}u * {pitch}) / {size}u + {first} + at")
            }
            Addressing::Blocked { row: pitch, block } => format!(
                "{offset} / {size}u + (at + {first}) / {BLOCK}u * {}u + (at + {first}) % {BLOCK}u + {}u",
                block / size,
                row * pitch / size
            ),
        }
    }

    fn item(&self, position: &str) -> String {
        format!("slot{}[{position}]", self.slot)
    }

    fn read(&self, position: &str) -> String {
        let item = self.item(position);
        if self.access.is_atomic { format!("atomicLoad(&{item})") } else { item }
    }

    fn write(&self, text: &mut Text, position: &str, value: &str) {
        match self.access.is_atomic {
            true => emit!(text, "atomicStore(&{}, {value});", self.item(position)),
            false => emit!(text, "{} = {value};", self.item(position)),
        }
    }

    /// Declares where the element `at` starts, in the slot's items.
    fn declare_start(&self, text: &mut Text) {
        let ([offset, ..], bytes) = (arguments::extent(self.number), 4 * self.access.width);
        // A compiler would undo the division by a mask at each access.
        emit!(text, "let start = hide({offset} / {bytes}u) + at * {}u;", self.binding.size / bytes);
    }

    /// Declares `word` and `shift`, which find a component that is shorter than a word.
    fn declare_bits(&self, text: &mut Text, part: StoredComponent) {
        let position = self.position(part);
        match part.ty.size() {
            0 => emit!(text, "let word = {position}; let shift = at % 32u;"),
            size => emit!(
                text,
                "let word = ({position}) / {0}u; let shift = ({position}) % {0}u * {1}u;",
                4 / size,
                8 * size
            ),
        }
    }

    /// Assigns some components of the element at `index` to variables.
    pub fn load(&self, text: &mut Text, index: &str, wanted: &[(StoredComponent, String)]) {
        emit!(text, "{{");
        emit!(text, "let at = {index};");
        if whole_width(self.binding).is_some() {
            self.load_whole(text, wanted);
        } else {
            wanted.iter().for_each(|(part, variable)| self.load_part(text, *part, variable));
        }
        emit!(text, "}}");
    }

    fn load_whole(&self, text: &mut Text, wanted: &[(StoredComponent, String)]) {
        let width = self.access.width;
        let words = |part: &StoredComponent| {
            part.offset as usize / 4..(part.offset as usize + part.ty.size()).div_ceil(4)
        };
        let items: BTreeSet<_> =
            wanted.iter().flat_map(|(part, _)| words(part)).map(|word| word / width).collect();
        self.declare_start(text);
        for item in items {
            emit!(text, "let item{item} = {};", self.read(&format!("start + {item}u")));
        }
        let word = |word: usize| match width {
            1 => format!("item{word}"),
            _ => format!("item{}[{}]", word / width, word % width),
        };
        for (part, variable) in wanted {
            let own = list(words(part).map(word));
            let value = match part.ty.size() {
                8 => format!("vec2({own})"),
                4 => own,
                _ => extended(part.ty, &format!("{own} >> {}u", part.offset % 4 * 8)),
            };
            emit!(text, "{variable} = {value};");
        }
    }

    fn load_part(&self, text: &mut Text, part: StoredComponent, variable: &str) {
        let position = self.position(part);
        match (part.ty.size(), self.access.width) {
            (4, _) | (8, 2) => emit!(text, "{variable} = {};", self.read(&position)),
            (8, _) => {
                let halves = [0, 1].map(|half| self.read(&format!("2u * ({position}) + {half}u")));
                emit!(text, "{variable} = vec2({});", list(halves));
            }
            (size, _) => {
                emit!(text, "{{");
                self.declare_bits(text, part);
                let low = format!("{} >> shift", self.read("word"));
                match size {
                    0 => emit!(text, "{variable} = (({low}) & 1u) != 0u;"),
                    _ => emit!(text, "{variable} = {};", extended(part.ty, &low)),
                }
                emit!(text, "}}");
            }
        }
    }

    /// Stores components in the element `at`, which must be declared. A whole element has all of them.
    pub fn store(&self, text: &mut Text, values: &[(StoredComponent, String)]) {
        if whole_width(self.binding).is_some() {
            return self.store_whole(text, values);
        }
        for &(part, ref value) in values {
            let position = self.position(part);
            match (part.ty.size(), self.access.width) {
                (4, _) | (8, 2) => self.write(text, &position, value),
                (8, _) => (0..2).for_each(|half| {
                    let word = format!("2u * ({position}) + {half}u");
                    self.write(text, &word, &format!("{value}[{half}]"));
                }),
                (size, _) => {
                    let mask = if size == 0 { 1 } else { low_bits(part.ty) };
                    emit!(text, "{{");
                    self.declare_bits(text, part);
                    let old = self.read("word");
                    emit!(text, "let flips = (({old} >> shift) ^ u32({value})) & {mask:#x}u;");
                    emit!(
                        text,
                        "if flips != 0u {{ atomicXor(&{}, flips << shift); }}",
                        self.item("word")
                    );
                    emit!(text, "}}");
                }
            }
        }
    }

    fn store_whole(&self, text: &mut Text, values: &[(StoredComponent, String)]) {
        self.declare_start(text);
        for (item, words) in self.words(values).chunks(self.access.width).enumerate() {
            self.write_words(text, &format!("start + {item}u"), words.into());
        }
    }

    /// Writes one item of the slot.
    pub fn write_words(&self, text: &mut Text, position: &str, words: Vec<String>) {
        match self.access.width {
            1 => self.write(text, position, &words[0]),
            width => self.write(text, position, &format!("vec{width}({})", list(words))),
        }
    }

    /// Returns the words of a whole element, with zero for its padding.
    pub fn words(&self, values: &[(StoredComponent, String)]) -> Vec<String> {
        let mut words = std::vec![Vec::new(); self.binding.size / 4];
        for (part, value) in values {
            let (word, shift) = (part.offset as usize / 4, part.offset % 4 * 8);
            match part.ty.size() {
                8 => (0..2).for_each(|half| words[word + half].push(format!("{value}[{half}]"))),
                4 => words[word].push(value.clone()),
                _ => {
                    words[word].push(format!("(({value} & {:#x}u) << {shift}u)", low_bits(part.ty)))
                }
            }
        }
        words
            .iter()
            .map(|pieces| if pieces.is_empty() { "0u".into() } else { pieces.join(" | ") })
            .collect()
    }

    /// Folds an integer into a component of the element `at`, atomically.
    pub fn combine(
        &self,
        text: &mut Text,
        (fold, half): (Fold, Half),
        part: StoredComponent,
        term: &str,
    ) {
        let (position, is_signed) = (self.position(part), part.ty.is_signed());
        if part.ty.size() == 4 {
            return match fold {
                Fold::Sum => emit!(text, "atomicAdd(&{}, {term});", self.item(&position)),
                _ => extend(text, fold, is_signed, [&self.item(&position), term], ""),
            };
        }
        let [low, high] = [0, 1].map(|half| self.item(&format!("2u * ({position}) + {half}u")));
        match (fold, half) {
            (Fold::Sum, _) => {
                emit!(text, "{{");
                emit!(text, "let more = {term}.y + u32(atomicAdd(&{low}, {term}.x) > ~{term}.x);");
                emit!(text, "if more != 0u {{ atomicAdd(&{high}, more); }}");
                emit!(text, "}}");
            }
            (_, Half::High) => {
                let forget = format!(
                    "atomicStore(&{low}, {});",
                    literal(Type::U32, Type::U32.identity(fold))
                );
                extend(text, fold, is_signed, [&high, &format!("{term}.y")], &forget);
            }
            (_, Half::Low) => {
                emit!(text, "if atomicLoad(&{high}) == {term}.y {{");
                extend(text, fold, false, [&low, &format!("{term}.x")], "");
                emit!(text, "}}");
            }
        }
    }
}

/// Folds a term into a minimum or a maximum, and runs `if_changed` if that moves it.
fn extend(text: &mut Text, fold: Fold, is_signed: bool, [word, term]: [&str; 2], if_changed: &str) {
    let (function, [less, more]) = match fold {
        Fold::Min => ("atomicMin", [term, "old"]),
        _ => ("atomicMax", ["old", term]),
    };
    // The slot's atomics are unsigned.
    if is_signed {
        emit!(text, "loop {{");
        emit!(text, "let old = atomicLoad(&{word});");
        emit!(text, "if !i32_less({less}, {more}) {{ break; }}");
        emit!(
            text,
            "if atomicCompareExchangeWeak(&{word}, old, {term}).exchanged {{ {if_changed} break; }}"
        );
    } else {
        emit!(text, "{{");
        emit!(text, "let old = {function}(&{word}, {term});");
        emit!(text, "if {less} < {more} {{ {if_changed} }}");
    }
    emit!(text, "}}");
}

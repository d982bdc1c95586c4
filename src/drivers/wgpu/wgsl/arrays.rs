//! A program's arrays. Constant ones lie in a buffer, short ones in the thread, and long ones in scratch memory.

use core::cmp::Reverse;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::arguments::COUNT;
use super::arithmetic::{packed, type_name, unpacked};
use super::byte_code::Instruction;
use super::text::{Text, emit};
use crate::ir::{Array, Program};

/// Half of what WebGPU promises a function. A thread must also set them all to zero.
const MOST_OWN_BYTES: usize = 1 << 12;

#[derive(Clone, Copy)]
enum Home {
    /// From this row of the constants on.
    Constants(usize),
    Thread,
    /// From this one of a thread's words on. Neighbouring threads have each word side by side.
    Scratch(usize),
}

pub struct Arrays {
    homes: Vec<Home>,
    /// Those of one thread.
    pub scratch_words: usize,
}

/// Returns the words that come before a number of an item.
fn words_before(array: &Array, number: usize) -> usize {
    array.types[..number].iter().map(|ty| ty.size().div_ceil(4).max(1)).sum()
}

fn words(array: &Array) -> usize {
    array.len as usize * words_before(array, array.types.len())
}

impl Arrays {
    /// Appends the constant ones to `constants`.
    pub fn new(Program { arrays, .. }: &Program, constants: &mut Vec<Instruction>) -> Self {
        let mut by_size: Vec<_> = arrays.iter().enumerate().collect();
        by_size.sort_by_key(|(_, array)| Reverse(words(array)));
        let mut own_words: usize =
            arrays.iter().filter(|array| array.contents.is_none()).map(words).sum();
        let (mut homes, mut scratch_words) = (std::vec![Home::Thread; arrays.len()], 0);
        for (number, array) in by_size {
            if let Some(contents) = &array.contents {
                homes[number] = Home::Constants(constants.len());
                constants
                    .extend(contents.iter().map(|&bits| [bits as u32, (bits >> 32) as u32, 0, 0]));
            } else if 4 * own_words > MOST_OWN_BYTES {
                homes[number] = Home::Scratch(scratch_words);
                (scratch_words, own_words) =
                    (scratch_words + words(array), own_words - words(array));
            }
        }
        Self { homes, scratch_words }
    }

    /// Starts an element's function. A workgroup has so many threads, for so many elements.
    pub fn declare(&self, text: &mut Text, program: &Program, threads: usize, per_block: usize) {
        if self.scratch_words > 0 {
            emit!(
                text,
                "let thread = position / {per_block}u * {threads}u + position % {threads}u;"
            );
            emit!(
                text,
                "let threads = ({COUNT} + {}u) / {per_block}u * {threads}u;",
                per_block - 1
            );
        }
        for (array, (own, home)) in program.arrays.iter().zip(&self.homes).enumerate() {
            for (number, &ty) in
                own.types.iter().enumerate().filter(|_| matches!(home, Home::Thread))
            {
                emit!(text, "var array{array}_{number}: array<{}, {}>;", type_name(ty), own.len);
            }
        }
    }

    /// Returns the places of one number of an item: a place of its own type, or one for each of its words.
    fn places(&self, own: &Array, [array, number]: [u32; 2], index: &str) -> (Home, Vec<String>) {
        let (home, number, item) = (
            self.homes[array as usize],
            number as usize,
            format!("min({index}, {}u)", own.len - 1),
        );
        let places = match home {
            Home::Thread => std::vec![format!("array{array}_{number}[{item}]")],
            Home::Constants(start) => std::vec![format!(
                "constants[{}u + {item} * {}u].xy",
                start + number,
                own.types.len()
            )],
            Home::Scratch(start) => {
                let each = words_before(own, own.types.len());
                let place = |word| {
                    format!("scratch[({}u + {item} * {each}u) * threads + thread]", start + word)
                };
                (words_before(own, number)..words_before(own, number + 1)).map(place).collect()
            }
        };
        (home, places)
    }

    pub fn read(&self, program: &Program, at @ [array, number]: [u32; 2], index: &str) -> String {
        let own = &program.arrays[array as usize];
        let (ty, (home, places)) = (own.types[number as usize], self.places(own, at, index));
        match home {
            Home::Thread => places.concat(),
            Home::Constants(_) => unpacked(ty, &places[0]),
            Home::Scratch(_) => unpacked(ty, &format!("vec2({})", places.join(", "))),
        }
    }

    pub fn write(
        &self,
        text: &mut Text,
        program: &Program,
        at @ [array, number]: [u32; 2],
        [index, value]: [&str; 2],
    ) {
        let own = &program.arrays[array as usize];
        let (words, (home, places)) =
            (packed(own.types[number as usize], value), self.places(own, at, index));
        for (word, place) in places.iter().enumerate() {
            match home {
                Home::Thread => emit!(text, "{place} = {value};"),
                _ => emit!(text, "{place} = {words}[{word}];"),
            }
        }
    }
}

//! The host's part of `sort.wgsl`.

use std::string::String;
use std::sync::OnceLock;

use super::api::Source;
use super::kernel::MOST_WORKGROUPS;
use super::queue::{Dispatch, Pipeline, Queue};
use crate::fuse::error::Error;
use crate::runtime::{Bound, SortJob};

pub const SOURCE: &str = include_str!("sort.wgsl");
pub const ARE_WRITTEN: [bool; 5] = [false, false, true, true, true];
const DIGIT_BITS: u32 = 8;
const DIGITS: usize = 1 << DIGIT_BITS;
const EACH: usize = 15;
const TEAM: usize = 16;
const TILE: usize = EACH * DIGITS;
const ARGUMENT_WORDS: usize = 12;

pub fn state_len(keys: usize) -> usize {
    DIGITS * (keys.div_ceil(TILE) + 1)
}

#[derive(Default)]
pub struct Sorter(OnceLock<Result<[Pipeline; 3], Error>>);

impl Sorter {
    pub fn sort(&self, queue: &Queue, job: &SortJob<'_>) -> Result<usize, Error> {
        let pipelines = self.0.get_or_init(|| compile(queue)).as_ref().map_err(|&error| error)?;
        let (len, passes) = (job.keys[0].extent.len, job.key_bits.div_ceil(DIGIT_BITS) as usize);
        let tiles = len.div_ceil(TILE);
        let layers = tiles.div_ceil(MOST_WORKGROUPS);
        let for_tiles = [tiles.div_ceil(layers), layers].map(|count| count as u32);
        for pass in 0..passes {
            // The last pass leaves the positions in their place.
            let ([keys_in, keys_out], [positions_in, positions_out]) = (
                [pass, pass + 1].map(|n| job.keys[n % 2]),
                [0, 1].map(|n| job.positions[(passes - pass + n) % 2]),
            );
            let storage = |bound: Bound<'_>| queue.storage(bound.buffer.expect("there are keys"));
            let buffers = &[
                storage(keys_in)?,
                storage(positions_in)?,
                storage(keys_out)?,
                storage(positions_out)?,
                storage(job.state)?,
            ];
            let starts = [keys_in, keys_out, positions_in, positions_out, job.state]
                .map(|bound| bound.extent.offset / 4);
            let mut words =
                [len, tiles, pass * DIGIT_BITS as usize, if pass == 0 { job.rows } else { 0 }]
                    .into_iter()
                    .chain(starts);
            let arguments = &[(); ARGUMENT_WORDS].map(|()| words.next().unwrap_or(0) as u32);
            let mut steps =
                pipelines.iter().zip([(for_tiles, len), ([DIGITS as u32, 1], 0), (for_tiles, len)]);
            queue.record(|recorder| {
                steps.try_for_each(|(pipeline, (workgroups, elements))| {
                    recorder.dispatch(Dispatch {
                        pipeline,
                        buffers,
                        arguments,
                        workgroups,
                        elements,
                        reporter: None,
                    })
                })
            })?;
        }
        Ok(passes % 2)
    }
}

fn compile(queue: &Queue) -> Result<[Pipeline; 3], Error> {
    let own = std::env::var("LIB")
        .map(|dir| std::fs::read_to_string(std::format!("{dir}/sort.wgsl")).unwrap()); // EXPERIMENT
    let text = &unrolled(own.as_deref().unwrap_or(SOURCE));
    let pipeline = |entry| {
        queue.pipeline(Source {
            text,
            entry,
            argument_bytes: 4 * ARGUMENT_WORDS,
            are_written: &ARE_WRITTEN,
        })
    };
    Ok([pipeline("count")?, pipeline("scan")?, pipeline("scatter")?])
}

/// Writes out each loop over `k`. wgpu adds a counter to every loop, with which drivers keep its arrays in memory.
fn unrolled(source: &str) -> String {
    let mut parts = source.split("    for (var k = 0u; k < ");
    let mut text = String::from_iter(parts.next());
    for part in parts {
        let pieces = part
            .split_once("; k++) {")
            .and_then(|(bound, rest)| Some((bound, rest.split_once("\n    }")?)));
        let (bound, (body, rest)) = pieces.expect("such a loop stands directly in a function");
        let rounds = match bound {
            "EACH" => EACH,
            "TEAM" => TEAM,
            _ => DIGIT_BITS as usize / 2,
        };
        text.extend((0..rounds).map(|k| std::format!("    {{ const k = {k}u;{body}\n    }}\n")));
        text += rest;
    }
    text
}

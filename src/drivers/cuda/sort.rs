//! Launching the kernels that are written by hand: the radix sort, and the sums of its segments.

use std::string::String;
use std::sync::{Arc, Mutex};

use cudarc::driver::CudaStream;
use rustc_hash::FxHashMap;

use super::ffi::{Loaded, zero};
use super::ptx::radix::{self, ARGUMENTS, Argument, DIGITS, MOST_BITS, MOST_PASSES, TILE};
use super::ptx::{Arguments, LaunchShape, segment_sums};
use crate::fuse::error::Error;
use crate::ir::Binding;
use crate::runtime::{Bound, Launch, SegmentSums, SortJob, lock};

// The state holds each pass's counts, then the tickets, then each pass's words.
const TICKETS: usize = MOST_PASSES * DIGITS;
const WORDS: usize = TICKETS + DIGITS;

pub fn state_len(keys: usize) -> usize {
    WORDS + MOST_PASSES * keys.div_ceil(TILE) * DIGITS
}

#[derive(Clone, PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate at every call")]
enum Written {
    Counting,
    /// Its digits have at most so many bits.
    Pass(u32),
    SegmentSums([Binding; 4]),
}

impl Written {
    fn print(&self) -> (String, LaunchShape) {
        match self {
            Self::Counting => radix::counting(),
            Self::Pass(bits) => radix::pass(*bits),
            Self::SegmentSums(bindings) => {
                segment_sums::print(bindings, &Arguments::of_bindings(bindings))
            }
        }
    }
}

/// Those that have been loaded, each with the elements of its blocks.
#[derive(Default)]
pub struct SortKernels(Mutex<FxHashMap<Written, (Loaded, usize)>>);

impl SortKernels {
    fn launch(
        &self,
        stream: &Arc<CudaStream>,
        which: &Written,
        len: usize,
        words: &[u64],
        bound: &[Bound<'_>],
    ) -> Result<(), Error> {
        let mut all = lock(&self.0);
        if !all.contains_key(which) {
            let (text, shape) = which.print();
            let loaded = Loaded::new(stream, &text, shape.threads_per_block())?;
            all.insert(which.clone(), (loaded, shape.elements_per_block()));
        }
        let (loaded, per_block) = &all[which];
        loaded.launch(len.div_ceil(*per_block), words, bound)
    }

    pub fn sort(&self, stream: &Arc<CudaStream>, job: &SortJob<'_>) -> Result<usize, Error> {
        use Argument::*;
        let (len, passes) = (job.keys[0].extent.len, job.key_bits.div_ceil(MOST_BITS) as usize);
        let (bits, per_pass) = (job.key_bits.div_ceil(passes as u32), len.div_ceil(TILE) * DIGITS);
        let bound = [job.keys[0], job.keys[1], job.positions[0], job.positions[1]];
        assert!(bound.iter().all(|numbers| len <= numbers.extent.len));
        zero(stream, job.state, 4 * (WORDS + passes * per_pass))?;
        let mut words = [0; ARGUMENTS];
        let mut launch = |which, changed: &[(Argument, usize)]| {
            changed.iter().for_each(|&(name, word)| words[name as usize] = word as u64);
            self.launch(stream, &which, len, &words, &bound)
        };
        let state = |word: usize| job.state.address() + 4 * word;
        let all = [(Len, len), (Bits, bits as usize), (Rows, job.rows), (Counts, state(0))];
        launch(
            Written::Counting,
            &[&all[..], &[(Pass, passes), (Keys, job.keys[0].address())]].concat(),
        )?;
        for pass in 0..passes {
            // The last pass must write the first of the positions.
            let (keys, positions) = (pass % 2, (passes - pass) % 2);
            let changed = [
                (Pass, pass),
                (Keys, job.keys[keys].address()),
                (SortedKeys, job.keys[1 - keys].address()),
                (Items, job.positions[positions].address()),
                (SortedItems, job.positions[1 - positions].address()),
                (Ticket, state(TICKETS + pass)),
                (Words, state(WORDS + pass * per_pass)),
            ];
            launch(Written::Pass(bits.max(MOST_BITS - 1)), &changed)?;
        }
        Ok(passes % 2)
    }

    pub fn add_segments(
        &self,
        stream: &Arc<CudaStream>,
        SegmentSums { bound, bindings }: &SegmentSums<'_>,
    ) -> Result<(), Error> {
        let len = bound[0].extent.len;
        let launch = Launch {
            elements: 0..len,
            bound,
            uniforms: &[],
            totals: Bound::default(),
            failure_slot: 0,
        };
        let words = Arguments::of_bindings(bindings).pack(&launch, []);
        self.launch(stream, &Written::SegmentSums(bindings.clone()), len, &words, bound)
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::ir::{Addressing, StoredComponent, Type};

    /// A simulated GPU never prints these.
    #[test]
    fn ptxas_takes_the_kernels_that_are_written_by_hand() {
        let table = |addressing, types: &[Type]| {
            let part = |(row, &ty)| StoredComponent { ty, offset: 8 * row, row };
            let size = if types.len() > 1 { 8 * types.len() } else { types[0].size() };
            Binding {
                addressing,
                components: (0..).zip(types).map(part).collect(),
                size,
                is_table: true,
            }
        };
        let whole = Addressing::Aos { alignment: 4 };
        let mixed = [Type::of::<f64>(), Type::of::<f32>(), Type::of::<i8>()];
        let sums = [
            whole,
            Addressing::Soa { has_first: true },
            Addressing::Blocked { row: 16, block: 256 },
        ]
        .map(|own| {
            let numbers = || table(whole, &[Type::U32]);
            Written::SegmentSums([table(own, &mixed), numbers(), numbers(), table(whole, &mixed)])
        });
        for kernel in
            [Written::Counting, Written::Pass(7), Written::Pass(8)].into_iter().chain(sums)
        {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("kernel.ptx"), kernel.print().0).unwrap();
            let arguments = ["--gpu-name=sm_75", "--warning-as-error", "kernel.ptx"];
            match Command::new("ptxas").args(arguments).current_dir(&folder).output() {
                Ok(ran) => {
                    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr))
                }
                Err(error) => {
                    return support::skip(&std::format!("ptxas could not be started: {error}"));
                }
            }
        }
    }
}

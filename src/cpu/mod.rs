//! Running a `fuse!` body on the CPU.
//!
//! From the bottom up: the instruction sets (`x86`, `simd128`, `shuffle`, `dispatch`), loads and stores
//! (`transfer`), the indices that make those safe (`index`), what each operand does with them
//! (`operand`, `memory`), and the loop (`sweep`, `pace`, `pool`, `run`). A `table` operand goes through `table`,
//! `entries`, `runs` and `gather`, and an `add` operand through `log` and `scatter`.
#![cfg_attr(
    not(all(target_arch = "x86_64", feature = "simd")),
    allow(dead_code, reason = "only x86-64 has wider sets to choose, and streams")
)]

mod accumulators;
mod array;
mod backend;
pub(crate) mod copy;
pub(crate) mod dispatch;
mod division;
pub(crate) mod entries;
mod gather;
mod gather_indices;
pub(crate) mod index;
mod instruction_set;
mod log;
pub(crate) mod memory;
pub(crate) mod operand;
mod pace;
#[cfg(feature = "rayon")]
mod pool;
mod register_table;
mod row_item;
mod run;
mod runs;
pub(crate) mod scan;
mod scatter;
#[cfg(feature = "rayon")]
mod scatter_shared;
pub(crate) mod select;
pub(crate) mod shuffle;
#[cfg(all(
    feature = "simd",
    any(
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
        target_feature = "simd128"
    )
))]
mod simd128;
pub(crate) mod sort;
#[cfg(all(target_arch = "x86_64", feature = "simd"))]
mod streaming;
mod sweep;
mod table;
mod transfer;
mod weighted;
mod words;
#[cfg(all(target_arch = "x86_64", feature = "simd"))]
mod x86;

pub use dispatch::{cap_instruction_set, instruction_set};
pub use instruction_set::InstructionSet;

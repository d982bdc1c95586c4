//! How a kernel shares out the elements among threads, warps and blocks.

use std::string::String;

use super::access::{Direction, Traffic};
use super::listing::{Listing, WARP};
use super::staging::{self, SHARED_LIMIT};
use super::window;
use crate::fuse::columns::MOST_FOLDED;
use crate::fuse::reduce::TILE;
use crate::ir::{Addressing, Op, Program};

/// With less than this in flight for each thread, memory's latency shows.
const BYTES_IN_FLIGHT: usize = 64;
/// A program that is larger, or loads more bytes, is likely to need many registers.
const LIGHT_SIZE: usize = 256;
const LIGHT_BYTES: usize = 128;
/// From this many columns of `Soa` on, memory is faster if a block takes a longer run of each.
const MANY_COLUMNS: usize = 32;
/// The shared memory through which a warp hands one number to its block, and the size of a block's total.
pub const TOTAL_BYTES: usize = 8;
const MOST_WARPS: usize = 16;
static_assertions::const_assert!(MOST_WARPS * TILE <= MOST_FOLDED);

#[derive(Clone, Copy, Debug)]
pub struct LaunchShape {
    /// The elements that a thread has in flight at once.
    pub per_thread: usize,
    /// The elements from one warp's first to the next one's.
    pub per_warp: usize,
    pub warps: usize,
    /// Whether the warps of a reduction take turns at one tile, and do not have one each.
    pub shares_tile: bool,
    /// The bytes of shared memory that each warp has to itself.
    pub shared_per_warp: usize,
}

impl LaunchShape {
    /// `size` is that of the program before it was unrolled. Each warp keeps the `reserved` bytes of
    /// shared memory for its coalesced puts.
    pub(super) fn new(
        program: &Program,
        size: usize,
        traffic: &[Traffic],
        reserved: usize,
    ) -> Self {
        let accessors = || program.bindings.iter().zip(traffic);
        let bytes = |way| traffic.iter().map(|traffic| traffic.bytes(way)).sum();
        let [loaded, stored]: [usize; 2] = Direction::BOTH.map(bytes);
        let in_columns =
            accessors().filter(|(binding, _)| matches!(binding.addressing, Addressing::Soa { .. }));
        let columns: usize =
            in_columns.flat_map(|(_, traffic)| Direction::BOTH.map(|way| traffic.count(way))).sum();

        let wanted = BYTES_IN_FLIGHT / loaded.max(stored).max(1);
        // A body with a loop waits for arithmetic, not memory, and wants a thread for each element.
        let has_loop =
            program.main.body.usual_path().any(|inner| matches!(inner.op, Op::Loop { .. }));
        let affordable = if has_loop || reserved > 0 { 0 } else { LIGHT_SIZE / size.max(1) };
        // A reduction that merges its own rows is short. Each block takes one tile, all at once if it can.
        let per_thread = match program.merges() {
            true => (affordable + 1).min(TILE / WARP / MOST_WARPS),
            false => 1 << wanted.min(affordable).clamp(1, 8).ilog2(),
        };
        let for_staging = accessors().flat_map(|(binding, traffic)| {
            Direction::BOTH
                .map(|way| staging::shared_bytes(binding, traffic.count(way), WARP * per_thread))
        });
        let is_reduction = program.reduction.is_some();
        let staged = for_staging.flatten().fold(window::shared_bytes(program), usize::max);
        let shares_tile =
            is_reduction && (has_loop || program.merges()) && 2 * staged <= SHARED_LIMIT;
        let handed_over = if shares_tile { WARP * per_thread } else { usize::from(is_reduction) };
        let shared_per_warp = staged.max(handed_over * TOTAL_BYTES) + reserved;

        let most_warps = if shares_tile {
            // Half as many threads may have twice the registers.
            if size > 4 * LIGHT_SIZE { MOST_WARPS / 2 } else { MOST_WARPS }
        } else if loaded > LIGHT_BYTES || affordable == 0 {
            // Small blocks waste the least of the register file.
            MOST_WARPS / 4
        } else if columns < MANY_COLUMNS {
            MOST_WARPS / 2
        } else {
            MOST_WARPS
        };
        let warps = 1 << (SHARED_LIMIT / shared_per_warp.max(1)).min(most_warps).ilog2();
        let per_warp = if is_reduction && !shares_tile { TILE } else { WARP * per_thread };
        Self { per_thread, per_warp, warps, shares_tile, shared_per_warp }
    }

    pub const fn threads_per_block(&self) -> usize {
        WARP * self.warps
    }

    pub const fn elements_per_block(&self) -> usize {
        if self.shares_tile { TILE } else { self.per_warp * self.warps }
    }

    pub const fn shared_bytes(&self) -> usize {
        self.shared_per_warp * self.warps
    }
}

/// The kernel's name within its module.
pub const ENTRY: &str = "fused";

impl Listing {
    /// Returns the whole text of a kernel that takes so many 64-bit arguments, and calls these functions.
    pub fn module(
        &self,
        shape: LaunchShape,
        arguments: usize,
        functions: &str,
        directives: &str,
    ) -> String {
        let shared = match shape.shared_bytes() {
            0 => String::new(),
            bytes => std::format!("    .shared .align 16 .b8 shared[{bytes}];\n"),
        };
        let (argument_bytes, threads) = (8 * arguments, shape.threads_per_block());
        std::format!(
            ".version 6.2\n.target sm_70\n.address_size 64\n\n{functions}\
             .visible .entry {ENTRY}(.param .align 8 .b8 arguments[{argument_bytes}])\n\
             .maxntid {threads}\n{directives}{{\n{shared}{self}}}\n"
        )
    }
}

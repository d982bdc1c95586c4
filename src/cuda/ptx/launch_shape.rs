//! How a kernel shares out the elements among threads, warps and blocks.

use std::string::String;

use super::access::{Direction, Traffic};
use super::counted::CountedLoop;
use super::listing::{Listing, WARP};
use super::staging::{self, SHARED_LIMIT};
use super::window;
use crate::fuse::reduce::{MOST_FOLDED, TILE};
use crate::trace::{Addressing, Buffer, Op, Program};

/// With less than this in flight for each thread, memory's latency shows.
const BYTES_IN_FLIGHT: usize = 64;
/// A program with more nodes or loaded bytes than these is likely to need many registers.
const LIGHT_NODES: usize = 256;
const LIGHT_BYTES: usize = 128;
/// From this many columns of `Soa` on, memory is faster if a block takes a longer run of each.
const MANY_COLUMNS: usize = 32;
/// The shared memory through which a warp hands one number to its block.
pub const TOTAL_ROOM: usize = 8;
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
    pub room_per_warp: usize,
}

impl LaunchShape {
    pub(super) fn new(
        program: &Program,
        traffic: &[Traffic],
        counted: &[CountedLoop],
        notes_room: usize,
    ) -> Self {
        let accessors = || program.buffers.iter().zip(traffic);
        let moved = |direction, weight: fn(&Buffer) -> usize| -> usize {
            accessors().map(|(buffer, traffic)| traffic.count(direction) * weight(buffer)).sum()
        };
        let bytes = |way| accessors().map(|(buffer, traffic)| traffic.bytes(way, buffer)).sum();
        let [loaded, stored]: [usize; 2] = Direction::BOTH.map(bytes);
        let columns = Direction::BOTH.map(|way| {
            moved(way, |buffer| matches!(buffer.addressing, Addressing::Soa { .. }).into())
        });

        let wanted = BYTES_IN_FLIGHT / loaded.max(stored).max(1);
        let has_loop = has_usual_loop(program);
        let affordable =
            if has_loop || notes_room > 0 { 0 } else { LIGHT_NODES / program.nodes.len().max(1) };
        let per_thread = 1 << wanted.min(affordable).clamp(1, 8).ilog2();
        let rooms = accessors().flat_map(|(buffer, traffic)| {
            Direction::BOTH.map(|way| staging::room(buffer, traffic.count(way), WARP * per_thread))
        });
        let is_reduction = program.reduction.is_some();
        let windows =
            counted.iter().filter_map(|counted| Some(WARP * window::pitch(counted.window?)));
        let staged = rooms.flatten().chain(windows).max().unwrap_or(0);
        let shares_tile = is_reduction && has_loop && 2 * staged <= SHARED_LIMIT;
        let handed_over = if shares_tile { WARP } else { usize::from(is_reduction) };
        let room_per_warp = staged.max(handed_over * TOTAL_ROOM) + notes_room;

        let most_warps = if shares_tile {
            // Half as many threads may have twice the registers.
            if program.nodes.len() > 4 * LIGHT_NODES { MOST_WARPS / 2 } else { MOST_WARPS }
        } else if loaded > LIGHT_BYTES || affordable == 0 {
            // Small blocks waste the least of the register file.
            MOST_WARPS / 4
        } else if columns[0] + columns[1] < MANY_COLUMNS {
            MOST_WARPS / 2
        } else {
            MOST_WARPS
        };
        let warps = 1 << (SHARED_LIMIT / room_per_warp.max(1)).min(most_warps).ilog2();
        let per_warp = if is_reduction && !shares_tile { TILE } else { WARP * per_thread };
        Self { per_thread, per_warp, warps, shares_tile, room_per_warp }
    }

    pub const fn threads_per_block(&self) -> usize {
        WARP * self.warps
    }

    pub const fn elements_per_block(&self) -> usize {
        if self.shares_tile { TILE } else { self.per_warp * self.warps }
    }

    pub const fn shared_bytes(&self) -> usize {
        self.room_per_warp * self.warps
    }
}

/// Tests for a loop other than in the guard of one of alinea's own functions. Such a body waits for arithmetic and not for
/// memory, and so wants as many threads as there are elements.
fn has_usual_loop(program: &Program) -> bool {
    let mut depth = 0;
    program.nodes.iter().any(|node| {
        depth += i32::from(node.op == Op::If) - i32::from(node.op == Op::EndIf);
        node.op == Op::Head(None) || (node.op == Op::Loop && depth == 0)
    })
}

/// The kernel's name within its module.
pub const ENTRY: &str = "fused";

impl Listing {
    /// Returns the whole text of a kernel that takes so many 64-bit arguments.
    pub fn module(&self, shape: LaunchShape, arguments: usize, directives: &str) -> String {
        let shared = match shape.shared_bytes() {
            0 => String::new(),
            bytes => std::format!("    .shared .align 16 .b8 rooms[{bytes}];\n"),
        };
        let (argument_bytes, threads) = (8 * arguments, shape.threads_per_block());
        std::format!(
            ".version 6.2\n.target sm_70\n.address_size 64\n\n\
             .visible .entry {ENTRY}(.param .align 8 .b8 arguments[{argument_bytes}])\n\
             .maxntid {threads}\n{directives}{{\n{shared}{self}}}\n"
        )
    }
}

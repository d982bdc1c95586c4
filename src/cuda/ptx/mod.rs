//! From a program to the text of a kernel.
//!
//! Warps work alone. Each takes a run of elements, 32 at a time: it loads them all, computes, and
//! stores them all. In a reduction a warp repeats that until it has covered one tile, and only
//! then meets the rest of its block.

mod access;
mod arithmetic;
mod array;
mod computation;
mod counted;
pub(super) mod fault;
mod launch_shape;
mod listing;
mod notes;
pub(super) mod radix;
mod reduction;
pub(super) mod run_sums;
mod staging;
mod unrolled;
mod warp;
mod window;

use std::string::String;
use std::vec::Vec;

pub(super) use access::grain_of;
use access::{Accessor, Traffic};
use computation::Computation;
use counted::CountedLoop;
pub(super) use launch_shape::ENTRY;
pub(super) use launch_shape::LaunchShape;
pub(super) use listing::WARP;
use listing::{Listing, compute, emit};
pub(super) use notes::Collected;
pub(super) use staging::is_one_access;
use warp::Warp;

use crate::trace::{FIRST, LEN, Program, Type};

/// Returns the number of a kernel's arguments. After the program's own come those for reporting a
/// failure, and then the first block of a launch if the call `is_split`.
pub(super) fn argument_count(program: &Program, is_split: bool) -> usize {
    let for_faults = program.first_fault().map_or(0, |_| fault::FAULT_ARGUMENTS);
    program.argument_count + for_faults + usize::from(is_split)
}

/// Returns a kernel with which to try the driver.
pub(super) fn print_one_instruction(instruction: &str) -> String {
    let shape = LaunchShape {
        per_thread: 1,
        per_warp: WARP,
        warps: 1,
        shares_tile: false,
        room_per_warp: 0,
    };
    let mut listing = Listing::default();
    emit!(listing, "{instruction}");
    listing.module(shape, 1, "")
}

/// Returns the PTX of a simplified program, and how to launch it.
pub(super) fn print(program: &Program, is_split: bool) -> (String, LaunchShape) {
    let traffic = Traffic::of_each_buffer(program);
    let counted = CountedLoop::all(program);
    let collected = Collected::all(program);
    let notes_room = collected.last().map_or(0, |last| last.end);
    let launch_shape = LaunchShape::new(program, &traffic, &counted, notes_room);
    let (listing, arguments) = (&mut Listing::default(), argument_count(program, is_split));
    listing.first_block = is_split.then_some(arguments as u32 - 1);

    listing.comment("Arguments and constants");
    let len = listing.argument(Type::U64, LEN);
    let first = program.has_puts().then(|| listing.argument(Type::U64, FIRST));
    let accessors: Vec<_> = (program.buffers.iter().zip(&traffic))
        .map(|(buffer, traffic)| Accessor::new(listing, buffer, traffic.is_written()))
        .collect();
    let computation = Computation::new(listing, program, &accessors, &counted, collected);
    let warp = Warp::new(listing, launch_shape, len, &accessors, &traffic);
    if let Some(first) = first {
        emit!(listing, "add.u64 {0}, {0}, {first}", warp.stage.start);
    }
    if notes_room > 0 {
        emit!(listing, "add.u32 {0}, {0}, {notes_room}", warp.stage.room);
    }
    match program.reduction {
        Some(reduction) => reduction::emit_block(listing, program, reduction, &warp, &computation),
        None => {
            let is_idle =
                compute!(listing, Type::Truth, "setp.ge.u64", "{}, {len}", warp.stage.start);
            emit!(listing, "@{is_idle} ret");
            warp.emit_round(listing, &computation);
        }
    }
    emit!(listing, "ret");
    (listing.module(launch_shape, arguments, ""), launch_shape)
}

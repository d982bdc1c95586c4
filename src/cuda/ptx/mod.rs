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
mod fault;
mod launch_shape;
mod listing;
mod reduction;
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
pub(super) use fault::FAULT_ARGUMENTS;
pub(super) use launch_shape::LaunchShape;
use listing::{Listing, compute, emit};
pub(super) use staging::is_one_access;
use warp::Warp;

use crate::trace::{LEN, Program, Type};

/// The kernel's name within its module.
pub(super) const ENTRY: &str = "fused";

/// Returns the PTX of a simplified program, and how to launch it.
pub(super) fn print(program: &Program) -> (String, LaunchShape) {
    let traffic = Traffic::of_each_buffer(program);
    let counted = CountedLoop::all(program);
    let launch_shape = LaunchShape::new(program, &traffic, &counted);
    let listing = &mut Listing::default();

    listing.comment("Arguments and constants");
    let len = listing.argument(Type::U64, LEN);
    let accessors: Vec<_> = (program.buffers.iter().zip(&traffic))
        .map(|(buffer, traffic)| Accessor::new(listing, buffer, traffic))
        .collect();
    let computation = Computation::new(listing, program, &accessors, &counted);
    let warp = Warp::new(listing, launch_shape, len, &accessors, &traffic);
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

    let shared = match launch_shape.shared_bytes() {
        0 => String::new(),
        bytes => std::format!("    .shared .align 16 .b8 rooms[{bytes}];\n"),
    };
    let arguments = program.argument_count + program.first_fault().map_or(0, |_| FAULT_ARGUMENTS);
    let (argument_bytes, threads) = (8 * arguments, launch_shape.threads_per_block());
    let module = std::format!(
        ".version 6.2\n.target sm_70\n.address_size 64\n\n\
         .visible .entry {ENTRY}(.param .align 8 .b8 arguments[{argument_bytes}])\n\
         .maxntid {threads}\n{{\n{shared}{listing}}}\n"
    );
    (module, launch_shape)
}

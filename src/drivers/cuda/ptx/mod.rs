//! From a program to the text of a kernel. Every decision about the program has been taken by a pass.
//!
//! Warps work alone. Each takes some elements, 32 at a time: it loads them all, computes, and
//! stores them all. In a reduction a warp repeats that until it has covered one tile, and only
//! then meets the rest of its block.

mod access;
mod arguments;
mod arithmetic;
mod array;
mod call;
mod coalesced;
pub(super) mod fault;
mod functions;
mod launch_shape;
mod listing;
pub(super) mod radix;
mod reduction;
mod saved;
pub(super) mod segment_sums;
mod staging;
mod statements;
mod warp;
mod window;

use std::string::String;
use std::vec::Vec;

use access::{Accessor, Direction, Traffic};
pub(super) use arguments::Arguments;
use array::Array;
use coalesced::Coalesced;
pub(super) use launch_shape::{ENTRY, LaunchShape};
pub(super) use listing::WARP;
use listing::{Listing, compute, emit};
use saved::Saved;
use staging::Stage;
use statements::Context;
use warp::Warp;

use crate::ir::{Program, Type};

/// Returns a kernel with which to try the driver.
pub(super) fn print_one_instruction(instruction: &str) -> String {
    let shape = LaunchShape {
        per_thread: 1,
        per_warp: WARP,
        warps: 1,
        shares_tile: false,
        shared_per_warp: 0,
    };
    let mut listing = Listing::default();
    emit!(listing, "{instruction}");
    listing.module(shape, 1, "", "")
}

pub(super) struct Printed {
    pub text: String,
    pub shape: LaunchShape,
    /// The tables into which the kernel puts each element's entries side by side.
    pub coalesced: Vec<u32>,
}

/// `size` is that of the program before it was unrolled.
pub(super) fn print(
    program: &Program,
    size: usize,
    arguments: &Arguments,
    most_registers: Option<usize>,
) -> Printed {
    let (traffic, coalesced) = (Traffic::of_each_binding(program), Coalesced::new(program));
    let shape = LaunchShape::new(program, size, &traffic, coalesced.bytes);
    let listing = &mut Listing::default();

    listing.comment("Arguments");
    let accessor = |(number, binding)| {
        let is_written =
            traffic[number as usize].count(Direction::Store) > 0 || program.puts(number).count > 0;
        Accessor::new(listing, binding, arguments.bindings[number as usize], is_written)
    };
    let accessors = (0_u32..).zip(&program.bindings).map(accessor).collect();
    fault::declare(listing, program);
    let arrays = Array::declare_all(listing, program);
    let saved = Saved::declare(listing, program);
    let context = Context { program, arguments, accessors, arrays, coalesced: &coalesced, saved };
    let warp = Warp::new(listing, shape, coalesced.bytes, &traffic);
    match program.reduction {
        Some(reduction) => reduction::emit_block(listing, reduction, &warp, &context),
        None => {
            let Stage { start, end, .. } = warp.stage;
            let is_idle = compute!(listing, Type::Truth, "setp.ge.u64", "{start}, {end}");
            emit!(listing, "@{is_idle} ret");
            warp.emit_elements(listing, &context);
        }
    }
    emit!(listing, "ret");
    let directives = most_registers.map_or(String::new(), |most| std::format!(".maxnreg {most}\n"));
    let text = listing.module(
        shape,
        arguments.count,
        &functions::print_functions(&program.functions),
        &directives,
    );
    Printed { text, shape, coalesced: coalesced.bindings().collect() }
}

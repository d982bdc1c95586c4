//! The passes that suit an NVIDIA GPU, and the kernel that they lead to.

use std::boxed::Box;

use super::ptx::{self, Arguments, Printed, WARP};
use crate::fuse::error::Error;
use crate::ir::Program;
use crate::runtime::{Compiled, Resources};

/// The 64-bit words that every GPU takes as a kernel's arguments.
const ARGUMENT_LIMIT: usize = 512;

/// Returns the program that is printed, and a kernel that has not been loaded yet.
pub fn lower(program: &Program) -> Result<(Program, Compiled), Error> {
    let needed = Arguments::new(program).count;
    if needed > ARGUMENT_LIMIT {
        return Err(Error::TooManyArguments { needed, limit: ARGUMENT_LIMIT });
    }
    let mut lowered = program.clone();
    lowered.stop_after_failure();
    lowered.outline_rare_paths();
    lowered.flatten_short_arms();
    lowered.hoist_invariants();
    lowered.unroll(Some(WARP));
    lowered.simplify();
    lowered
        .verify()
        .unwrap_or_else(|fault| panic!("a pass has broken a program: {fault}\n{lowered}"));

    let arguments = Arguments::new(&lowered);
    let Printed { text, shape, coalesced } =
        ptx::print(&lowered, program.size(), &arguments, most_registers(&lowered));
    let resources = Resources {
        threads_per_block: shape.threads_per_block(),
        shared_bytes: shape.shared_bytes(),
        registers: None,
        local_bytes: None,
    };
    let elements_per_block = shape.elements_per_block();
    Ok((
        lowered,
        Compiled { code: Box::new(()), source: text, elements_per_block, resources, coalesced },
    ))
}

/// A kernel gets the registers of its hungriest function, unless it is held to those of its usual path.
fn most_registers(program: &Program) -> Option<usize> {
    // A walk gains more from many threads than from spare registers, and leaves all of its own to a call.
    let wanted = program.register_pressure() + if program.walks() { 0 } else { 32 };
    (!program.functions.is_empty()).then(|| wanted.next_multiple_of(8).clamp(64, 255))
}

//! How a kernel tells the host that plain code would have panicked.
//!
//! An element notes the first `Fault` node that it meets, and leaves every loop. It still runs to
//! its end, since its warp and its block count on it; gathers and arrays check their own indices.

use super::listing::{Listing, Register, compute, emit};
use crate::trace::{Op, Program, Type};

/// The arguments that follow a program's own if it can fail: the address of the word to report in,
/// and a number to add to the node's. That sum goes in the word's upper half, above the element's index.
pub const FAULT_ARGUMENTS: usize = 2;

/// What one element knows of its failure.
#[derive(Clone, Copy)]
pub struct Fault {
    /// The node, or zero so far.
    pub node: Register,
    /// The loops that end after this position test it.
    since: usize,
}

impl Fault {
    /// Gives `None` for a program that needs no such register.
    pub fn new(listing: &mut Listing, program: &Program, exists: Register) -> Option<Self> {
        let has = |is_wanted: fn(Op) -> bool| program.nodes.iter().any(|node| is_wanted(node.op));
        // A reduction's idle threads repeat the last element, perhaps after it has been stored.
        // With that value, a loop might never end.
        let may_stray = program.reduction.is_some()
            && has(|op| matches!(op, Op::Store { .. }))
            && has(|op| op == Op::Head(None));
        let since = if may_stray { 0 } else { program.first_fault()? };
        Some(Self { node: compute!(listing, Type::U32, "selp.u32", "0, 1, {exists}"), since })
    }

    pub fn note(self, listing: &mut Listing, id: usize, mask: Register) {
        let is_first =
            compute!(listing, Type::Truth, "setp.eq.and.u32", "{}, 0, {mask}", self.node);
        emit!(listing, "@{is_first} mov.u32 {}, {id}", self.node);
    }

    /// Jumps to `label` if the element has failed, in a loop that ends at the position `repeat`.
    pub fn leave(self, listing: &mut Listing, repeat: usize, label: usize) {
        if self.since < repeat {
            let has_failed = compute!(listing, Type::Truth, "setp.ne.u32", "{}, 0", self.node);
            emit!(listing, "@{has_failed} bra end_loop_{label}");
        }
    }

    /// Writes the word, unless an earlier failure is still in it.
    pub fn report(
        self,
        listing: &mut Listing,
        program: &Program,
        exists: Register,
        index: Register,
    ) {
        if program.first_fault().is_none() {
            return;
        }
        let (label, node) = (listing.new_label(), self.node);
        let has_failed = compute!(listing, Type::Truth, "setp.ne.and.u32", "{node}, 0, {exists}");
        emit!(listing, "@!{has_failed} bra reported_{label}");
        let [address, kernel] =
            [0, 1].map(|n| listing.argument(Type::U64, program.argument_count as u32 + n));
        let earlier = compute!(listing, Type::U64, "ld.volatile.global.u64", "[{address}]");
        let is_first = compute!(listing, Type::Truth, "setp.eq.u64", "{earlier}, 0");
        let [low, high] =
            [index, kernel].map(|wide| compute!(listing, Type::U32, "cvt.u32.u64", "{wide}"));
        emit!(listing, "add.u32 {high}, {high}, {node}");
        let word = compute!(listing, Type::U64, "mov.b64", "{{{low}, {high}}}");
        emit!(listing, "@{is_first} st.volatile.global.u64 [{address}], {word}");
        listing.label("reported", label);
    }
}

//! How a kernel tells the host that plain code would have panicked.
//!
//! An element keeps the first `Fault` node that it meets, and leaves every loop. It still runs to
//! its end, since its warp and its block count on it; gathers and arrays check their own indices.
//!
//! The failure's details go to local memory by predicated stores, which take no register and no
//! branch. At its end the element reports them, in pieces that each carry its rank above them. An
//! atomic maximum then leaves the lowest element's piece in every word, with no lock.

use super::listing::{Listing, Register, compute, emit};
use crate::batch::message::Details;
use crate::trace::{Op, Program, Report, Type};

/// The arguments that follow a program's own if it can fail: the address of a [`Record`] of zeros,
/// and that of a byte to set once the record is in use.
pub const FAULT_ARGUMENTS: usize = 2;

const PIECE_BITS: u32 = 22;
const PIECES: usize = u64::BITS.div_ceil(PIECE_BITS) as usize;
const PIECE_MASK: u64 = (1 << PIECE_BITS) - 1;
/// An element's rank is this less its index.
pub const MOST_ELEMENTS: u64 = u64::MAX >> PIECE_BITS;

/// The pieces of the node, and then those of each detail.
pub type Record = [[u64; PIECES]; 1 + Details::MOST];

pub fn decode([node, details @ ..]: &Record) -> Report {
    let whole = |pieces: [u64; PIECES]| {
        pieces.iter().rfold(0, |high, piece| high << PIECE_BITS | piece & PIECE_MASK)
    };
    let element = (MOST_ELEMENTS - (node[0] >> PIECE_BITS)) as usize;
    Report { element, node: whole(*node) as usize, values: details.map(whole) }
}

fn faults(program: &Program) -> impl Iterator<Item = usize> {
    (0..program.nodes.len()).filter(|&id| matches!(program.nodes[id].op, Op::Fault(_)))
}

/// Lists the values of a fault's details, each with its number in a record.
fn details(program: &Program, fault: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..=Details::MOST).zip(program.details(fault).into_iter().map(|(_, value)| value))
}

/// Returns how many values of a record a program uses.
fn record_len(program: &Program) -> usize {
    1 + faults(program).map(|fault| details(program, fault).count()).max().unwrap_or(0)
}

/// Tests for a value that can be had again at the element's end, such as the length of a table.
fn can_recompute(program: &Program, id: usize) -> bool {
    match program.nodes[id].op {
        Op::Literal(_) | Op::Argument(_) | Op::Index => true,
        Op::Convert => can_recompute(program, program.nodes[id].inputs[0] as usize),
        _ => false,
    }
}

fn recompute(listing: &mut Listing, program: &Program, id: usize, index: Register) -> Register {
    let node = program.nodes[id];
    let source = match node.op {
        Op::Literal(bits) => return listing.constant(node.ty, bits),
        Op::Argument(position) => return listing.argument(node.ty, position),
        Op::Index => index,
        _ => recompute(listing, program, node.inputs[0] as usize, index),
    };
    let value = listing.register(node.ty);
    listing.convert(value, source);
    value
}

fn keep(listing: &mut Listing, guard: Register, number: usize, value: Register) {
    let value = listing.storable(value);
    emit!(listing, "@{guard} st.local.{} [failure+{}], {value}", value.raw(), 8 * number);
}

/// Declares the local memory that a thread's elements use in turn.
pub fn declare(listing: &mut Listing, program: &Program) {
    if program.first_fault().is_some() {
        emit!(listing, ".local .align 8 .b64 failure[{}]", record_len(program));
    }
}

/// What one element knows of its failure.
#[derive(Clone, Copy)]
pub struct Fault {
    /// The node, or zero so far.
    node: Register,
    exists: Register,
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
        let node = compute!(listing, Type::U32, "selp.u32", "0, 1, {exists}");
        Some(Self { node, exists, since })
    }

    /// Prints the `Fault` node `id`.
    pub fn check(self, listing: &mut Listing, program: &Program, id: usize, values: &[Register]) {
        let mask = values[program.nodes[id].inputs[0] as usize];
        let is_first =
            compute!(listing, Type::Truth, "setp.eq.and.u32", "{}, 0, {mask}", self.node);
        emit!(listing, "@{is_first} mov.u32 {}, {id}", self.node);
        for (number, value) in details(program, id) {
            if !can_recompute(program, value) {
                keep(listing, is_first, number, values[value]);
            }
        }
    }

    /// Jumps to `label` if the element has failed, in a loop that ends at the position `repeat`.
    pub fn leave(self, listing: &mut Listing, repeat: usize, label: usize) {
        if self.since < repeat {
            let has_failed = compute!(listing, Type::Truth, "setp.ne.u32", "{}, 0", self.node);
            emit!(listing, "@{has_failed} bra end_loop_{label}");
        }
    }

    /// Returns whether any element of the warp has failed, if one can have by the position `repeat`.
    /// Every thread of the warp must ask.
    pub fn any_in_warp(self, listing: &mut Listing, repeat: usize) -> Option<Register> {
        (self.since < repeat).then(|| {
            let has_failed = self.has_failed(listing);
            compute!(listing, Type::Truth, "vote.sync.any.pred", "{has_failed}, -1")
        })
    }

    fn has_failed(self, listing: &mut Listing) -> Register {
        compute!(listing, Type::Truth, "setp.ne.and.u32", "{}, 0, {}", self.node, self.exists)
    }

    /// Writes the record, unless a lower element has.
    pub fn report(self, listing: &mut Listing, program: &Program, index: Register) {
        if program.first_fault().is_none() {
            return;
        }
        let (label, has_failed) = (listing.new_label(), self.has_failed(listing));
        emit!(listing, "@!{has_failed} bra reported_{label}");
        let [record, flag] =
            [0, 1].map(|n| listing.argument(Type::U64, program.argument_count as u32 + n));
        let rank = compute!(listing, Type::U64, "sub.u64", "{MOST_ELEMENTS}, {index}");
        emit!(listing, "shl.b64 {rank}, {rank}, {PIECE_BITS}");
        // Where millions fail, this spares nearly all of them the atomics.
        let best = compute!(listing, Type::U64, "ld.volatile.global.u64", "[{record}]");
        let is_beaten = compute!(listing, Type::Truth, "setp.gt.u64", "{best}, {rank}");
        emit!(listing, "@{is_beaten} bra reported_{label}");
        let is_first = compute!(listing, Type::Truth, "setp.eq.u64", "{best}, 0");
        emit!(listing, "@{is_first} st.volatile.global.u8 [{flag}], 1");

        let node = compute!(listing, Type::U64, "cvt.u64.u32", "{}", self.node);
        keep(listing, has_failed, 0, node);
        for id in faults(program) {
            let is_it = compute!(listing, Type::Truth, "setp.eq.u32", "{}, {id}", self.node);
            for (number, value) in details(program, id) {
                if can_recompute(program, value) {
                    let value = recompute(listing, program, value, index);
                    keep(listing, is_it, number, value);
                }
            }
        }
        send(listing, record_len(program), [record, rank], label);
        listing.label("reported", label);
    }
}

/// Sends so many values from local memory to the record. With constant addresses in place of this
/// loop, the assembler would move them to registers.
fn send(listing: &mut Listing, count: usize, [record, rank]: [Register; 2], label: usize) {
    let source = compute!(listing, Type::U64, "mov.u64", "failure");
    let end = compute!(listing, Type::U64, "add.u64", "{source}, {}", 8 * count);
    listing.loop_head("report", label);
    let value = compute!(listing, Type::U64, "ld.local.u64", "[{source}]");
    for _ in 0..PIECES {
        let word = compute!(listing, Type::U64, "and.b64", "{value}, {PIECE_MASK}");
        emit!(listing, "or.b64 {word}, {word}, {rank}");
        emit!(listing, "red.global.max.u64 [{record}], {word}");
        emit!(listing, "shr.u64 {value}, {value}, {PIECE_BITS}");
        emit!(listing, "add.u64 {record}, {record}, 8");
    }
    emit!(listing, "add.u64 {source}, {source}, 8");
    let has_more = compute!(listing, Type::Truth, "setp.ne.u64", "{source}, {end}");
    emit!(listing, "@{has_more} bra report_{label}");
}

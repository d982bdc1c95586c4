//! How a kernel tells the host that plain code would have panicked.
//!
//! An element keeps the first failure that it meets, and leaves every loop. It still runs to
//! its end, since its warp and its block count on it; gathers and arrays check their own indices.
//!
//! The failure's details go to local memory by predicated stores, which take no register and no
//! branch. At its end the element reports them, in pieces that each carry its rank above them. An
//! atomic maximum then leaves the lowest element's piece in every word, with no lock.

use std::vec::Vec;

use super::listing::{Listing, Register, compute, emit};
use crate::batch::message::Details;
use crate::ir::{Input, Op, Program, Report, Type, Value};

const PIECE_BITS: u32 = 22;
const PIECES: usize = u64::BITS.div_ceil(PIECE_BITS) as usize;
const PIECE_MASK: u64 = (1 << PIECE_BITS) - 1;
/// An element's rank is this less its index.
pub const MOST_ELEMENTS: u64 = u64::MAX >> PIECE_BITS;

/// The pieces of the failure's number, and then those of each detail.
pub type Record = [[u64; PIECES]; 1 + Details::MOST];

pub fn decode([failure, details @ ..]: &Record) -> Report {
    let whole = |pieces: [u64; PIECES]| {
        pieces.iter().rfold(0, |high, piece| high << PIECE_BITS | piece & PIECE_MASK)
    };
    let element = (MOST_ELEMENTS - (failure[0] >> PIECE_BITS)) as usize;
    Report { element, failure: whole(*failure) as usize, details: details.map(whole) }
}

/// Returns how many values of a record a program uses.
fn record_len(program: &Program) -> usize {
    let checks = program.main.body.walk().filter(|inner| matches!(inner.op, Op::Fail(_)));
    checks.map(|check| check.inputs.len().min(1 + Details::MOST)).max().unwrap_or(0)
}

fn keep(listing: &mut Listing, guard: Register, number: usize, value: Register) {
    let value = listing.storable(value);
    emit!(listing, "@{guard} st.local.{} [failure+{}], {value}", value.raw(), 8 * number);
}

/// Declares the local memory that a thread's elements use in turn.
pub fn declare(listing: &mut Listing, program: &Program) {
    if program.can_fail() {
        emit!(listing, ".local .align 8 .b64 failure[{}]", record_len(program));
    }
}

/// What one element knows of its failure.
pub struct Fault {
    /// The number of the check that has failed, counted from 1, or zero so far.
    check: Register,
    exists: Register,
    /// For each check, the values of its record that are still at hand at the element's end, such as
    /// the length of a table.
    deferred: Vec<Vec<(usize, Register)>>,
}

impl Fault {
    /// Gives `None` for a program that needs no such register.
    pub fn new(listing: &mut Listing, program: &Program, exists: Register) -> Option<Self> {
        program.main.body.has(|op| matches!(op, Op::Fail(_) | Op::LeaveIfFailed)).then(|| {
            let check = compute!(listing, Type::U32, "selp.u32", "0, 1, {exists}");
            Self { check, exists, deferred: Vec::new() }
        })
    }

    /// Prints a `Fail` whose `inputs` are in these `registers`.
    pub fn check(
        &mut self,
        listing: &mut Listing,
        program: &Program,
        failure: u32,
        inputs: &[Value],
        registers: &[Register],
    ) {
        let Self { check, deferred, .. } = self;
        let is_first =
            compute!(listing, Type::Truth, "setp.eq.and.u32", "{check}, 0, {}", registers[0]);
        emit!(listing, "@{is_first} mov.u32 {check}, {}", deferred.len() + 1);
        let mut later = std::vec![(0, listing.literal(Type::U64, failure.into()))];
        for number in 1..inputs.len().min(1 + Details::MOST) {
            let is_it =
                |(input, value)| value == inputs[number] && !matches!(input, Input::Load { .. });
            if inputs[number].literal().is_some() || program.parameters().any(is_it) {
                later.push((number, registers[number]));
            } else {
                keep(listing, is_first, number, registers[number]);
            }
        }
        deferred.push(later);
    }

    /// Leaves the loop with this label, if the element has failed or does not exist.
    pub fn leave(&self, listing: &mut Listing, label: usize) {
        let has_failed = compute!(listing, Type::Truth, "setp.ne.u32", "{}, 0", self.check);
        emit!(listing, "@{has_failed} bra end_loop_{label}");
    }

    /// Every thread of the warp must ask.
    pub fn any_in_warp(&self, listing: &mut Listing, out: Register) {
        let has_failed = self.has_failed(listing);
        emit!(listing, "vote.sync.any.pred {out}, {has_failed}, -1");
    }

    fn has_failed(&self, listing: &mut Listing) -> Register {
        compute!(listing, Type::Truth, "setp.ne.and.u32", "{}, 0, {}", self.check, self.exists)
    }

    /// Writes the record whose address is the argument `position`, unless a lower element has.
    pub fn report(self, listing: &mut Listing, program: &Program, position: u32, index: Register) {
        if self.deferred.is_empty() {
            return;
        }
        let (label, has_failed) = (listing.new_label(), self.has_failed(listing));
        emit!(listing, "@!{has_failed} bra reported_{label}");
        let [record, flag] = [0, 1].map(|n| listing.argument(Type::U64, position + n));
        let rank = compute!(listing, Type::U64, "sub.u64", "{MOST_ELEMENTS}, {index}");
        emit!(listing, "shl.b64 {rank}, {rank}, {PIECE_BITS}");
        // Where millions fail, this spares nearly all of them the atomics.
        let best = compute!(listing, Type::U64, "ld.volatile.global.u64", "[{record}]");
        let is_beaten = compute!(listing, Type::Truth, "setp.gt.u64", "{best}, {rank}");
        emit!(listing, "@{is_beaten} bra reported_{label}");
        let is_first = compute!(listing, Type::Truth, "setp.eq.u64", "{best}, 0");
        emit!(listing, "@{is_first} st.volatile.global.u8 [{flag}], 1");
        for (check, values) in (1..).zip(self.deferred) {
            let is_it = compute!(listing, Type::Truth, "setp.eq.u32", "{}, {check}", self.check);
            values.into_iter().for_each(|(number, value)| keep(listing, is_it, number, value));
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

//! The operations of a subgroup, which here is a warp, and its window in shared memory.

use std::vec::Vec;

use super::access::{Address, Direction};
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use super::staging::Stage;
use crate::ir::{Op, Program, Subgroup, Type, WIDEST_ACCESS};

/// Returns the bytes of the window that one thread's entry takes.
fn pitch(types: impl Iterator<Item = Type>) -> usize {
    let bytes: usize = types.map(|ty| ty.size().max(4)).sum();
    if bytes < WIDEST_ACCESS {
        bytes.next_power_of_two()
    } else {
        bytes.next_multiple_of(WIDEST_ACCESS)
    }
}

/// Returns the size of a warp's largest window.
pub fn shared_bytes(program: &Program) -> usize {
    let fills =
        program.main.body.walk().filter(|inner| inner.op == Op::Subgroup(Subgroup::Publish));
    fills.map(|fill| WARP * pitch(fill.inputs.iter().map(|value| value.ty()))).max().unwrap_or(0)
}

pub fn emit(
    listing: &mut Listing,
    stage: &Stage,
    op: Subgroup,
    inputs: &[Register],
    results: &[Register],
) {
    match op {
        Subgroup::IsConverged => {
            let here = listing.register(Type::U32);
            emit!(listing, "activemask.b32 {here}");
            let entering =
                compute!(listing, Type::U32, "vote.sync.ballot.b32", "{}, {here}", inputs[0]);
            emit!(listing, "setp.eq.b32 {}, {entering}, -1", results[0]);
        }
        Subgroup::Lane => listing.copy(results[0], stage.lane),
        // A program that can fail asks its `Fault`.
        Subgroup::AnyFailed => listing.set(results[0], 0),
        Subgroup::Publish => {
            emit!(listing, "bar.warp.sync -1");
            transfer(listing, Direction::Store, stage, (stage.lane, 0), inputs);
            emit!(listing, "bar.warp.sync -1");
        }
        Subgroup::Fetch(ahead) => {
            transfer(listing, Direction::Load, stage, (inputs[0], ahead), results)
        }
        Subgroup::Release => emit!(listing, "bar.warp.sync -1"),
    }
}

/// Moves the entry of the thread that is `ahead` of a `lane`, as words: one or two for each number.
fn transfer(
    listing: &mut Listing,
    direction: Direction,
    stage: &Stage,
    (lane, ahead): (Register, u32),
    values: &[Register],
) {
    let pitch = pitch(values.iter().map(|value| value.ty));
    let entry = compute!(listing, Type::U32, "mad.lo.u32", "{lane}, {pitch}, {}", stage.shared);
    let words: Vec<_> = (0..pitch / 4).map(|_| listing.constant(Type::U32, 0)).collect();
    let convert = |listing: &mut Listing| {
        let mut words = words.iter();
        for value in values {
            let mut next = || words.next().expect("the pitch covers every number");
            let own = match value.ty.size() {
                8 => std::format!("{{{}, {}}}", next(), next()),
                _ => std::format!("{}", next()),
            };
            match direction {
                Direction::Load => emit!(listing, "mov.{} {value}, {own}", value.raw()),
                Direction::Store => emit!(listing, "mov.{} {own}, {value}", value.raw()),
            }
        }
    };
    if direction == Direction::Store {
        convert(listing);
    }
    for (number, piece) in words.chunks(WIDEST_ACCESS / 4).enumerate() {
        let offset = ahead as usize * pitch + number * WIDEST_ACCESS;
        listing.transfer(
            direction,
            Guard(None),
            Address { offset, ..Address::shared(entry) },
            piece,
        );
    }
    if direction == Direction::Load {
        convert(listing);
    }
}

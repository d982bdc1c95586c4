//! A block reducing one tile a warp, along the tree that `fuse::reduce` specifies.
//!
//! That would leave a body with a loop too few threads, so there all the warps share one tile.

use std::vec::Vec;

use super::access::{Address, Direction};
use super::computation::Computation;
use super::launch_shape::{LaunchShape, TOTAL_ROOM};
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use super::staging::Stage;
use super::warp::Warp;
use crate::fuse::reduce::{Fold, STRANDS, TILE};
use crate::trace::{Program, TOTALS, Type};

// A thread keeps two strands, which take its elements in turn.
static_assertions::const_assert_eq!(STRANDS, 2 * WARP);

pub fn emit_block(
    listing: &mut Listing,
    program: &Program,
    (fold, identity): (Fold, u64),
    warp: &Warp<'_>,
    computation: &Computation<'_>,
) {
    let start = warp.stage.start;
    let strands: Vec<[Register; 2]> = program
        .totals()
        .map(|node| [(); 2].map(|()| listing.constant(node.ty, identity)))
        .collect();
    let end = compute!(listing, Type::U64, "add.u64", "{start}, {TILE}");
    let label = listing.new_label();
    listing.loop_head("round", label);
    let elements = warp.emit_round(listing, computation);

    let LaunchShape { warps, shares_tile, .. } = warp.launch_shape;
    listing.comment("Add to the strand whose turn it is, and swap the two");
    for element in &elements {
        for (node, &[due, other]) in program.totals().zip(&strands) {
            let term = element.values[node.inputs[0] as usize];
            if shares_tile {
                let (nothing, own) =
                    (listing.constant(node.ty, identity), listing.register(node.ty));
                listing.select(own, [element.exists, term, nothing]);
                let terms = of_every_warp(listing, warp, own);
                for (term, strand) in terms.into_iter().zip([due, other].into_iter().cycle()) {
                    let combined = listing.combine(fold, strand, term);
                    listing.copy(strand, combined);
                }
            } else {
                let combined = listing.combine(fold, due, term);
                listing.select(combined, [element.exists, combined, due]);
                listing.copy(due, other);
                listing.copy(other, combined);
            }
        }
    }
    let step = WARP * if shares_tile { warps } else { elements.len() };
    emit!(listing, "add.u64 {start}, {start}, {step}");
    let has_more = compute!(listing, Type::Truth, "setp.ne.u64", "{start}, {end}");
    emit!(listing, "@{has_more} bra round_{label}");

    let totals = listing.argument(Type::U64, TOTALS);
    let block = listing.block();
    let thread = compute!(listing, Type::U32, "mov.u32", "%tid.x");
    let is_first = compute!(listing, Type::Truth, "setp.eq.u32", "{thread}, 0");
    for (component, &[low, high]) in strands.iter().enumerate() {
        listing.comment("Fold the strands in halves, and then the block's tiles as neighbours");
        let pair = listing.combine(fold, low, high);
        let mut total = fold_lanes(listing, fold, pair, (0..WARP.ilog2()).rev());
        if !shares_tile {
            let tiles = one_warp_a_lane(listing, warp, total);
            total = fold_lanes(listing, fold, tiles, 0..warps.ilog2());
        }
        let (size, all) = (total.ty.size(), total.ty.size() * strands.len());
        let base = compute!(listing, Type::U64, "mad.wide.u32", "{block}, {all}, {totals}");
        let at = Address { offset: component * size, ..Address::global(base) };
        listing.transfer(Direction::Store, Guard(Some(is_first)), at, &[total]);
    }
}

/// Combines each lane with the one that is `2^power` above it, for each power in turn.
fn fold_lanes(
    listing: &mut Listing,
    fold: Fold,
    value: Register,
    powers: impl Iterator<Item = u32>,
) -> Register {
    powers.fold(value, |total, power| {
        let partner = listing.shuffle("down", total, format_args!("{}, 31, -1", 1 << power));
        listing.combine(fold, total, partner)
    })
}

/// Gives each thread the values of the same lane in every warp, through the warps' rooms.
fn of_every_warp(listing: &mut Listing, warp: &Warp<'_>, value: Register) -> Vec<Register> {
    let (Stage { lane, room, .. }, LaunchShape { warps, room_per_warp, .. }) =
        (&warp.stage, warp.launch_shape);
    let first_room = compute!(listing, Type::U32, "mov.u32", "rooms");
    let [own, first] = [*room, first_room].map(|room| {
        Address::shared(compute!(listing, Type::U32, "mad.lo.u32", "{lane}, {TOTAL_ROOM}, {room}"))
    });
    listing.transfer(Direction::Store, Guard(None), own, &[value]);
    // Threads may have left a loop apart, which `bar.sync` does not allow.
    emit!(listing, "barrier.sync 0");
    let load = |number: usize| {
        let (found, at) =
            (listing.register(value.ty), Address { offset: number * room_per_warp, ..first });
        listing.transfer(Direction::Load, Guard(None), at, &[found]);
        found
    };
    let values = (0..warps).map(load).collect();
    emit!(listing, "barrier.sync 0");
    values
}

/// Gives lane `i` the value of the first lane of warp `i`, through the warps' rooms.
fn one_warp_a_lane(listing: &mut Listing, warp: &Warp<'_>, value: Register) -> Register {
    let (Stage { lane, room, .. }, LaunchShape { warps, room_per_warp, .. }) =
        (&warp.stage, warp.launch_shape);
    let is_first = compute!(listing, Type::Truth, "setp.eq.u32", "{lane}, 0");
    listing.transfer(Direction::Store, Guard(Some(is_first)), Address::shared(*room), &[value]);
    emit!(listing, "bar.sync 0");
    let owner = compute!(listing, Type::U32, "and.b32", "{lane}, {}", warps - 1);
    let other_room = compute!(listing, Type::U32, "mov.u32", "rooms");
    emit!(listing, "mad.lo.u32 {other_room}, {owner}, {room_per_warp}, {other_room}");
    let found = listing.register(value.ty);
    listing.transfer(Direction::Load, Guard(None), Address::shared(other_room), &[found]);
    emit!(listing, "bar.sync 0");
    found
}

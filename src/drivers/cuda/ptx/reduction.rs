//! A block reducing one tile a warp, along the tree that `fuse::reduce` specifies.
//!
//! That would leave a body with a loop, or a short call that merges its rows, too few threads,
//! so there all the warps share one tile.

use std::vec::Vec;

use super::access::{Address, Direction};
use super::launch_shape::{LaunchShape, TOTAL_BYTES};
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use super::staging::Stage;
use super::statements::{Context, Task};
use super::warp::Warp;
use crate::fuse::reduce::{ACCUMULATORS, Fold, TILE};
use crate::ir::{Reduction, Type};

/// The rows that a thread loads at once, to merge them.
const ROWS: usize = 8;

// A thread keeps two accumulators, which take its elements in turn.
static_assertions::const_assert_eq!(ACCUMULATORS, 2 * WARP);

pub fn emit_block(
    listing: &mut Listing,
    Reduction { fold, merges }: Reduction,
    warp: &Warp<'_>,
    context: &Context<'_>,
) {
    let (start, program) = (warp.stage.start, context.program);
    let accumulators: Vec<[Register; 2]> = program
        .terms()
        .map(|term| [(); 2].map(|()| listing.constant(term.ty(), term.ty().identity(fold))))
        .collect();
    let end = compute!(listing, Type::U64, "add.u64", "{start}, {TILE}");
    let label = listing.new_label();
    listing.loop_head("tile", label);
    let elements = warp.emit_elements(listing, context);

    let LaunchShape { warps, shares_tile, .. } = warp.launch_shape;
    let thread = compute!(listing, Type::U32, "mov.u32", "%tid.x");
    let is_helper = compute!(listing, Type::Truth, "setp.ge.u32", "{thread}, {WARP}");
    listing.comment("Add to the accumulator whose turn it is");
    for (term, &[due, other]) in program.terms().zip(&accumulators) {
        let own = |element: &Task| {
            let (term, own) = (element.registers.get(listing, term), listing.register(term.ty()));
            let nothing = listing.literal(term.ty, term.ty.identity(fold));
            listing.select(own, [element.exists, term, nothing]);
            own
        };
        let terms: Vec<_> = elements.iter().map(own).collect();
        let take = |listing: &mut Listing, term| {
            let combined = listing.combine(fold, due, term);
            listing.copy(due, other);
            listing.copy(other, combined);
        };
        match shares_tile {
            true => in_first_warp(listing, warp, is_helper, &terms, take),
            false => terms.into_iter().for_each(|term| take(listing, term)),
        }
    }
    let step = WARP * elements.len() * if shares_tile { warps } else { 1 };
    emit!(listing, "add.u64 {start}, {start}, {step}");
    let has_more = compute!(listing, Type::Truth, "setp.ne.u64", "{start}, {end}");
    emit!(listing, "@{has_more} bra tile_{label}");

    let totals = listing.argument(Type::U64, context.arguments.totals);
    let block = compute!(listing, Type::U32, "mov.u32", "%ctaid.x");
    if shares_tile {
        emit!(listing, "@{is_helper} ret");
    }
    let is_first = compute!(listing, Type::Truth, "setp.eq.u32", "{thread}, 0");
    for (component, &[low, high]) in accumulators.iter().enumerate() {
        listing
            .comment("Fold the accumulators in halves, and then the block's tiles as neighbours");
        let pair = listing.combine(fold, low, high);
        let mut total = fold_lanes(listing, fold, pair, (0..WARP.ilog2()).rev());
        if !shares_tile {
            let tiles = one_warp_a_lane(listing, warp, total);
            total = fold_lanes(listing, fold, tiles, 0..warps.ilog2());
        }
        let (kept, row) =
            (listing.register(total.ty.total(fold)), TOTAL_BYTES * accumulators.len());
        if kept.ty == total.ty {
            listing.copy(kept, total)
        } else {
            listing.convert(kept, total)
        }
        let base = compute!(listing, Type::U64, "mad.wide.u32", "{block}, {row}, {totals}");
        let at = Address { offset: component * TOTAL_BYTES, ..Address::global(base) };
        listing.transfer(Direction::Store, Guard(Some(is_first)), at, &[kept]);
    }
    if merges {
        emit!(listing, "@{is_helper} ret");
        let rows = compute!(listing, Type::U32, "mov.u32", "%nctaid.x");
        leave_unless_last(listing, context, is_first, rows);
        let types: Vec<_> = program.terms().map(|term| term.ty().total(fold)).collect();
        merge_rows(listing, fold, &types, [totals, rows, thread], is_first);
    }
}

/// Ends every block but the last to have stored its totals. That one sets the count of them back to zero.
fn leave_unless_last(
    listing: &mut Listing,
    context: &Context<'_>,
    is_first: Register,
    blocks: Register,
) {
    listing.comment("Only the last block to get here goes on");
    let count = listing.argument(Type::U64, context.arguments.totals + 1);
    let (last, before) =
        (compute!(listing, Type::U32, "sub.u32", "{blocks}, 1"), listing.constant(Type::U32, 0));
    emit!(listing, "@{is_first} atom.acq_rel.gpu.global.inc.u32 {before}, [{count}], {last}");
    let before = listing.shuffle("idx", before, format_args!("0, 31, -1"));
    let is_earlier = compute!(listing, Type::Truth, "setp.ne.u32", "{before}, {last}");
    emit!(listing, "@{is_earlier} ret");
}

/// Has one warp merge the rows into the first. On each level, it merges a run of them at a time into the run's first.
fn merge_rows(
    listing: &mut Listing,
    fold: Fold,
    types: &[Type],
    [totals, rows, lane]: [Register; 3],
    is_first: Register,
) {
    let (label, stride) = (listing.new_label(), listing.constant(Type::U32, 1));
    listing.loop_head("level", label);
    let is_done = compute!(listing, Type::Truth, "setp.ge.u32", "{stride}, {rows}");
    emit!(listing, "@{is_done} ret");
    emit!(listing, "bar.warp.sync -1");
    let run = listing.constant(Type::U32, 0);
    listing.loop_head("run", label);
    let own: [_; ROWS] = core::array::from_fn(|number| {
        let row = compute!(listing, Type::U32, "mad.lo.u32", "{lane}, {ROWS}, {number}");
        emit!(listing, "mad.lo.u32 {row}, {row}, {stride}, {run}");
        let exists = compute!(listing, Type::Truth, "setp.lt.u32", "{row}, {rows}");
        (
            compute!(
                listing,
                Type::U64,
                "mad.wide.u32",
                "{row}, {}, {totals}",
                TOTAL_BYTES * types.len()
            ),
            exists,
        )
    });
    let at = |base, column: usize| Address {
        space: "relaxed.gpu.global",
        base,
        offset: column * TOTAL_BYTES,
    };
    let merge = |(column, &ty): (usize, &Type)| {
        let mut level = Vec::from(own.map(|(base, exists)| {
            let total = listing.constant(ty, ty.identity(fold));
            listing.transfer(Direction::Load, Guard(Some(exists)), at(base, column), &[total]);
            total
        }));
        while level.len() > 1 {
            level = level.chunks(2).map(|pair| listing.combine(fold, pair[0], pair[1])).collect();
        }
        fold_lanes(listing, fold, level[0], 0..WARP.ilog2())
    };
    let merged: Vec<_> = types.iter().enumerate().map(merge).collect();
    for (column, total) in merged.into_iter().enumerate() {
        listing.transfer(Direction::Store, Guard(Some(is_first)), at(own[0].0, column), &[total]);
    }
    emit!(listing, "mad.lo.u32 {run}, {stride}, {}, {run}", WARP * ROWS);
    let has_more = compute!(listing, Type::Truth, "setp.lt.u32", "{run}, {rows}");
    emit!(listing, "@{has_more} bra run_{label}");
    emit!(listing, "mul.lo.u32 {stride}, {stride}, {}", WARP * ROWS);
    emit!(listing, "bra level_{label}");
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

/// Has each thread of the first warp `take` the values of its lane in every warp, through shared memory.
fn in_first_warp(
    listing: &mut Listing,
    warp: &Warp<'_>,
    is_helper: Register,
    values: &[Register],
    take: impl Fn(&mut Listing, Register),
) {
    let (Stage { lane, shared, .. }, LaunchShape { warps, shared_per_warp, .. }) =
        (&warp.stage, warp.launch_shape);
    let own = Address::shared(compute!(
        listing,
        Type::U32,
        "mad.lo.u32",
        "{lane}, {TOTAL_BYTES}, {shared}"
    ));
    let at = |warp: usize, number: usize| Address {
        offset: warp * shared_per_warp + number * WARP * TOTAL_BYTES,
        ..own
    };
    for (number, &value) in values.iter().enumerate() {
        listing.transfer(Direction::Store, Guard(None), at(0, number), &[value]);
    }
    // Threads may have left a loop apart, which `bar.sync` does not allow.
    emit!(listing, "barrier.sync 0");
    let label = listing.new_label();
    emit!(listing, "@{is_helper} bra taken_{label}");
    for warp in 0..warps {
        for (number, value) in values.iter().enumerate() {
            let found = listing.register(value.ty);
            listing.transfer(Direction::Load, Guard(None), at(warp, number), &[found]);
            take(listing, found);
        }
    }
    listing.label("taken", label);
    emit!(listing, "barrier.sync 0");
}

/// Gives lane `i` the value of the first lane of warp `i`, through shared memory.
fn one_warp_a_lane(listing: &mut Listing, warp: &Warp<'_>, value: Register) -> Register {
    let (Stage { lane, shared, .. }, LaunchShape { warps, shared_per_warp, .. }) =
        (&warp.stage, warp.launch_shape);
    let is_first = compute!(listing, Type::Truth, "setp.eq.u32", "{lane}, 0");
    listing.transfer(Direction::Store, Guard(Some(is_first)), Address::shared(*shared), &[value]);
    emit!(listing, "bar.sync 0");
    let owner = compute!(listing, Type::U32, "and.b32", "{lane}, {}", warps - 1);
    let other = compute!(listing, Type::U32, "mov.u32", "shared");
    emit!(listing, "mad.lo.u32 {other}, {owner}, {shared_per_warp}, {other}");
    let found = listing.register(value.ty);
    listing.transfer(Direction::Load, Guard(None), Address::shared(other), &[found]);
    emit!(listing, "bar.sync 0");
    found
}

//! A block reducing one tile a warp, along the tree that `fuse::reduce` specifies.
//!
//! That would leave a body with a loop, or a short call that merges its rows, too few threads,
//! so there all the warps share one tile.

use std::vec::Vec;

use super::access::{Address, Direction};
use super::launch_shape::{LaunchShape, TOTAL_BYTES};
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use super::staging::Stage;
use super::statements::Context;
use super::warp::Warp;
use crate::fuse::reduce::{ACCUMULATORS, Fold, TILE};
use crate::ir::{Reduction, Type};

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
    listing.comment("Add to the accumulator whose turn it is, and swap the two");
    for element in &elements {
        for (term, &[due, other]) in program.terms().zip(&accumulators) {
            let term = element.registers.get(listing, term);
            if shares_tile {
                let (nothing, own) =
                    (listing.constant(term.ty, term.ty.identity(fold)), listing.register(term.ty));
                listing.select(own, [element.exists, term, nothing]);
                let terms = of_every_warp(listing, warp, own);
                for (term, accumulator) in terms.into_iter().zip([due, other].into_iter().cycle()) {
                    let combined = listing.combine(fold, accumulator, term);
                    listing.copy(accumulator, combined);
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
    emit!(listing, "@{has_more} bra tile_{label}");

    let totals = listing.argument(Type::U64, context.arguments.totals);
    let block = compute!(listing, Type::U32, "mov.u32", "%ctaid.x");
    let thread = compute!(listing, Type::U32, "mov.u32", "%tid.x");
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
        let rows = compute!(listing, Type::U32, "mov.u32", "%nctaid.x");
        leave_unless_last(listing, context, is_first, rows);
        let types: Vec<_> = program.terms().map(|term| term.ty().total(fold)).collect();
        merge_rows(listing, fold, warp, &types, [totals, rows, thread]);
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
    emit!(listing, "@{is_first} fence.acq_rel.gpu");
    emit!(listing, "@{is_first} atom.global.inc.u32 {before}, [{count}], {last}");
    let has_last =
        compute!(listing, Type::Truth, "setp.eq.and.u32", "{before}, {last}, {is_first}");
    emit!(listing, "@{has_last} fence.acq_rel.gpu");
    let is_last = compute!(listing, Type::Truth, "barrier.red.or.pred", "0, {has_last}");
    emit!(listing, "@!{is_last} ret");
}

/// Merges the rows into the first. On each level, a warp merges 32 rows at a time into the first of those.
fn merge_rows(
    listing: &mut Listing,
    fold: Fold,
    warp: &Warp<'_>,
    types: &[Type],
    [totals, rows, thread]: [Register; 3],
) {
    let (lane, label, stride) =
        (warp.stage.lane, listing.new_label(), listing.constant(Type::U32, 1));
    let leads = Guard(Some(compute!(listing, Type::Truth, "setp.eq.u32", "{lane}, 0")));
    listing.loop_head("level", label);
    let is_done = compute!(listing, Type::Truth, "setp.ge.u32", "{stride}, {rows}");
    emit!(listing, "@{is_done} ret");
    let first = compute!(listing, Type::U32, "sub.u32", "{thread}, {lane}");
    emit!(listing, "mul.lo.u32 {first}, {first}, {stride}");
    listing.loop_head("rows", label);
    emit!(listing, "setp.ge.u32 {is_done}, {first}, {rows}");
    emit!(listing, "@{is_done} bra end_rows_{label}");
    let row = compute!(listing, Type::U32, "mad.lo.u32", "{lane}, {stride}, {first}");
    let exists = Guard(Some(compute!(listing, Type::Truth, "setp.lt.u32", "{row}, {rows}")));
    let base = compute!(
        listing,
        Type::U64,
        "mad.wide.u32",
        "{row}, {}, {totals}",
        TOTAL_BYTES * types.len()
    );
    let at =
        |column: usize| Address { space: "volatile.global", base, offset: column * TOTAL_BYTES };
    let load = |(column, &ty): (usize, &Type)| {
        let total = listing.constant(ty, ty.identity(fold));
        listing.transfer(Direction::Load, exists, at(column), &[total]);
        total
    };
    for (column, total) in
        types.iter().enumerate().map(load).collect::<Vec<_>>().into_iter().enumerate()
    {
        let total = fold_lanes(listing, fold, total, 0..WARP.ilog2());
        listing.transfer(Direction::Store, leads, at(column), &[total]);
    }
    emit!(
        listing,
        "mad.lo.u32 {first}, {stride}, {}, {first}",
        warp.launch_shape.threads_per_block()
    );
    emit!(listing, "bra rows_{label}");
    listing.label("end_rows", label);
    emit!(listing, "barrier.sync 0");
    emit!(listing, "mul.lo.u32 {stride}, {stride}, {WARP}");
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

/// Gives each thread the values of the same lane in every warp, through shared memory.
fn of_every_warp(listing: &mut Listing, warp: &Warp<'_>, value: Register) -> Vec<Register> {
    let (Stage { lane, shared, .. }, LaunchShape { warps, shared_per_warp, .. }) =
        (&warp.stage, warp.launch_shape);
    let base = compute!(listing, Type::U32, "mov.u32", "shared");
    let [own, first] = [*shared, base].map(|part| {
        Address::shared(compute!(listing, Type::U32, "mad.lo.u32", "{lane}, {TOTAL_BYTES}, {part}"))
    });
    listing.transfer(Direction::Store, Guard(None), own, &[value]);
    // Threads may have left a loop apart, which `bar.sync` does not allow.
    emit!(listing, "barrier.sync 0");
    let load = |number: usize| {
        let (found, at) =
            (listing.register(value.ty), Address { offset: number * shared_per_warp, ..first });
        listing.transfer(Direction::Load, Guard(None), at, &[found]);
        found
    };
    let values = (0..warps).map(load).collect();
    emit!(listing, "barrier.sync 0");
    values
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

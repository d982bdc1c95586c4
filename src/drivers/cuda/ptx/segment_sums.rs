//! The kernel that adds to each element its own segment of sorted terms, in order.
//!
//! A few threads share an element: they load as many terms at once, and each adds them all. With one
//! thread for each, so many segments would be under way that the cache lost the lines which they share.

use std::string::String;
use std::vec::Vec;

use super::access::{Accessor, Direction};
use super::arguments::{Arguments, END};
use super::launch_shape::LaunchShape;
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use crate::ir::{Binding, Type};
use crate::number::operation::Binary;

const TEAM: usize = 8;
const WARPS: usize = 4;

/// The bindings are the elements, where their segments start, the terms' order, and the terms.
pub fn print(bindings: &[Binding; 4], arguments: &Arguments) -> (String, LaunchShape) {
    let shape = LaunchShape {
        per_thread: 1,
        per_warp: WARP / TEAM,
        warps: WARPS,
        shares_tile: false,
        shared_per_warp: 0,
    };
    let listing = &mut Listing::default();
    let [totals, starts, order, terms] =
        [0, 1, 2, 3].map(|n| Accessor::new(listing, &bindings[n], arguments.bindings[n], n == 0));
    let [thread, block] =
        ["%tid.x", "%ctaid.x"].map(|name| compute!(listing, Type::U32, "mov.u32", "{name}"));
    let team = compute!(listing, Type::U32, "div.u32", "{thread}, {TEAM}");
    emit!(listing, "mad.lo.u32 {team}, {block}, {}, {team}", shape.elements_per_block());
    let (index, len) =
        (compute!(listing, Type::U64, "cvt.u64.u32", "{team}"), listing.argument(Type::U64, END));
    let is_idle = compute!(listing, Type::Truth, "setp.ge.u64", "{index}, {len}");
    emit!(listing, "@{is_idle} ret");

    let next = compute!(listing, Type::U64, "add.u64", "{index}, 1");
    let [at, end] = [index, next].map(|index| load(listing, &starts, index, Guard(None))[0]);
    emit!(listing, "setp.ge.u32 {is_idle}, {at}, {end}");
    emit!(listing, "@{is_idle} ret");
    let total = load(listing, &totals, index, Guard(None));
    let member = compute!(listing, Type::U32, "and.b32", "{thread}, {}", TEAM - 1);
    let first_lane = compute!(listing, Type::U32, "and.b32", "{thread}, {}", WARP - TEAM);
    let lanes = compute!(listing, Type::U32, "shl.b32", "{}, {first_lane}", (1 << TEAM) - 1);

    listing.loop_head("terms", 0);
    let own = compute!(listing, Type::U32, "add.u32", "{at}, {member}");
    let exists = compute!(listing, Type::Truth, "setp.lt.u32", "{own}, {end}");
    let own = compute!(listing, Type::U64, "cvt.u64.u32", "{own}");
    let place = load(listing, &order, own, Guard(Some(exists)))[0];
    let place = compute!(listing, Type::U64, "cvt.u64.u32", "{place}");
    let term = load(listing, &terms, place, Guard(Some(exists)));
    for (&total, &term) in total.iter().zip(&term) {
        let no_change = listing.constant(term.ty, term.ty.bits_of(-0.0));
        listing.select(term, [exists, term, no_change]);
        for member in 0..TEAM {
            let term = listing.shuffle(
                "idx",
                term,
                format_args!("{member}, {}, {lanes}", (WARP - TEAM) << 8 | (WARP - 1)),
            );
            listing.binary(Binary::Add, total, total, term);
        }
    }
    emit!(listing, "add.u32 {at}, {at}, {TEAM}");
    let has_more = compute!(listing, Type::Truth, "setp.lt.u32", "{at}, {end}");
    emit!(listing, "@{has_more} bra terms_0");

    let leads = Guard(Some(compute!(listing, Type::Truth, "setp.eq.u32", "{member}, 0")));
    totals.transfer(
        listing,
        Direction::Store,
        index,
        leads,
        &total.into_iter().map(Some).collect::<Vec<_>>(),
    );
    emit!(listing, "ret");
    (listing.module(shape, arguments.count, "", ""), shape)
}

fn load(
    listing: &mut Listing,
    table: &Accessor<'_>,
    index: Register,
    guard: Guard,
) -> Vec<Register> {
    let components: Vec<_> =
        table.binding.components.iter().map(|part| Some(listing.constant(part.ty, 0))).collect();
    table.load(listing, index, guard, &components);
    components.into_iter().flatten().collect()
}

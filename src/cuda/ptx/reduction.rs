//! A warp reducing one tile, along the tree that `batch::fuse::reduce` specifies.

use std::vec::Vec;

use super::access::{Address, Direction};
use super::body::Body;
use super::text::{Guard, Register, Text, compute, emit};
use super::{WARP, Warp};
use crate::batch::fuse::reduce::{Fold, STRANDS, TILE};
use crate::cuda::trace::{Program, TOTALS, Type};

// A thread keeps two strands, which take its elements in turn.
static_assertions::const_assert_eq!(STRANDS, 2 * WARP);

pub fn emit_tile(
    text: &mut Text,
    program: &Program,
    (fold, identity): (Fold, u64),
    warp: &Warp<'_>,
    body: &Body<'_>,
) {
    let (start, lane) = (warp.stage.start, warp.stage.lane);
    let strands: Vec<[Register; 2]> =
        program.totals().map(|node| [(); 2].map(|()| text.constant(node.ty, identity))).collect();
    let end = compute!(text, Type::U64, "add.u64", "{start}, {TILE}");
    let label = text.new_label();
    text.loop_head("round", label);
    let elements = warp.emit_round(text, body);

    text.comment("Add to the strand whose turn it is, and swap the two");
    for element in &elements {
        for (node, &[due, other]) in program.totals().zip(&strands) {
            let combined = text.combine(fold, due, element.values[node.inputs[0] as usize]);
            text.select(combined, [element.exists, combined, due]);
            text.copy(due, other);
            text.copy(other, combined);
        }
    }
    emit!(text, "add.u64 {start}, {start}, {}", WARP * elements.len());
    let has_more = compute!(text, Type::Truth, "setp.ne.u64", "{start}, {end}");
    emit!(text, "@{has_more} bra round_{label}");

    text.comment("Fold the strands in halves");
    let totals = text.argument(Type::U64, TOTALS);
    let is_first = compute!(text, Type::Truth, "setp.eq.u32", "{lane}, 0");
    for (component, &[low, high]) in strands.iter().enumerate() {
        let mut total = text.combine(fold, low, high);
        for half in (0..WARP.ilog2()).rev().map(|power| 1 << power) {
            let partner = from_higher_lane(text, total, half);
            total = text.combine(fold, total, partner);
        }
        let size = total.ty.size();
        let tile = Address::global(text.scaled(warp.number, size * strands.len(), totals));
        let at = Address { offset: component * size, ..tile };
        text.transfer(Direction::Store, Guard(Some(is_first)), at, &[total]);
    }
}

fn from_higher_lane(text: &mut Text, value: Register, distance: usize) -> Register {
    if value.ty.size() < 8 {
        return compute!(text, value.ty, "shfl.sync.down.b32", "{value}, {distance}, 31, -1");
    }
    let [low, high] = [(); 2].map(|()| text.register(Type::U32));
    emit!(text, "mov.b64 {{{low}, {high}}}, {value}");
    let [low, high] = [low, high].map(|half| from_higher_lane(text, half, distance));
    compute!(text, value.ty, "mov.b64", "{{{low}, {high}}}")
}

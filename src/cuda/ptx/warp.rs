//! One warp's round: it loads its elements, computes them and stores them.

use std::vec::Vec;

use super::access::{Accessor, Direction, Traffic};
use super::computation::{Computation, Task};
use super::launch_shape::LaunchShape;
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use super::staging::{self, Stage};
use crate::trace::Type;

/// What a warp knows of its place.
pub struct Warp<'a> {
    len: Register,
    pub launch_shape: LaunchShape,
    pub stage: Stage,
    accessors: &'a [Accessor<'a>],
    traffic: &'a [Traffic],
}

impl<'a> Warp<'a> {
    pub fn new(
        listing: &mut Listing,
        launch_shape @ LaunchShape { per_thread, per_warp, room_per_warp, .. }: LaunchShape,
        len: Register,
        accessors: &'a [Accessor<'a>],
        traffic: &'a [Traffic],
    ) -> Self {
        listing.comment(format_args!("Each warp takes {per_warp} elements"));
        let thread = compute!(listing, Type::U32, "mov.u32", "%tid.x");
        let block = listing.block();
        let lane = compute!(listing, Type::U32, "and.b32", "{thread}, {}", WARP - 1);
        let in_block = compute!(listing, Type::U32, "shr.u32", "{thread}, {}", WARP.ilog2());
        let number = compute!(listing, Type::U64, "cvt.u64.u32", "{in_block}");
        emit!(
            listing,
            "mad.wide.u32 {number}, {block}, {}, {number}",
            launch_shape.elements_per_block() / per_warp
        );
        let start = compute!(listing, Type::U64, "mul.lo.u64", "{number}, {per_warp}");
        let room = listing.register(Type::U32);
        if room_per_warp > 0 {
            emit!(listing, "mov.u32 {room}, rooms");
            emit!(listing, "mad.lo.u32 {room}, {in_block}, {room_per_warp}, {room}");
        }
        Self {
            len,
            launch_shape,
            stage: Stage { lane, start, room, per_thread },
            accessors,
            traffic,
        }
    }

    /// Loads, computes and stores each thread's elements from the stage's start on.
    pub fn emit_round(&self, listing: &mut Listing, computation: &Computation<'_>) -> Vec<Task> {
        let (Stage { lane, start, per_thread, .. }, len) = (&self.stage, self.len);
        let last = compute!(listing, Type::U64, "sub.u64", "{len}, 1");
        let own = compute!(listing, Type::U64, "mad.wide.u32", "{lane}, 1, {start}");
        let element = |number: usize| {
            let index = compute!(listing, Type::U64, "add.u64", "{own}, {}", number * WARP);
            let exists = compute!(listing, Type::Truth, "setp.lt.u64", "{index}, {len}");
            emit!(listing, "selp.b64 {index}, {index}, {last}, {exists}");
            Task { index, exists, stage: self.stage, values: computation.new_values(listing) }
        };
        let elements: Vec<_> = (0..*per_thread).map(element).collect();
        listing.comment("Load");
        self.transfer(listing, Direction::Load, &elements);
        for element in &elements {
            listing.comment("Compute");
            computation.emit(listing, element);
        }
        listing.comment("Store");
        self.transfer(listing, Direction::Store, &elements);
        elements
    }

    fn transfer(&self, listing: &mut Listing, direction: Direction, elements: &[Task]) {
        let count = WARP * elements.len();
        let moving = self.accessors.iter().zip(self.traffic);
        let (staged, direct): (Vec<_>, Vec<_>) = moving
            .filter(|(_, traffic)| traffic.count(direction) > 0)
            .partition(|(accessor, traffic)| {
                staging::room(accessor.buffer, traffic.count(direction), count).is_some()
            });
        let directly = |listing: &mut Listing, accessors: &[(&Accessor<'_>, &Traffic)]| {
            for (accessor, traffic) in accessors {
                for Task { index, exists, values, .. } in elements {
                    let guard = Guard((direction == Direction::Store).then_some(*exists));
                    let components = traffic.registers(direction, values);
                    accessor.transfer(listing, direction, *index, guard, &components);
                }
            }
        };
        directly(listing, &direct);
        if staged.is_empty() {
            return;
        }

        let label = listing.new_label();
        let end = compute!(listing, Type::U64, "add.u64", "{}, {count}", self.stage.start);
        let is_ragged = compute!(listing, Type::Truth, "setp.gt.u64", "{end}, {}", self.len);
        emit!(listing, "@{is_ragged} bra ragged_{label}");
        let runs: Vec<_> =
            staged.iter().map(|(accessor, _)| self.stage.pieces(listing, accessor)).collect();
        if direction == Direction::Load {
            // Every operand is on its way before the first one is waited for.
            runs.iter().for_each(|pieces| Stage::carry(listing, direction, pieces));
        }
        for ((accessor, traffic), pieces) in staged.iter().zip(&runs) {
            let components: Vec<_> = elements
                .iter()
                .map(|element| traffic.registers(direction, &element.values))
                .collect();
            self.stage.exchange(listing, direction, accessor, pieces, &components);
            if direction == Direction::Store {
                Stage::carry(listing, direction, pieces);
            }
        }
        emit!(listing, "bra moved_{label}");
        listing.label("ragged", label);
        directly(listing, &staged);
        listing.label("moved", label);
    }
}

//! What one warp does: it loads its elements, computes them and stores them.

use std::vec::Vec;

use super::access::{Accessor, Direction, Traffic};
use super::arguments::{END, FIRST};
use super::launch_shape::LaunchShape;
use super::listing::{Guard, Listing, WARP, compute, emit};
use super::staging::{self, Stage};
use super::statements::{Context, Task};
use crate::ir::{Type, Value};

/// What a warp knows of its place.
pub struct Warp<'a> {
    pub launch_shape: LaunchShape,
    pub stage: Stage,
    traffic: &'a [Traffic],
}

impl<'a> Warp<'a> {
    /// Each warp's shared memory starts with the `reserved` bytes of its coalesced puts.
    pub fn new(
        listing: &mut Listing,
        launch_shape @ LaunchShape { per_thread, per_warp, shared_per_warp, .. }: LaunchShape,
        reserved: usize,
        traffic: &'a [Traffic],
    ) -> Self {
        listing.comment(format_args!("Each warp takes {per_warp} elements"));
        let [first, end] = [FIRST, END].map(|position| listing.argument(Type::U64, position));
        let thread = compute!(listing, Type::U32, "mov.u32", "%tid.x");
        let block = compute!(listing, Type::U32, "mov.u32", "%ctaid.x");
        let lane = compute!(listing, Type::U32, "and.b32", "{thread}, {}", WARP - 1);
        let in_block = compute!(listing, Type::U32, "shr.u32", "{thread}, {}", WARP.ilog2());
        let number = compute!(listing, Type::U64, "cvt.u64.u32", "{in_block}");
        emit!(
            listing,
            "mad.wide.u32 {number}, {block}, {}, {number}",
            launch_shape.elements_per_block() / per_warp
        );
        let start = compute!(listing, Type::U64, "mad.lo.u64", "{number}, {per_warp}, {first}");
        let shared = listing.register(Type::U32);
        if shared_per_warp > 0 {
            emit!(listing, "mov.u32 {shared}, shared");
            emit!(listing, "mad.lo.u32 {shared}, {in_block}, {shared_per_warp}, {shared}");
            emit!(listing, "add.u32 {shared}, {shared}, {reserved}");
        }
        Self { launch_shape, stage: Stage { lane, start, end, shared, per_thread }, traffic }
    }

    /// Loads, computes and stores each thread's elements from the stage's start on.
    pub fn emit_elements(&self, listing: &mut Listing, context: &Context<'_>) -> Vec<Task> {
        let Stage { lane, start, end, per_thread, .. } = &self.stage;
        let last = compute!(listing, Type::U64, "sub.u64", "{end}, 1");
        let own = compute!(listing, Type::U64, "mad.wide.u32", "{lane}, 1, {start}");
        let element = |number: usize| {
            let index = compute!(listing, Type::U64, "add.u64", "{own}, {}", number * WARP);
            let exists = compute!(listing, Type::Truth, "setp.lt.u64", "{index}, {end}");
            emit!(listing, "selp.b64 {index}, {index}, {last}, {exists}");
            Task::new(listing, context, self.stage, [index, exists])
        };
        let mut elements: Vec<_> = (0..*per_thread).map(element).collect();
        listing.comment("Load");
        self.transfer(listing, &context.accessors, Direction::Load, &elements);
        for element in &mut elements {
            listing.comment("Compute");
            element.emit(listing, context);
        }
        listing.comment("Store");
        self.transfer(listing, &context.accessors, Direction::Store, &elements);
        elements
    }

    fn transfer(
        &self,
        listing: &mut Listing,
        accessors: &[Accessor<'_>],
        direction: Direction,
        elements: &[Task],
    ) {
        let count = WARP * elements.len();
        let moving = accessors.iter().zip(self.traffic);
        let (staged, direct): (Vec<_>, Vec<_>) = moving
            .filter(|(_, traffic)| traffic.count(direction) > 0)
            .partition(|(accessor, traffic)| {
                staging::shared_bytes(accessor.binding, traffic.count(direction), count).is_some()
            });
        let registers = |listing: &mut Listing, traffic: &Traffic, element: &Task| -> Vec<_> {
            let register = |value: &Option<Value>| Some(element.registers.get(listing, (*value)?));
            traffic.values(direction).iter().map(register).collect()
        };
        let directly = |listing: &mut Listing, accessors: &[(&Accessor<'_>, &Traffic)]| {
            for (accessor, traffic) in accessors {
                for element @ Task { index, exists, .. } in elements {
                    let guard = Guard((direction == Direction::Store).then_some(*exists));
                    let components = registers(listing, traffic, element);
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
        let is_ragged = compute!(listing, Type::Truth, "setp.gt.u64", "{end}, {}", self.stage.end);
        emit!(listing, "@{is_ragged} bra ragged_{label}");
        let runs: Vec<_> =
            staged.iter().map(|(accessor, _)| self.stage.pieces(listing, accessor)).collect();
        if direction == Direction::Load {
            // Every operand is on its way before the first one is waited for.
            runs.iter().for_each(|pieces| Stage::carry(listing, direction, pieces));
        }
        for ((accessor, traffic), pieces) in staged.iter().zip(&runs) {
            let components: Vec<_> =
                elements.iter().map(|element| registers(listing, traffic, element)).collect();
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

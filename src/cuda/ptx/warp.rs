//! One warp's round: it loads its elements, computes them and stores them.

use std::vec::Vec;

use super::access::{Accessor, Direction, Traffic};
use super::computation::{Computation, Task};
use super::launch_shape::LaunchShape;
use super::staging::{self, Stage};
use super::text::{Guard, Register, Text, WARP, compute, emit};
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
        text: &mut Text,
        launch_shape @ LaunchShape { per_thread, per_warp, warps, room_per_warp }: LaunchShape,
        len: Register,
        accessors: &'a [Accessor<'a>],
        traffic: &'a [Traffic],
    ) -> Self {
        text.comment(format_args!("Each warp takes {per_warp} elements"));
        let thread = compute!(text, Type::U32, "mov.u32", "%tid.x");
        let block = compute!(text, Type::U32, "mov.u32", "%ctaid.x");
        let lane = compute!(text, Type::U32, "and.b32", "{thread}, {}", WARP - 1);
        let in_block = compute!(text, Type::U32, "shr.u32", "{thread}, {}", WARP.ilog2());
        let number = compute!(text, Type::U64, "cvt.u64.u32", "{in_block}");
        emit!(text, "mad.wide.u32 {number}, {block}, {warps}, {number}");
        let start = compute!(text, Type::U64, "mul.lo.u64", "{number}, {per_warp}");
        let room = text.register(Type::U32);
        if room_per_warp > 0 {
            emit!(text, "mov.u32 {room}, rooms");
            emit!(text, "mad.lo.u32 {room}, {in_block}, {room_per_warp}, {room}");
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
    pub fn emit_round(&self, text: &mut Text, computation: &Computation<'_>) -> Vec<Task> {
        let (Stage { lane, start, per_thread, .. }, len) = (&self.stage, self.len);
        let last = compute!(text, Type::U64, "sub.u64", "{len}, 1");
        let own = compute!(text, Type::U64, "mad.wide.u32", "{lane}, 1, {start}");
        let element = |number: usize| {
            let index = compute!(text, Type::U64, "add.u64", "{own}, {}", number * WARP);
            let exists = compute!(text, Type::Truth, "setp.lt.u64", "{index}, {len}");
            emit!(text, "selp.b64 {index}, {index}, {last}, {exists}");
            Task { index, exists, values: computation.new_values(text) }
        };
        let elements: Vec<_> = (0..*per_thread).map(element).collect();
        text.comment("Load");
        self.transfer(text, Direction::Load, &elements);
        for element in &elements {
            text.comment("Compute");
            computation.emit(text, element);
        }
        text.comment("Store");
        self.transfer(text, Direction::Store, &elements);
        elements
    }

    fn transfer(&self, text: &mut Text, direction: Direction, elements: &[Task]) {
        let count = WARP * elements.len();
        let moving = self.accessors.iter().zip(self.traffic);
        let (staged, direct): (Vec<_>, Vec<_>) = moving
            .filter(|(_, traffic)| traffic.count(direction) > 0)
            .partition(|(accessor, traffic)| {
                staging::room(accessor.buffer, traffic.count(direction), count).is_some()
            });
        let directly = |text: &mut Text, accessors: &[(&Accessor<'_>, &Traffic)]| {
            for (accessor, traffic) in accessors {
                for Task { index, exists, values } in elements {
                    let guard = Guard((direction == Direction::Store).then_some(*exists));
                    let components = traffic.registers(direction, values);
                    accessor.transfer(text, direction, *index, guard, &components);
                }
            }
        };
        directly(text, &direct);
        if staged.is_empty() {
            return;
        }

        let label = text.new_label();
        let end = compute!(text, Type::U64, "add.u64", "{}, {count}", self.stage.start);
        let is_ragged = compute!(text, Type::Truth, "setp.gt.u64", "{end}, {}", self.len);
        emit!(text, "@{is_ragged} bra ragged_{label}");
        let runs: Vec<_> =
            staged.iter().map(|(accessor, _)| self.stage.pieces(text, accessor)).collect();
        if direction == Direction::Load {
            // Every operand is on its way before the first one is waited for.
            runs.iter().for_each(|pieces| Stage::carry(text, direction, pieces));
        }
        for ((accessor, traffic), pieces) in staged.iter().zip(&runs) {
            let components: Vec<_> = elements
                .iter()
                .map(|element| traffic.registers(direction, &element.values))
                .collect();
            self.stage.exchange(text, direction, accessor, pieces, &components);
            if direction == Direction::Store {
                Stage::carry(text, direction, pieces);
            }
        }
        emit!(text, "bra moved_{label}");
        text.label("ragged", label);
        directly(text, &staged);
        text.label("moved", label);
    }
}

//! From a program to the text of a kernel.
//!
//! Warps work alone. Each takes a run of elements, 32 at a time: it loads them all, computes, and
//! stores them all. In a reduction a warp repeats that until it has covered one tile.

mod access;
mod arithmetic;
mod body;
mod reduction;
mod staging;
mod text;

use std::string::String;
use std::vec::Vec;

pub(super) use access::grain_of;
use access::{Direction, Operand, Traffic};
use body::{Body, Element};
pub(super) use staging::is_one_access;
use staging::{SHARED_LIMIT, Stage};
use text::{Guard, Register, Text, compute, emit};

use super::trace::{LEN, Op, Program, Type};
use crate::batch::fuse::reduce::TILE;

/// The kernel's name within its module.
pub(super) const ENTRY: &str = "fused";
const WARP: usize = 32;

/// How a kernel shares out the elements.
#[derive(Clone, Copy, Debug)]
pub(super) struct Geometry {
    /// The elements that a thread has in flight at once.
    per_thread: usize,
    per_warp: usize,
    warps: usize,
    room_per_warp: usize,
}

impl Geometry {
    fn new(program: &Program, traffic: &[Traffic]) -> Self {
        /// With less than this in flight for each thread, memory's latency shows.
        const BYTES_IN_FLIGHT: usize = 64;
        /// The most nodes that repeating a body may make.
        const NODE_BUDGET: usize = 256;

        let operands = || program.slots.iter().zip(traffic);
        let loaded: usize = operands()
            .map(|(slot, traffic)| traffic.count(Direction::Load) * slot.scalar.size())
            .sum();
        let stored = program.nodes.iter().filter(|node| matches!(node.op, Op::Store { .. }));
        let stored: usize = stored.map(|node| node.ty.size()).sum();
        let wanted = BYTES_IN_FLIGHT / loaded.max(stored).max(1);
        let affordable = NODE_BUDGET / program.nodes.len().max(1);
        let per_thread = 1 << wanted.min(affordable).clamp(1, 8).ilog2();
        let rooms = operands().flat_map(|(slot, traffic)| {
            [Direction::Load, Direction::Store]
                .map(|direction| staging::room(slot, traffic.count(direction), WARP * per_thread))
        });
        let room_per_warp = rooms.flatten().max().unwrap_or(0);
        // Small blocks pack better when each thread needs many registers.
        let most_warps = if loaded > 128 { 4 } else { 8 };
        Self {
            per_thread,
            per_warp: if program.reduction.is_some() { TILE } else { WARP * per_thread },
            warps: 1 << (SHARED_LIMIT / room_per_warp.max(1)).min(most_warps).ilog2(),
            room_per_warp,
        }
    }

    pub const fn threads_per_block(&self) -> usize {
        WARP * self.warps
    }

    pub const fn elements_per_block(&self) -> usize {
        self.per_warp * self.warps
    }

    pub const fn shared_bytes(&self) -> usize {
        self.room_per_warp * self.warps
    }
}

/// Returns the PTX of a simplified program, and how to launch it.
pub(super) fn print(program: &Program) -> (String, Geometry) {
    let traffic = Traffic::of_each_slot(program);
    let geometry = Geometry::new(program, &traffic);
    let text = &mut Text::default();

    text.comment("Arguments and constants");
    let len = text.argument(Type::U64, LEN);
    let operands: Vec<_> = program.slots.iter().map(|slot| Operand::new(text, slot)).collect();
    let body = Body::new(text, program, &operands);
    let warp = Warp::new(text, geometry, len, &operands, &traffic);
    match program.reduction {
        Some(reduction) => reduction::emit_tile(text, program, reduction, &warp, &body),
        None => drop(warp.emit_round(text, &body)),
    }
    emit!(text, "ret");

    let shared = match geometry.shared_bytes() {
        0 => String::new(),
        bytes => std::format!("    .shared .align 16 .b8 rooms[{bytes}];\n"),
    };
    let (argument_bytes, threads) = (8 * program.argument_count, geometry.threads_per_block());
    let module = std::format!(
        ".version 6.0\n.target sm_70\n.address_size 64\n\n\
         .visible .entry {ENTRY}(.param .align 8 .b8 arguments[{argument_bytes}])\n\
         .maxntid {threads}\n{{\n{shared}{text}}}\n"
    );
    (module, geometry)
}

/// What a warp knows of its place.
struct Warp<'a> {
    len: Register,
    /// Its number within the whole launch.
    number: Register,
    stage: Stage,
    operands: &'a [Operand<'a>],
    traffic: &'a [Traffic],
}

impl<'a> Warp<'a> {
    fn new(
        text: &mut Text,
        Geometry { per_thread, per_warp, warps, room_per_warp }: Geometry,
        len: Register,
        operands: &'a [Operand<'a>],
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
        let is_idle = compute!(text, Type::Truth, "setp.ge.u64", "{start}, {len}");
        emit!(text, "@{is_idle} ret");
        let room = text.register(Type::U32);
        if room_per_warp > 0 {
            emit!(text, "mov.u32 {room}, rooms");
            emit!(text, "mad.lo.u32 {room}, {in_block}, {room_per_warp}, {room}");
        }
        Self { len, number, stage: Stage { lane, start, room, per_thread }, operands, traffic }
    }

    /// Loads, computes and stores each thread's elements from the stage's start on.
    fn emit_round(&self, text: &mut Text, body: &Body<'_>) -> Vec<Element> {
        let (Stage { lane, start, per_thread, .. }, len) = (&self.stage, self.len);
        let last = compute!(text, Type::U64, "sub.u64", "{len}, 1");
        let own = compute!(text, Type::U64, "mad.wide.u32", "{lane}, 1, {start}");
        let element = |number: usize| {
            let index = compute!(text, Type::U64, "add.u64", "{own}, {}", number * WARP);
            let exists = compute!(text, Type::Truth, "setp.lt.u64", "{index}, {len}");
            emit!(text, "selp.b64 {index}, {index}, {last}, {exists}");
            Element { index, exists, values: body.new_values(text) }
        };
        let elements: Vec<_> = (0..*per_thread).map(element).collect();
        text.comment("Load");
        self.transfer(text, Direction::Load, &elements);
        for element in &elements {
            text.comment("Compute");
            body.emit(text, element);
        }
        text.comment("Store");
        self.transfer(text, Direction::Store, &elements);
        elements
    }

    fn transfer(&self, text: &mut Text, direction: Direction, elements: &[Element]) {
        let count = WARP * elements.len();
        let moving = self.operands.iter().zip(self.traffic);
        let (staged, direct): (Vec<_>, Vec<_>) = moving
            .filter(|(_, traffic)| traffic.count(direction) > 0)
            .partition(|(operand, traffic)| {
                staging::room(operand.slot, traffic.count(direction), count).is_some()
            });
        let directly = |text: &mut Text, operands: &[(&Operand<'_>, &Traffic)]| {
            for (operand, traffic) in operands {
                for Element { index, exists, values } in elements {
                    let guard = Guard((direction == Direction::Store).then_some(*exists));
                    let components = traffic.registers(direction, values);
                    operand.transfer(text, direction, *index, guard, &components);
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
            staged.iter().map(|(operand, _)| self.stage.pieces(text, operand)).collect();
        if direction == Direction::Load {
            // Every operand is on its way before the first one is waited for.
            runs.iter().for_each(|pieces| Stage::carry(text, direction, pieces));
        }
        for ((operand, traffic), pieces) in staged.iter().zip(&runs) {
            let components: Vec<_> = elements
                .iter()
                .map(|element| traffic.registers(direction, &element.values))
                .collect();
            self.stage.exchange(text, direction, operand, pieces, &components);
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

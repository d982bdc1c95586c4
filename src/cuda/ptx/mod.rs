//! From a program to the text of a kernel.
//!
//! Warps work alone. Each takes a run of elements, 32 at a time: it loads them all, computes, and
//! stores them all. In a reduction a warp repeats that until it has covered one tile, and only
//! then meets the rest of its block.

mod access;
mod arithmetic;
mod body;
mod geometry;
mod reduction;
mod staging;
mod text;

use std::string::String;
use std::vec::Vec;

pub(super) use access::grain_of;
use access::{Direction, Operand, Traffic};
use body::{Body, Element};
pub(super) use geometry::Geometry;
use staging::Stage;
pub(super) use staging::is_one_access;
use text::{Guard, Register, Text, compute, emit};

use super::trace::{LEN, Program, Type};

/// The kernel's name within its module.
pub(super) const ENTRY: &str = "fused";
const WARP: usize = 32;

/// Returns the PTX of a simplified program, and how to launch it.
pub(super) fn print(program: &Program) -> (String, Geometry) {
    let traffic = Traffic::of_each_slot(program);
    let geometry = Geometry::new(program, &traffic);
    let text = &mut Text::default();

    text.comment("Arguments and constants");
    let len = text.argument(Type::U64, LEN);
    let operands: Vec<_> = (program.slots.iter().zip(&traffic))
        .map(|(slot, traffic)| Operand::new(text, slot, traffic))
        .collect();
    let body = Body::new(text, program, &operands);
    let warp = Warp::new(text, geometry, len, &operands, &traffic);
    match program.reduction {
        Some(reduction) => reduction::emit_block(text, program, reduction, &warp, &body),
        None => {
            let is_idle = compute!(text, Type::Truth, "setp.ge.u64", "{}, {len}", warp.stage.start);
            emit!(text, "@{is_idle} ret");
            warp.emit_round(text, &body);
        }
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
    geometry: Geometry,
    stage: Stage,
    operands: &'a [Operand<'a>],
    traffic: &'a [Traffic],
}

impl<'a> Warp<'a> {
    fn new(
        text: &mut Text,
        geometry @ Geometry { per_thread, per_warp, warps, room_per_warp }: Geometry,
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
        let room = text.register(Type::U32);
        if room_per_warp > 0 {
            emit!(text, "mov.u32 {room}, rooms");
            emit!(text, "mad.lo.u32 {room}, {in_block}, {room_per_warp}, {room}");
        }
        Self { len, geometry, stage: Stage { lane, start, room, per_thread }, operands, traffic }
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

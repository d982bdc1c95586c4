//! How a kernel tells the host that plain code would have panicked.
//!
//! An element keeps its first failure, leaves its loops, and reports at its end. Each word of the launch's
//! *record* takes one byte, below the element's rank. An atomic maximum then leaves the lowest element's.

use super::arguments::{RECORD, ZERO};
use super::arithmetic::{name, packed};
use super::text::{Text, emit};
use crate::batch::message::Details;
use crate::ir::{Op, Program, Report, Value};

/// A launch has fewer elements. An element's rank is this less its position.
pub const MOST_ELEMENTS: usize = (1 << 24) - 1;
/// The failure's number, each detail, and whether the driver has cut a loop short.
pub type Record = [[u32; 8]; 2 + Details::MOST];
const CUT_SHORT: usize = 8 * (1 + Details::MOST);

pub fn is_cut_short(record: &Record) -> bool {
    record.as_flattened()[CUT_SHORT] != 0
}

/// `start` is the launch's first element.
pub fn decode([failure, details @ .., _]: &Record, start: usize) -> Option<Report> {
    let whole = |pieces: [u32; 8]| u64::from_le_bytes(pieces.map(|piece| piece as u8));
    (failure[0] != 0).then(|| Report {
        element: start + MOST_ELEMENTS - (failure[0] >> 8) as usize,
        failure: whole(*failure) as usize - 1,
        details: details.map(whole),
    })
}

fn details(program: &Program) -> usize {
    let checks = program.main.body.walk().filter(|inner| matches!(inner.op, Op::Fail(_)));
    checks.map(|check| (check.inputs.len() - 1).min(Details::MOST)).max().unwrap_or(0)
}

/// Declares what an element knows of its failure: the number, counted from 1, and the details.
pub fn declare(text: &mut Text, program: &Program) {
    emit!(text, "var failure = 0u;");
    (0..details(program)).for_each(|number| emit!(text, "var detail{number} = vec2(0u);"));
}

pub fn check(text: &mut Text, failure: u32, inputs: &[Value]) {
    emit!(text, "if {} & (failure == 0u) {{", name(inputs[0]));
    emit!(text, "failure = {}u;", failure + 1);
    for (number, &detail) in inputs[1..].iter().take(Details::MOST).enumerate() {
        emit!(text, "detail{number} = {};", packed(detail.ty(), &name(detail)));
    }
    emit!(text, "}}");
}

pub fn report(text: &mut Text, program: &Program) {
    emit!(text, "if failure != 0u {{");
    emit!(text, "let rank = ({MOST_ELEMENTS}u - position) << 8u;");
    // Where millions fail, this spares nearly all of them the atomics.
    emit!(text, "if atomicLoad(&records[{RECORD}]) < rank {{");
    emit!(text, "for (var piece = 0u; piece < 8u; piece++) {{");
    let details = (0..details(program)).map(|number| std::format!("detail{number}"));
    for (row, value) in ["vec2(failure, 0u)".into()].into_iter().chain(details).enumerate() {
        let byte = format_args!("u64_shr({value}, 8u * piece).x & 0xffu");
        emit!(text, "atomicMax(&records[{RECORD} + {}u + piece], rank | ({byte}));", 8 * row);
    }
    (0..3).for_each(|_| emit!(text, "}}"));
}

/// For a driver that gives all of a thread's loops one budget of rounds. Once that is spent, each runs once.
pub fn report_if_cut_short(text: &mut Text) {
    emit!(text, "var canary = 1u;");
    emit!(text, "for (var round = {ZERO}; round < 3u; round++) {{ canary = hide(canary * 3u); }}");
    emit!(text, "if canary != 27u {{ atomicStore(&records[{RECORD} + {CUT_SHORT}u], 1u); }}");
}

//! A workgroup reducing one tile, along the tree that `fuse::reduce` specifies.

use std::format;
use std::string::String;

use super::arguments::{self, COUNT};
use super::arithmetic::{name, packed, unpacked};
use super::statements::Context;
use super::text::{Text, emit};
use crate::fuse::reduce::{ACCUMULATORS, Fold, TILE};
use crate::ir::{Arithmetic, Type, Value};
use crate::number::operation::{Binary, Comparison};

pub fn declare(text: &mut Text, threads: usize) {
    emit!(text, "var<workgroup> handed: array<vec2<u32>, {threads}>;");
}

/// Prints the entry point's statements. Each of the first threads has one accumulator, and any others hand them terms.
pub fn tile(text: &mut Text, context: &Context<'_>, fold: Fold, totals_slot: u8) {
    let threads = context.threads;
    let columns = || context.program.terms().map(Value::ty).enumerate();
    let identity = |ty: Type| name(Value::Literal(ty, ty.identity(fold)));
    let take = |text: &mut Text, column: usize, ty: Type, term: &str| {
        emit!(text, "let term = {term};");
        emit!(text, "total{column} = {};", combined(context, fold, ty, &format!("total{column}")));
    };
    let hand_over = |text: &mut Text, ty: Type, value: &str| {
        emit!(text, "handed[thread] = {};", packed(ty, value));
        emit!(text, "workgroupBarrier();");
    };
    columns().for_each(|(column, ty)| emit!(text, "var total{column} = {};", identity(ty)));
    emit!(text, "for (var done = 0u; done < {TILE}u; done += {threads}u) {{");
    emit!(text, "let position = group.x * {TILE}u + done + thread;");
    emit!(text, "var terms: Terms;");
    columns().for_each(|(column, ty)| emit!(text, "terms.r{column} = {};", identity(ty)));
    emit!(text, "if position < {COUNT} {{ terms = element(position); }}");
    for (column, ty) in columns() {
        if threads == ACCUMULATORS {
            emit!(text, "{{");
            take(text, column, ty, &format!("terms.r{column}"));
            emit!(text, "}}");
            continue;
        }
        hand_over(text, ty, &format!("terms.r{column}"));
        let start = format_args!("select({threads}u, thread, thread < {ACCUMULATORS}u)");
        emit!(text, "for (var other = {start}; other < {threads}u; other += {ACCUMULATORS}u) {{");
        take(text, column, ty, &unpacked(ty, "handed[other]"));
        emit!(text, "}}");
        emit!(text, "workgroupBarrier();");
    }
    emit!(text, "}}");

    emit!(text, "for (var half = {}u; half > 0u; half /= 2u) {{", ACCUMULATORS / 2);
    for (column, ty) in columns() {
        hand_over(text, ty, &format!("total{column}"));
        emit!(text, "if thread < half {{");
        take(text, column, ty, &unpacked(ty, "handed[thread + half]"));
        emit!(text, "}}");
        emit!(text, "workgroupBarrier();");
    }
    emit!(text, "}}");
    emit!(text, "if thread == 0u {{");
    let ([offset, ..], width) =
        (arguments::extent(context.program.bindings.len()), columns().count());
    for (column, ty) in columns() {
        let (kept, own) = (ty.total(fold), format!("total{column}"));
        let total = context.methods.expression(Arithmetic::Convert, ty, kept, [&own, "", ""]);
        let position = format_args!("{offset} / 8u + group.x * {width}u + {column}u");
        emit!(text, "slot{totals_slot}[{position}] = {};", packed(kept, &total));
    }
    emit!(text, "}}");
}

/// Returns what [`Fold::combine`] makes of a total and `term`.
fn combined(context: &Context<'_>, fold: Fold, ty: Type, total: &str) -> String {
    let [less, more] = match fold {
        Fold::Sum => {
            return context.methods.expression(
                Arithmetic::Binary(Binary::Add),
                ty,
                ty,
                [total, "term", ""],
            );
        }
        Fold::Min => ["term", total],
        Fold::Max => [total, "term"],
    };
    let is_less = Arithmetic::Compare(Comparison::Less);
    format!(
        "select({total}, term, {})",
        context.methods.expression(is_less, ty, Type::Truth, [less, more, ""])
    )
}

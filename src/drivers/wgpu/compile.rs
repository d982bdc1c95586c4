//! The passes that suit a shader, and the launches that one program needs.

use std::vec::Vec;

use super::self_test::Habits;
use super::wgsl::{Half, Printer, Weights};
use crate::fuse::reduce::Fold;
use crate::ir::{Op, Program, Region, Statement};

/// The most instructions that a GPU's driver is given for the usual path, and that a software one is.
const MOST_COMPILED: [usize; 2] = [60_000, 6_000];
/// The slow paths of guards are compiled while a shader has fewer, which takes a second or so.
const QUICKLY_COMPILED: usize = 8_000;
/// The same where each operation has a branch, and a first call may take longer.
const QUICKLY_COMPILED_WITH_SUBNORMALS: usize = 24_000;

/// Returns the shaders that run in turn for each launch. The last is the program itself.
pub fn lower(program: &Program, habits: Habits) -> Vec<Printer> {
    let is_wide_extreme = |statement: &Statement| match statement.op {
        Op::Put { binding, fold: Some(Fold::Min | Fold::Max) } => {
            statement.inputs[2..].iter().any(|term| term.ty().size() == 8).then_some(binding)
        }
        _ => None,
    };
    let wide: Vec<_> = program.main.body.walk().filter_map(is_wide_extreme).collect();
    let high_words = (!wide.is_empty()).then(|| {
        let mut rehearsal = Program { reduction: None, ..program.clone() };
        rehearsal.retain_outputs(|_, _| false);
        rehearsal.retain_puts(&|binding| wide.contains(&binding));
        rehearsal.simplify();
        (rehearsal, Half::High)
    });
    let programs = high_words.into_iter().chain([(program.clone(), Half::Low)]);
    programs.map(|(program, half)| printer(program, half, habits)).collect()
}

fn printer(
    mut program: Program,
    half: Half,
    Habits { methods, is_cpu, cuts_loops }: Habits,
) -> Printer {
    program.stop_after_failure();
    program.outline_nested_rare_paths();
    program.flatten_short_arms();
    program.hoist_invariants();
    let (weights, body) = (Weights::new(methods, &program.functions), &program.main.body);
    let (weight, most) = (weights.own(&body.statements), MOST_COMPILED[usize::from(is_cpu)]);
    if weight > most {
        program.outline_runs(&|run| {
            weights
                .interpreted(&weights.load(run))
                .is_some_and(|interpreter| weights.own(run) > 2 * interpreter)
        });
    } else if !is_cpu
        && !methods.redoes_subnormals()
        && gathers_in_a_loop(body)
        && weight < QUICKLY_COMPILED
        && std::env::var("NOUNROLL").is_err()
    {
        // EXPERIMENT
        program.unroll(None);
    }
    program.simplify();
    program
        .verify()
        .unwrap_or_else(|fault| panic!("a pass has broken a program: {fault}\n{program}"));
    let quick = if methods.redoes_subnormals() {
        QUICKLY_COMPILED_WITH_SUBNORMALS
    } else {
        QUICKLY_COMPILED
    };
    let quick = std::env::var("QUICK").map_or(quick, |n| n.parse().unwrap()); // EXPERIMENT
    Printer::new(program, methods, half, quick.min(most).saturating_sub(weight), cuts_loops)
}

/// Only such a loop gains from unrolling, by loading ahead.
fn gathers_in_a_loop(body: &Region) -> bool {
    let mut loops = body
        .usual_path()
        .filter(|inner| matches!(inner.op, Op::Loop { .. }))
        .flat_map(|inner| &inner.region);
    loops.any(|looped| looped.has(|op| matches!(op, Op::Gather { .. })))
}

//! The passes that suit a shader, and the launches that one program needs.

use std::vec::Vec;

use super::self_test::Habits;
use super::wgsl::{Half, Printer, Weights};
use crate::fuse::reduce::Fold;
use crate::ir::{Op, Program, Statement};

/// The instructions that a GPU's driver compiles in some seconds, and that a software one does.
const MOST_COMPILED: [usize; 2] = [120_000, 6_000];
/// Loops are unrolled only if an operation has at most so many instructions on average.
const MOST_UNROLLED_WEIGHT: usize = 10;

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
    let printer = |(program, half)| {
        Printer::new(optimized(program, habits), habits.methods, half, habits.cuts_loops)
    };
    high_words.into_iter().chain([(program.clone(), Half::Low)]).map(printer).collect()
}

fn optimized(mut program: Program, Habits { methods, is_cpu, .. }: Habits) -> Program {
    program.stop_after_failure();
    program.outline_rare_paths();
    program.flatten_short_arms();
    program.hoist_invariants();
    let (weights, body) = (Weights::new(methods, &program.functions), &program.main.body);
    let weight = weights.own(&body.statements);
    if weight > MOST_COMPILED[usize::from(is_cpu)] {
        program.outline_runs(&|run| {
            weights
                .interpreted(&weights.load(run))
                .is_some_and(|interpreter| weights.own(run) > 2 * interpreter)
        });
    } else if !is_cpu && weight <= MOST_UNROLLED_WEIGHT * body.walk().count() {
        program.unroll(None);
    }
    program.simplify();
    program
        .verify()
        .unwrap_or_else(|fault| panic!("a pass has broken a program: {fault}\n{program}"));
    program
}

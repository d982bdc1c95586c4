//! Moving what every iteration computes alike to before its loop.

use std::vec::Vec;

use rustc_hash::FxHashSet;

use crate::ir::{Op, Program, Region, Statement, Value};

impl Program {
    pub fn hoist_invariants(&mut self) {
        hoist(&mut self.main.body);
    }
}

fn hoist(region: &mut Region) {
    for mut statement in core::mem::take(&mut region.statements) {
        if let Some(nested) = &mut statement.region {
            hoist(nested);
            if matches!(statement.op, Op::Loop { .. }) {
                region.statements.extend(take_invariants(nested));
            }
        }
        region.statements.push(statement);
    }
}

/// What stands in an arm stays there, since few iterations may need it.
fn take_invariants(body: &mut Region) -> Vec<Statement> {
    let mut varying: FxHashSet<Value> = body.parameters.iter().copied().collect();
    let is_invariant = |Statement { op, inputs, results, .. }: &mut Statement| {
        let stays = !matches!(op, Op::Arithmetic(_)) || inputs.iter().any(|v| varying.contains(v));
        if stays {
            varying.extend(results.iter().filter(|result| result.local().is_some()));
        }
        !stays
    };
    body.statements.extract_if(.., is_invariant).collect()
}

//! Having a failed element leave its loops, which its meaningless numbers might keep going for ever.

use crate::ir::{Op, Output, Program, Region, Statement, Values};

/// A loop that is sure to end this soon needs no test.
const SHORT: u32 = 1 << 12;

impl Program {
    /// For a driver whose threads run on after a failure, and whose spare threads repeat the last element.
    pub fn stop_after_failure(&mut self) {
        // In a reduction, a spare thread may load that element after it has been stored.
        let stores = self.outputs.iter().any(|output| matches!(output, Output::Store { .. }));
        stop(&mut self.main.body, self.reduction.is_some() && stores);
    }
}

/// Takes and returns whether an element may have failed so far.
fn stop(region: &mut Region, mut may_have_failed: bool) -> bool {
    for statement in &mut region.statements {
        may_have_failed |= matches!(statement.op, Op::Fail(_));
        let Some(nested) = &mut statement.region else { continue };
        if let Op::Loop { .. } = statement.op {
            may_have_failed |= nested.has(|op| matches!(op, Op::Fail(_)));
        }
        may_have_failed = stop(nested, may_have_failed);
        if may_have_failed && matches!(statement.op, Op::Loop { bound } if !is_short(bound)) {
            let (inputs, results) = (Values::new(), Values::new());
            let leave = Statement { op: Op::LeaveIfFailed, inputs, results, region: None };
            nested.statements.insert(0, leave);
        }
    }
    may_have_failed
}

fn is_short(bound: Option<u32>) -> bool {
    bound.is_some_and(|bound| bound <= SHORT)
}

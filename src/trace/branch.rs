//! An arm in a recording.

use super::recording::{Recording, edit};
use super::variables::rewrite;
use super::{Source, Symbol, Tracer};
use crate::ir::{self, Op, Values};
use crate::number::{LaneMask, Likelihood, Mask, Value};

type Truth = LaneMask<Tracer>;

pub struct Branch {
    mask: Truth,
    likelihood: Likelihood,
    /// `None` if the mask is a literal.
    scope: Option<u64>,
}

impl Branch {
    pub fn open(mask: Truth, likelihood: Likelihood) -> (Option<Truth>, Self) {
        let runs = mask.0.literal() != Some(false);
        let scope = mask.0.literal().map_or_else(|| edit(|all| Some(all.open_scope())), |_| None);
        (runs.then_some(Truth::TRUE), Self { mask, likelihood, scope })
    }

    pub fn close(self, reached: Truth) -> Truth {
        let Some(scope) = self.scope else { return reached };
        let merged = edit(|recording| self.merge(recording, scope, reached.0.source()));
        match (reached.0, merged) {
            (Symbol::Local { .. }, Some(merged)) => LaneMask(Symbol::new(merged)),
            _ => self.mask & reached,
        }
    }

    /// Records the `If`, and returns the lanes that reach its end.
    fn merge(&self, recording: &mut Recording, scope: u64, reached: Source) -> Option<Source> {
        let reached = recording.current(reached)?;
        let (mut arm, changes, exports) = recording.close_scope(scope)?;
        let mut inputs = Values::from_elem(recording.current(self.mask.0.source())?, 1);
        for change in &changes {
            arm.results.push(recording.versions[change.latest].value);
            inputs.push(recording.current(change.before)?);
        }
        for value in
            exports.iter().map(|&version| recording.versions[version].value).chain([reached])
        {
            arm.results.push(value);
            inputs.push(ir::Value::Literal(value.ty(), 0));
        }
        let op = Op::If { is_rare: self.likelihood == Likelihood::Rare };
        let mut results = recording.frame.builder.push_nested(op, &inputs, arm).into_iter();
        for change in changes {
            recording.hand_on(change, results.next()?);
        }
        for version in exports {
            recording.versions[version] = recording.scoped(results.next()?);
        }
        Some(recording.scoped(results.next()?))
    }
}

#[inline(never)]
pub fn export<V: Value<Tracer>>(mut value: V) -> V {
    rewrite(&mut value, |_, number| {
        let export = |recording: &mut Recording| {
            let (position, version) = recording.new_version(recording.current(number)?);
            recording.innermost().exports.push(position);
            Some(version)
        };
        // A literal is usable anywhere, and may be needed as a plain number.
        number.value.local().and_then(|_| edit(export)).unwrap_or(number)
    });
    value
}

//! What a launch says of its lowest failing element, and the error that this stands for.

use super::{Op, Program, Type};
use crate::batch::Error;
use crate::batch::message::Details;

/// The first failure of one element.
pub struct Report {
    pub element: usize,
    /// The position of the `Fault`.
    pub node: usize,
    /// The values of its details. Bits beyond a value's own size mean nothing.
    pub values: [u64; Details::MOST],
}

impl Program {
    /// Returns the error that the CPU gives for the same failure.
    pub fn error(&self, report: &Report) -> Error {
        let Op::Fault(site) = self.nodes[report.node].op else {
            unreachable!("a kernel reports only its faults")
        };
        let mut details = Details::NONE;
        for (number, (argument, value)) in self.details(report.node).into_iter().enumerate() {
            let (ty, raw) = (self.nodes[value].ty, report.values.get(number).map_or(0, |&raw| raw));
            let bits = match ty {
                Type::Truth => Some(raw & 1),
                _ => Op::Reinterpret.apply(ty, ty, [raw, 0, 0]),
            };
            details.push(argument, ty.as_detail(), bits.expect("that is arithmetic"));
        }
        site.at(report.element, details)
    }
}

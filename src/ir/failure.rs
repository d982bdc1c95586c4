//! What a launch says of its lowest failing element, and the error that this stands for.

use core::hash::{Hash, Hasher};
use std::vec::Vec;

use super::{Arithmetic, Type};
use crate::batch::Error;
use crate::batch::message::Details;

/// A place where plain code would panic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The error with no element and no details.
    pub site: &'static Error,
    /// For each detail, the argument of the message that it belongs to, and its type.
    pub details: Vec<(u8, Type)>,
}

impl Hash for Failure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.details.hash(state);
    }
}

/// The first failure of one element.
#[derive(Clone, Copy)]
pub struct Report {
    pub element: usize,
    /// Its position among the program's failures.
    pub failure: usize,
    /// The values of its details. Bits beyond a value's own size mean nothing.
    pub details: [u64; Details::MOST],
}

impl Failure {
    /// Returns the error that the CPU gives for the same failure.
    pub fn error(&self, report: &Report) -> Error {
        let mut details = Details::NONE;
        for (number, &(argument, ty)) in self.details.iter().enumerate() {
            let raw = report.details.get(number).map_or(0, |&raw| raw);
            let bits = match ty {
                Type::Truth => raw & 1,
                _ => Arithmetic::Reinterpret.apply(ty, ty, [raw, 0, 0]),
            };
            details.push(argument, ty.as_detail(), bits);
        }
        self.site.at(report.element, details)
    }
}

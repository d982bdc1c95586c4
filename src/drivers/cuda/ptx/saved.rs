//! Keeping a walk's values in local memory while a slow path runs.
//!
//! Left to itself, the assembler finds the registers for a hungry function by spilling the caller's values
//! wherever they are written, which is in the walk's innermost loop.

use core::cmp::Reverse;
use std::vec::Vec;

use super::access::Direction;
use super::listing::{Listing, Register, emit};
use crate::ir::{Input, Op, Program, Statement, Type, Value};

/// The guards that make a call, each with the values to save, the widest first.
pub struct Saved<'a>(Vec<(&'a Statement, Vec<Value>)>);

fn bytes(ty: Type) -> usize {
    ty.size().max(4)
}

impl<'a> Saved<'a> {
    pub fn declare(listing: &mut Listing, program: &'a Program) -> Self {
        let mut guards = if program.walks() { program.live_across_guards() } else { Vec::new() };
        let calls = |guard: &Statement| {
            guard.region.iter().any(|arm| arm.has(|op| matches!(op, Op::Call(_))))
        };
        guards.retain(|(guard, _)| calls(guard));
        // Masks have registers of their own, and arguments need none.
        let is_argument = |value| {
            let mut parameters = program.parameters();
            parameters.any(|(input, own)| {
                own == value && matches!(input, Input::Uniform(_) | Input::Len(_))
            })
        };
        for (_, values) in &mut guards {
            values.retain(|&value| value.ty() != Type::Truth && !is_argument(value));
            values.sort_by_key(|value| (Reverse(bytes(value.ty())), value.local()));
        }
        let sizes = guards
            .iter()
            .map(|(_, values)| values.iter().map(|value| bytes(value.ty())).sum::<usize>());
        if let Some(size @ 1..) = sizes.max() {
            emit!(listing, ".local .align 8 .b8 saved[{size}]");
        }
        Self(guards)
    }

    /// Lists the values to save around an arm. Most have none.
    pub fn around(&self, arm: &Statement) -> &[Value] {
        let own = self.0.iter().find(|(guard, _)| core::ptr::eq(*guard, arm));
        own.map_or(&[], |(_, values)| values)
    }
}

impl Listing {
    /// Stores the registers of those values, or loads them again.
    pub fn transfer_saved(&mut self, direction: Direction, registers: &[Register]) {
        let mut offset = 0;
        for &register in registers {
            let at = format_args!("[saved+{offset}]");
            match direction {
                Direction::Store => self.store("local", at, register),
                Direction::Load => self.load_stored("local", register, at),
            }
            offset += bytes(register.ty);
        }
    }
}

//! The instructions of a function's statements.

use std::vec::Vec;

use smallvec::SmallVec;

use super::access::{Accessor, Direction};
use super::arguments::Arguments;
use super::array::Array;
use super::call;
use super::coalesced::Coalesced;
use super::fault::Fault;
use super::listing::{Guard, Listing, Register, compute, emit};
use super::saved::Saved;
use super::staging::Stage;
use super::window;
use crate::ir::{
    Arithmetic, Function, Input, Op, Program, Region, Statement, Subgroup, Type, Value,
};
use crate::number::operation::Unary;

type RegisterList = SmallVec<[Register; 3]>;

/// What all the elements of a kernel share.
pub struct Context<'a> {
    pub program: &'a Program,
    pub arguments: &'a Arguments,
    pub accessors: Vec<Accessor<'a>>,
    pub arrays: Vec<Array>,
    pub coalesced: &'a Coalesced,
    pub saved: Saved<'a>,
}

/// The register of each local.
pub struct Registers {
    own: Vec<Option<Register>>,
    /// For a float that is another with its sign changed: the instruction that does that, and the other.
    signs: Vec<Option<(&'static str, Register)>>,
}

impl Registers {
    pub fn new(function: &Function) -> Self {
        let locals = function.locals as usize;
        Self { own: std::vec![None; locals], signs: std::vec![None; locals] }
    }

    pub fn get(&self, listing: &mut Listing, value: Value) -> Register {
        match value {
            Value::Literal(ty, bits) => listing.literal(ty, bits),
            Value::Local(_, number) => self.own[number as usize].expect("it has been defined"),
        }
    }

    pub fn all(&self, listing: &mut Listing, values: &[Value]) -> RegisterList {
        values.iter().map(|&value| self.get(listing, value)).collect()
    }

    fn set(&mut self, value: Value, register: Register) {
        value.local().into_iter().for_each(|local| self.own[local] = Some(register));
    }

    /// Gives each value a new register.
    pub fn define(&mut self, listing: &mut Listing, values: &[Value]) -> RegisterList {
        let registers: RegisterList =
            values.iter().map(|value| listing.register(value.ty())).collect();
        values.iter().zip(&registers).for_each(|(&value, &register)| self.set(value, register));
        registers
    }
}

/// One of a thread's elements.
pub struct Task {
    /// Its index, or the last one if it lies past the end: spare threads keep in step with the warp.
    pub index: Register,
    pub exists: Register,
    stage: Stage,
    pub registers: Registers,
}

impl Task {
    /// Gives the parameters of the main function their registers, and all but the loads their values.
    pub fn new(
        listing: &mut Listing,
        context: &Context<'_>,
        stage: Stage,
        [index, exists]: [Register; 2],
    ) -> Self {
        let mut registers = Registers::new(&context.program.main);
        for (input, parameter) in context.program.parameters() {
            let register = match input {
                Input::Uniform(n) => {
                    listing.argument(parameter.ty(), context.arguments.uniforms + n)
                }
                Input::Len(binding) => context.accessors[binding as usize].len(),
                Input::Load { .. } | Input::Index => listing.register(parameter.ty()),
            };
            if input == Input::Index {
                listing.convert(register, index);
            }
            registers.set(parameter, register);
        }
        Self { index, exists, stage, registers }
    }

    /// Prints all that lies between its loads and its stores.
    pub fn emit(&mut self, listing: &mut Listing, context: &Context<'_>) {
        let Self { index, exists, stage, .. } = *self;
        let fault = Fault::new(listing, context.program, exists);
        let mut effects = Effects { context, stage, exists, fault, puts: Vec::new() };
        Printer { listing, registers: &mut self.registers, effects: Some(&mut effects) }
            .region(&context.program.main.body, None);
        context.coalesced.flush(listing, &stage, &context.accessors, &effects.puts);
        if let Some(fault) = effects.fault {
            fault.report(listing, context.program, context.arguments.failure, index);
        }
    }
}

/// What the statements of a main function reach beyond their registers.
pub struct Effects<'a> {
    context: &'a Context<'a>,
    stage: Stage,
    exists: Register,
    fault: Option<Fault>,
    /// The binding and the index of each coalesced put so far.
    puts: Vec<(u32, Register)>,
}

/// The label of a loop, and the registers of its states.
type Loop<'a> = (usize, &'a [Register]);

pub struct Printer<'a, 'e> {
    pub listing: &'a mut Listing,
    pub registers: &'a mut Registers,
    pub effects: Option<&'a mut Effects<'e>>,
}

impl Printer<'_, '_> {
    pub fn region(&mut self, region: &Region, looped: Option<Loop<'_>>) {
        region.statements.iter().for_each(|statement| self.statement(statement, looped));
    }

    fn statement(&mut self, statement: &Statement, looped: Option<Loop<'_>>) {
        let inputs = self.inputs(statement);
        let results = self.registers.define(self.listing, &statement.results);
        match (statement.op, statement.region.as_deref(), looped) {
            (Op::Arithmetic(op), ..) => {
                self.listing.arithmetic(op, results[0], &inputs);
                let sign = match op {
                    Arithmetic::Unary(Unary::Neg) => Some("neg"),
                    Arithmetic::Unary(Unary::Abs) => Some("abs"),
                    _ => None,
                };
                if let Some(local) =
                    statement.results[0].local().filter(|_| results[0].ty.is_float())
                {
                    self.registers.signs[local] = sign.zip(Some(inputs[0]));
                }
            }
            (Op::Call(callee), ..) => call::emit_call(self.listing, callee, &inputs, &results),
            (Op::If { .. }, Some(arm), _) => {
                let label = self.listing.new_label();
                self.listing.copy_all(Guard(None), &results, &inputs[1..]);
                emit!(self.listing, "@!{} bra end_if_{label}", inputs[0]);
                let saved = self.effects.as_ref().map(|own| own.context.saved.around(statement));
                let saved = self.registers.all(self.listing, saved.unwrap_or_default());
                self.listing.transfer_saved(Direction::Store, &saved);
                self.region(arm, None);
                self.listing.transfer_saved(Direction::Load, &saved);
                let taken = self.registers.all(self.listing, &arm.results);
                self.listing.copy_all(Guard(None), &results, &taken);
                self.listing.label("end_if", label);
            }
            (Op::Loop { .. }, Some(body), _) => {
                let label = self.listing.new_label();
                self.listing.copy_all(Guard(None), &results, &inputs);
                for (&parameter, &state) in body.parameters.iter().zip(&results) {
                    self.registers.set(parameter, state);
                }
                self.listing.loop_head("loop", label);
                self.region(body, Some((label, &results)));
                let next = self.registers.all(self.listing, &body.results);
                self.listing.copy_all(Guard(None), &results, &next);
                emit!(self.listing, "bra loop_{label}");
                self.listing.label("end_loop", label);
            }
            (Op::While, _, Some((label, states))) => {
                let leaves = compute!(self.listing, Type::Truth, "not.pred", "{}", inputs[0]);
                self.listing.copy_all(Guard(Some(leaves)), states, &inputs[1..]);
                emit!(self.listing, "@{leaves} bra end_loop_{label}");
            }
            _ => {
                let effects =
                    self.effects.as_deref_mut().expect("only a main function has effects");
                effects.emit(self.listing, statement, (&inputs, &results), looped);
            }
        }
    }

    /// Arithmetic can change an input's sign for free, though not exactly that of a NaN.
    fn inputs(&mut self, statement: &Statement) -> RegisterList {
        use Arithmetic::{Binary, Compare, Fused};
        let folds_signs = matches!(statement.op, Op::Arithmetic(Binary(_) | Fused | Compare(_)));
        let input =
            |&value: &Value| match value.local().and_then(|local| self.registers.signs[local]) {
                Some((name, other)) if folds_signs => {
                    let ty = other.computed();
                    compute!(self.listing, *ty, "{name}.{ty}", "{other}")
                }
                _ => self.registers.get(self.listing, value),
            };
        statement.inputs.iter().map(input).collect()
    }
}

impl Effects<'_> {
    fn emit(
        &mut self,
        listing: &mut Listing,
        statement: &Statement,
        (inputs, results): (&[Register], &[Register]),
        looped: Option<Loop<'_>>,
    ) {
        let Context { program, accessors, arrays, .. } = self.context;
        match (statement.op, &mut self.fault, looped) {
            (Op::Gather { binding, checked }, ..) => {
                let table = &accessors[binding as usize];
                let used = statement.results.iter().zip(results);
                let components: Vec<_> =
                    used.map(|(value, &out)| value.local().and(Some(out))).collect();
                let exists = checked.then(|| {
                    components.iter().flatten().for_each(|&out| listing.set(out, 0));
                    compute!(listing, Type::Truth, "setp.lt.u64", "{}, {}", inputs[0], table.len())
                });
                table.load(listing, inputs[0], Guard(exists), &components);
            }
            (Op::Put { binding, fold: None }, ..) => self.put(listing, binding, inputs),
            (Op::Put { binding, fold: Some(fold) }, ..) => {
                let table = &accessors[binding as usize];
                let changes = |(value, &term): (&Value, &Register)| {
                    (value.literal() != Some(value.ty().identity(fold))).then_some(term)
                };
                let terms: Vec<_> =
                    statement.inputs.iter().zip(inputs).skip(2).map(changes).collect();
                let guard = self.may_write(listing, table, inputs);
                table.combine(listing, fold, inputs[1], guard, &terms);
            }
            (Op::Read { array, number }, ..) => {
                arrays[array as usize].read(listing, number, inputs[0], results[0]);
            }
            (Op::Write { array, number }, ..) => {
                arrays[array as usize].write(listing, number, inputs[0], inputs[1]);
            }
            (Op::Fail(failure), Some(fault), _) => {
                fault.check(listing, program, failure, &statement.inputs, inputs);
            }
            (Op::LeaveIfFailed, Some(fault), Some((label, _))) => fault.leave(listing, label),
            (Op::Subgroup(Subgroup::AnyFailed), Some(fault), _) => {
                fault.any_in_warp(listing, results[0])
            }
            (Op::Subgroup(op), ..) => window::emit(listing, &self.stage, op, inputs, results),
            _ => unreachable!("`{statement}` has not been verified"),
        }
    }

    fn put(&mut self, listing: &mut Listing, binding: u32, inputs: &[Register]) {
        let (table, index) = (&self.context.accessors[binding as usize], inputs[1]);
        let components: Vec<_> = inputs[2..].iter().copied().map(Some).collect();
        if let Some(buffer) = self.context.coalesced.buffer(binding) {
            let earlier = self.puts.iter().filter(|&&(into, _)| into == binding).count();
            self.puts.push((binding, index));
            return buffer.keep(listing, &self.stage, table, earlier, &components);
        }
        let guard = self.may_write(listing, table, inputs);
        table.transfer(listing, Direction::Store, index, guard, &components);
    }

    /// Tests the mask and the index of a put.
    fn may_write(&self, listing: &mut Listing, table: &Accessor<'_>, inputs: &[Register]) -> Guard {
        let (mask, index) = (inputs[0], inputs[1]);
        let wants = compute!(listing, Type::Truth, "and.pred", "{mask}, {}", self.exists);
        Guard(Some(compute!(
            listing,
            Type::Truth,
            "setp.lt.and.u64",
            "{index}, {}, {wants}",
            table.len()
        )))
    }
}

impl Listing {
    /// Copies all at once, as a source may be another's target.
    fn copy_all(&mut self, guard: Guard, targets: &[Register], sources: &[Register]) {
        let changed = targets.iter().zip(sources).filter(|(target, source)| target != source);
        let set_aside = |(&target, &source): (&Register, &Register)| {
            let raw = source.raw();
            match targets.contains(&source) {
                true => (target, compute!(self, source.ty, "mov.{raw}", "{source}")),
                false => (target, source),
            }
        };
        for (target, source) in changed.map(set_aside).collect::<Vec<_>>() {
            emit!(self, "{guard}mov.{} {target}, {source}", target.raw());
        }
    }
}

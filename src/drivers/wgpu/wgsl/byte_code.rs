//! Functions as byte code, which the shader interprets.
//!
//! Drivers inline every call, and take minutes over a long function of emulated operations. An
//! interpreter has each kind of operation once.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use rustc_hash::FxHashMap;

use super::Methods;
use super::arithmetic::{name, packed, unpacked};
use super::text::{Text, emit};
use crate::ir::{Arithmetic, Function, Op, Region, Statement, Type, Value};

/// An operation, with the type of its first input and of its result.
pub type Operation = (Arithmetic, Type, Type);

/// The opcode below the register that is set, and three operands.
pub type Instruction = [u32; 4];

// The opcodes. Each operation has one after these.
/// Sets a register to the first two operands.
const LITERAL: u32 = 0;
const COPY: u32 = 1;
/// Goes to the second operand if the first's register is the third.
const JUMP_IF: u32 = 2;
/// Goes to the second operand, and sets a register to where it came from.
const CALL: u32 = 3;
const RETURN: u32 = 4;
const FIRST_OPERATION: u32 = 5;
const OPCODE_BITS: u32 = 10;
/// The register for what nothing reads.
const UNUSED: u32 = 0;
/// The address at which the interpreter stops.
const END: u32 = u32::MAX;

/// Where a function lies. None calls itself, so each has fixed registers, above those of its callees.
#[derive(Clone)]
struct Frame {
    entry: u32,
    return_address: u32,
    parameters: Vec<u32>,
    results: Vec<u32>,
    end: u32,
    /// Its own, and those of its callees.
    opcodes: BTreeSet<u32>,
}

/// The byte code of a program's functions.
#[derive(Default)]
pub struct ByteCode {
    pub instructions: Vec<Instruction>,
    operations: Vec<Operation>,
    frames: FxHashMap<u32, Frame>,
}

impl ByteCode {
    /// Assembles a function and those that it calls, unless they are there.
    pub fn add(&mut self, functions: &[Function], number: u32) {
        if self.frames.contains_key(&number) {
            return;
        }
        let (body, mut end, mut opcodes) =
            (&functions[number as usize].body, UNUSED + 1, BTreeSet::new());
        for statement in body.walk() {
            if let Op::Call(callee) = statement.op {
                self.add(functions, callee);
                end = end.max(self.frames[&callee].end);
                opcodes.extend(&self.frames[&callee].opcodes);
            }
        }
        let entry = self.instructions.len() as u32;
        let mut own = Assembler {
            code: self,
            registers: FxHashMap::default(),
            free: Vec::new(),
            end,
            opcodes,
        };
        let (return_address, parameters) = (own.allocate(), own.define(&body.parameters));
        let results: Vec<_> = body.results.iter().map(|_| own.allocate()).collect();
        own.region(body, &results, &mut Exits::default());
        own.push(RETURN, UNUSED, [return_address, 0, 0]);
        let Assembler { end, opcodes, .. } = own;
        self.frames
            .insert(number, Frame { entry, return_address, parameters, results, end, opcodes });
    }

    /// Prints the statements that run a function, and returns its results.
    pub fn interpret(
        &self,
        text: &mut Text,
        methods: Methods,
        number: u32,
        body: &Region,
    ) -> Vec<String> {
        let Frame { entry, return_address, parameters, results, end, opcodes } =
            &self.frames[&number];
        emit!(text, "var registers: array<vec2<u32>, {end}>;");
        emit!(text, "registers[{return_address}] = vec2({END}u);");
        for (register, &parameter) in parameters.iter().zip(&body.parameters) {
            emit!(text, "registers[{register}] = {};", packed(parameter.ty(), &name(parameter)));
        }
        emit!(text, "var address = {entry}u;");
        emit!(text, "while address != {END}u {{");
        emit!(text, "let code = constants[address];");
        emit!(text, "let opcode = code.x % {}u;", 1 << OPCODE_BITS);
        emit!(text, "let a = registers[select(code.y, 0u, opcode == {LITERAL}u)];");
        emit!(text, "let b = registers[select(code.z, 0u, opcode < {FIRST_OPERATION}u)];");
        emit!(text, "let c = registers[code.w];");
        emit!(text, "var result = a;");
        emit!(text, "address++;");
        emit!(text, "switch opcode {{");
        emit!(text, "case {LITERAL}u: {{ result = code.yz; }}");
        emit!(text, "case {JUMP_IF}u: {{ address = select(address, code.z, a.x == code.w); }}");
        emit!(text, "case {CALL}u: {{ result.x = address; address = code.z; }}");
        emit!(text, "case {RETURN}u: {{ address = a.x; }}");
        for opcode in opcodes {
            let (op, from, to) = self.operations[(opcode - FIRST_OPERATION) as usize];
            let others = if op == Arithmetic::Select { to } else { from };
            let [a, b, c] =
                [(from, "a"), (others, "b"), (others, "c")].map(|(ty, words)| unpacked(ty, words));
            let value = methods.expression(op, from, to, [&a, &b, &c]);
            emit!(text, "case {opcode}u: {{ result = {}; }}", packed(to, &format!("({value})")));
        }
        emit!(text, "default: {{}}");
        emit!(text, "}}");
        emit!(text, "registers[code.x >> {OPCODE_BITS}u] = result;");
        emit!(text, "}}");
        let results = results.iter().zip(&body.results);
        results
            .map(|(register, result)| unpacked(result.ty(), &format!("registers[{register}]")))
            .collect()
    }
}

/// The registers of a loop's results, and the jumps that leave it.
#[derive(Default)]
struct Exits {
    results: Vec<u32>,
    jumps: Vec<usize>,
}

struct Assembler<'a> {
    code: &'a mut ByteCode,
    registers: FxHashMap<Value, u32>,
    free: Vec<u32>,
    end: u32,
    opcodes: BTreeSet<u32>,
}

impl Assembler<'_> {
    fn allocate(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.end += 1;
            self.end - 1
        })
    }

    fn define(&mut self, values: &[Value]) -> Vec<u32> {
        let define = |&value: &Value| {
            let register = value.local().map_or(UNUSED, |_| self.allocate());
            self.registers.extend(value.local().map(|_| (value, register)));
            register
        };
        values.iter().map(define).collect()
    }

    /// Returns its position.
    fn push(&mut self, opcode: u32, target: u32, [a, b, c]: [u32; 3]) -> usize {
        self.code.instructions.push([opcode | target << OPCODE_BITS, a, b, c]);
        self.code.instructions.len() - 1
    }

    /// Has an earlier jump go to the next instruction.
    fn land(&mut self, jump: usize) {
        self.code.instructions[jump][2] = self.code.instructions.len() as u32;
    }

    fn jump(&mut self, to: usize) -> usize {
        self.push(CALL, UNUSED, [UNUSED, to as u32, 0])
    }

    fn set(&mut self, targets: &[u32], values: &[Value]) {
        for (&target, &value) in targets.iter().zip(values) {
            match value {
                Value::Literal(_, bits) => {
                    self.push(LITERAL, target, [bits as u32, (bits >> 32) as u32, 0])
                }
                local => self.push(COPY, target, [self.registers[&local], 0, 0]),
            };
        }
    }

    /// Returns the registers of up to three inputs. Those of literals last until the next is allocated.
    fn operands(&mut self, inputs: &[Value]) -> [u32; 3] {
        let (mut operands, mut temporary) = ([UNUSED; 3], Vec::new());
        for (operand, input) in operands.iter_mut().zip(inputs) {
            *operand = self.registers.get(input).copied().unwrap_or_else(|| {
                let register = *temporary.push_mut(self.allocate());
                self.set(&[register], &[*input]);
                register
            });
        }
        self.free.extend(temporary);
        operands
    }

    /// Leaves the region's results in `targets`. Each of its own values gives up its register after its last use.
    fn region(&mut self, region: &Region, targets: &[u32], exits: &mut Exits) {
        let mut last_uses = FxHashMap::default();
        for (position, statement) in region.statements.iter().enumerate() {
            let nested = statement.region.iter().flat_map(|nested| nested.free_values());
            for value in statement.inputs.iter().copied().chain(nested) {
                last_uses.entry(value).and_modify(|last| *last = position);
            }
            last_uses.extend(statement.results.iter().map(|&result| (result, position)));
        }
        for &result in &region.results {
            last_uses.entry(result).and_modify(|last| *last = region.statements.len());
        }
        let mut ending = std::vec![Vec::new(); region.statements.len() + 1];
        let own = region.statements.iter().flat_map(|statement| &statement.results);
        own.for_each(|value| ending[last_uses[value]].push(value));
        for (position, ending) in ending.into_iter().enumerate() {
            match region.statements.get(position) {
                Some(statement) => self.statement(statement, exits),
                None => self.set(targets, &region.results),
            }
            self.free.extend(ending.into_iter().filter_map(|value| self.registers.remove(value)));
        }
    }

    fn statement(
        &mut self,
        Statement { op, inputs, results, region }: &Statement,
        exits: &mut Exits,
    ) {
        let targets = self.define(results);
        match (*op, region) {
            (Op::Arithmetic(op), _) => {
                let (operation, known) =
                    ((op, inputs[0].ty(), results[0].ty()), &mut self.code.operations);
                let position =
                    known.iter().position(|&known| known == operation).unwrap_or_else(|| {
                        known.push(operation);
                        known.len() - 1
                    });
                let (opcode, operands) = (FIRST_OPERATION + position as u32, self.operands(inputs));
                self.opcodes.insert(opcode);
                self.push(opcode, targets[0], operands);
            }
            (Op::Call(callee), _) => {
                let Frame { entry, return_address, parameters, results, .. } =
                    self.code.frames[&callee].clone();
                self.set(&parameters, inputs);
                self.push(CALL, return_address, [UNUSED, entry, 0]);
                for (target, result) in targets.into_iter().zip(results) {
                    self.push(COPY, target, [result, 0, 0]);
                }
            }
            (Op::If { .. }, Some(arm)) => {
                self.set(&targets, &inputs[1..]);
                let [mask, ..] = self.operands(&inputs[..1]);
                let skip = self.push(JUMP_IF, UNUSED, [mask, 0, 0]);
                self.region(arm, &targets, &mut Exits::default());
                self.land(skip);
            }
            (Op::Loop { .. }, Some(body)) => self.repeat(body, inputs, targets),
            (Op::While, _) => {
                let [mask, ..] = self.operands(&inputs[..1]);
                let stay = self.push(JUMP_IF, UNUSED, [mask, 0, 1]);
                self.set(&exits.results, &inputs[1..]);
                exits.jumps.push(self.jump(0));
                self.land(stay);
            }
            _ => unreachable!("a function only computes"),
        }
    }

    fn repeat(&mut self, body: &Region, first: &[Value], results: Vec<u32>) {
        // The next values may be the parameters in another order, so they wait apart.
        let (parameters, next): (_, Vec<_>) =
            (self.define(&body.parameters), first.iter().map(|_| self.allocate()).collect());
        let mut exits = Exits { results, jumps: Vec::new() };
        self.set(&next, first);
        let head = self.code.instructions.len();
        for (&parameter, &next) in parameters.iter().zip(&next) {
            self.push(COPY, parameter, [next, 0, 0]);
        }
        self.region(body, &next, &mut exits);
        self.jump(head);
        exits.jumps.into_iter().for_each(|jump| self.land(jump));
        self.free.extend(parameters.into_iter().chain(next));
    }
}

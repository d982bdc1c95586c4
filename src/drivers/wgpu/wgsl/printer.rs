//! A whole shader: its buffers, its functions and its entry point.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::access::{Accessor, Half};
use super::arguments::{self, COUNT, ZERO};
use super::arithmetic::{name, type_name};
use super::arrays::Arrays;
use super::byte_code::{ByteCode, Instruction};
use super::element::{self, declare_results};
use super::slots::{self, Access, Assignment};
use super::staging::Staging;
use super::statements::Context;
use super::text::{Text, emit, list};
use super::{Methods, Weights, failure, library, reduction};
use crate::fuse::reduce::{ACCUMULATORS, TILE};
use crate::ir::{Op, Program, Region};

/// The most that WebGPU promises.
const MOST_THREADS: usize = 256;
/// A program with more statements waits for arithmetic, not memory.
const LIGHT_SIZE: usize = 256;

/// A program that is ready to be printed, for any assignment of its bindings to slots.
///
/// The shader's bindings are the arguments, the slots, and then those that it has of the records, the constants
/// and the scratch memory.
pub struct Printer {
    pub program: Program,
    /// That of each binding, and of the totals.
    pub accesses: Vec<Option<Access>>,
    pub threads: usize,
    pub has_records: bool,
    staging: Staging,
    methods: Methods,
    half: Half,
    checks_loops: bool,
    /// The functions that compiled code calls, and whether each is interpreted.
    called: BTreeMap<u32, bool>,
    byte_code: ByteCode,
    arrays: Arrays,
}

impl Printer {
    /// `budget` is for the slow paths of guards. With `checks_loops`, the shader reports if the driver has cut one short.
    pub fn new(
        program: Program,
        methods: Methods,
        half: Half,
        budget: usize,
        checks_loops: bool,
    ) -> Self {
        let called = Weights::new(methods, &program.functions).plan(&program, budget);
        let (interpreted, mut byte_code) =
            (called.iter().filter(|(_, is_interpreted)| **is_interpreted), ByteCode::default());
        interpreted.for_each(|(&number, _)| byte_code.add(&program.functions, number));
        let arrays = Arrays::new(&program, &mut byte_code.instructions);
        // Arithmetic wants many threads on a reduction's tile.
        let has_loop =
            program.main.body.usual_path().any(|inner| matches!(inner.op, Op::Loop { .. }));
        let is_light = !has_loop && program.size() <= LIGHT_SIZE;
        let (staging, most) = (
            Staging::new(&program),
            if program.reduction.is_some() && is_light { ACCUMULATORS } else { MOST_THREADS },
        );
        let threads = most.min(staging.most_threads());
        let (accesses, has_records) = (Access::all(&program), program.can_fail() || checks_loops);
        Self {
            program,
            accesses,
            threads,
            has_records,
            staging,
            methods,
            half,
            checks_loops,
            called,
            byte_code,
            arrays,
        }
    }

    pub fn elements_per_block(&self) -> usize {
        self.program.reduction.map_or(self.threads, |_| TILE)
    }

    pub fn shared_bytes(&self) -> usize {
        self.program.reduction.map_or(self.staging.bytes(self.threads), |_| 8 * self.threads)
    }

    /// Returns the bytes of scratch memory that each workgroup needs.
    pub fn scratch_bytes(&self) -> usize {
        4 * self.arrays.scratch_words * self.threads
    }

    /// Returns the byte code and the constant arrays.
    pub fn constants(&self) -> &[Instruction] {
        &self.byte_code.instructions
    }

    /// Returns the shader, and for each of its storage buffers whether it is written.
    pub fn print(&self, assignment: &Assignment) -> (String, Vec<bool>) {
        let Self { program, methods, half, threads, staging, arrays, .. } = self;
        let (slots, text) = (slots::merged(&self.accesses, assignment), &mut Text::default());
        let are_written = self.declare_buffers(text, &slots);
        let accessor = |(number, (binding, slot)): (usize, (_, &Option<u8>))| {
            slot.map(|slot| Accessor { binding, number, slot, access: slots[usize::from(slot)] })
        };
        let accessors = program.bindings.iter().zip(assignment).enumerate().map(accessor).collect();
        let context = Context {
            program,
            methods: *methods,
            half: *half,
            threads: *threads,
            elements_per_block: self.elements_per_block(),
            staging,
            accessors,
            arrays,
        };
        for (&number, &is_interpreted) in &self.called {
            self.function(text, &context, number, is_interpreted);
        }
        element::print(text, &context);

        program.reduction.iter().for_each(|_| reduction::declare(text, *threads));
        staging.declare(text, *threads);
        emit!(text, "@compute @workgroup_size({threads})");
        emit!(
            text,
            "fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {{"
        );
        emit!(text, "hidden_zero = {ZERO};");
        match program.reduction.zip(assignment[program.bindings.len()]) {
            Some((reduction, totals)) => reduction::tile(text, &context, reduction.fold, totals),
            None => {
                emit!(text, "let position = group.x * {threads}u + thread;");
                emit!(text, "if position < {COUNT} {{ element(position); }}");
                staging.flush(text, *threads, |binding| context.accessor(binding));
            }
        }
        if self.checks_loops {
            failure::report_if_cut_short(text);
        }
        emit!(text, "}}");
        (library::complete(core::mem::take(&mut text.lines)), are_written)
    }

    fn declare_buffers(&self, text: &mut Text, slots: &[Access]) -> Vec<bool> {
        let rows = arguments::rows(&self.program);
        emit!(text, "@group(0) @binding(0) var<uniform> arguments: array<vec4<u32>, {rows}>;");
        let mut buffers: Vec<_> =
            (0..).map(|number| format!("slot{number}")).zip(slots.iter().copied()).collect();
        if self.has_records {
            buffers
                .push(("records".into(), Access { is_written: true, width: 1, is_atomic: true }));
        }
        if !self.constants().is_empty() {
            buffers.push((
                "constants".into(),
                Access { is_written: false, width: 4, is_atomic: false },
            ));
        }
        if self.scratch_bytes() > 0 {
            buffers
                .push(("scratch".into(), Access { is_written: true, width: 1, is_atomic: false }));
        }
        for (binding, (name, Access { is_written, width, is_atomic })) in (1..).zip(&buffers) {
            let item = match width {
                _ if *is_atomic => "atomic<u32>".into(),
                1 => "u32".into(),
                _ => format!("vec{width}<u32>"),
            };
            let mode = if *is_written { "read_write" } else { "read" };
            emit!(
                text,
                "@group(0) @binding({binding}) var<storage, {mode}> {name}: array<{item}>;"
            );
        }
        buffers.iter().map(|(_, access)| access.is_written).collect()
    }

    fn function(&self, text: &mut Text, context: &Context<'_>, number: u32, is_interpreted: bool) {
        let body @ Region { parameters, results, .. } =
            &self.program.functions[number as usize].body;
        declare_results(text, &format!("Results{number}"), results.iter().copied());
        let parameters =
            parameters.iter().map(|&own| format!("{}: {}", name(own), type_name(own.ty())));
        emit!(text, "fn function{number}({}) -> Results{number} {{", list(parameters));
        let results = if is_interpreted {
            self.byte_code.interpret(text, self.methods, number, body)
        } else {
            context.region(text, body, &[]);
            results.iter().copied().map(name).collect()
        };
        emit!(text, "return Results{number}({});", list(results));
        emit!(text, "}}");
    }
}

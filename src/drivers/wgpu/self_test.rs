//! Learning how a GPU computes, and refusing one that cannot be made exact.
//!
//! Each operation starts with its fastest method, and takes the next until it gives the CPU's bits.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::api::Source;
use super::queue::{Dispatch, Queue};
use super::transfer::Download;
use super::wgsl::{Methods, library, packed, unpacked};
use crate::batch::float_mode::in_default_mode;
use crate::fuse::error::Error;
use crate::ir::{Arithmetic, Type};
use crate::number::operation::{Binary, Comparison, Unary};
use crate::random::Rng;

/// What becomes of floats that are too small to be normal: below about 1.2e-38 in `f32`.
///
/// Most GPUs flush them to zero in shaders. There is no default, since one choice is exact and the other fast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subnormals {
    /// Every result has the CPU's bits. On a GPU that flushes, arithmetic takes several times as long.
    Keep,
    /// An `f32` operation may take a subnormal input or result for zero. All else has the CPU's bits.
    MayFlush,
}

/// What the shaders of a device must allow for.
#[derive(Clone, Copy)]
pub struct Habits {
    pub methods: Methods,
    /// Whether its driver silently ends long loops.
    pub cuts_loops: bool,
    /// Whether it is software, whose compiler is slow.
    pub is_cpu: bool,
}

/// Operations in a row. The first takes the inputs, and each other the result so far and the last input.
struct Probe {
    name: &'static str,
    from: Type,
    steps: &'static [(Arithmetic, Type)],
}

const F32: Type = Type::of::<f32>();
const F64: Type = Type::of::<f64>();
const I32: Type = Type::of::<i32>();
const TYPES: [Type; 3] = [F32, F64, I32];
const ADD: Arithmetic = Arithmetic::Binary(Binary::Add);
const SUB: Arithmetic = Arithmetic::Binary(Binary::Sub);
const MUL: Arithmetic = Arithmetic::Binary(Binary::Mul);
const DIV: Arithmetic = Arithmetic::Binary(Binary::Div);
const SQRT: Arithmetic = Arithmetic::Unary(Unary::Sqrt);

const fn probe(name: &'static str, from: Type, steps: &'static [(Arithmetic, Type)]) -> Probe {
    Probe { name, from, steps }
}

const PROBES: [Probe; 20] = [
    probe("f32 addition", F32, &[(ADD, F32)]),
    probe("f32 subtraction", F32, &[(SUB, F32)]),
    probe("f32 multiplication", F32, &[(MUL, F32)]),
    probe("f32 fused multiply-add", F32, &[(Arithmetic::Fused, F32)]),
    probe("f32 division", F32, &[(DIV, F32)]),
    probe("f32 square root", F32, &[(SQRT, F32)]),
    probe("f64 addition", F64, &[(ADD, F64)]),
    probe("f64 multiplication", F64, &[(MUL, F64)]),
    probe("f64 fused multiply-add", F64, &[(Arithmetic::Fused, F64)]),
    probe("f64 division", F64, &[(DIV, F64)]),
    probe("f64 square root", F64, &[(SQRT, F64)]),
    probe("an f32 product and then a sum", F32, &[(MUL, F32), (ADD, F32)]),
    probe("an f32 sum and then a difference", F32, &[(ADD, F32), (SUB, F32)]),
    probe("an f64 product and then a sum", F64, &[(MUL, F64), (ADD, F64)]),
    probe("f32 comparison", F32, &[(Arithmetic::Compare(Comparison::Less), Type::Truth)]),
    probe("a cast from f32", F32, &[(Arithmetic::Convert, I32)]),
    probe("a cast to f32", I32, &[(Arithmetic::Convert, F32)]),
    probe("a cast from f64", F64, &[(Arithmetic::Convert, F32)]),
    probe("integer division", I32, &[(DIV, I32)]),
    probe("counting leading zeros", I32, &[(Arithmetic::Unary(Unary::LeadingZeros), I32)]),
];

const ROWS: usize = 1024;
const THREADS: usize = 64;
/// More than a driver that cuts loops allows.
const ROUNDS: u32 = 1 << 16;

impl Probe {
    fn result_type(&self) -> Type {
        self.steps[self.steps.len() - 1].1
    }

    /// A second step takes the second input again after a sum, which invites a compiler to cancel it.
    fn later_input(&self) -> usize {
        if self.steps[0].0 == ADD { 1 } else { 2 }
    }

    fn expression(&self, methods: Methods) -> String {
        let column = TYPES.iter().position(|&ty| ty == self.from).expect("it has inputs");
        let inputs = [0, 1, 2].map(|n| {
            unpacked(self.from, &format!("inputs[{}u + 3u * row + {n}u]", 3 * ROWS * column))
        });
        let (&(op, to), rest) = self.steps.split_first().expect("it has a step");
        let first = methods.expression(op, self.from, to, inputs.each_ref().map(String::as_str));
        let step = |so_far: String, &(op, to): &(Arithmetic, Type)| {
            methods.expression(op, to, to, [&so_far, &inputs[self.later_input()], ""])
        };
        packed(self.result_type(), &format!("({})", rest.iter().fold(first, step)))
    }

    fn accepts(&self, inputs: [u64; 3], found: u64, subnormals: Subnormals) -> bool {
        let may_flush = subnormals == Subnormals::MayFlush && self.from == F32;
        let is_tiny =
            |bits: u64| (1..=f32::MIN_POSITIVE.to_bits()).contains(&(bits as u32 & !(1 << 31)));
        let (mut operands, mut is_exempt) = (inputs, may_flush && inputs.into_iter().any(is_tiny));
        for &(op, to) in self.steps {
            operands = [op.apply(self.from, to, operands), inputs[self.later_input()], 0];
            is_exempt |= may_flush && is_tiny(operands[0]);
        }
        let (ty, expected) = (self.result_type(), operands[0]);
        let is_nan = |bits| {
            ty.is_float()
                && Arithmetic::Compare(Comparison::Equal).apply(ty, Type::Truth, [bits, bits, 0])
                    == 0
        };
        let own_bits = if ty.size() == 8 { u64::MAX } else { u32::MAX.into() };
        is_exempt || (expected ^ found) & own_bits == 0 || (is_nan(expected) && is_nan(found))
    }
}

/// Returns every pair of edge values, and then random bits: far apart, close together and cancelling.
fn inputs(ty: Type) -> Vec<[u64; 3]> {
    let (width, digits) =
        if ty == F64 { (64, f64::MANTISSA_DIGITS) } else { (32, f32::MANTISSA_DIGITS) };
    let float = if ty == F64 { F64 } else { F32 };
    let (sign, least_normal, one) = (1 << (width - 1), 1 << (digits - 1), float.bits_of(1.0));
    let infinity = float.bits_of(f64::INFINITY);
    let edges = [
        0,
        1,
        least_normal - 1,
        least_normal,
        least_normal + 1,
        one - 1,
        one,
        one + 1,
        one + least_normal - 1,
        infinity - 1,
        infinity,
        infinity + 1,
    ];
    let edges: Vec<u64> = edges.into_iter().flat_map(|bits| [bits, bits | sign]).collect();
    let mut rng = Rng::new(0, 0);
    let row = |row: usize| {
        let mut random = [(); 3].map(|()| {
            (u64::from(rng.next_u32()) << 32 | u64::from(rng.next_u32())) >> (64 - width)
        });
        if let Some(&first) = edges.get(row / edges.len()) {
            return [first, edges[row % edges.len()], edges[random[2] as usize % edges.len()]];
        }
        if !row.is_multiple_of(4) {
            random =
                random.map(|bits| bits & (sign | (4 * least_normal - 1)) | (one + least_normal));
        }
        if row % 4 == 1 {
            random[2] = MUL.apply(float, float, random) ^ sign;
        }
        random
    };
    (0..ROWS).map(row).collect()
}

fn shader(methods: Methods) -> String {
    let line = |(number, probe): (usize, &Probe)| {
        format!("    results[{}u + row] = {};\n", number * ROWS, probe.expression(methods))
    };
    library::complete(format!(
        "@group(0) @binding(0) var<uniform> arguments: vec4<u32>;
@group(0) @binding(1) var<storage, read> inputs: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read_write> results: array<vec2<u32>>;

@compute @workgroup_size({THREADS})
fn main(@builtin(global_invocation_id) id: vec3<u32>) {{
    hidden_zero = arguments.x;
    let row = id.x;
{}    if row == 0u {{
        var rounds = 0u;
        while rounds < arguments.y {{ rounds = hide(rounds + 1u); }}
        results[{}u] = vec2(rounds, 0u);
    }}
}}
",
        String::from_iter(PROBES.iter().enumerate().map(line)),
        PROBES.len() * ROWS,
    ))
}

pub async fn run(queue: &Queue, subnormals: Subnormals) -> Result<Habits, Error> {
    let description = &queue.progress.description;
    let all_inputs = in_default_mode(|| TYPES.map(inputs));
    let (bytes, result_bytes) = (all_inputs.concat(), size_of::<u64>() * (PROBES.len() * ROWS + 1));
    let [inputs, results] =
        [queue.allocate(size_of_val(&bytes[..]))?, queue.allocate(result_bytes)?];
    queue.progress.checked(|api| api.write(&inputs.handle, 0, bytemuck::cast_slice(&bytes)))?;
    let mut methods = Methods::fastest(description.has_f64);
    loop {
        let source = Source {
            text: &shader(methods),
            entry: "main",
            argument_bytes: 16,
            are_written: &[false, true],
        };
        let dispatch = Dispatch {
            pipeline: &queue.pipeline(source)?,
            buffers: &[inputs.storage(), results.storage()],
            arguments: &[0, ROUNDS + 1, 0, 0],
            workgroups: [(ROWS / THREADS) as u32, 1],
            elements: ROWS,
            reporter: None,
        };
        queue.record(|recorder| recorder.dispatch(dispatch))?;
        let found = Download::start(queue, &results, 0, result_bytes)?.arrival().await?;
        let found: Vec<u64> = bytemuck::pod_collect_to_vec(&found);
        let passes = |probe: &Probe, found: &[u64]| {
            let inputs = TYPES
                .iter()
                .zip(&all_inputs)
                .filter(|&(&ty, _)| ty == probe.from)
                .flat_map(|(_, rows)| rows);
            in_default_mode(|| {
                inputs.zip(found).all(|(&inputs, &found)| probe.accepts(inputs, found, subnormals))
            })
        };
        let failed: Vec<_> = PROBES
            .iter()
            .zip(found.chunks(ROWS))
            .filter(|(probe, found)| !passes(probe, found))
            .map(|pair| pair.0)
            .collect();
        let (tried, Some(first)) = (methods, failed.first()) else {
            let cuts_loops = found[PROBES.len() * ROWS] <= u64::from(ROUNDS);
            return Ok(Habits {
                methods,
                cuts_loops,
                is_cpu: description.is_cpu && std::env::var("GPU").is_err(),
            }); // EXPERIMENT
        };
        for probe in &failed {
            if let &[(op, ty)] = probe.steps {
                methods.reject(tried, op, ty).ok_or(Error::Inexact { operation: probe.name })?;
            }
        }
        if methods == tried {
            return Err(Error::Inexact { operation: first.name });
        }
    }
}

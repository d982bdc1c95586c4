//! Values and arithmetic as expressions. Every number is its bits, in one word or two.

use std::format;
use std::string::{String, ToString};

use super::Methods;
use crate::ir::{Arithmetic, Type, Value};
use crate::number::Kind::{self, Float, Signed, Unsigned};
use crate::number::operation::{Binary, Comparison, Logic, Unary};

pub const fn type_name(ty: Type) -> &'static str {
    match ty.size() {
        0 => "bool",
        8 => "vec2<u32>",
        _ => "u32",
    }
}

pub fn literal(ty: Type, bits: u64) -> String {
    match ty {
        Type::Truth => (bits != 0).to_string(),
        _ if ty.size() == 8 => format!("vec2({:#x}u, {:#x}u)", bits as u32, bits >> 32),
        _ => format!("{:#x}u", Arithmetic::Reinterpret.apply(ty, ty, [bits, 0, 0]) as u32),
    }
}

/// Keeps a compiler from knowing a float, and so from taking `x * 0` for 0.
fn hidden(ty: Type, bits: &str) -> String {
    match ty {
        Type::Number(Float, 4) => format!("hide({bits})"),
        Type::Number(Float, _) => format!("hide_pair({bits})"),
        _ => bits.into(),
    }
}

pub fn name(value: Value) -> String {
    match value {
        Value::Local(_, number) => format!("v{number}"),
        Value::Literal(ty, bits) => {
            let is_plain = match ty.size() {
                4 => f32::from_bits(bits as u32).is_normal(),
                _ => f64::from_bits(bits).is_normal(),
            };
            if is_plain { literal(ty, bits) } else { hidden(ty, &literal(ty, bits)) }
        }
    }
}

/// Returns a value as two words.
pub fn packed(ty: Type, value: &str) -> String {
    match ty.size() {
        0 => format!("vec2(u32({value}), 0u)"),
        8 => value.into(),
        _ => format!("vec2({value}, 0u)"),
    }
}

/// Undoes [`packed`].
pub fn unpacked(ty: Type, words: &str) -> String {
    match ty.size() {
        0 => format!("({words}.x != 0u)"),
        8 => words.into(),
        _ => format!("{words}.x"),
    }
}

/// Extends the low bits of a word, as a narrow integer keeps them.
pub fn extended(ty: Type, word: &str) -> String {
    match ty {
        Type::Number(Signed, size @ ..4) => {
            format!("i32_shr(({word}) << {0}u, {0}u)", 32 - 8 * size)
        }
        Type::Number(Unsigned, ..4) => format!("(({word}) & {:#x}u)", low_bits(ty)),
        _ => word.into(),
    }
}

pub const fn low_bits(ty: Type) -> u32 {
    u32::MAX >> (32 - 8 * ty.size())
}

const fn symbol(logic: Logic) -> char {
    match logic {
        Logic::And => '&',
        Logic::Or => '|',
        Logic::Xor => '^',
    }
}

impl Methods {
    /// Like [`expression`](Self::expression), and makes use of what is known of the inputs.
    pub fn expression_of(self, op: Arithmetic, to: Type, inputs: &[Value]) -> String {
        let (from, mut names) = (inputs[0].ty(), [const { String::new() }; 3]);
        if let (Arithmetic::Compare(test), &[a, b]) = (op, inputs)
            && from == Type::of::<f32>()
            && let Some(short) = against_constant(test, a, b)
        {
            return short;
        }
        for (position, &input) in inputs.iter().enumerate() {
            // `x - x` is not always zero, and `x * y + x` is not `x * (y + 1)`.
            let is_repeated = inputs[..position].contains(&input);
            names[position] = match (op, input) {
                (Arithmetic::Compare(_), Value::Literal(ty, bits)) => literal(ty, bits),
                // A compiler could fold the steps of a division by a number that it knows.
                (Arithmetic::Binary(Binary::Div), Value::Literal(..)) => hidden(from, &name(input)),
                (Arithmetic::Binary(Binary::Sub | Binary::Div), _) if is_repeated => {
                    hidden(from, &name(input))
                }
                (Arithmetic::Fused, _) if is_repeated && position == 2 => {
                    hidden(from, &name(input))
                }
                _ => name(input),
            };
        }
        self.expression(op, from, to, names.each_ref().map(String::as_str))
    }

    /// The first input is a `from`, and the result a `to`. Each input is a name or a call.
    pub fn expression(self, op: Arithmetic, from: Type, to: Type, inputs: [&str; 3]) -> String {
        let [a, b, c] = inputs;
        match (op, self.function(op, to)) {
            (Arithmetic::Binary(Binary::Sub), Some(add)) if to.size() == 8 => {
                format!("{add}({a}, {})", float_sign(Unary::Neg, to, b))
            }
            (Arithmetic::Unary(_), Some(function)) => format!("{function}({a})"),
            (Arithmetic::Binary(_), Some(function)) => format!("{function}({a}, {b})"),
            (_, Some(function)) => format!("{function}({a}, {b}, {c})"),
            (Arithmetic::Unary(op), _) if to.is_float() => float_sign(op, to, a),
            (Arithmetic::Unary(op), _) if to.size() == 8 => wide_unary(op, to, a),
            (Arithmetic::Unary(op), _) => extended(to, &unary(op, to, a)),
            (Arithmetic::Binary(op), _) if to.size() == 8 => wide_binary(op, to, a, b),
            (Arithmetic::Binary(op), _) => extended(to, &binary(op, to, a, b)),
            (Arithmetic::Fused, _) if to.size() == 8 => format!("u64_add(u64_mul({a}, {b}), {c})"),
            (Arithmetic::Fused, _) => extended(to, &format!("{a} * {b} + {c}")),
            (Arithmetic::Compare(test), _) => compare(test, from.number(), a, b),
            (Arithmetic::Logic(Logic::Xor), _) => format!("{a} != {b}"),
            (Arithmetic::Logic(logic), _) => format!("{a} {} {b}", symbol(logic)),
            (Arithmetic::Select, _) => format!("select({c}, {b}, {a})"),
            (Arithmetic::Convert, _) => convert(from, to, a),
            (Arithmetic::Reinterpret, _) => hidden(to, &extended(to, a)),
        }
    }
}

/// The floats on one side of a constant that is not negative are a range of bits, or two.
fn against_constant(test: Comparison, a: Value, b: Value) -> Option<String> {
    const INFINITY: u64 = f32::INFINITY.to_bits() as u64;
    let is_strict = u64::from(test == Comparison::Less);
    match (test, a.literal(), b.literal()) {
        (Comparison::Equal, _, Some(0)) => Some(format!("f32_magnitude({}) == 0u", name(a))),
        (Comparison::Equal, _, Some(bits @ ..=INFINITY)) => {
            Some(format!("{} == {bits:#x}u", name(a)))
        }
        (Comparison::Equal, ..) => None,
        (_, Some(least @ ..INFINITY), _) if least + is_strict > 0 => {
            Some(format!("f32_is_within({}, {:#x}u, F32_INFINITY)", name(b), least + is_strict))
        }
        (_, _, Some(most @ ..=INFINITY)) if most + 1 > is_strict => {
            Some(format!("f32_is_below({}, {:#x}u)", name(a), most + 1 - is_strict))
        }
        _ => None,
    }
}

fn float_sign(op: Unary, ty: Type, a: &str) -> String {
    let change = if op == Unary::Neg { "^ hide(SIGN)" } else { "& hide(MAGNITUDE)" };
    match ty.size() {
        4 => format!("{a} {change}"),
        _ => format!("vec2({a}.x, {a}.y {change})"),
    }
}

fn unary(op: Unary, ty: Type, a: &str) -> String {
    let (spare, own) = (32 - 8 * ty.size(), low_bits(ty));
    match op {
        Unary::Neg => format!("0u - {a}"),
        Unary::Abs if ty.is_signed() => format!("i32_abs({a})"),
        Unary::Abs => a.into(),
        Unary::Not => format!("~{a}"),
        Unary::BitCount => format!("countOneBits({a} & {own:#x}u)"),
        Unary::LeadingZeros => format!("countLeadingZeros({a} & {own:#x}u) - {spare}u"),
        Unary::ReverseBits => format!("reverseBits({a}) >> {spare}u"),
        Unary::Sqrt => unreachable!("only floats have a square root"),
    }
}

fn wide_unary(op: Unary, ty: Type, a: &str) -> String {
    match op {
        Unary::Neg => format!("u64_sub(vec2(0u), {a})"),
        Unary::Abs if ty.is_signed() => format!("i64_abs({a})"),
        Unary::Abs => a.into(),
        Unary::Not => format!("~{a}"),
        Unary::BitCount => format!("vec2(countOneBits({a}.x) + countOneBits({a}.y), 0u)"),
        Unary::LeadingZeros => format!("vec2(u64_leading_zeros({a}), 0u)"),
        Unary::ReverseBits => format!("reverseBits({a}.yx)"),
        Unary::Sqrt => unreachable!("only floats have a square root"),
    }
}

fn binary(op: Binary, ty: Type, a: &str, b: &str) -> String {
    let (family, last) = (if ty.is_signed() { "i32" } else { "u32" }, 8 * ty.size() - 1);
    match op {
        Binary::Add => format!("{a} + {b}"),
        Binary::Sub => format!("{a} - {b}"),
        Binary::Mul => format!("{a} * {b}"),
        Binary::Div => format!("{family}_div({a}, {b})"),
        Binary::Rem => format!("{family}_rem({a}, {b})"),
        Binary::Logic(logic) => format!("{a} {} {b}", symbol(logic)),
        Binary::Shl => format!("{a} << ({b} & {last}u)"),
        Binary::Shr if ty.is_signed() => format!("i32_shr({a}, {b} & {last}u)"),
        Binary::Shr => format!("{a} >> ({b} & {last}u)"),
    }
}

fn wide_binary(op: Binary, ty: Type, a: &str, b: &str) -> String {
    let family = if ty.is_signed() { "i64" } else { "u64" };
    match op {
        Binary::Add => format!("u64_add({a}, {b})"),
        Binary::Sub => format!("u64_sub({a}, {b})"),
        Binary::Mul => format!("u64_mul({a}, {b})"),
        Binary::Div => format!("{family}_div({a}, {b})"),
        Binary::Rem => format!("{family}_rem({a}, {b})"),
        Binary::Logic(logic) => format!("{a} {} {b}", symbol(logic)),
        Binary::Shl => format!("u64_shl({a}, {b}.x & 63u)"),
        Binary::Shr => format!("{family}_shr({a}, {b}.x & 63u)"),
    }
}

fn compare(test: Comparison, (kind, size): (Kind, usize), a: &str, b: &str) -> String {
    let less = |a, b| match (kind, size) {
        (Signed, 8) => format!("i64_less({a}, {b})"),
        (Signed, _) => format!("i32_less({a}, {b})"),
        (_, 8) => format!("u64_less({a}, {b})"),
        _ => format!("({a} < {b})"),
    };
    match (test, kind, size) {
        (Comparison::Equal, Float, _) => format!("f{}_equal({a}, {b})", 8 * size),
        (Comparison::Less, Float, _) => format!("f{}_less({a}, {b})", 8 * size),
        (Comparison::LessOrEqual, Float, _) => format!("f{}_at_most({a}, {b})", 8 * size),
        (Comparison::Equal, _, 8) => format!("u64_equal({a}, {b})"),
        (Comparison::Equal, ..) => format!("{a} == {b}"),
        (Comparison::Less, ..) => less(a, b),
        (Comparison::LessOrEqual, ..) => format!("!{}", less(b, a)),
    }
}

fn convert(from: Type, to: Type, a: &str) -> String {
    let family = if from.is_signed() { 'i' } else { 'u' };
    let whole = || match from.number() {
        (_, 8) => a.into(),
        (Signed, _) => format!("i64_from_i32({a})"),
        _ => packed(from, a),
    };
    match (from.number(), to.number()) {
        _ if from == to => a.into(),
        ((Float, 4), (Float, _)) => hidden(to, &format!("f64_from_f32({a})")),
        ((Float, _), (Float, _)) => hidden(to, &format!("f32_from_f64({a})")),
        ((Float, size), _) => {
            let (most, least) = (to.bits_of(f64::MAX), to.bits_of(f64::MIN).wrapping_neg());
            if size == 4 && to.size() < 8 {
                return format!("f32_truncate({a}, {most:#x}u, {least:#x}u)");
            }
            let [most, least] = [most, least].map(|limit| literal(Type::U64, limit));
            unpacked(to, &format!("f{}_truncate_wide({a}, {most}, {least})", 8 * size))
        }
        ((_, ..8), (Float, 4)) => format!("f32_from_{family}32({a})"),
        (_, (Float, size)) => {
            hidden(to, &format!("f{}_from_wide({family}64_wide({}))", 8 * size, whole()))
        }
        (_, (_, 8)) => whole(),
        ((_, 8), _) => extended(to, &format!("{a}.x")),
        _ => extended(to, a),
    }
}

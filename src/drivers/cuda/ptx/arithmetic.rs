//! Each operation as instructions that give the bits of `Primitive`'s definition.
//!
//! Every float instruction names its rounding, which forbids the assembler to fuse it.

use super::listing::{Listing, Register, compute, emit};
use crate::fuse::reduce::Fold;
use crate::ir::{Arithmetic, Type};
use crate::number::operation::{Binary, Comparison, Logic, Unary};

fn logic_name(logic: Logic) -> &'static str {
    match logic {
        Logic::And => "and",
        Logic::Or => "or",
        Logic::Xor => "xor",
    }
}

impl Listing {
    /// Drops what an operation carried beyond 8 or 16 bits.
    fn wrap(&mut self, value: Register) {
        if value.ty != *value.computed() {
            emit!(self, "cvt.{}.{} {value}, {value}", value.computed(), value.stored());
        }
    }

    pub fn arithmetic(&mut self, op: Arithmetic, out: Register, inputs: &[Register]) {
        let [a, b, c] = [0, 1, 2].map(|position| inputs[position.min(inputs.len() - 1)]);
        match op {
            Arithmetic::Unary(op) => self.unary(op, out, a),
            Arithmetic::Binary(op) => self.binary(op, out, a, b),
            Arithmetic::Fused => self.fused(out, [a, b, c]),
            Arithmetic::Compare(comparison) => self.compare(comparison, out, a, b),
            Arithmetic::Logic(logic) => self.logic(logic, out, a, b),
            Arithmetic::Select => self.select(out, [a, b, c]),
            Arithmetic::Convert => self.convert(out, a),
            Arithmetic::Reinterpret => {
                self.copy(out, a);
                self.wrap(out);
            }
        }
    }

    fn unary(&mut self, op: Unary, out: Register, a: Register) {
        let (ty, raw, width) = (out.computed(), out.raw(), 8 * out.ty.size());
        let (sign, spare) = (1_u64 << (width - 1), 8 * ty.size() - width);
        match op {
            // `neg` and `abs` do not promise the sign of a NaN.
            Unary::Neg if ty.is_float() => emit!(self, "xor.{raw} {out}, {a}, {sign:#x}"),
            Unary::Abs if ty.is_float() => emit!(self, "and.{raw} {out}, {a}, {:#x}", sign - 1),
            Unary::Neg => emit!(self, "sub.{ty} {out}, 0, {a}"),
            Unary::Abs if ty.is_signed() => emit!(self, "abs.{ty} {out}, {a}"),
            Unary::Abs => self.copy(out, a),
            Unary::Sqrt => emit!(self, "sqrt.rn.{ty} {out}, {a}"),
            Unary::Not => emit!(self, "not.{raw} {out}, {a}"),
            Unary::ReverseBits => {
                emit!(self, "brev.{raw} {out}, {a}");
                emit!(self, "shr.{raw} {out}, {out}, {spare}");
            }
            Unary::BitCount | Unary::LeadingZeros => {
                let own_bits = compute!(self, *ty, "and.{raw}", "{a}, {:#x}", sign | (sign - 1));
                let (name, extra) =
                    if op == Unary::BitCount { ("popc", 0) } else { ("clz", spare) };
                let count = compute!(self, Type::U32, "{name}.{raw}", "{own_bits}");
                emit!(self, "sub.u32 {count}, {count}, {extra}");
                self.convert(out, count);
            }
        }
        self.wrap(out);
    }

    pub fn binary(&mut self, op: Binary, out: Register, a: Register, b: Register) {
        let (ty, raw) = (out.computed(), out.raw());
        let rounding = if ty.is_float() { ".rn" } else { "" };
        match op {
            Binary::Add => emit!(self, "add{rounding}.{ty} {out}, {a}, {b}"),
            Binary::Sub => emit!(self, "sub{rounding}.{ty} {out}, {a}, {b}"),
            Binary::Mul if ty.is_float() => emit!(self, "mul.rn.{ty} {out}, {a}, {b}"),
            Binary::Div if ty.is_float() => emit!(self, "div.rn.{ty} {out}, {a}, {b}"),
            Binary::Mul => emit!(self, "mul.lo.{ty} {out}, {a}, {b}"),
            Binary::Div => self.quotient(out, a, b),
            Binary::Rem => {
                let quotient = self.register(*ty);
                self.quotient(quotient, a, b);
                let product = compute!(self, *ty, "mul.lo.{ty}", "{quotient}, {b}");
                emit!(self, "sub.{ty} {out}, {a}, {product}");
            }
            Binary::Logic(logic) => self.logic(logic, out, a, b),
            Binary::Shl | Binary::Shr => {
                let count = self.register(Type::U32);
                self.convert(count, b);
                emit!(self, "and.b32 {count}, {count}, {}", 8 * out.ty.size() - 1);
                if op == Binary::Shl {
                    emit!(self, "shl.{raw} {out}, {a}, {count}");
                } else {
                    emit!(self, "shr.{ty} {out}, {a}, {count}");
                }
            }
        }
        self.wrap(out);
    }

    /// The hardware leaves `a / 0` and `MIN / -1` open. For both divisors, `a * b` is the answer.
    fn quotient(&mut self, out: Register, a: Register, b: Register) {
        let ty = out.computed();
        let is_special = compute!(self, Type::Truth, "setp.eq.{ty}", "{b}, 0");
        if ty.is_signed() {
            emit!(self, "setp.eq.or.{ty} {is_special}, {b}, -1, {is_special}");
        }
        let divisor = compute!(self, *ty, "selp.{ty}", "1, {b}, {is_special}");
        emit!(self, "div.{ty} {out}, {a}, {divisor}");
        emit!(self, "@{is_special} mul.lo.{ty} {out}, {a}, {b}");
    }

    fn fused(&mut self, out: Register, [a, b, c]: [Register; 3]) {
        let ty = out.computed();
        let name = if ty.is_float() { "fma.rn" } else { "mad.lo" };
        emit!(self, "{name}.{ty} {out}, {a}, {b}, {c}");
        self.wrap(out);
    }

    fn compare(&mut self, comparison: Comparison, out: Register, a: Register, b: Register) {
        let name = match comparison {
            Comparison::Equal => "eq",
            Comparison::Less => "lt",
            Comparison::LessOrEqual => "le",
        };
        emit!(self, "setp.{name}.{} {out}, {a}, {b}", a.computed());
    }

    fn logic(&mut self, logic: Logic, out: Register, a: Register, b: Register) {
        emit!(self, "{}.{} {out}, {a}, {b}", logic_name(logic), out.raw());
    }

    pub fn select(&mut self, out: Register, [mask, a, b]: [Register; 3]) {
        if out.ty == Type::Truth {
            self.copy(out, b);
            emit!(self, "@{mask} mov.pred {out}, {a}");
        } else {
            emit!(self, "selp.{} {out}, {a}, {b}, {mask}", out.raw());
        }
    }

    /// Casts as `as` does.
    pub fn convert(&mut self, out: Register, a: Register) {
        let (to, from) = (out.computed(), a.computed());
        match (from.is_float(), to.is_float()) {
            (true, true) if to.size() > from.size() => emit!(self, "cvt.{to}.{from} {out}, {a}"),
            (_, true) => emit!(self, "cvt.rn.{to}.{from} {out}, {a}"),
            (true, false) => {
                // The instruction saturates, but what it makes of NaN depends on the types.
                emit!(self, "cvt.rzi.{to}.{from} {out}, {a}");
                let is_nan = compute!(self, Type::Truth, "setp.nan.{from}", "{a}, {a}");
                emit!(self, "selp.{to} {out}, 0, {out}, {is_nan}");
                if *to != out.ty {
                    emit!(
                        self,
                        "max.{to} {out}, {out}, {}",
                        out.ty.bits_of(f64::MIN).cast_signed()
                    );
                    emit!(self, "min.{to} {out}, {out}, {}", out.ty.bits_of(f64::MAX));
                }
            }
            (false, false) => {
                if to.size() == from.size() {
                    self.copy(out, a);
                } else {
                    emit!(self, "cvt.{to}.{from} {out}, {a}");
                }
                self.wrap(out);
            }
        }
    }

    /// Returns what [`Fold::combine`] does.
    pub fn combine(&mut self, fold: Fold, total: Register, next: Register) -> Register {
        let out = self.register(total.ty);
        if fold == Fold::Sum {
            self.binary(Binary::Add, out, total, next);
        } else {
            let (low, high) = if fold == Fold::Min { (next, total) } else { (total, next) };
            let next_wins = self.register(Type::Truth);
            self.compare(Comparison::Less, next_wins, low, high);
            self.select(out, [next_wins, next, total]);
        }
        out
    }
}

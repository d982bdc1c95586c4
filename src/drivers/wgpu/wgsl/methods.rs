//! The ways to round a float operation right, and which of them a GPU takes.

use crate::ir::{Arithmetic, Type};
use crate::number::operation::{Binary, Unary};

/// For each operation, the library's functions from the fastest on.
const CANDIDATES: [&[&str]; 11] = [
    &["f32_add_native", "f32_add_kept"],
    &["f32_sub_native", "f32_sub_kept"],
    &["f32_mul_native", "f32_mul_rescaled", "f32_mul_kept"],
    &["f32_fma_native", "f32_fma_kept", "f32_fma_soft"],
    &["f32_div_fused", "f32_div_soft"],
    &["f32_sqrt_fused", "f32_sqrt_soft"],
    &["f64_add_native", "f64_add_soft"],
    &["f64_mul_native", "f64_mul_soft"],
    &["f64_fma_native", "f64_fma_soft"],
    &["f64_div_native", "f64_div_soft"],
    &["f64_sqrt_native", "f64_sqrt_soft"],
];
const FIRST_OF_F64: usize = 6;

/// Returns the row of an operation that rounds. An `f64` is subtracted by adding.
fn row(op: Arithmetic, ty: Type) -> Option<usize> {
    let [narrow, wide] = match op {
        Arithmetic::Binary(Binary::Add) => [0, 6],
        Arithmetic::Binary(Binary::Sub) => [1, 6],
        Arithmetic::Binary(Binary::Mul) => [2, 7],
        Arithmetic::Fused => [3, 8],
        Arithmetic::Binary(Binary::Div) => [4, 9],
        Arithmetic::Unary(Unary::Sqrt) => [5, 10],
        _ => return None,
    };
    ty.is_float().then_some(if ty.size() == 4 { narrow } else { wide })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Methods([u8; CANDIDATES.len()]);

impl Methods {
    pub fn fastest(has_f64: bool) -> Self {
        Self(core::array::from_fn(|row| (row >= FIRST_OF_F64 && !has_f64).into()))
    }

    /// Returns the function for an operation, if it rounds.
    pub fn function(self, op: Arithmetic, ty: Type) -> Option<&'static str> {
        row(op, ty).map(|row| CANDIDATES[row][self.0[row] as usize])
    }

    /// Whether each `f32` operation has a branch for subnormal numbers.
    pub const fn redoes_subnormals(self) -> bool {
        self.0[0] > 0
    }

    /// Takes the method after the one that `tried` has for an operation. Gives `None` if there is none.
    pub fn reject(&mut self, tried: Self, op: Arithmetic, ty: Type) -> Option<()> {
        let row = row(op, ty)?;
        let next = tried.0[row] + 1;
        CANDIDATES[row].get(next as usize).map(|_| self.0[row] = next)
    }
}

//! What every element of a vector can do.

use core::fmt::Debug;

use super::Blend;

/// Keeps outside types from implementing the traits that `unsafe` code relies on.
pub trait Sealed {}

/// A type that vectors and matrices can hold: a number, a `bool`, or lanes of either.
pub trait Scalar: Blend + Debug + Send + Sync + Sealed + 'static {
    /// Zero, or `false`.
    const ZERO: Self;
    /// Rust's name for it, if it is a single value.
    #[doc(hidden)]
    const NAME: &str = "";
    /// Whether four of these are a hardware register, which `select_four` then uses.
    #[doc(hidden)]
    const HAS_REGISTER: bool = false;

    #[doc(hidden)]
    fn select_four(
        _: [Self::Mask; 4],
        _if_true: [Self; 4],
        _if_false: [Self; 4],
        _zeroes_last: bool,
    ) -> [Self; 4] {
        unreachable!("only a register is asked")
    }
}

/// An argument that stands for a `T`: a `T` itself or, where `T` is lanes, one plain number.
///
/// This is what lets `x.cmplt(2.0)` and `a.lerp(b, 0.5)` compile on lanes.
#[diagnostic::on_unimplemented(
    message = "expected `{T}`, found `{Self}`",
    note = "numbers never convert by themselves: use `.cast::<f32>()` or the like, or `T::from_f64(0.5)` in generic code"
)]
pub trait Splat<T>: Copy {
    /// Returns the value, repeated in every lane.
    fn into_lanes(self) -> T;
}

impl<T: Copy> Splat<T> for T {
    #[inline(always)]
    fn into_lanes(self) -> T {
        self
    }
}

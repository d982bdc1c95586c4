//! The number of the rare paths: twice the digits, and a range that no formula leaves.
//!
//! A formula that is generic over [`Fractional`] runs on the caller's own floats first. Where its
//! guard finds that they may have overflowed or cancelled, it runs again on [`Precise`] ones.

use super::{Blend, FloatFormat, Mask, Number, Real, Signed};

/// `f64` for `f32`, and [`Extended`](super::extended::Extended) for `f64`, in as many lanes as `T`
/// has. `cast_into` converts each way.
pub type Precise<T> = <<T as Number>::Element as FloatFormat>::Precise<<T as Blend>::Mask>;

/// What a [`Real`] and its [`Precise`] form both offer: arithmetic, but no encoding.
pub trait Fractional: Signed {
    /// Returns the square root.
    fn root(self) -> Self;

    /// Returns the largest relative error of one operation.
    fn roundoff() -> Self;
}

impl<T: Real> Fractional for T {
    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn roundoff() -> Self {
        T::epsilon() * T::from_f64(0.5)
    }
}

/// Tests whether a GPU's program makes a call for each operation on a `T`.
pub const fn is_recorded_as_calls<T: Number>() -> bool {
    T::IS_EMULATED && T::Mask::IS_RECORDED
}

/// Calls a `function` of several `T`s, which captures nothing. If a GPU makes a call for each of their
/// operations, it makes one for this too, which keeps its kernel short and quick to compile.
#[inline(always)]
pub fn shared<T: Number, A: Blend<Mask = T::Mask>, V: Blend<Mask = T::Mask>>(
    arguments: A,
    function: impl Fn(A) -> V,
) -> V {
    if const { is_recorded_as_calls::<T>() } {
        T::Mask::subroutine(arguments, function)
    } else {
        function(arguments)
    }
}

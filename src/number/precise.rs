//! The number of the rare paths: twice the digits, and a range that no formula leaves.
//!
//! A formula that is generic over [`Fractional`] runs on the caller's own floats first. Where its
//! guard finds that they may have overflowed or cancelled, it runs again on [`Precise`] ones.

use super::{Blend, FloatFormat, Number, Real, Signed};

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

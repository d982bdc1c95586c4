//! What every element of a vector can do.

use core::fmt::Debug;

use super::Mask;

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

/// A value that a [`Mask`] can choose between: a scalar, vector, matrix or quaternion, or a tuple
/// or array of them.
///
/// To carry your own struct through [`Mask::select`], [`Mask::branch`] or
/// [`repeat_while`](super::repeat_while), implement this by blending each field.
pub trait Blend: Copy {
    /// What comparisons of this value's scalars give.
    type Mask: Mask;

    /// Returns `if_true` where `mask` is set, and `if_false` elsewhere.
    fn blend(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;
}

impl<V: Blend, const N: usize> Blend for [V; N] {
    type Mask = V::Mask;

    #[inline(always)]
    fn blend(mask: V::Mask, mut if_true: Self, if_false: Self) -> Self {
        let mut i = 0;
        while i < N {
            if_true[i] = V::blend(mask, if_true[i], if_false[i]);
            i += 1;
        }
        if_true
    }
}

macro_rules! blend_tuples {
    ($(($($name:ident $index:tt),+))+) => {$(
        impl<A: Blend, $($name: Blend<Mask = A::Mask>),+> Blend for (A, $($name),+) {
            type Mask = A::Mask;

            #[cfg_attr(optimized, inline(always))]
            fn blend(mask: A::Mask, if_true: Self, if_false: Self) -> Self {
                (
                    A::blend(mask, if_true.0, if_false.0),
                    $($name::blend(mask, if_true.$index, if_false.$index)),+
                )
            }
        }
    )+};
}
blend_tuples!((B 1) (B 1, C 2) (B 1, C 2, D 3) (B 1, C 2, D 3, E 4) (B 1, C 2, D 3, E 4, F 5));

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

//! Truth values, and the control flow that works on one value, on lanes and on a GPU.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Blend, Float, Int, Integer, Primitive, Real, Scalar, Sealed, Splat};

/// The result of a comparison: `bool` for one value, [`LaneMask`](super::LaneMask) for lanes.
///
/// On lanes a closure given to these methods may run for elements that do not need it, so it
/// can only compute: assigning to a variable outside it, which would write every lane, does not
/// compile. Return the value instead. Mark it `#[inline(always)]` to keep the batch's instruction set.
pub trait Mask:
    Scalar<Mask = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// Set everywhere.
    const TRUE: Self;
    /// Set nowhere.
    const FALSE: Self;
    /// Whether this is `bool`.
    const IS_SINGLE: bool;
    /// Whether operations are recorded for a GPU, so that a Rust loop repeats their code.
    #[doc(hidden)]
    const IS_RECORDED: bool = false;

    /// The float `F` in as many lanes as this mask has.
    type Real<F: Float>: Real<Mask = Self, Element = F>;
    /// The integer `I` in as many lanes as this mask has.
    type Integer<I: Int>: Integer<Mask = Self, Element = I>;
    #[doc(hidden)]
    type Raw<P: Primitive>: Copy;

    /// Returns `if_true` where the mask is set, and `if_false` elsewhere.
    #[inline(always)]
    fn select<V: Blend<Mask = Self>>(self, if_true: V, if_false: impl Splat<V>) -> V {
        V::blend(self, if_true, if_false.into_lanes())
    }

    /// Like [`select`](Self::select), but skips an arm that no element needs.
    fn branch<V: Blend<Mask = Self>>(self, if_true: impl Fn() -> V, if_false: impl Fn() -> V) -> V;

    /// Returns `usual` where the mask is set, and the result of `rare` elsewhere.
    ///
    /// `rare` is compiled out of line, so a long fallback costs the usual path one test.
    fn keep_or<V: Blend<Mask = Self>>(self, usual: V, rare: impl Fn() -> V) -> V;

    /// Runs a long `formula` out of line, with the instruction set of the caller's lanes.
    ///
    /// The formula is then compiled once, however many bodies call it.
    fn outlined<V>(formula: impl FnOnce() -> V) -> V;

    /// Like [`outlined`](Self::outlined), and a GPU's kernel too has one copy of the `function`. That
    /// must capture nothing.
    #[doc(hidden)]
    #[inline(always)]
    fn subroutine<A: Blend<Mask = Self>, V: Blend<Mask = Self>>(
        arguments: A,
        function: impl Fn(A) -> V,
    ) -> V {
        Self::outlined(
            #[inline(always)]
            move || function(arguments),
        )
    }

    /// See [`repeat_while`].
    fn repeat_while<V: Blend<Mask = Self>>(
        limit: u32,
        state: V,
        condition: impl Fn(V) -> Self,
        step: impl Fn(V) -> V,
    ) -> V;

    /// Like [`keep_or`](Self::keep_or), for a short `rare`. It stays in line, so a loop over single
    /// values can still be vectorized.
    #[doc(hidden)]
    fn keep_or_mend<V: Blend<Mask = Self>>(self, usual: V, rare: impl Fn() -> V) -> V;

    /// A branch for a single value, and a selection for lanes: for short arms that give many numbers.
    #[doc(hidden)]
    #[inline(always)]
    fn branch_if_single<V: Blend<Mask = Self>>(
        self,
        if_true: impl Fn() -> V,
        if_false: impl Fn() -> V,
    ) -> V {
        if const { Self::IS_SINGLE } {
            return if self.is_surely_set() { if_true() } else { if_false() };
        }
        self.select(if_true(), if_false())
    }

    /// Tests for a `bool` that is true. Lanes give `false`.
    #[doc(hidden)]
    #[inline(always)]
    fn is_surely_set(self) -> bool {
        false
    }

    #[doc(hidden)]
    fn convert<A: Primitive, B: Primitive>(value: Self::Raw<A>) -> Self::Raw<B>;
}

/// Applies `step` to `state` while `condition` holds, at most `limit` times.
///
/// Each element stops on its own. On a GPU this is a real loop, however large `limit` is.
///
/// ```
/// use alinea::number::{Number, repeat_while};
///
/// let halved = repeat_while(100, 40.0_f32, |x| x.cmpgt(1.0), |x| x * 0.5);
/// assert_eq!(halved, 0.625);
/// ```
#[inline(always)]
pub fn repeat_while<V: Blend>(
    limit: u32,
    state: V,
    condition: impl Fn(V) -> V::Mask,
    step: impl Fn(V) -> V,
) -> V {
    V::Mask::repeat_while(limit, state, condition, step)
}

impl Sealed for bool {}

impl Scalar for bool {
    const ZERO: Self = false;
    const NAME: &str = "bool";
}

impl Blend for bool {
    type Mask = bool;

    #[inline(always)]
    fn blend(mask: bool, if_true: bool, if_false: bool) -> bool {
        if mask { if_true } else { if_false }
    }
}

impl Mask for bool {
    const TRUE: Self = true;
    const FALSE: Self = false;
    const IS_SINGLE: bool = true;

    type Real<F: Float> = F;
    type Integer<I: Int> = I;
    type Raw<P: Primitive> = P;

    #[inline(always)]
    fn is_surely_set(self) -> bool {
        self
    }

    #[inline(always)]
    fn branch<V>(self, if_true: impl Fn() -> V, if_false: impl Fn() -> V) -> V {
        if self { if_true() } else { if_false() }
    }

    #[inline(always)]
    fn keep_or<V>(self, usual: V, rare: impl Fn() -> V) -> V {
        if self {
            usual
        } else {
            core::hint::cold_path();
            // The callee gets copies made in this arm. Were it handed `rare` and the result
            // themselves, the usual path would have to keep both in memory. Nor must `usual` outlive the call.
            let mut result = None;
            let slot = &mut result;
            Self::outlined(
                #[inline(always)]
                move || *slot = Some(rare()),
            );
            result.expect("the rare path has run")
        }
    }

    #[inline(always)]
    fn keep_or_mend<V>(self, usual: V, rare: impl Fn() -> V) -> V {
        if self {
            return usual;
        }
        core::hint::cold_path();
        rare()
    }

    #[inline(never)]
    fn outlined<V>(formula: impl FnOnce() -> V) -> V {
        formula()
    }

    #[inline(always)]
    fn repeat_while<V: Copy>(
        mut limit: u32,
        mut state: V,
        condition: impl Fn(V) -> bool,
        step: impl Fn(V) -> V,
    ) -> V {
        while limit > 0 && condition(state) {
            state = step(state);
            limit -= 1;
        }
        state
    }

    #[inline(always)]
    fn convert<A: Primitive, B: Primitive>(value: A) -> B {
        value.convert()
    }
}

//! What a back end supplies so that [`Lanes`](super::Lanes) can be a `Real`.

use core::fmt::Debug;
use core::panic::Location;

use super::LaneMask;
use crate::number::operation::{Binary, Comparison, Constants, Extreme, Logic, Unary};
use crate::number::{Blend, Primitive, Sealed};

/// The lanes of one number type, as a back end holds them.
pub trait Contents<T: Primitive>: Copy + Debug + Send + Sync + 'static {
    const CONSTANTS: Constants<Self>;
}

impl<T: Primitive, const WIDTH: usize> Contents<T> for [T; WIDTH] {
    const CONSTANTS: Constants<Self> =
        crate::number::operation::map_constants!(T, |value| [value; WIDTH]);
}

/// Where [`Lanes`](super::Lanes) run: an instruction set, or the recorder of a GPU kernel.
///
/// The trait is sealed, and only this crate calls its items.
#[allow(missing_docs)]
pub trait Backend: Copy + Debug + Send + Sync + Sealed + 'static {
    type Contents<T: Primitive>: Contents<T>;
    /// One truth value a lane, whatever the width of the numbers compared.
    type Mask: Copy + Debug + Send + Sync + 'static;

    /// `Recorded` if this records operations, and else `Computed`.
    type Either<Computed: Copy, Recorded: Copy>: Copy;

    const TRUE: Self::Mask;
    const FALSE: Self::Mask;
    /// Whether this records operations, and computes nothing.
    const RECORDS: bool = false;

    /// Runs one of the operations below. The compiler then simplifies it once, and inlines what is left,
    /// where inlining it at once would copy the code of every other operation too.
    #[inline(always)]
    fn simplified<V>(operation: impl FnOnce() -> V) -> V {
        operation()
    }

    /// Tells a back end that records which code has made lanes of a plain number.
    fn number_comes_from(_: &Location<'_>) {}

    fn splat<T: Primitive>(value: T) -> Self::Contents<T>;
    fn unary<T: Primitive>(operation: Unary, a: Self::Contents<T>) -> Self::Contents<T>;
    fn binary<T: Primitive>(
        operation: Binary,
        a: Self::Contents<T>,
        b: Self::Contents<T>,
    ) -> Self::Contents<T>;
    /// `a * b + c`, rounded once.
    fn fused<T: Primitive>(
        a: Self::Contents<T>,
        b: Self::Contents<T>,
        c: Self::Contents<T>,
    ) -> Self::Contents<T>;
    fn compare<T: Primitive>(
        comparison: Comparison,
        a: Self::Contents<T>,
        b: Self::Contents<T>,
    ) -> Self::Mask;
    fn select<T: Primitive>(
        mask: Self::Mask,
        if_true: Self::Contents<T>,
        if_false: Self::Contents<T>,
    ) -> Self::Contents<T>;
    /// `Extreme::choose`, if that is one instruction.
    #[inline(always)]
    fn extreme_at_once<T: Primitive>(
        _: Extreme,
        _: Self::Contents<T>,
        _: Self::Contents<T>,
    ) -> Option<Self::Contents<T>> {
        None
    }
    /// Casts by value, as `as` does.
    fn convert<A: Primitive, B: Primitive>(a: Self::Contents<A>) -> Self::Contents<B>;
    /// Casts by bits, between types of one width.
    fn reinterpret<A: Primitive, B: Primitive>(a: Self::Contents<A>) -> Self::Contents<B>;

    fn logic(operation: Logic, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn select_mask(mask: Self::Mask, if_true: Self::Mask, if_false: Self::Mask) -> Self::Mask;

    /// The arms stay `Fn`. Called as `FnOnce`, they would go through a function that is not inlined.
    fn branch<V: Blend<Mask = LaneMask<Self>>>(
        mask: LaneMask<Self>,
        if_true: impl Fn() -> V,
        if_false: impl Fn() -> V,
    ) -> V;
    fn keep_or<V: Blend<Mask = LaneMask<Self>>>(
        mask: LaneMask<Self>,
        usual: V,
        rare: impl Fn() -> V,
    ) -> V;
    fn outlined<V>(formula: impl FnOnce() -> V) -> V;
    fn repeat_while<V: Blend<Mask = LaneMask<Self>>>(
        limit: u32,
        state: V,
        condition: impl Fn(V) -> LaneMask<Self>,
        step: impl Fn(V) -> V,
    ) -> V;
}

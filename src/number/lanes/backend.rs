//! What a back end supplies so that [`Lanes`] can be a `Real`.

use core::fmt::Debug;
use core::panic::Location;

use super::{LaneMask, Lanes};
use crate::number::operation::{Binary, Comparison, Constants, Extreme, Logic, Unary};
use crate::number::{Likelihood, Plan, Primitive, Sealed, Value};

/// The lanes of one number type, as a back end holds them.
pub trait Contents<T: Primitive>: Copy + Debug + Send + Sync + 'static {
    const CONSTANTS: Constants<Self>;
}

impl<T: Primitive, const WIDTH: usize> Contents<T> for [T; WIDTH] {
    const CONSTANTS: Constants<Self> =
        crate::number::operation::map_constants!(T, |value| [value; WIDTH]);
}

/// Where [`Lanes`] run: an instruction set, or the recorder of a GPU kernel.
///
/// It is sealed, and serves users only as a bound. [`Portable`](super::Portable) is the one back end
/// with a name; `fuse!` chooses among the others.
// A mask counts among the lanes that entered the innermost arm or loop that the back end really
// branches to: all lanes on the CPU, and one thread on a GPU. A variable from outside an arm or a loop
// changes only through `assign` or `overwrite`, so a back end needs no list of them.
//
// Operands go by reference: an unoptimized build calls `memcpy` for each wide one that goes by value.
pub trait Backend: Copy + Debug + Send + Sync + Sealed + 'static {
    #[doc(hidden)]
    type Contents<T: Primitive>: Contents<T>;
    /// One truth value a lane, whatever the width of the numbers compared.
    #[doc(hidden)]
    type Mask: Copy + Debug + Send + Sync + 'static;
    /// The state of an open arm.
    #[doc(hidden)]
    type Arm;
    /// The state of an open loop.
    #[doc(hidden)]
    type Loop;

    #[doc(hidden)]
    const TRUE: Self::Mask;
    #[doc(hidden)]
    const FALSE: Self::Mask;
    /// Whether this records operations, and computes nothing.
    #[doc(hidden)]
    const RECORDS: bool = false;

    /// Runs one of the operations below. The compiler then simplifies it once, and inlines what is left,
    /// where inlining it at once would copy the code of every other operation too.
    #[doc(hidden)]
    #[inline(always)]
    fn simplified<V>(operation: impl FnOnce() -> V) -> V {
        operation()
    }

    /// Tells a back end that records which code has made lanes of a plain number.
    #[doc(hidden)]
    fn number_comes_from(_: &Location<'_>) {}

    #[doc(hidden)]
    fn splat<T: Primitive>(value: T) -> Self::Contents<T>;
    #[doc(hidden)]
    fn unary<T: Primitive>(operation: Unary, a: &Self::Contents<T>) -> Self::Contents<T>;
    #[doc(hidden)]
    fn binary<T: Primitive>(
        operation: Binary,
        a: &Self::Contents<T>,
        b: &Self::Contents<T>,
    ) -> Self::Contents<T>;
    /// `a * b + c`, rounded once.
    #[doc(hidden)]
    fn fused<T: Primitive>(
        a: &Self::Contents<T>,
        b: &Self::Contents<T>,
        c: &Self::Contents<T>,
    ) -> Self::Contents<T>;
    #[doc(hidden)]
    fn compare<T: Primitive>(
        comparison: Comparison,
        a: &Self::Contents<T>,
        b: &Self::Contents<T>,
    ) -> Self::Mask;
    #[doc(hidden)]
    fn select<T: Primitive>(
        mask: Self::Mask,
        if_true: &Self::Contents<T>,
        if_false: &Self::Contents<T>,
    ) -> Self::Contents<T>;
    /// `Extreme::choose`, if that is one instruction.
    #[doc(hidden)]
    #[inline(always)]
    fn extreme_at_once<T: Primitive>(
        _: Extreme,
        _: &Self::Contents<T>,
        _: &Self::Contents<T>,
    ) -> Option<Self::Contents<T>> {
        None
    }
    /// Casts by value, as `as` does.
    #[doc(hidden)]
    fn convert<A: Primitive, B: Primitive>(a: Self::Contents<A>) -> Self::Contents<B>;
    /// Casts by bits, between types of one width.
    #[doc(hidden)]
    fn reinterpret<A: Primitive, B: Primitive>(a: Self::Contents<A>) -> Self::Contents<B>;

    #[doc(hidden)]
    fn logic(operation: Logic, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    #[doc(hidden)]
    fn select_mask(mask: Self::Mask, if_true: Self::Mask, if_false: Self::Mask) -> Self::Mask;

    /// Replaces a variable in the lanes of `mask`.
    #[doc(hidden)]
    fn assign<V: Value<Self>>(mask: LaneMask<Self>, variable: &mut V, value: V);
    /// Replaces a variable whose value the inactive lanes do not need.
    #[doc(hidden)]
    fn overwrite<V: Value<Self>>(variable: &mut V, value: V);

    /// Starts an arm for the lanes of `mask`, and gives the mask within it, unless it is skipped.
    #[doc(hidden)]
    fn open_arm(
        mask: LaneMask<Self>,
        likelihood: Likelihood,
    ) -> (Option<LaneMask<Self>>, Self::Arm);
    /// Makes a value of the innermost arm usable after it. It is meaningless where the arm was not taken.
    #[doc(hidden)]
    fn export<V: Value<Self>>(value: V) -> V;
    /// Ends an arm, even a skipped one, and returns the lanes that reach its end. `reached` is those
    /// as the arm counts them.
    #[doc(hidden)]
    fn close_arm(arm: Self::Arm, reached: LaneMask<Self>) -> LaneMask<Self>;

    /// Starts a loop for the lanes of `mask`.
    ///
    /// If an element has failed, `failure` gives the number of lanes before it. Only those still matter.
    #[doc(hidden)]
    fn open_loop(
        mask: LaneMask<Self>,
        plan: Plan<Self>,
        failure: impl FnOnce() -> Option<usize>,
    ) -> Self::Loop;
    /// Returns the number of iterations so far.
    #[doc(hidden)]
    fn iteration(looped: &Self::Loop) -> Lanes<u32, Self>;
    /// Returns the lanes that come to the loop's test.
    #[doc(hidden)]
    fn survivors(looped: &Self::Loop) -> LaneMask<Self>;
    /// Whether some lane may stop after this iteration.
    #[doc(hidden)]
    fn may_be_last(looped: &Self::Loop) -> bool;
    /// Starts an iteration for the survivors that meet `condition`, and gives the mask within it,
    /// unless the loop is over. `failure` is as in `open_loop`.
    ///
    /// The condition is lazy so that a CPU can test the count first. If it came first in a loop, the
    /// compiler would carry its mask between iterations, and pack it.
    #[doc(hidden)]
    fn open_iteration(
        looped: &mut Self::Loop,
        condition: impl FnOnce() -> LaneMask<Self>,
        failure: impl FnOnce() -> Option<usize>,
    ) -> Option<LaneMask<Self>>;
    /// Ends an iteration for the lanes of `mask`, and says whether the loop's code must run again.
    #[doc(hidden)]
    fn close_iteration(looped: &mut Self::Loop, mask: LaneMask<Self>) -> bool;

    /// Runs `formula` in a function of its own, with this back end's instructions.
    #[doc(hidden)]
    fn outlined<V>(formula: impl FnOnce() -> V) -> V;
    /// See `Mask::subroutine`.
    #[doc(hidden)]
    #[inline(always)]
    fn subroutine<A: Value<Self>, V: Value<Self>>(arguments: A, function: impl Fn(A) -> V) -> V {
        Self::outlined(
            #[inline(always)]
            move || function(arguments),
        )
    }
}

//! Back ends that run on the CPU: plain code for every operation, which an instruction set
//! overrides where it has a faster way.

use core::fmt::Debug;

use bytemuck::{Pod, cast};

use super::masked_loop::MaskedLoop;
use super::{Backend, Contents, LaneMask, Lanes};
use crate::number::operation::{Binary, Comparison, Extreme, Logic, Unary};
use crate::number::{Kind, Likelihood, Mask, Number, Plan, Primitive, Scalar, Sealed, Value};

/// Builds an `$I::Array<$T>` from an expression in the lane's index.
macro_rules! each_lane {
    ($I:ty, $T:ty, |$lane:ident| $value:expr) => {{
        let mut lanes: <$I as $crate::number::lanes::isa::Isa>::Array<$T> =
            const { $crate::number::lanes::isa::zeros::<$I, $T>() };
        let mut $lane = 0;
        while $lane < <$I as $crate::number::lanes::isa::Isa>::WIDTH {
            $crate::number::lanes::isa::LaneArray::lanes_mut(&mut lanes)[$lane] = $value;
            $lane += 1;
        }
        lanes
    }};
}
pub(crate) use each_lane;

/// The items of [`Isa`] for 16 lanes whose flags are the bits of a `u16`.
macro_rules! flags_as_bits {
    () => {
        type Flags = u16;

        const ALL: u16 = u16::MAX;
        const NONE: u16 = 0;

        #[inline(always)]
        fn flags_to_bits(flags: u16) -> u16 {
            flags
        }

        #[inline(always)]
        fn flags_from_bits(bits: u16) -> u16 {
            bits
        }

        #[inline(always)]
        fn combine_flags(operation: Logic, a: u16, b: u16) -> u16 {
            operation.apply(a, b)
        }
    };
}
pub(crate) use flags_as_bits;

/// The numbers that an instruction set tells apart.
#[derive(Clone, Copy)]
pub enum Class {
    F32,
    F64,
    I32,
    U32,
    I64,
    U64,
    /// An integer of 8 or 16 bits.
    Narrow,
}

impl Class {
    pub const fn of<T: Primitive>() -> Self {
        match (T::KIND, size_of::<T>()) {
            (Kind::Float, 4) => Self::F32,
            (Kind::Float, _) => Self::F64,
            (Kind::Signed, 4) => Self::I32,
            (Kind::Unsigned, 4) => Self::U32,
            (Kind::Signed, 8) => Self::I64,
            (Kind::Unsigned, 8) => Self::U64,
            _ => Self::Narrow,
        }
    }

    #[allow(dead_code, reason = "only the feature `simd` asks")]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    const fn is_f32(self) -> bool {
        matches!(self, Self::F32)
    }

    const fn fits_i32(self) -> bool {
        matches!(self, Self::I32 | Self::Narrow)
    }
}

pub const fn zeros<I: Isa, T: Primitive>() -> I::Array<T> {
    I::Array::<T>::CONSTANTS.zero
}

/// `[T; WIDTH]`, for a width that generic code cannot name.
pub trait LaneArray<T: Primitive>:
    Contents<T> + Pod + core::ops::IndexMut<usize, Output = T>
{
    fn filled(value: T) -> Self;

    /// Unoptimized, indexing a slice is no call, and indexing `Self` is two.
    fn lanes_mut(&mut self) -> &mut [T];
}

impl<T: Primitive, const WIDTH: usize> LaneArray<T> for [T; WIDTH] {
    #[inline(always)]
    fn filled(value: T) -> Self {
        [value; WIDTH]
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [T] {
        self
    }
}

/// The operations in plain code, one lane at a time.
pub mod lanewise {
    use super::{Binary, Comparison, Isa, Primitive, Unary};

    #[cfg_attr(optimized, inline(always))]
    pub fn unary<I: Isa, T: Primitive>(operation: Unary, a: &I::Array<T>) -> I::Array<T> {
        each_lane!(I, T, |lane| T::unary(operation, a[lane]))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn binary<I: Isa, T: Primitive>(
        operation: Binary,
        a: &I::Array<T>,
        b: &I::Array<T>,
    ) -> I::Array<T> {
        each_lane!(I, T, |lane| T::binary(operation, a[lane], b[lane]))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn fused<I: Isa, T: Primitive>(
        a: &I::Array<T>,
        b: &I::Array<T>,
        c: &I::Array<T>,
    ) -> I::Array<T> {
        each_lane!(I, T, |lane| T::fused(a[lane], b[lane], c[lane]))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn compare<I: Isa, T: Primitive>(
        comparison: Comparison,
        a: &I::Array<T>,
        b: &I::Array<T>,
    ) -> I::Flags {
        let (mut bits, mut lane) = (0, 0);
        while lane < I::WIDTH {
            bits |= (comparison.apply(a[lane], b[lane]) as u16) << lane;
            lane += 1;
        }
        I::flags_from_bits(bits)
    }
}

/// The arithmetic of an instruction set. A `try_` method returns `None` to get the plain code.
pub trait Isa: Copy + Debug + Send + Sync + Sealed + 'static {
    /// The number of lanes, which divides 16.
    const WIDTH: usize;
    /// `[T; WIDTH]`.
    type Array<T: Primitive>: LaneArray<T>;
    type Flags: Copy + Debug + Send + Sync + 'static;

    const ALL: Self::Flags;
    const NONE: Self::Flags;

    /// Returns lane `i` in bit `i`, with the other bits clear.
    fn flags_to_bits(flags: Self::Flags) -> u16;
    /// Reads lane `i` from bit `i`.
    fn flags_from_bits(bits: u16) -> Self::Flags;
    fn combine_flags(operation: Logic, a: Self::Flags, b: Self::Flags) -> Self::Flags;

    #[inline(always)]
    fn any(flags: Self::Flags) -> bool {
        Self::flags_to_bits(flags) != 0
    }

    #[inline(always)]
    fn all(flags: Self::Flags) -> bool {
        Self::flags_to_bits(flags) == u16::MAX >> (16 - Self::WIDTH)
    }

    /// Returns `flags`, and keeps the compiler from packing them between the iterations of a loop.
    #[inline(always)]
    fn kept_whole(flags: Self::Flags) -> Self::Flags {
        flags
    }

    /// Calls `code` in a function of its own that may use this instruction set.
    fn enter<V>(code: impl FnOnce() -> V) -> V;

    /// Like `enter`, but leaves it to the compiler whether to inline that function.
    #[inline(always)]
    fn enter_inline<V>(code: impl FnOnce() -> V) -> V {
        code()
    }

    /// Like `enter_inline`, but there is such a function for every set.
    #[inline]
    fn enter_small<V>(code: impl FnOnce() -> V) -> V {
        code()
    }

    /// Returns `lanes`, which may have come from bitwise operations, fit to be selected from.
    #[inline(always)]
    fn selectable<T: Primitive>(lanes: Self::Array<T>) -> Self::Array<T> {
        lanes
    }

    #[inline(always)]
    fn unary_lanes<T: Primitive>(operation: Unary, a: &Self::Array<T>) -> Self::Array<T> {
        lanewise::unary::<Self, T>(operation, a)
    }

    #[inline(always)]
    fn binary_lanes<T: Primitive>(
        operation: Binary,
        a: &Self::Array<T>,
        b: &Self::Array<T>,
    ) -> Self::Array<T> {
        lanewise::binary::<Self, T>(operation, a, b)
    }

    #[inline(always)]
    fn fused_lanes<T: Primitive>(
        a: &Self::Array<T>,
        b: &Self::Array<T>,
        c: &Self::Array<T>,
    ) -> Self::Array<T> {
        lanewise::fused::<Self, T>(a, b, c)
    }

    /// `T` has 32 bits or more.
    #[inline(always)]
    fn compare_lanes<T: Primitive>(
        comparison: Comparison,
        a: &Self::Array<T>,
        b: &Self::Array<T>,
    ) -> Self::Flags {
        lanewise::compare::<Self, T>(comparison, a, b)
    }

    /// `T` has 32 bits or more.
    #[inline(always)]
    fn select_lanes<T: Primitive>(
        flags: Self::Flags,
        a: &Self::Array<T>,
        b: &Self::Array<T>,
    ) -> Self::Array<T> {
        let bits = Self::flags_to_bits(flags);
        each_lane!(Self, T, |lane| T::blend(bits >> lane & 1 != 0, a[lane], b[lane]))
    }

    #[inline(always)]
    fn try_extreme<T: Primitive>(
        _: Extreme,
        _: &Self::Array<T>,
        _: &Self::Array<T>,
    ) -> Option<Self::Array<T>> {
        None
    }

    #[inline(always)]
    fn try_truncate(_: Self::Array<f32>) -> Option<Self::Array<i32>> {
        None
    }

    /// Casts an integer to one of another width. Lane by lane, only the highest optimization levels vectorize that.
    #[inline(always)]
    fn try_resize<A: Primitive, B: Primitive>(_: Self::Array<A>) -> Option<Self::Array<B>> {
        None
    }
}

impl<P: Primitive, I: Isa> Lanes<P, I> {
    /// Returns the bits in which two numbers differ, of a float too.
    #[inline(always)]
    pub(crate) fn xor_bits(self, other: Self) -> Self {
        macro_rules! as_unsigned {
            ($U:ty) => {
                Lanes(cast((Lanes::<$U, I>(cast(self.0)) ^ Lanes::<$U, I>(cast(other.0))).0))
            };
        }
        match const { size_of::<P>() } {
            1 => as_unsigned!(u8),
            2 => as_unsigned!(u16),
            4 => as_unsigned!(u32),
            _ => as_unsigned!(u64),
        }
    }

    /// Changes nothing, but shows the compiler a register. It would otherwise copy lanes from one
    /// stack slot to the next on their way to a call, or take them apart where two paths meet.
    #[inline(always)]
    pub(crate) fn into_register(self) -> Self {
        if const { cfg!(not(optimized)) } { self } else { self.xor_bits(Scalar::ZERO) }
    }

    /// Returns lane 0. Indexing would have the compiler keep that lane apart from the others.
    #[inline(always)]
    pub(crate) fn first(self) -> P {
        self.into_register().0[0]
    }
}

#[inline(always)]
pub fn any<I: Isa>(mask: LaneMask<I>) -> bool {
    I::any(mask.0)
}

#[cfg(feature = "batch")]
#[inline(always)]
pub fn all<I: Isa>(mask: LaneMask<I>) -> bool {
    I::all(mask.0)
}

// Unoptimized builds give every inlined temporary its own stack slot, so there these stay calls.
#[doc(hidden)]
impl<I: Isa> Backend for I {
    type Contents<T: Primitive> = I::Array<T>;
    type Mask = I::Flags;
    type Arm = ();
    type Loop = MaskedLoop<I>;

    const TRUE: I::Flags = I::ALL;
    const FALSE: I::Flags = I::NONE;

    #[inline(always)]
    fn simplified<V>(operation: impl FnOnce() -> V) -> V {
        I::enter_small(operation)
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat<T: Primitive>(value: T) -> I::Array<T> {
        if cfg!(optimized) {
            Lanes::<T, I>(each_lane!(I, T, |lane| value)).into_register().0
        } else {
            LaneArray::filled(value)
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn unary<T: Primitive>(operation: Unary, a: &I::Array<T>) -> I::Array<T> {
        I::unary_lanes::<T>(operation, a)
    }

    #[cfg_attr(optimized, inline(always))]
    fn binary<T: Primitive>(operation: Binary, a: &I::Array<T>, b: &I::Array<T>) -> I::Array<T> {
        I::binary_lanes::<T>(operation, a, b)
    }

    #[cfg_attr(optimized, inline(always))]
    fn fused<T: Primitive>(a: &I::Array<T>, b: &I::Array<T>, c: &I::Array<T>) -> I::Array<T> {
        I::fused_lanes::<T>(a, b, c)
    }

    #[cfg_attr(optimized, inline(always))]
    fn compare<T: Primitive>(comparison: Comparison, a: &I::Array<T>, b: &I::Array<T>) -> I::Flags {
        if const { size_of::<T>() < 4 } {
            return I::compare::<i32>(
                comparison,
                &I::convert::<T, i32>(*a),
                &I::convert::<T, i32>(*b),
            );
        }
        I::compare_lanes::<T>(comparison, a, b)
    }

    #[cfg_attr(optimized, inline(always))]
    fn select<T: Primitive>(mask: I::Flags, a: &I::Array<T>, b: &I::Array<T>) -> I::Array<T> {
        if const { size_of::<T>() < 4 } {
            let wide = I::select::<i32>(mask, &I::convert::<T, i32>(*a), &I::convert::<T, i32>(*b));
            return I::convert::<i32, T>(wide);
        }
        I::select_lanes::<T>(mask, a, b)
    }

    #[cfg_attr(optimized, inline(always))]
    fn extreme_at_once<T: Primitive>(
        extreme: Extreme,
        a: &I::Array<T>,
        b: &I::Array<T>,
    ) -> Option<I::Array<T>> {
        I::try_extreme::<T>(extreme, a, b)
    }

    #[cfg_attr(optimized, inline(always))]
    fn convert<A: Primitive, B: Primitive>(a: I::Array<A>) -> I::Array<B> {
        // The compiler leaves a saturating cast in scalar code, so it goes through `i32` lanes.
        if const { Class::of::<A>().is_f32() && Class::of::<B>().fits_i32() }
            && let Some(whole) = I::try_truncate(cast(a))
        {
            let (low, high) = (B::MIN.convert::<i32>(), B::MAX.convert::<i32>());
            return each_lane!(I, B, |lane| whole[lane].clamp(low, high).convert());
        }
        if const { Class::of::<A>().is_f32() && matches!(Class::of::<B>(), Class::U32) } {
            // The upper half of the range is moved down to fit, and its top bit put back.
            let (floats, half) = (Lanes::<f32, I>(cast(a)), (1_u32 << 31) as f32);
            let is_high = floats.cmpge(half);
            let low = is_high.select(floats - half, floats).max_fast(0.0);
            if let Some(low) = I::try_truncate(low.0) {
                let low = Lanes::<u32, I>(cast(low));
                return cast(is_high.select(low | 1 << 31, low).0);
            }
        }
        if const { !matches!(A::KIND, Kind::Float) && !matches!(B::KIND, Kind::Float) }
            && let Some(resized) = I::try_resize::<A, B>(a)
        {
            return resized;
        }
        each_lane!(I, B, |lane| a[lane].convert())
    }

    #[inline(always)]
    fn reinterpret<A: Primitive, B: Primitive>(a: I::Array<A>) -> I::Array<B> {
        let bits = cast(a);
        if const { matches!(B::KIND, Kind::Float) } { I::selectable::<B>(bits) } else { bits }
    }

    #[inline(always)]
    fn logic(operation: Logic, a: I::Flags, b: I::Flags) -> I::Flags {
        I::combine_flags(operation, a, b)
    }

    #[inline(always)]
    fn select_mask(mask: I::Flags, if_true: I::Flags, if_false: I::Flags) -> I::Flags {
        let [mask, if_true, if_false] =
            [LaneMask::<I>(mask), LaneMask(if_true), LaneMask(if_false)];
        ((mask & if_true) | (!mask & if_false)).0
    }

    #[inline(always)]
    fn assign<V: Value<I>>(mask: LaneMask<I>, variable: &mut V, value: V) {
        *variable = V::choose(mask, value, *variable);
    }

    #[inline(always)]
    fn overwrite<V: Value<I>>(variable: &mut V, value: V) {
        *variable = value;
    }

    /// Assignments are masked, so all that is left is to skip what no lane needs.
    #[inline(always)]
    fn open_arm(mask: LaneMask<I>, _: Likelihood) -> (Option<LaneMask<I>>, ()) {
        (if any(mask) { Some(mask) } else { None }, ())
    }

    #[inline(always)]
    fn export<V: Value<I>>(value: V) -> V {
        value
    }

    #[inline(always)]
    fn close_arm((): (), reached: LaneMask<I>) -> LaneMask<I> {
        reached
    }

    #[inline(always)]
    fn open_loop(
        mask: LaneMask<I>,
        plan: Plan<I>,
        failure: impl FnOnce() -> Option<usize>,
    ) -> MaskedLoop<I> {
        MaskedLoop::open(mask, plan, failure)
    }

    #[inline(always)]
    fn iteration(looped: &MaskedLoop<I>) -> Lanes<u32, I> {
        looped.iteration.into()
    }

    #[inline(always)]
    fn survivors(looped: &MaskedLoop<I>) -> LaneMask<I> {
        looped.survivors
    }

    #[inline(always)]
    fn may_be_last(looped: &MaskedLoop<I>) -> bool {
        looped.iteration + 1 >= looped.sure
    }

    #[inline(always)]
    fn open_iteration(
        looped: &mut MaskedLoop<I>,
        condition: impl FnOnce() -> LaneMask<I>,
        failure: impl FnOnce() -> Option<usize>,
    ) -> Option<LaneMask<I>> {
        looped.open_iteration(condition, failure)
    }

    #[inline(always)]
    fn close_iteration(looped: &mut MaskedLoop<I>, mask: LaneMask<I>) -> bool {
        looped.close_iteration(mask);
        true
    }

    #[inline(always)]
    fn outlined<V>(formula: impl FnOnce() -> V) -> V {
        I::enter(formula)
    }
}

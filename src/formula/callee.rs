//! Finding what a function's name stands for on lanes: a lowered formula, the lowered form of one
//! of this library's functions, or generic code that takes lanes as it stands.

use super::backend::FormulaBackend;
use super::control::Caller;
use super::foreign::involves;
use super::overrides::Repeating;
use super::witness::Witness;
use super::work::Finished;
use crate::batch::lift::Lift;
use crate::number::{Blend, LaneMask, Lanes, Primitive, Scalar};
use crate::{Matrix, Quaternion, Vector};

/// A formula on lanes, which has its mask.
pub struct LoweredFn<F>(pub F);

impl<F> LoweredFn<F> {
    #[inline(always)]
    pub fn callee(self) -> F {
        self.0
    }
}

/// A closure that spends this is only `FnOnce`. An `Fn` would be called through a function that is not inlined.
pub struct Once;

/// Returns a value whose type only one body has. The formulas that it calls are generic over that, so it gets copies of
/// its own: the compiler inlines a long function only if that has one caller.
#[inline(always)]
#[allow(unused_variables)]
pub fn site(closure: impl Copy) -> impl Copy {
    #[cfg(optimized)]
    closure
}

/// A formula's lowered function belongs to a type of its own name. A call imports that name as `__callee`, and all
/// of this module too, which supplies the type if there is none.
pub mod fallback {
    use super::{Caller, Direct, FormulaBackend, Witness};

    #[allow(non_camel_case_types)]
    pub struct __callee {}

    impl __callee {
        /// `namesake` is what [`functions`](super::functions) has under the function's name.
        #[inline(always)]
        pub fn lowered<B: FormulaBackend, A, F, N>(
            _: Caller<'_, B>,
            _arguments: &A,
            function: F,
            _namesake: N,
            _site: impl Sized,
        ) -> Direct<F, N, A, B> {
            Direct(function, Witness::NEW)
        }

        /// Returns a function that is passed on as a closure.
        #[inline(always)]
        pub fn passed<B: FormulaBackend, F>(caller: Caller<'_, B>, function: F, _site: ()) -> F {
            caller.on.passed(function)
        }
    }

    /// Stands for the namesake of a function that has none.
    #[allow(non_upper_case_globals)]
    pub const __namesake: () = ();
    #[allow(non_camel_case_types)]
    #[derive(Clone, Copy)]
    pub struct __namesake {}
}

/// The plain functions that have a lowered form here. A type of the same name says which one it is, unless
/// it is a constructor such as `vec3`.
#[allow(non_camel_case_types)]
pub mod functions {
    pub use core::cmp::{max, min};

    pub use crate::alias::*;
    pub use crate::number::repeat_while;

    #[derive(Clone, Copy)]
    pub struct min {}
    #[derive(Clone, Copy)]
    pub struct max {}
    #[derive(Clone, Copy)]
    pub struct repeat_while {}
}

/// The function `F`, which is no formula, called with about the arguments `A`.
///
/// It is the library's own if its type is that of its namesake, the first of the pair `N`.
pub struct Direct<F, N, A, B>(F, Witness<(N, A, B)>);

/// A namesake that is not the function called. The bounds settle its generics, as no call does.
pub trait Unused {}

impl<F> Unused for (F, fallback::__namesake) {}
impl<F: FnOnce(u8, u8) -> u8> Unused for (F, functions::min) {}
impl<F: FnOnce(u8, u8) -> u8> Unused for (F, functions::max) {}
impl<F: FnOnce(u32, bool, Step, Step) -> bool> Unused for (F, functions::repeat_while) {}

type Step = fn(bool) -> bool;

/// What a constructor makes of its `N` parts.
pub trait Assembled<Part, const N: usize> {
    fn assembled(parts: [Part; N]) -> Self;
}

macro_rules! assembled {
    ($([$($generics:tt)*] $Type:ty, $N:expr, of $Part:ty, by $from:ident;)+) => {$(
        impl<T: Scalar, $($generics)*> Assembled<$Part, $N> for $Type {
            #[inline(always)]
            fn assembled(parts: [$Part; $N]) -> Self {
                Self::$from(parts)
            }
        }
    )+};
}
assembled! {
    [const N: usize] Vector<T, N>, N, of T, by from_array;
    [const C: usize, const R: usize] Matrix<T, C, R>, C, of Vector<T, R>, by from_columns;
    [] Quaternion<T>, 4, of T, by from_array;
}

macro_rules! constructors {
    ($($N:literal: $($A:ident $part:ident $Part:ident)+;)+) => {$(
        impl<F, $($A,)+ B: FormulaBackend> Direct<F, (F, fallback::__namesake), ($($A,)+), B> {
            #[inline(always)]
            pub fn callee<P: Lift, V: Lift>(self) -> impl FnOnce($($Part::In<B>),+) -> Finished<V::In<B>>
            where
                F: FnOnce($($Part),+) -> V,
                V::In<B>: Assembled<P::In<B>, $N>,
            {
                #[inline(always)]
                |$($part),+| Finished(Assembled::assembled([$($part),+]))
            }
        }
    )+};
}
constructors!(1: X x P; 2: X x P Y y P; 3: X x P Y y P Z z P; 4: X x P Y y P Z z P W w P;);

macro_rules! extremes {
    ($($name:ident)+) => {$(
        impl<F, A, B: FormulaBackend> Direct<F, (F, functions::$name), A, B> {
            #[inline(always)]
            pub fn callee<P: Primitive>(self) -> impl FnOnce(Lanes<P, B>, Lanes<P, B>) -> Lanes<P, B>
            where
                F: FnOnce(P, P) -> P,
            {
                #[inline(always)]
                |a, b| a.$name(b)
            }
        }
    )+};
}
extremes!(min max);

impl<F, A, B: FormulaBackend> Direct<F, (F, functions::repeat_while), A, B> {
    #[inline(always)]
    pub fn callee<V, C, S>(self) -> impl FnOnce(u32, V, C, S) -> Repeating<V, C, S>
    where
        F: FnOnce(u32, bool, Step, Step) -> bool,
        V: Blend<Mask = LaneMask<B>>,
        C: Fn(V) -> LaneMask<B>,
        S: Fn(V) -> V,
    {
        #[inline(always)]
        |limit, state, condition, step| Repeating { limit, state, condition, step }
    }
}

/// The type `(T,)` of an argument, or `()` for one that takes the type of its parameter.
pub trait Fits<Parameter> {}

impl<T> Fits<T> for (T,) {}
impl<T> Fits<T> for () {}

/// A function that takes lanes as it stands.
pub trait Generic<Arguments, Parameters> {}

macro_rules! tuples {
    ([$($done:tt)*]) => { tuples!(@one $($done)*); };
    ([$($done:tt)*] $A:ident $P:ident $($rest:tt)*) => {
        tuples!(@one $($done)*);
        tuples!([$($done)* $A $P] $($rest)*);
    };
    (@one $($A:ident $P:ident)*) => {
        impl<F: FnOnce($($P),*) -> R, R, $($A: Fits<$P>, $P),*> Generic<($($A,)*), ($($P,)*)> for F {}
    };
}
tuples!([] A0 P0 A1 P1 A2 P2 A3 P3 A4 P4 A5 P5 A6 P6 A7 P7 A8 P8 A9 P9 A10 P10 A11 P11);

pub trait CallGeneric<F, Parameters> {
    fn callee(self) -> F;
}

impl<F: Generic<A, Parameters>, Parameters, N: Unused, A, B: FormulaBackend>
    CallGeneric<F, Parameters> for Direct<F, N, A, B>
{
    #[inline(always)]
    fn callee(self) -> F {
        involves::<B, F>();
        self.0
    }
}

/// Nothing implements this.
#[diagnostic::on_unimplemented(
    message = "this function cannot be called on lanes: is it missing `#[formula]`?",
    label = "it is no formula, and is not generic over these arguments",
    note = "put `#[formula]` on a function that takes plain types such as `f32` and `Vec3`"
)]
pub trait Formula {}

pub trait Refuse<F> {
    fn callee<R>(&self) -> R
    where
        F: Formula,
    {
        unreachable!("no function meets the bound")
    }
}

impl<F, N, A, B> Refuse<F> for Direct<F, N, A, B> {}

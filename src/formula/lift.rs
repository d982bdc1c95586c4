//! The forms on lanes of the types that may be no elements: vectors of truth values, options and tuples.

use super::maybe::Maybe;
use crate::batch::Numeric;
use crate::batch::lift::Lift;
use crate::number::blend::for_each_tuple;
use crate::number::{Backend, LaneMask};
use crate::vector::build_vector;
use crate::{Layout, Vector};

/// The plain type `T` on the lanes of `B`.
pub type In<T, B> = <T as Lift>::In<B>;

/// Makes a path of any type.
pub type Same<T> = T;

pub const fn assert_lifted<V: Lift>() {}

/// Returns a variant's discriminant as the twin of its enum holds it.
#[must_use]
pub const fn narrow_discriminant(discriminant: i128) -> i32 {
    assert!(
        discriminant as i32 as i128 == discriminant,
        "in a formula, a discriminant must fit in an `i32`"
    );
    discriminant as i32
}

/// Writes a struct's name on lanes. `#[derive(Element)]` exports this under the name of the struct.
#[doc(hidden)]
#[macro_export]
macro_rules! __in_lanes {
    (@needed $Type:path, $code:tt) => { $code };
    ([$($Type:tt)+] $($rest:tt)+) => { $crate::__private::formula::Lent::<$($Type)+, _> $($rest)+ };
}

/// What stands in for that, for a struct that is generic over its numbers.
#[doc(hidden)]
#[macro_export]
macro_rules! __as_written {
    ([$($Type:tt)+] $($rest:tt)+) => { $($Type)+ $($rest)+ };
}

/// What stands in for that, for an enum that has no twin. It leaves out the code, with all the errors in it.
#[doc(hidden)]
#[macro_export]
macro_rules! __without_twin {
    (@needed $Type:path, $code:tt) => {
        ::core::compile_error!(::core::concat!(
            "a formula cannot compute with the enum `",
            ::core::stringify!($Type),
            "`: put `#[formula]` on it, or `#[derive(Element)]` to store it too, and write it by its own name",
        ))
    };
}

/// A type that has a form on lanes and is no struct of the user's own.
pub trait Builtin: Lift + Copy {}

impl<E: Numeric> Builtin for E {}
impl Builtin for bool {}
impl<V: Lift + Copy, const N: usize> Builtin for [V; N] {}

macro_rules! lifts {
    ($([$($generics:tt)*] $Type:ty => $In:ty, |$value:pat_param| $lifted:expr;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Lift for $Type {
            type In<B: Backend> = $In;

            #[inline(always)]
            fn lifted<B: Backend>(&self) -> $In {
                let $value = self;
                $lifted
            }
        }

        impl<$($generics)*> Builtin for $Type where Self: Copy {}
    )+};
}
lifts! {
    [const N: usize, L: Layout<bool, N>] Vector<bool, N, L> => Vector<LaneMask<B>, N>,
        |v| build_vector!(|i| v[i].into());
    [V: Lift] Option<V> => Maybe<V::In<B>, B>, |option| match option {
        Some(value) => Maybe::some(value.lifted()),
        None => Maybe::NONE,
    };
    [] Option<()> => Maybe<(), B>, |option| Maybe { value: (), exists: option.is_some().into() };
}

macro_rules! tuple {
    () => {};
    ($($T:ident $index:tt)+) => {
        lifts!([$($T: Lift),+] ($($T,)+) => ($($T::In<B>,)+), |tuple| ($(tuple.$index.lifted(),)+););
    };
}
for_each_tuple!(tuple);

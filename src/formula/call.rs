//! Passing the mask to a callee that may be a formula, or generic code that needs none.

use super::control::On;
use super::flow::Flow;
use super::lift::Lift;
use super::value::for_each_tuple;

/// What the method of a formula returns on lanes: its work, which still needs the mask.
pub struct Pending<F>(pub F);

/// What a method has returned. Its inherent methods win over those of [`Finish`].
pub struct Returned<V>(pub V);

impl<F> Returned<Pending<F>> {
    #[inline(always)]
    pub fn finish<B: Flow, V>(self, on: On<B>) -> V
    where
        F: FnOnce(On<B>) -> V,
    {
        self.0.0(on)
    }
}

pub trait Finish<V> {
    fn finish<B: Flow>(self, on: On<B>) -> V;
}

impl<V> Finish<V> for Returned<V> {
    #[inline(always)]
    fn finish<B: Flow>(self, _: On<B>) -> V {
        self.0
    }
}

/// A function that takes lanes as it stands.
#[diagnostic::on_unimplemented(
    message = "this function cannot be called on lanes: is it missing `#[formula]`?",
    label = "it is no formula, and is not generic over these arguments",
    note = "put `#[formula]` on a function that takes plain types such as `f32` and `Vec3`"
)]
pub trait Generic<Arguments, Output> {
    fn call_with(self, arguments: Arguments) -> Output;
}

macro_rules! tuple {
    ($($T:ident $index:tt)*) => {
        #[diagnostic::do_not_recommend]
        impl<F: FnOnce($($T),*) -> R, R, $($T),*> Generic<($($T,)*), R> for F {
            #[inline(always)]
            fn call_with(self, _arguments: ($($T,)*)) -> R {
                self($(_arguments.$index),*)
            }
        }
    };
}
for_each_tuple!(tuple);

/// A formula has a twin: a type of its own name. A call imports that name as `__callee`, and all
/// of this module too, which supplies the type if there is no twin.
pub mod fallback {
    use super::{Flow, Generic, On};

    #[allow(non_camel_case_types)]
    pub struct __callee {}

    impl __callee {
        #[inline(always)]
        pub fn lowered<B: Flow, A, R>(_: On<B>, arguments: A, function: impl Generic<A, R>) -> R {
            function.call_with(arguments)
        }

        /// A generic function may well want a plain number.
        #[inline(always)]
        pub fn constant<B: Flow, V>(_: On<B>, value: V) -> V {
            value
        }
    }
}

/// Gives `value` the type that `plain` returns, on lanes.
#[inline(always)]
pub fn made_like<B: Flow, V: Lift>(
    _: On<B>,
    _plain: impl FnOnce() -> V,
    value: V::In<B>,
) -> V::In<B> {
    value
}

/// Stands for an argument of a call that is never made.
pub fn unused<T>() -> T {
    unreachable!("only the type of this call is wanted")
}

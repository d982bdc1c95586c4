//! Passing the mask to a function that may be a formula, or generic code that needs none.

use core::marker::PhantomData;

use super::control::On;
use super::flow::Flow;
use super::lift::Lift;
use super::value::for_each_tuple;

/// A function that takes lanes as it stands.
pub trait Generic<Arguments> {}

macro_rules! tuple {
    ($($T:ident $index:tt)*) => {
        impl<F: FnOnce($($T),*) -> R, R, $($T),*> Generic<($($T,)*)> for F {}
    };
}
for_each_tuple!(tuple);

/// A formula on lanes, which has its mask.
pub struct Twin<F>(pub F);

impl<F> Twin<F> {
    #[inline(always)]
    pub fn callee(self) -> F {
        self.0
    }
}

/// A function that is no formula. If the arguments do not fit, only [`Refuse`] is left.
pub struct Direct<F, Arguments>(F, PhantomData<Arguments>);

impl<F: Generic<Arguments>, Arguments> Direct<F, Arguments> {
    #[inline(always)]
    pub fn callee(self) -> F {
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

pub trait Refuse<F>: Sized {
    fn callee<R>(self) -> R
    where
        F: Formula,
    {
        unreachable!("no function meets the bound")
    }
}

impl<F, Arguments> Refuse<F> for Direct<F, Arguments> {}

/// A formula has a twin: a type of its own name. A call imports that name as `__callee`, and all
/// of this module too, which supplies the type if there is no twin.
pub mod fallback {
    use super::{Direct, Flow, On, PhantomData};

    #[allow(non_camel_case_types)]
    pub struct __callee {}

    impl __callee {
        #[inline(always)]
        pub fn lowered<B: Flow, A, F>(_: On<B>, _: &A, function: F) -> Direct<F, A> {
            Direct(function, PhantomData)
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

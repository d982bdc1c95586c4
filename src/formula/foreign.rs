//! Noticing that a body runs code from outside this library that is no formula.
//!
//! Such code may read a `static`, so a GPU records that body at every call. In doubt, code counts as foreign.

use core::any::type_name;

use super::backend::FormulaBackend;
use super::own_methods::is_own_method;
use super::witness::{Masking, Witness};
use crate::fuse::On;

/// Has a body recorded at each call if the function or the type `T` involves any of the user's own.
#[inline(always)]
pub fn involves<B: FormulaBackend, T: ?Sized>() {
    if const { B::RECORDS } && !is_ours(type_name::<T>()) {
        B::record_each_call();
    }
}

/// Tests whether each path in a type's name starts in this crate or in `core`. A closure in a body has
/// been lowered with it.
#[inline]
fn is_ours(name: &str) -> bool {
    let paths = name.split(|c: char| !c.is_alphanumeric() && !"_:{}".contains(c));
    let is_trusted = |path: &str| match path.split_once("::") {
        Some((root, rest)) => {
            ["", "alinea", "core"].contains(&root) || rest.ends_with("{{closure}}")
        }
        None => true,
    };
    paths.into_iter().all(is_trusted)
}

/// A struct that a body builds. One that the user has made generic may have operators of its own.
pub struct StructLiteral<V, B>(Witness<(V, B)>);

/// What the macros make of a user's struct or enum on lanes.
pub trait Twin {}

impl<V: Twin, B: FormulaBackend> StructLiteral<V, B> {
    /// A twin has none but formulas.
    #[inline(always)]
    pub fn see(self, value: V) -> V {
        value
    }
}

pub trait SeeOther<V, B: FormulaBackend>: Sized {
    #[inline(always)]
    fn see(self, value: V) -> V {
        involves::<B, V>();
        value
    }
}

impl<V, B: FormulaBackend> SeeOther<V, B> for StructLiteral<V, B> {}

impl<B: FormulaBackend> On<B> {
    /// Sees a function that is called by its path.
    #[inline(always)]
    pub fn called<F, M: Masking>(self, function: F, _: Witness<M>) -> F {
        if const { !M::IS_MASKED } {
            involves::<B, F>();
        }
        function
    }

    /// Sees a function that is passed on.
    #[inline(always)]
    pub fn passed<T>(self, value: T) -> T {
        involves::<B, T>();
        value
    }

    #[inline(always)]
    pub fn built<V>(self, _: &V) -> StructLiteral<V, B> {
        StructLiteral(Witness::NEW)
    }

    /// Sees the call of a method of `R`. The last argument tells `R` to the test that nothing hides that method.
    #[inline(always)]
    pub fn method_of<R: ?Sized, M: Masking>(
        self,
        _: &R,
        method: &str,
        _: Witness<M>,
        _: Witness<*const R>,
    ) -> Self {
        if const { B::RECORDS && !M::IS_MASKED } && !is_own_method(type_name::<R>(), method) {
            B::record_each_call();
        }
        self
    }

    /// Passes on the result of that call. A block would end the call's temporaries early.
    #[inline(always)]
    pub fn then<T>(self, result: T) -> T {
        result
    }

    /// Like `method_of`, for a receiver that is no place.
    #[inline(always)]
    pub fn receiver<R, M: Masking>(
        self,
        receiver: R,
        method: &str,
        masking: Witness<M>,
        tested: Witness<*const R>,
    ) -> R {
        if const { B::RECORDS } {
            self.method_of(&receiver, method, masking, tested);
        }
        receiver
    }
}

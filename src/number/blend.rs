//! Values that a mask can choose between, and that a branch or a loop can carry.

use super::{Mask, Primitive};

/// A value that a [`Mask`] can choose between: a scalar, vector, matrix or quaternion, or a tuple
/// or array of them.
///
/// To carry your own struct through [`Mask::select`], [`Mask::branch`] or
/// [`repeat_while`](super::repeat_while), implement this by blending each field.
pub trait Blend: Copy {
    /// What comparisons of this value's scalars give.
    type Mask: Mask;

    /// What a formula's variable holds in the lanes that have not assigned it.
    #[doc(hidden)]
    const BLANK: Self = panic!(
        "a type that implements `Blend` by hand cannot depend on a condition of a formula: use `select` or `branch`"
    );
    /// Whether it is lanes of a type for which Rust's operators are built in.
    #[doc(hidden)]
    const IS_PRIMITIVE: bool = false;

    /// Returns `if_true` where `mask` is set, and `if_false` elsewhere.
    fn blend(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;

    /// Visits each of its numbers in place, always in the same order.
    #[doc(hidden)]
    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl Visitor<Self::Mask>) {
        visitor.opaque(self);
    }
}

/// Takes the parts of a value whose mask is `M`.
pub trait Visitor<M: Mask> {
    /// Takes a number.
    fn number<P: Primitive>(&mut self, number: &mut M::Raw<P>);
    /// Takes a truth value.
    fn truth(&mut self, truth: &mut M);
    /// Takes a part whose numbers only its [`Blend::blend`] can reach.
    fn opaque<V: Blend<Mask = M>>(&mut self, value: &mut V);
}

/// Implements [`Blend::visit`] by visiting some fields in turn.
macro_rules! visit_fields {
    ($($field:tt)+) => {
        #[inline(always)]
        fn visit(&mut self, visitor: &mut impl $crate::number::Visitor<Self::Mask>) {
            $($crate::number::Blend::visit(&mut self.$field, visitor);)+
        }
    };
}
pub(crate) use visit_fields;

impl<V: Blend, const N: usize> Blend for [V; N] {
    type Mask = V::Mask;

    const BLANK: Self = [V::BLANK; N];

    #[inline(always)]
    fn blend(mask: V::Mask, mut if_true: Self, if_false: Self) -> Self {
        let mut i = 0;
        while i < N {
            if_true[i] = V::blend(mask, if_true[i], if_false[i]);
            i += 1;
        }
        if_true
    }

    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl Visitor<V::Mask>) {
        for item in self {
            item.visit(visitor);
        }
    }
}

/// Calls `$then!(T0 0 T1 1 ..)` for each size of tuple, the empty one included.
macro_rules! for_each_tuple {
    ($then:ident) => {
        for_each_tuple!($then [] T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9 T10 10 T11 11);
    };
    ($then:ident [$($done:tt)*]) => {
        $then!($($done)*);
    };
    ($then:ident [$($done:tt)*] $T:ident $index:tt $($rest:tt)*) => {
        $then!($($done)*);
        for_each_tuple!($then [$($done)* $T $index] $($rest)*);
    };
}
#[cfg(feature = "batch")]
pub(crate) use for_each_tuple;

macro_rules! tuple {
    () => {};
    ($First:ident $first:tt $($T:ident $index:tt)*) => {
        impl<$First: Blend, $($T: Blend<Mask = $First::Mask>),*> Blend for ($First, $($T),*) {
            type Mask = $First::Mask;

            const BLANK: Self = ($First::BLANK, $($T::BLANK),*);

            #[cfg_attr(optimized, inline(always))]
            fn blend(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
                (
                    $First::blend(mask, if_true.$first, if_false.$first),
                    $($T::blend(mask, if_true.$index, if_false.$index)),*
                )
            }

            visit_fields!($first $($index)*);
        }
    };
}
for_each_tuple!(tuple);

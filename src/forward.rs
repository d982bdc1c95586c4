//! Macros that derive an operator's other spellings from the one that takes values.

/// Given `$Left op $Right`, adds the forms with a reference on either side or both.
macro_rules! with_references {
    ([$($generics:tt)*] $Trait:ident $name:ident: $Left:ty, $Right:ty) => {
        $crate::forward::with_references!(
            @one [$($generics)*] $Trait $name: $Left, $Right; &$Left, $Right; |a, b| *a, b
        );
        $crate::forward::with_references!(
            @one [$($generics)*] $Trait $name: $Left, $Right; $Left, &$Right; |a, b| a, *b
        );
        $crate::forward::with_references!(
            @one [$($generics)*] $Trait $name: $Left, $Right; &$Left, &$Right; |a, b| *a, *b
        );
    };
    (@one [$($generics:tt)*] $Trait:ident $name:ident: $Left:ty, $Right:ty; $A:ty, $B:ty;
        |$a:ident, $b:ident| $left:expr, $right:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> core::ops::$Trait<$B> for $A {
            type Output = <$Left as core::ops::$Trait<$Right>>::Output;

            #[inline(always)]
            fn $name(self, $b: $B) -> Self::Output {
                let $a = self;
                <$Left as core::ops::$Trait<$Right>>::$name($left, $right)
            }
        }
    };
}
pub(crate) use with_references;

/// Implements `$Left op $Right` by an expression, for values and references.
///
/// An error would list such impls at random, those for lanes among them, so none is recommended.
macro_rules! operator {
    ([$($generics:tt)*] $Trait:ident $name:ident |$a:ident: $Left:ty, $b:ident: $Right:ty|
        -> $Output:ty $body:block) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> core::ops::$Trait<$Right> for $Left {
            type Output = $Output;

            #[inline(always)]
            fn $name(self, $b: $Right) -> $Output {
                let $a = self;
                $body
            }
        }

        $crate::forward::with_references!([$($generics)*] $Trait $name: $Left, $Right);
    };
}
pub(crate) use operator;

/// Adds `a op= b` wherever `a op b` gives the type of `a`.
macro_rules! assignments {
    ($generics:tt $Type:ty: $($Assign:ident $assign:ident $Trait:ident $name:ident),+) => {$(
        $crate::forward::assignments!(@one $generics $Type: $Assign $assign $Trait $name);
    )+};
    (@one [$($generics:tt)*] $Type:ty: $Assign:ident $assign:ident $Trait:ident $name:ident) => {
        impl<$($generics)*, Right> core::ops::$Assign<Right> for $Type
        where
            Self: core::ops::$Trait<Right, Output = Self>,
        {
            #[inline(always)]
            fn $assign(&mut self, other: Right) {
                *self = core::ops::$Trait::$name(*self, other);
            }
        }
    };
}
pub(crate) use assignments;

/// Implements a prefix operator by an expression, for a value and a reference.
macro_rules! prefix_operator {
    ([$($generics:tt)*] $Trait:ident $name:ident |$a:ident: $Type:ty| $body:expr) => {
        impl<$($generics)*> core::ops::$Trait for $Type {
            type Output = Self;

            #[inline(always)]
            fn $name(self) -> Self {
                let $a = self;
                $body
            }
        }

        impl<$($generics)*> core::ops::$Trait for &$Type {
            type Output = $Type;

            #[inline(always)]
            fn $name(self) -> $Type {
                core::ops::$Trait::$name(*self)
            }
        }
    };
}
pub(crate) use prefix_operator;

/// Implements `Sum` or `Product` over values and references, from left to right.
macro_rules! fold {
    ([$($generics:tt)*] $Trait:ident $name:ident: $Type:ty = $start:expr, $operator:tt) => {
        impl<$($generics)*> core::iter::$Trait for $Type {
            #[inline]
            fn $name<I: Iterator<Item = Self>>(values: I) -> Self {
                values.fold($start, |total, value| total $operator value)
            }
        }

        impl<'a, $($generics)*> core::iter::$Trait<&'a Self> for $Type {
            #[inline]
            fn $name<I: Iterator<Item = &'a Self>>(values: I) -> Self {
                values.copied().$name()
            }
        }
    };
}
pub(crate) use fold;

/// Implements `Clone`, `Copy`, equality and hashing through `$parts`, which leaves padding out.
///
/// The derives would ask the layout to have these traits, and would compare the padding.
macro_rules! value_traits {
    ([$($generics:tt)*] $Type:ty, |$value:ident| $parts:expr) => {
        impl<$($generics)*> Clone for $Type {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $Type {}

        impl<$($generics)*> PartialEq for $Type
        where
            T: PartialEq,
        {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                let ($value, mine) = (other, { let $value = self; $parts });
                mine == $parts
            }
        }

        impl<$($generics)*> Eq for $Type where T: Eq {}

        impl<$($generics)*> core::hash::Hash for $Type
        where
            T: core::hash::Hash,
        {
            #[inline]
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                let $value = self;
                $parts.hash(state);
            }
        }
    };
}
pub(crate) use value_traits;

/// Calls `$then!([generics] Left => T)` for each number `Left` that can stand left of a value
/// with elements `T`. Coherence allows no blanket impl over Rust's own numbers.
macro_rules! for_left_scalars {
    ($then:ident, $Bound:ident: $($P:ty)+) => {
        $(
            $then!([] $P => $P);
            $then!([B: $crate::number::Backend,] $P => $crate::number::Lanes<$P, B>);
        )+
        $then!(
            [P: $crate::number::$Bound, B: $crate::number::Backend,]
            $crate::number::Lanes<P, B> => $crate::number::Lanes<P, B>
        );
    };
    ($then:ident) => {
        $crate::forward::for_left_scalars!(
            $then, Primitive: f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize
        );
    };
}
pub(crate) use for_left_scalars;

/// Implements `From<$Source> for $Target` by an expression.
macro_rules! convert {
    ([$($generics:tt)*] |$value:tt: $Source:ty| -> $Target:ty $body:block) => {
        impl<$($generics)*> From<$Source> for $Target {
            #[inline(always)]
            fn from($value: $Source) -> Self $body
        }
    };
}
pub(crate) use convert;

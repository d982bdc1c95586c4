//! Shifts, whose count may be of any integer type.

use core::ops::{Shl, Shr};

use super::{Vector, build_vector};
use crate::forward::assignments;
use crate::layout::Layout;
use crate::number::{Backend, Lanes, Number, Primitive, Scalar};

/// A number that can count how far a `T` shifts.
pub trait CountOf<T>: Scalar {
    #[doc(hidden)]
    fn into_count(self) -> T;
}

impl<T: Scalar> CountOf<T> for T {
    #[inline(always)]
    fn into_count(self) -> T {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<P: Primitive, B: Backend> CountOf<Lanes<P, B>> for P {
    #[inline(always)]
    fn into_count(self) -> Lanes<P, B> {
        self.into()
    }
}

macro_rules! each_counts_the_others {
    () => {};
    ($First:ident $($Rest:ident)*) => {
        $(each_counts_the_others!(@one $First $Rest); each_counts_the_others!(@one $Rest $First);)*
        each_counts_the_others!($($Rest)*);
    };
    (@one $Count:ident $Shifted:ident) => {
        each_counts_the_others!(@impl [] $Count => $Shifted);
        each_counts_the_others!(@impl [B: Backend] Lanes<$Count, B> => Lanes<$Shifted, B>);
    };
    (@impl [$($generics:tt)*] $Count:ty => $Shifted:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> CountOf<$Shifted> for $Count {
            #[inline(always)]
            fn into_count(self) -> $Shifted {
                self.cast_into()
            }
        }
    };
}
each_counts_the_others!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

/// What can stand right of `<<` and `>>` on the vector `V`: an integer of any type, a vector of
/// them, or a reference to either.
#[diagnostic::on_unimplemented(
    message = "cannot shift a `{V}` by a `{Self}`",
    label = "needs an integer, or a vector of integers of the same size and layout"
)]
pub trait ShiftCount<V> {
    /// Returns the count for each element.
    fn into_counts(self) -> V;
}

macro_rules! counts {
    ($([$($generics:tt)*] [$($bounds:tt)*] |$value:ident: $Type:ty| $count:expr;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Scalar, const N: usize, L: Layout<T, N>, $($generics)*> ShiftCount<Vector<T, N, L>> for $Type
        where
            $($bounds)*
        {
            #[inline(always)]
            fn into_counts(self) -> Vector<T, N, L> {
                let $value = self;
                $count
            }
        }
    )+};
    (references to $($Count:ty)+) => {
        counts! { $([] [$Count: CountOf<T>] |count: &$Count| Vector::splat(count.into_count());)+ }
    };
}
counts! {
    [C: Scalar + CountOf<T>] [] |count: C| Vector::splat(count.into_count());
    [C: CountOf<T>] [L: Layout<C, N>] |counts: Vector<C, N, L>| build_vector!(|i| counts[i].into_count());
    [C: CountOf<T>] [L: Layout<C, N>] |counts: &Vector<C, N, L>| build_vector!(|i| counts[i].into_count());
    [P: Primitive, B: Backend] [Lanes<P, B>: CountOf<T>] |count: &Lanes<P, B>| Vector::splat(count.into_count());
}
counts!(references to i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! shifts {
    ($($Trait:ident $name:ident $Assign:ident $assign:ident),+) => {$(
        shifts!(@on Vector<T, N, L>: $Trait $name);
        shifts!(@on &Vector<T, N, L>: $Trait $name);
        assignments!([T: Scalar, const N: usize, L: Layout<T, N>] Vector<T, N, L>: $Assign $assign $Trait $name);
    )+};
    (@on $Left:ty: $Trait:ident $name:ident) => {
        impl<T: Scalar + $Trait<Output = T>, const N: usize, L: Layout<T, N>, C: ShiftCount<Vector<T, N, L>>> $Trait<C> for $Left {
            type Output = Vector<T, N, L>;

            #[inline(always)]
            fn $name(self, count: C) -> Vector<T, N, L> {
                let counts = count.into_counts();
                build_vector!(|i| self.elements[i].$name(counts.elements[i]))
            }
        }
    };
}
shifts!(Shl shl ShlAssign shl_assign, Shr shr ShrAssign shr_assign);

//! From a plain type to its form on lanes, and from a constant to the same in every lane.

use super::maybe::Maybe;
use crate::layout::Layout;
use crate::matrix::build_matrix;
use crate::number::blend::for_each_tuple;
use crate::number::{Backend, Blend, LaneMask, Lanes, Primitive};
use crate::records::*;
use crate::vector::build_vector;
use crate::{Affine, AlignTo, Alignable, DualQuaternion, Matrix, Quaternion, Vector};

/// The plain type `T` on the lanes of `B`.
pub type In<T, B> = <T as Lift>::In<B>;

/// Makes a path of any type.
pub type Same<T> = T;

/// Writes a struct's name on lanes. `#[derive(Element)]` exports this under the name of the struct.
#[doc(hidden)]
#[macro_export]
macro_rules! __in_lanes {
    ([$($Type:tt)+] $($rest:tt)+) => { $crate::__private::formula::In::<$($Type)+, _> $($rest)+ };
}

/// What stands in for that, for a struct that is generic over its numbers.
#[doc(hidden)]
#[macro_export]
macro_rules! __as_written {
    ([$($Type:tt)+] $($rest:tt)+) => { $($Type)+ $($rest)+ };
}

#[diagnostic::on_unimplemented(
    message = "a formula cannot compute with a `{Self}`",
    label = "this type has no form on lanes",
    note = "add `#[derive(Element)]` to a struct of your own; for an enum, use an integer"
)]
pub trait Lift {
    type In<B: Backend>: Blend<Mask = LaneMask<B>> + 'static;

    fn lifted<B: Backend>(&self) -> Self::In<B>;
}

/// A type that has a form on lanes and is no struct of the user's own.
pub trait Builtin: Lift + Copy {}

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
    [P: Primitive] P => Lanes<P, B>, |x| (*x).into();
    [] bool => LaneMask<B>, |x| (*x).into();
    [P: Primitive, const N: usize, L: Layout<P, N>] Vector<P, N, L> => Vector<Lanes<P, B>, N>,
        |v| build_vector!(|i| v[i].into());
    [const N: usize, L: Layout<bool, N>] Vector<bool, N, L> => Vector<LaneMask<B>, N>,
        |v| build_vector!(|i| v[i].into());
    [P: Primitive, const C: usize, const R: usize, L: Layout<P, R>] Matrix<P, C, R, L> => Matrix<Lanes<P, B>, C, R>,
        |m| build_matrix!(|c| m[c].lifted());
    [P: Primitive, const N: usize, L: Layout<P, N>] Affine<P, N, L> => Affine<Lanes<P, B>, N>,
        |a| Affine { matrix: a.matrix.lifted(), translation: a.translation.lifted() };
    [P: Primitive, L: Layout<P, 4>] Quaternion<P, L> => Quaternion<Lanes<P, B>>,
        |q| Quaternion::from_vec4(q.to_vec4().lifted());
    [P: Primitive, L: Layout<P, 4>] DualQuaternion<P, L> => DualQuaternion<Lanes<P, B>>,
        |q| DualQuaternion { real: q.real.lifted(), dual: q.dual.lifted() };
    [V: Lift + Alignable<BYTES>, const BYTES: usize] AlignTo<V, BYTES> => V::In<B>, |v| (**v).lifted();
    [V: Lift] Option<V> => Maybe<V::In<B>, B>, |option| match option {
        Some(value) => Maybe::some(value.lifted()),
        None => Maybe::NONE,
    };
    [] Option<()> => Maybe<(), B>, |option| Maybe { value: (), exists: option.is_some().into() };
    [V: Lift, const N: usize] [V; N] => [V::In<B>; N], |values| {
        let mut lifted = [V::In::<B>::BLANK; N];
        for i in 0..N {
            lifted[i] = values[i].lifted();
        }
        lifted
    };
}

macro_rules! record {
    ($Record:ident [$($N:ident)?] $($field:ident)+) => {
        lifts! {
            [P: Primitive $(, const $N: usize)?] $Record<P $(, $N)?> => $Record<Lanes<P, B> $(, $N)?>,
                |record| $Record { $($field: record.$field.lifted()),+ };
        }
    };
}
for_each_record!(record);

macro_rules! tuple {
    () => {};
    ($($T:ident $index:tt)+) => {
        lifts!([$($T: Lift),+] ($($T,)+) => ($($T::In<B>,)+), |tuple| ($(tuple.$index.lifted(),)+););
    };
}
for_each_tuple!(tuple);

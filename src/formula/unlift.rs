//! From a receiver on lanes back to its plain type, in which to look for a method that hides ours.

use core::cmp::Ordering;
use core::marker::PhantomData;

use super::array::{Array, Local};
use super::backend::FormulaBackend;
use super::borrowed::Borrowed;
use super::maybe::Maybe;
use super::ordering::OrderingInLanes;
use super::range::Range;
use crate::geometry::{Aabb, Capsule, Cubic, Frustum, Obb, Plane, Ray, Segment, Sphere, Triangle};
use crate::number::blend::for_each_tuple;
use crate::number::{Backend, LaneMask, Lanes, Primitive, Scalar};
use crate::random::Rng;
use crate::transform::{Isometry2, Isometry3, Rotation2, ScaleRotationTranslation};
use crate::{Affine, DualQuaternion, Layout, Matrix, Quaternion, Vector};

/// A type on lanes, whose vectors had the layout `L`.
pub trait Unlift<L> {
    type Plain;
    /// The references around it.
    type Depth: Depth;
    /// The plain type inside those.
    type Base;
    /// The same on lanes, if a user can name it there. If not, the plain type again.
    type Lanes;
    /// What [has](super::hiding::Has) its methods.
    type Methods;
}

/// The methods of the types of a family that hold the number `P`, and have this size.
pub struct Methods<Family, P = bool, S = Size>(PhantomData<(Family, P, S)>);

pub struct Size<const COLUMNS: usize = 0, const ROWS: usize = 0>;

pub mod family {
    macro_rules! families {
        ($($Family:ident)+) => { $(pub struct $Family;)+ };
    }
    families! {
        Lanes LaneMask Vector Matrix Quaternion DualQuaternion Affine Isometry2 Isometry3 Rotation2
        ScaleRotationTranslation Aabb Capsule Cubic Frustum Obb Plane Ray Segment Sphere Triangle
        Rng Maybe OrderingInLanes Range Array Tuple
    }
}

pub trait Depth {
    /// The depth behind one more reference, which alone would give `D`.
    type Behind<D: Depth>: Depth;
}

pub struct Direct;
/// `&T`.
pub struct Shared;
/// `&mut T`.
pub struct Unique;
/// `&&T` and the like.
pub struct Deep;

/// The type is named in a path, which finds any inherent function first.
pub struct Named;

macro_rules! depths {
    ($($Depth:ident => $Behind:ident),+) => {$(
        impl Depth for $Depth {
            type Behind<D: Depth> = $Behind;
        }
    )+};
}
depths!(Direct => D, Shared => Deep, Unique => Deep, Deep => Deep, Named => Named);

/// The plain type in a path such as `f32::saturate`. Only numbers have methods of ours that are not inherent.
pub struct ByPath<P>(PhantomData<P>);

impl<P: Primitive, L> Unlift<L> for ByPath<P> {
    type Plain = P;
    type Depth = Named;
    type Base = P;
    type Lanes = P;
    type Methods = Methods<family::Lanes, P>;
}

macro_rules! references {
    ($($Type:ty => $Plain:ty, $Depth:ty;)+) => {$(
        impl<V: Unlift<L, Plain: 'static>, L> Unlift<L> for $Type {
            type Plain = $Plain;
            type Depth = <V::Depth as Depth>::Behind<$Depth>;
            type Base = V::Base;
            type Lanes = V::Lanes;
            type Methods = V::Methods;
        }
    )+};
}
references! {
    &V => &'static V::Plain, Shared;
    &mut V => &'static mut V::Plain, Unique;
    Borrowed<V> => &'static V::Plain, Shared;
}

macro_rules! unlifts {
    ($([$($generics:tt)*] $Type:ty => $Plain:ty, $Lanes:ty, $Methods:ty;)+) => {$(
        impl<$($generics)*> Unlift<L> for $Type {
            type Plain = $Plain;
            type Depth = Direct;
            type Base = $Plain;
            type Lanes = $Lanes;
            type Methods = $Methods;
        }
    )+};
}
unlifts! {
    [P: Primitive, B: Backend, L] Lanes<P, B> => P, Self, Methods<family::Lanes, P>;
    [B: Backend, L] LaneMask<B> => bool, Self, Methods<family::LaneMask>;
    [B: Backend, L] OrderingInLanes<B> => Ordering, Ordering, Methods<family::OrderingInLanes>;
    [V: Unlift<L>, B: Backend, L] Maybe<V, B> => Option<V::Plain>, Self::Plain, Methods<family::Maybe>;
    [P: Primitive, B: FormulaBackend, L] Range<P, B> => core::ops::Range<P>, Self::Plain, Methods<family::Range>;
    [V: Unlift<L>, const N: usize, L] [V; N] => [V::Plain; N], Self::Plain, Methods<family::Array>;
    [V: Unlift<L>, const N: usize, const INLINE: usize, L]
        Array<V, N, INLINE> => [V::Plain; N], Self::Plain, Methods<family::Array>;
    [V: Unlift<L>, const N: usize, const INLINE: usize, B: FormulaBackend, L]
        Local<V, N, INLINE, B> => [V::Plain; N], Self::Plain, Methods<family::Array>;
}

/// The types that are generic over their number. `$rows` is the length of the vectors that have a layout.
macro_rules! generic_unlifts {
    ($($Type:ident<$($N:ident),*> $(of $rows:tt)?;)+) => {$(
        impl<T: Scalar + Unlift<L, Plain = P>, P: Scalar, $(const $N: usize,)* L $(: Layout<P, $rows>)?> Unlift<L>
            for $Type<T, $($N),*>
        {
            type Plain = $Type<P, $($N,)* $(generic_unlifts!(@layout $rows))?>;
            type Depth = Direct;
            type Base = Self::Plain;
            type Lanes = Self;
            type Methods = Methods<family::$Type, P, Size<$($N),*>>;
        }
    )+};
    (@layout $rows:tt) => { L };
}
generic_unlifts! {
    Vector<N> of N; Matrix<C, R> of R; Quaternion<> of 4; DualQuaternion<> of 4; Affine<N> of N;
    Isometry2<>; Isometry3<>; Rotation2<>; ScaleRotationTranslation<>; Rng<>;
    Aabb<N>; Capsule<N>; Cubic<N>; Frustum<>; Obb<N>; Plane<>; Ray<N>; Segment<N>; Sphere<N>; Triangle<>;
}

macro_rules! tuple {
    ($($T:ident $index:tt)*) => {
        unlifts!([$($T: Unlift<L>,)* L] ($($T,)*) => ($($T::Plain,)*), Self::Plain, Methods<family::Tuple>;);
    };
}
for_each_tuple!(tuple);

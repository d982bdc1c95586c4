//! An alignment of the user's own, around a whole value.

mod operators;

use core::ops::*;

use crate::layout::{Alignment, Boundary, Layout, Stored};
use crate::matrix::Matrix;
use crate::number::{Scalar, Sealed};
use crate::quaternion::Quaternion;
use crate::transform::Affine;
use crate::vector::Vector;

/// A value aligned to `BYTES`, which is 8, 16, 32, 64 or 128.
///
/// It derefs to the value, and operators on it give the plain value. The bytes that round up its
/// size are a real field of zeros, so it is `Pod`.
///
/// ```
/// use alinea::{AlignTo, Mat4, Vec3, vec3};
///
/// type Position = AlignTo<Vec3, 16>;
///
/// let mut p = Position::new(vec3(3.0, 0.0, 0.0));
/// p += Vec3::Y * 4.0;
/// assert_eq!((p.length(), size_of::<Position>()), (5.0, 16));
/// assert_eq!(align_of::<AlignTo<Mat4, 64>>(), 64);
/// ```
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct AlignTo<V: Alignable<BYTES>, const BYTES: usize> {
    value: V,
    padding: V::Padding,
    alignment: [V::Marker; 0],
}

/// A value that [`AlignTo`] can wrap.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be aligned to {BYTES} bytes",
    note = "the alignment is 8, 16, 32, 64 or 128",
    note = "the value is a quaternion, an affine transform, a vector of 2 to 4, 6 or 9, or a matrix up to 4x4, 6x6 or 9x9"
)]
pub trait Alignable<const BYTES: usize>: Copy + Sealed {
    #[doc(hidden)]
    type Padding: Copy + Send + Sync;
    #[doc(hidden)]
    type Marker: Copy + Send + Sync;
    #[doc(hidden)]
    const ZERO_PADDING: Self::Padding;
}

/// `C` columns of `R` elements and the padding `P`, each of the size `W`.
#[derive(Debug)]
pub struct Shape<W, const C: usize, const R: usize, P>(W, P);

/// The bytes that round a [`Shape`] up to `BYTES`. Generic code cannot compute an array's length,
/// so this is a table.
pub trait Tail<const BYTES: usize> {
    #[doc(hidden)]
    type Bytes: Copy + Send + Sync;
    #[doc(hidden)]
    type Marker: Copy + Send + Sync;
    #[doc(hidden)]
    const ZEROS: Self::Bytes;
}

macro_rules! tails {
    (widths [$($W:literal)+] $shapes:tt $alignments:tt) => {$(tails!(@shapes $W $shapes $alignments);)+};
    (@shapes $W:literal [$($C:literal x $R:literal + $P:literal),+] $alignments:tt) => {
        $(tails!(@alignments $W $C $R $P $alignments);)+
    };
    (@alignments $W:literal $C:literal $R:literal $P:literal [$($BYTES:literal)+]) => {$(
        impl<T> Tail<$BYTES> for Shape<Boundary<$W>, $C, $R, [T; $P]> {
            type Bytes = [u8; tail($W * $C * ($R + $P), $BYTES)];
            type Marker = <Boundary<$BYTES> as Alignment>::Marker;
            const ZEROS: Self::Bytes = [0; _];
        }
    )+};
}
tails!(
    widths [1 2 4 8]
    [
        1 x 2 + 0, 1 x 3 + 0, 1 x 3 + 1, 1 x 4 + 0, 1 x 6 + 0, 1 x 9 + 0, 6 x 6 + 0, 9 x 9 + 0,
        2 x 2 + 0, 2 x 3 + 0, 2 x 3 + 1, 2 x 4 + 0, 3 x 2 + 0, 3 x 3 + 0, 3 x 3 + 1, 3 x 4 + 0,
        4 x 2 + 0, 4 x 3 + 0, 4 x 3 + 1, 4 x 4 + 0
    ]
    [8 16 32 64 128]
);

const fn tail(size: usize, alignment: usize) -> usize {
    size.next_multiple_of(alignment) - size
}

type ShapeOf<T, const C: usize, const R: usize, L> =
    Shape<<T as Stored>::One, C, R, <L as Layout<T, R>>::Padding>;

macro_rules! alignable {
    ($([$($size:ident)*] $Type:ty = $C:tt x $R:tt;)+) => {$(
        impl<T: Scalar, $(const $size: usize,)* L: Layout<T, $R>> Sealed for $Type {}

        #[diagnostic::do_not_recommend]
        impl<T: Stored, $(const $size: usize,)* L: Layout<T, $R>, const BYTES: usize>
            Alignable<BYTES> for $Type
        where
            ShapeOf<T, $C, $R, L>: Tail<BYTES>,
        {
            type Padding = <ShapeOf<T, $C, $R, L> as Tail<BYTES>>::Bytes;
            type Marker = <ShapeOf<T, $C, $R, L> as Tail<BYTES>>::Marker;
            const ZERO_PADDING: Self::Padding = ShapeOf::<T, $C, $R, L>::ZEROS;
        }
    )+};
}
alignable! {
    [N] Vector<T, N, L> = 1 x N;
    [C R] Matrix<T, C, R, L> = C x R;
    [] Quaternion<T, L> = 1 x 4;
    [] Affine<T, 2, L> = 3 x 2;
    [] Affine<T, 3, L> = 4 x 3;
}

impl<V: Alignable<BYTES>, const BYTES: usize> AlignTo<V, BYTES> {
    /// Wraps `value`.
    #[inline(always)]
    #[must_use]
    pub const fn new(value: V) -> Self {
        Self { value, padding: V::ZERO_PADDING, alignment: [] }
    }
}

macro_rules! wrapper_traits {
    ($($Trait:ty $(where $Bound:path)? { $($items:tt)* })+) => {$(
        impl<V: Alignable<BYTES> $(+ $Bound)?, const BYTES: usize> $Trait for AlignTo<V, BYTES> {
            $($items)*
        }
    )+};
}
wrapper_traits! {
    Copy {}
    Clone {
        #[inline(always)]
        fn clone(&self) -> Self { *self }
    }
    Deref {
        type Target = V;
        #[inline(always)]
        fn deref(&self) -> &V { &self.value }
    }
    DerefMut {
        #[inline(always)]
        fn deref_mut(&mut self) -> &mut V { &mut self.value }
    }
    From<V> {
        #[inline(always)]
        fn from(value: V) -> Self { Self::new(value) }
    }
    Default where Default {
        fn default() -> Self { Self::new(V::default()) }
    }
    PartialEq where PartialEq {
        fn eq(&self, other: &Self) -> bool { self.value == other.value }
    }
    Eq where Eq {}
    core::hash::Hash where core::hash::Hash {
        fn hash<H: core::hash::Hasher>(&self, state: &mut H) { self.value.hash(state) }
    }
    core::fmt::Debug where core::fmt::Debug {
        fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { self.value.fmt(f) }
    }
    core::fmt::Display where core::fmt::Display {
        fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { self.value.fmt(f) }
    }
    Neg where Neg {
        type Output = V::Output;
        #[inline(always)]
        fn neg(self) -> V::Output { -self.value }
    }
    Not where Not {
        type Output = V::Output;
        #[inline(always)]
        fn not(self) -> V::Output { !self.value }
    }
}

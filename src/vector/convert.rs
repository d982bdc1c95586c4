//! Conversions to arrays, tuples, other sizes, other scalars and other layouts.

use super::{Vector, build_vector, for_each_index};
use crate::forward::convert;
use crate::layout::{Layout, SmallLayout};
use crate::number::{Cast, Number, Primitive, Scalar};

impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the same elements in the layout `M`. `From` does this too.
    ///
    /// ```
    /// # use alinea::*;
    /// let aligned: AlignedVec3 = Vec3::X.to_layout();
    /// assert_eq!(size_of_val(&aligned), 16);
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn to_layout<M: Layout<T, N>>(self) -> Vector<T, N, M> {
        self.laid_out()
    }

    /// Applies `function` to each element.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec2(1, 2).map(|i| i as f32 / 2.0), vec2(0.5, 1.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn map<U: Scalar>(self, mut function: impl FnMut(T) -> U) -> Vector<U, N, L>
    where
        L: Layout<U, N>,
    {
        build_vector!(|i| function(self.elements[i]))
    }

    /// Returns the first `M` elements, with `fill` in those that `self` lacks.
    #[inline(always)]
    #[must_use]
    pub const fn resize<const M: usize>(self, fill: T) -> Vector<T, M, L>
    where
        L: Layout<T, M>,
    {
        let mut resized = const { [T::ZERO; M] };
        for_each_index!(i < M => resized[i] = if i < N { self.elements[i] } else { fill });
        Vector::from_array(resized)
    }

    /// Writes the elements to the start of `slice`. Panics if it is shorter than `N`.
    #[inline]
    #[track_caller]
    pub fn write_to_slice(self, slice: &mut [T]) {
        let slice = &mut slice[..N];
        for_each_index!(i < N => slice[i] = self.elements[i]);
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Converts each element as `as` does: a float saturates into an integer, and NaN gives 0.
    ///
    /// ```
    /// assert_eq!(alinea::vec2(1.9, -1e30).cast::<i8>(), alinea::i8vec2(1, -128));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn cast<P: Primitive>(self) -> Vector<Cast<T, P>, N, L>
    where
        L: Layout<Cast<T, P>, N>,
    {
        build_vector!(|i| self.elements[i].cast::<P>())
    }
}

impl<T: Scalar, L: SmallLayout<T>> Vector<T, 2, L> {
    /// Returns `(x, y, z)`.
    #[inline(always)]
    #[must_use]
    pub const fn extend(self, z: T) -> Vector<T, 3, L> {
        self.resize(z)
    }
}

impl<T: Scalar, L: SmallLayout<T>> Vector<T, 3, L> {
    /// Returns `(x, y, z, w)`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec3(1.0, 2.0, 3.0).extend(1.0), vec4(1.0, 2.0, 3.0, 1.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("push"))]
    pub const fn extend(self, w: T) -> Vector<T, 4, L> {
        self.resize(w)
    }

    /// Returns `(x, y)`.
    #[inline(always)]
    #[must_use]
    pub const fn truncate(self) -> Vector<T, 2, L> {
        self.resize(T::ZERO)
    }
}

impl<T: Scalar, L: SmallLayout<T>> Vector<T, 4, L> {
    /// Returns `(x, y, z)`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec4(1.0, 2.0, 3.0, 4.0).truncate(), vec3(1.0, 2.0, 3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn truncate(self) -> Vector<T, 3, L> {
        self.resize(T::ZERO)
    }
}

convert!([T: Scalar, const N: usize, L: Layout<T, N>] |array: [T; N]| -> Vector<T, N, L> {
    Self::from_array(array)
});
convert!([T: Scalar, const N: usize, L: Layout<T, N>] |vector: Vector<T, N, L>| -> [T; N] {
    vector.elements
});

macro_rules! convert_tuples {
    ($($N:literal ($($name:ident: $T:ident),+))+) => {$(
        convert!([T: Scalar, L: Layout<T, $N>] |($($name),+): ($($T),+)| -> Vector<T, $N, L> {
            Self::from_array([$($name),+])
        });
        convert!([T: Scalar, L: Layout<T, $N>] |vector: Vector<T, $N, L>| -> ($($T),+) {
            vector.elements.into()
        });
    )+};
}
convert_tuples!(2 (x: T, y: T) 3 (x: T, y: T, z: T) 4 (x: T, y: T, z: T, w: T));

convert!([T: Scalar, L: SmallLayout<T>] |(xy, z): (Vector<T, 2, L>, T)| -> Vector<T, 3, L> {
    xy.extend(z)
});
convert!([T: Scalar, L: SmallLayout<T>] |(xyz, w): (Vector<T, 3, L>, T)| -> Vector<T, 4, L> {
    xyz.extend(w)
});
convert!([T: Scalar, L: SmallLayout<T>] |(xy, z, w): (Vector<T, 2, L>, T, T)| -> Vector<T, 4, L> {
    xy.extend(z).extend(w)
});

convert!([T: Scalar, L: SmallLayout<T>] |(x, yzw): (T, Vector<T, 3, L>)| -> Vector<T, 4, L> {
    Self::new(x, yzw.x, yzw.y, yzw.z)
});
convert!([T: Scalar, L: SmallLayout<T>] |(xy, zw): (Vector<T, 2, L>, Vector<T, 2, L>)| -> Vector<T, 4, L> {
    xy.extend(zw.x).extend(zw.y)
});
// All ones for true, as in a register.
convert!([const N: usize, L: Layout<bool, N>] |mask: Vector<bool, N, L>| -> [u32; N] {
    mask.elements.map(|flag| u32::from(flag).wrapping_neg())
});

fn narrowed<S: Scalar, T: Scalar + TryFrom<S>, const N: usize, L: Layout<S, N> + Layout<T, N>>(
    vector: Vector<S, N, L>,
) -> Result<Vector<T, N, L>, T::Error> {
    Ok(build_vector!(|i| vector.elements[i].try_into()?))
}

/// `TryFrom` between the integers that have no `From`.
macro_rules! convert_if_in_range {
    ($($Source:ty => $($Target:ty)+;)+) => {$($(
        impl<const N: usize, L: Layout<$Source, N> + Layout<$Target, N>> TryFrom<Vector<$Source, N, L>>
            for Vector<$Target, N, L>
        {
            type Error = core::num::TryFromIntError;

            #[inline]
            fn try_from(vector: Vector<$Source, N, L>) -> Result<Self, Self::Error> {
                narrowed(vector)
            }
        }
    )+)+};
}
convert_if_in_range! {
    i8 => u8 u16 u32 u64 usize;
    i16 => i8 u8 u16 u32 u64 usize;
    i32 => i8 i16 isize u8 u16 u32 u64 usize;
    i64 => i8 i16 i32 isize u8 u16 u32 u64 usize;
    isize => i8 i16 i32 i64 u8 u16 u32 u64 usize;
    u8 => i8;
    u16 => i8 i16 isize u8;
    u32 => i8 i16 i32 isize u8 u16 usize;
    u64 => i8 i16 i32 i64 isize u8 u16 u32 usize;
    usize => i8 i16 i32 i64 isize u8 u16 u32 u64;
}

/// `From` between scalars, wherever Rust has it: the conversions that lose nothing.
macro_rules! convert_without_loss {
    ($($Source:ty => $($Target:ty)+;)+) => {$($(
        convert!(
            [const N: usize, L: Layout<$Source, N> + Layout<$Target, N>]
            |vector: Vector<$Source, N, L>| -> Vector<$Target, N, L> {
                vector.map(<$Target>::from)
            }
        );
    )+)+};
}
convert_without_loss! {
    bool => f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize;
    f32 => f64;
    i8 => f32 f64 i16 i32 i64 isize;
    i16 => f32 f64 i32 i64 isize;
    i32 => f64 i64;
    u8 => f32 f64 i16 i32 i64 isize u16 u32 u64 usize;
    u16 => f32 f64 i32 i64 u32 u64 usize;
    u32 => f64 i64 u64;
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> AsRef<[T; N]> for Vector<T, N, L> {
    #[inline(always)]
    fn as_ref(&self) -> &[T; N] {
        &self.elements
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> AsMut<[T; N]> for Vector<T, N, L> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [T; N] {
        &mut self.elements
    }
}

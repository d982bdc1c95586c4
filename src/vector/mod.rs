//! Vectors of any size, scalar and layout.

// The reference lists methods in the order of these modules: the everyday ones first.
mod construct;

pub(crate) mod product;

pub(crate) mod length;

mod elementwise;

mod direction;

pub(crate) mod angle;
mod compare;
mod convert;
mod elements;
mod functions;
pub(crate) mod integer;
mod polar;
mod swizzle;

pub(crate) mod cast;
mod fields;
pub(crate) mod format;
mod operators;
pub(crate) mod range;
mod shift;

pub use fields::{Xy, Xyz, Xyzw};
pub use operators::Operand;
pub use shift::{CountOf, ShiftCount};
pub use swizzle::{Has, Size};

pub(crate) use format::display_list;

use crate::forward::value_traits;
use crate::layout::{Layout, Packed};
use crate::number::{Blend, Scalar, visit_fields};

/// `N` values of `T`, stored in the layout `L`. Most code names an alias such as
/// [`Vec3`](crate::Vec3).
///
/// Operators work element by element, and take a scalar on either side. Vectors of 2, 3 and 4
/// elements have the fields `x`, `y`, `z` and `w`.
///
/// ```
/// use alinea::{Real, Vec3, Vector, vec3};
///
/// fn midpoint<T: Real>(a: Vector<T, 3>, b: Vector<T, 3>) -> Vector<T, 3> {
///     (a + b) * T::from_f64(0.5)
/// }
/// assert_eq!(midpoint(vec3(2.0, 4.0, 6.0), Vec3::ZERO).y, 2.0);
/// ```
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Vector<T: Scalar, const N: usize, L: Layout<T, N> = Packed> {
    elements: [T; N],
    padding: L::Padding,
    alignment: [L::Alignment; 0],
}

/// Builds a vector from an expression in the element's index.
///
/// A closure would not be sure to inline, and would not work in a `const fn`.
macro_rules! build_vector {
    (|$i:ident| $element:expr) => {{
        let mut elements = [$crate::number::Scalar::ZERO; _];
        let mut $i = 0;
        while $i < $crate::vector::count(&elements) {
            elements[$i] = $element;
            $i += 1;
        }
        $crate::Vector::from_array(elements)
    }};
}
pub(crate) use build_vector;

/// Applies a formula to each element of some vectors: at once, if they are registers.
macro_rules! in_each_element {
    ($($name:ident = $vector:expr),+ => $formula:expr) => {{
        $(let $name: Self = $vector;)+
        if const { Self::FILLS_REGISTER } && $crate::number::quad::is_caller_optimized::<T>() {
            use $crate::number::quad::{InEachLane, Quad};
            struct Formula;
            impl InEachLane<{ [$(stringify!($name)),+].len() }> for Formula {
                #[inline(always)]
                fn apply<R: $crate::number::Real>([$($name),+]: [R; { [$(stringify!($name)),+].len() }]) -> R {
                    $formula
                }
            }
            Self::from_quad(T::Quad::in_each_lane::<Formula, _>([$($name.as_whole_quad()),+]))
        } else {
            $crate::vector::build_vector!(|i| {
                $(let $name = $name.elements[i];)+
                $formula
            })
        }
    }};
}
use in_each_element;

/// Runs a short statement for each index below `$N`.
///
/// Where the caller's `T` is a single value, up to four indices are written out, since an
/// unoptimized loop costs more than the arithmetic. For lanes that would multiply the stack use.
macro_rules! for_each_index {
    ($i:ident < $N:ident => $step:expr) => {
        if const { $N <= 4 && <T::Mask as $crate::number::Mask>::IS_SINGLE } {
            $crate::vector::for_each_index!(@at 0 1 2 3: $i < $N => $step);
        } else {
            let mut $i = 0;
            while $i < $N {
                $step;
                $i += 1;
            }
        }
    };
    (@at $($index:literal)+: $i:ident < $N:ident => $step:expr) => {$(
        if const { $index < $N } {
            let $i: usize = $index;
            $step;
        }
    )+};
}
pub(crate) use for_each_index;

/// Returns the length of an array whose type is still being inferred.
#[inline(always)]
pub(crate) const fn count<T, const N: usize>(_: &[T; N]) -> usize {
    N
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the vector with these elements.
    #[inline(always)]
    #[must_use]
    pub const fn from_array(elements: [T; N]) -> Self {
        if const { T::HAS_REGISTER && L::IS_ALIGNED } {
            return Self { elements, padding: L::ZERO_PADDING, alignment: [] }.joined();
        }
        Self { elements, padding: L::ZERO_PADDING, alignment: [] }
    }

    /// Returns the elements.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec3::Y.to_array(), [0.0, 1.0, 0.0]);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("value_ptr"))]
    pub const fn to_array(self) -> [T; N] {
        self.elements
    }

    /// Borrows the elements, without the padding.
    #[inline(always)]
    #[must_use]
    pub const fn as_array(&self) -> &[T; N] {
        &self.elements
    }

    /// Borrows the elements mutably, without the padding.
    #[inline(always)]
    #[must_use]
    pub const fn as_mut_array(&mut self) -> &mut [T; N] {
        &mut self.elements
    }
}

value_traits!([T: Scalar, const N: usize, L: Layout<T, N>] Vector<T, N, L>, |v| &v.elements);

impl<T: Scalar, const N: usize, L: Layout<T, N>> Default for Vector<T, N, L> {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Blend for Vector<T, N, L> {
    type Mask = T::Mask;

    const BLANK: Self = Self::ZERO;

    #[inline(always)]
    fn blend(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
        let mut blend = Self::ZERO;
        for_each_index!(i < N => {
            blend.elements[i] = T::blend(mask, if_true.elements[i], if_false.elements[i])
        });
        blend
    }

    visit_fields!(elements);
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> core::ops::Index<usize> for Vector<T, N, L> {
    type Output = T;

    /// Panics unless `index < N`.
    #[inline(always)]
    #[track_caller]
    fn index(&self, index: usize) -> &T {
        &self.elements[index]
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> core::ops::IndexMut<usize> for Vector<T, N, L> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.elements[index]
    }
}

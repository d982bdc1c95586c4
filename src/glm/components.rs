//! Treating scalars and vectors alike.

use crate::layout::{Layout, Packed};
use crate::number::{Scalar, Splat};
use crate::vector::{Operand, Vector};

/// A vector of `N` scalars, or one scalar (`N` = 1): GLSL's `genType`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a scalar nor a vector",
    note = "pass vectors by value; for a quaternion's elements use `.to_vec4()`"
)]
pub trait Components<const N: usize>: Copy {
    /// The type of each component.
    type Scalar: Scalar;
    /// The vector's layout; `Packed` for a scalar.
    type Layout: Layout<Self::Scalar, N>;

    /// Returns the components.
    fn to_components(self) -> Vector<Self::Scalar, N, Self::Layout>;
    /// Returns the value with these components.
    fn from_components(components: Vector<Self::Scalar, N, Self::Layout>) -> Self;
}

impl<T: Scalar> Components<1> for T {
    type Scalar = T;
    type Layout = Packed;

    #[inline(always)]
    fn to_components(self) -> Vector<T, 1> {
        Vector::splat(self)
    }

    #[inline(always)]
    fn from_components(components: Vector<T, 1>) -> T {
        components[0]
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Components<N> for Vector<T, N, L> {
    type Scalar = T;
    type Layout = L;

    #[inline(always)]
    fn to_components(self) -> Self {
        self
    }

    #[inline(always)]
    fn from_components(components: Self) -> Self {
        components
    }
}

/// Names the type of the same shape and layout whose components are `U`.
pub trait Retype<U: Scalar, const N: usize> {
    /// `U` for a scalar, and a vector of `U` for a vector.
    type Output: Components<N, Scalar = U>;
}

impl<T: Scalar, U: Scalar> Retype<U, 1> for T {
    type Output = U;
}

impl<T: Scalar, U: Scalar, const N: usize, L> Retype<U, N> for Vector<T, N, L>
where
    L: Layout<T, N> + Layout<U, N>,
{
    type Output = Vector<U, N, L>;
}

/// What can stand for a `V`: a `V`, or one scalar for all its components.
pub trait Argument<V>: Copy {
    /// Returns the value, or the scalar in every component.
    fn spread(self) -> V;
}

impl<T: Scalar, A: Splat<T>> Argument<T> for A {
    #[inline(always)]
    fn spread(self) -> T {
        self.into_lanes()
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>, A> Argument<Vector<T, N, L>> for A
where
    A: Operand<Vector<T, N, L>>,
{
    #[inline(always)]
    fn spread(self) -> Vector<T, N, L> {
        self.into_vector()
    }
}

/// Evaluates `$body` once a component, with each name bound to that component of its variable.
macro_rules! each {
    (|$($name:ident),+| $body:expr) => {
        $crate::glm::Components::from_components($crate::vector::build_vector!(|i| {
            $(let $name = $crate::glm::Components::to_components($name)[i];)+
            $body
        }))
    };
}
pub(super) use each;

/// Declares functions of [`Components`] from what they do to one scalar `T`.
///
/// Names after the first are [`Argument`]s, and those after a semicolon keep their plain type.
macro_rules! componentwise {
    ($(
        $(#[$docs:meta])*
        fn $name:ident<$T:ident: $Bound:path> $arguments:tt $(-> $Out:ty)? = $body:expr;
    )+) => {$(
        componentwise!(@one [$(#[$docs])*] $name [$T: $Bound] $arguments [$($Out)?] $body);
    )+};
    (@one $docs:tt $name:ident $bound:tt $arguments:tt [] $body:expr) => {
        componentwise!(@declare $docs $name $bound $arguments [] V, $body);
    };
    (@one $docs:tt $name:ident $bound:tt $arguments:tt [$Out:ty] $body:expr) => {
        componentwise!(
            @declare $docs $name $bound $arguments [+ $crate::glm::Retype<$Out, N>] V::Output, $body
        );
    };
    (
        @declare [$($docs:tt)*] $name:ident [$T:ident: $Bound:path]
        ($first:ident $(, $other:ident)* $(; $($plain:ident: $Plain:ty),+)?)
        [$($retype:tt)*] $Result:ty, $body:expr
    ) => {
        $($docs)*
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $name<$T: $Bound, V: $crate::glm::Components<N, Scalar = $T> $($retype)*, const N: usize>(
            $first: V,
            $($other: impl $crate::glm::Argument<V>,)*
            $($($plain: $Plain),+)?
        ) -> $Result {
            $(let $other: V = $other.spread();)*
            $crate::glm::components::each!(|$first $(, $other)*| $body)
        }
    };
}
pub(super) use componentwise;

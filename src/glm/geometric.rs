//! GLSL's geometric functions.

use super::Components;
use crate::layout::Layout;
use crate::number::exponent::is_in_range;
use crate::number::precise::Precise;
use crate::number::{Mask, Number, Real, Scalar, Splat};
use crate::{Quaternion, Vector};

/// A scalar, vector or quaternion: something with `N` components and a length.
pub trait Euclidean<const N: usize>: Copy {
    /// The type of each component.
    type Scalar: Number;
    /// The layout; `Packed` for a scalar.
    type Layout: Layout<Self::Scalar, N>;

    /// Returns the components.
    fn coordinates(self) -> Vector<Self::Scalar, N, Self::Layout>;
    /// See [`normalize`].
    fn normalized(self) -> Self
    where
        Self::Scalar: Real;
}

impl<V: Components<N, Scalar: Number>, const N: usize> Euclidean<N> for V {
    type Scalar = V::Scalar;
    type Layout = V::Layout;

    #[inline(always)]
    fn coordinates(self) -> Vector<V::Scalar, N, V::Layout> {
        self.to_components()
    }

    #[inline(always)]
    fn normalized(self) -> V
    where
        V::Scalar: Real,
    {
        V::from_components(self.to_components().normalize())
    }
}

impl<T: Real, L: Layout<T, 4>> Euclidean<4> for Quaternion<T, L> {
    type Scalar = T;
    type Layout = L;

    #[inline(always)]
    fn coordinates(self) -> Vector<T, 4, L> {
        self.to_vec4()
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        self.normalize()
    }
}

/// Returns the sum of the products of the components.
#[inline(always)]
#[must_use]
pub fn dot<V: Euclidean<N>, const N: usize>(x: V, y: V) -> V::Scalar {
    x.coordinates().dot(y.coordinates())
}

/// Returns the length, for tiny and huge components too.
#[inline(always)]
#[must_use]
pub fn length<V: Euclidean<N, Scalar: Real>, const N: usize>(x: V) -> V::Scalar {
    x.coordinates().length()
}

/// Returns `length(x - y)`.
#[inline(always)]
#[must_use]
pub fn distance<V: Euclidean<N, Scalar: Real>, const N: usize>(x: V, y: V) -> V::Scalar {
    x.coordinates().distance(y.coordinates())
}

/// Scales to length 1, as [`Vector::normalize`] and [`Quaternion::normalize`] do: a zero vector
/// stays zero.
#[inline(always)]
#[must_use]
pub fn normalize<V: Euclidean<N, Scalar: Real>, const N: usize>(x: V) -> V {
    x.normalized()
}

/// Returns the cross product, by the right-hand rule; zero for parallel vectors.
#[inline(always)]
#[must_use]
pub fn cross<T: Number, L: Layout<T, 3>>(
    x: Vector<T, 3, L>,
    y: Vector<T, 3, L>,
) -> Vector<T, 3, L> {
    x.cross(y)
}

/// Returns `normal` if `dot(reference, incident) < 0`, and its negative otherwise.
///
/// The product may be too small or too large for a float.
#[inline(always)]
#[must_use]
pub fn faceforward<T: Real, V: Components<N, Scalar = T>, const N: usize>(
    normal: V,
    incident: V,
    reference: V,
) -> V {
    let (normal, facing) = (normal.to_components(), dot(reference, incident));
    let facing = is_in_range(facing).keep_or(
        facing,
        #[inline(always)]
        move || {
            let (a, b) = (reference.to_components().precise(), incident.to_components().precise());
            a.dot(b).cmplt(Precise::<T>::ZERO).select(T::NEG_ONE, T::ONE)
        },
    );
    V::from_components(facing.cmplt(T::ZERO).select(normal, -normal))
}

/// Mirrors `incident` in the plane through the origin with this `normal`, which must have length 1.
#[inline(always)]
#[must_use]
pub fn reflect<V: Components<N, Scalar: Real>, const N: usize>(incident: V, normal: V) -> V {
    V::from_components(incident.to_components().reflect(normal.to_components()))
}

/// Bends `incident` at a surface whose `normal` points against it; both must have length 1.
///
/// `eta` is the refractive index before the surface over that behind it. Beyond the critical
/// angle the result is zero.
#[inline(always)]
#[must_use]
pub fn refract<V: Components<N, Scalar: Real>, const N: usize>(
    incident: V,
    normal: V,
    eta: impl Splat<V::Scalar>,
) -> V {
    V::from_components(incident.to_components().refract(normal.to_components(), eta))
}

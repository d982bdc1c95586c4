//! What `#[derive(Element)]` expands to. None of this is for calling by hand.
//!
//! A struct is a tree whose leaves are [`Numeric`](super::Numeric) elements. The derive only lists
//! the fields, and the code that moves a leaf serves every struct.
#![allow(missing_docs, reason = "only the derive uses what is public here")]

use core::marker::PhantomData;

pub use super::component::{Census, Component, Position};
pub use super::element::LeafVisitor;
use super::element::{Anatomy, AnyBits, ComponentVisitor, Makeup};
pub use super::lift::Lift;
use super::{Element, InLanes};
pub use crate::number::blend::Visitor;
use crate::number::{Backend, LaneMask, Lanes, Primitive, unrolled};

/// The [`Element::Scalar`] of a derived struct, whose fields each have their own.
pub enum PerField {}

/// A struct that is an element, field by field. The items are those of [`FieldType`].
///
/// # Safety
/// Each item must pass on to every field once, in one order and with its true offset, and the
/// struct must not be `repr(packed)`. Any bits in its components then make a valid struct.
#[allow(unsafe_code)]
pub unsafe trait Struct: Element<Scalar = PerField> {
    const CENSUS: Census;

    fn components(at: Position, visit: &mut impl FnMut(Component));
    fn leaves<B: Backend>(
        lanes: &mut Self::In<B>,
        loaded: Option<&Self::In<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    );
    fn broadcast<B: Backend>(&self) -> Self::In<B>;
}

impl<E: Struct> AnyBits<E> for PerField {}

#[doc(hidden)]
impl<E: Struct> Makeup<E> for PerField {
    const CENSUS: Census = E::CENSUS;
    const IS_STRUCT: bool = true;

    #[cfg_attr(optimized, inline(always))]
    fn components(at: Position, visit: &mut impl FnMut(Component)) {
        E::components(at, visit);
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaves<B: Backend>(
        lanes: &mut E::In<B>,
        loaded: Option<&E::In<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    ) {
        E::leaves(lanes, loaded, at, visitor);
    }

    #[cfg_attr(optimized, inline(always))]
    fn broadcast<B: Backend>(value: &E) -> E::In<B> {
        value.broadcast()
    }
}

/// What a field can be: an element, or an array of such. An array is not an element itself,
/// since `fuse!` runs over one.
#[diagnostic::on_unimplemented(
    message = "a field of an element cannot be a `{Self}`",
    label = "not made of numbers alone",
    note = "a field is a number, vector, matrix, quaternion, transform or shape, a struct with `#[derive(Element)]`, or an array of these",
    note = "store a `bool`, a `char` or an enum as an integer, and a reference as an index into a table"
)]
pub trait FieldType: Lift + Copy + Send + Sync + SealedField + 'static {
    type Zero<B: Backend>: Zero<Self::In<B>>;

    const CENSUS: Census;

    /// Visits each component, of a field that starts `at`.
    fn components(at: Position, visit: &mut impl FnMut(Component));
    /// Visits each leaf, of a field that starts `at`.
    fn leaves<B: Backend>(
        lanes: &mut Self::In<B>,
        loaded: Option<&Self::In<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    );
}

use sealed::SealedField;
mod sealed {
    pub trait SealedField {}

    impl<E: super::Element> SealedField for E {}
    impl<M: super::FieldType, const N: usize> SealedField for [M; N] {}
}

/// Holds a field's zero, since a constant cannot be generic over the back end.
pub trait Zero<V> {
    const ZERO: V;
}

impl<B: Backend, V: InLanes<B>> Zero<V> for PhantomData<B> {
    const ZERO: V = V::ZERO;
}

impl<V: Copy, Z: Zero<V>, const N: usize> Zero<[V; N]> for [Z; N] {
    const ZERO: [V; N] = [Z::ZERO; N];
}

#[diagnostic::do_not_recommend]
impl<E: Element> FieldType for E {
    type Zero<B: Backend> = PhantomData<B>;

    const CENSUS: Census = <E::Scalar as Makeup<E>>::CENSUS;

    #[inline(always)]
    fn components(at: Position, visit: &mut impl FnMut(Component)) {
        <E::Scalar as Makeup<E>>::components(at, visit);
    }

    #[inline(always)]
    fn leaves<B: Backend>(
        lanes: &mut E::In<B>,
        loaded: Option<&E::In<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    ) {
        <E::Scalar as Makeup<E>>::leaves(lanes, loaded, at, visitor);
    }
}

impl<M: FieldType, const N: usize> FieldType for [M; N] {
    type Zero<B: Backend> = [M::Zero<B>; N];

    const CENSUS: Census = M::CENSUS.times(N);

    #[cfg_attr(optimized, inline(always))]
    fn components(mut at: Position, visit: &mut impl FnMut(Component)) {
        for i in 0..N {
            M::components(at.next_field(i * size_of::<M>(), M::CENSUS), visit);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaves<B: Backend>(
        lanes: &mut Self::In<B>,
        loaded: Option<&Self::In<B>>,
        mut at: Position,
        visitor: &mut impl LeafVisitor<B>,
    ) {
        unrolled!(for i in 0..N => {
            let loaded = loaded.map(|all| &all[i]);
            M::leaves(&mut lanes[i], loaded, at.next_field(i * size_of::<M>(), M::CENSUS), visitor);
        });
    }
}

/// `Blend::visit` for a derived struct. It reaches the numbers of a field that is an element by hand too.
#[inline(always)]
pub fn visit_numbers<E: Element, B: Backend>(
    value: &mut E::In<B>,
    visitor: &mut impl Visitor<LaneMask<B>>,
) {
    struct Numbers<'v, V>(&'v mut V);

    impl<V: Visitor<LaneMask<B>>, B: Backend> ComponentVisitor<B> for Numbers<'_, V> {
        #[inline(always)]
        fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, B>, _: Position) {
            self.0.number::<P>(lanes);
        }
    }

    E::visit_components(value, &mut Numbers(visitor));
}

/// What a struct must be before its fields matter.
#[diagnostic::on_unimplemented(
    message = "an element must be `Copy`, and `{Self}` is not",
    label = "add `#[derive(Clone, Copy)]`"
)]
pub trait Copied: Copy {}

#[diagnostic::do_not_recommend]
impl<T: Copy> Copied for T {}

pub const fn assert_field<M: FieldType>() {}

pub const fn assert_copied<T: Copied>() {}

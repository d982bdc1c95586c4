//! Elements that are made of others: derived structs, tuples and arrays. None of this is for calling by hand.
//!
//! Such an element is a tree whose leaves are [`Numeric`](super::Numeric) elements. The derive only lists
//! the fields, and the code that moves a leaf serves every struct.
#![allow(missing_docs, reason = "only the derive uses what is public here")]
#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::mem::offset_of;

pub use super::choices::{FieldsVisitor, IntegerOf, VariantVisitor, Variants, Width, has_zero};
pub use super::component::{Census, Component, Position};
use super::element::AnyBits;
pub use super::element::Makeup;
pub use super::element::{LeafVisitor, Settler};
use super::{Element, InLanes};
pub use crate::number::blend::Visitor;
use crate::number::blend::for_each_tuple;
use crate::number::{Backend, Blend, LaneMask, Lanes, Primitive, unrolled};

/// The [`Element::Scalar`] of an element whose parts each have their own. `K` is one of the next three.
pub struct PerField<K = Derived>(PhantomData<K>);

pub enum Derived {}
/// A tuple or an array.
pub enum Anonymous {}
/// A `bool` or an enum.
pub enum Choice {}

/// An element, field by field. The items are those of [`Makeup`].
///
/// # Safety
/// Each item must pass on to every field once, in one order and with its true offset, and the type must
/// not be `repr(packed)`. Bytes that `settle` has accepted must make a valid value, and so must zeros
/// and the components that `leaves` shows.
pub unsafe trait Struct: Element {
    const CENSUS: Census;

    fn components(at: Position, visit: &mut impl FnMut(Component));
    fn leaves<B: Backend>(
        lanes: &mut Self::In<B>,
        loaded: Option<&Self::In<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    );
    fn settle(offset: usize, settler: &mut impl Settler);
    fn broadcast<B: Backend>(&self) -> Self::In<B>;

    #[inline(always)]
    fn variables<B: Backend>(lanes: &mut Self::In<B>, visitor: &mut impl Visitor<LaneMask<B>>) {
        lanes.visit(visitor);
    }
}

/// How to take the element `E` apart.
pub type Parts<E> = <E as Element>::Scalar;

impl<E: Struct<Scalar = Self>, K> AnyBits<E> for PerField<K> {}

#[doc(hidden)]
impl<E: Struct<Scalar = Self>, K> Makeup<E> for PerField<K> {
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

    #[inline(always)]
    fn settle(offset: usize, settler: &mut impl Settler) {
        E::settle(offset, settler);
    }

    #[cfg_attr(optimized, inline(always))]
    fn broadcast<B: Backend>(value: &E) -> E::In<B> {
        value.broadcast()
    }

    #[inline(always)]
    fn variables<B: Backend>(lanes: &mut E::In<B>, visitor: &mut impl Visitor<LaneMask<B>>) {
        E::variables(lanes, visitor);
    }
}

pub const fn census<E: Element>() -> Census {
    <Parts<E> as Makeup<E>>::CENSUS
}

/// Declares an element that is not [`Numeric`], and its form on lanes.
macro_rules! composite {
    ([$($generics:tt)*] $Type:ty, $Kind:ty, in lanes $In:ty; [$($in_lanes:tt)*] $Lanes:ty, of $Plain:ty, $zero:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Element for $Type {
            type Scalar = PerField<$Kind>;
            type In<B: Backend> = $In;

            const ROWS: usize = <Self as Struct>::CENSUS.count();
        }

        #[diagnostic::do_not_recommend]
        impl<B: Backend, $($in_lanes)*> InLanes<B> for $Lanes {
            type Scalar = PerField<$Kind>;
            type Plain = $Plain;

            const ZERO: Self = $zero;

            fn component(&mut self, _: usize) -> &mut Lanes<PerField<$Kind>, B>
            where
                for<'any> PerField<$Kind>: Primitive,
            {
                unreachable!("the bound never holds")
            }
        }
    };
}

composite!([] bool, Choice, in lanes LaneMask<B>; [] LaneMask<B>, of bool, Blend::BLANK);
composite!(
    [E: Element, const N: usize] [E; N], Anonymous, in lanes [E::In<B>; N];
    [V: InLanes<B>, const N: usize] [V; N], of [V::Plain; N], [V::ZERO; N]
);

// SAFETY: the items lie one after another, and each is passed on in order.
unsafe impl<E: Element, const N: usize> Struct for [E; N] {
    const CENSUS: Census = census::<E>().times(N);

    #[cfg_attr(optimized, inline(always))]
    fn components(mut at: Position, visit: &mut impl FnMut(Component)) {
        for i in 0..N {
            Parts::<E>::components(
                at.next_field(i * size_of::<E>(), const { census::<E>() }),
                visit,
            );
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
            let start = at.next_field(i * size_of::<E>(), const { census::<E>() });
            Parts::<E>::leaves(&mut lanes[i], loaded.map(|all| &all[i]), start, visitor);
        });
    }

    #[inline]
    fn settle(offset: usize, settler: &mut impl Settler) {
        (0..N).for_each(|i| Parts::<E>::settle(offset + i * size_of::<E>(), settler));
    }

    #[cfg_attr(optimized, inline(always))]
    fn broadcast<B: Backend>(&self) -> Self::In<B> {
        let mut lanes = <Self::In<B> as InLanes<B>>::ZERO;
        unrolled!(for i in 0..N => { lanes[i] = self[i].in_every_lane() });
        lanes
    }

    #[inline(always)]
    fn variables<B: Backend>(lanes: &mut Self::In<B>, visitor: &mut impl Visitor<LaneMask<B>>) {
        for item in lanes {
            Parts::<E>::variables(item, visitor);
        }
    }
}

macro_rules! tuple {
    () => {};
    ($($T:ident $index:tt)+) => {
        composite!(
            [$($T: Element),+] ($($T,)+), Anonymous, in lanes ($($T::In<B>,)+);
            [$($T: InLanes<B>),+] ($($T,)+), of ($($T::Plain,)+), ($($T::ZERO,)+)
        );

        // SAFETY: each field is passed on in order, with the offset that the compiler gives.
        unsafe impl<$($T: Element),+> Struct for ($($T,)+) {
            const CENSUS: Census = Census::of_fields(&[$(census::<$T>()),+]);

            #[inline(always)]
            fn components(mut at: Position, visit: &mut impl FnMut(Component)) {
                $(Parts::<$T>::components(at.next_field(offset_of!(Self, $index), const { census::<$T>() }), visit);)+
            }

            #[inline(always)]
            fn leaves<B: Backend>(
                lanes: &mut Self::In<B>,
                loaded: Option<&Self::In<B>>,
                mut at: Position,
                visitor: &mut impl LeafVisitor<B>,
            ) {$(
                let start = at.next_field(offset_of!(Self, $index), const { census::<$T>() });
                Parts::<$T>::leaves(&mut lanes.$index, loaded.map(|all| &all.$index), start, visitor);
            )+}

            #[inline(always)]
            fn settle(offset: usize, settler: &mut impl Settler) {
                $(Parts::<$T>::settle(offset + offset_of!(Self, $index), settler);)+
            }

            #[inline(always)]
            fn broadcast<B: Backend>(&self) -> Self::In<B> {
                ($(self.$index.in_every_lane(),)+)
            }

            #[inline(always)]
            fn variables<B: Backend>(lanes: &mut Self::In<B>, visitor: &mut impl Visitor<LaneMask<B>>) {
                $(Parts::<$T>::variables(&mut lanes.$index, visitor);)+
            }
        }
    };
}
for_each_tuple!(tuple);

// SAFETY: its one byte is settled, and is stored, as 0 or 1.
unsafe impl Struct for bool {
    const CENSUS: Census = census::<u8>().of_choice(false);

    #[inline(always)]
    fn components(at: Position, visit: &mut impl FnMut(Component)) {
        <u8 as Makeup<u8>>::components(at, visit);
    }

    #[inline(always)]
    fn leaves<B: Backend>(
        lanes: &mut LaneMask<B>,
        loaded: Option<&LaneMask<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    ) {
        super::choices::truth_leaf(lanes, loaded, at, visitor);
    }

    #[inline(always)]
    fn settle(offset: usize, settler: &mut impl Settler) {
        settler.choice(offset, |byte: u8| u8::from(byte != 0));
    }

    #[inline(always)]
    fn broadcast<B: Backend>(&self) -> LaneMask<B> {
        (*self).into()
    }
}

/// An enum that is an element.
///
/// # Safety
/// It must have the size of its `Words`, and start with a `Tag` that is the discriminant of its variant. Both
/// lists of fields must have each with its true offset. One discriminant must be zero.
pub unsafe trait Enum: Variants + Element<Scalar = PerField<Choice>> {}

// SAFETY: the words are all of its bytes. `Enum` vouches for the fields, and `choices` lets only a
// variant's tag through, with that variant's fields.
unsafe impl<E: Enum> Struct for E {
    const CENSUS: Census = census::<E::Words>().of_choice(E::HAS_UNUSED_BYTES);

    #[inline(always)]
    fn components(at: Position, visit: &mut impl FnMut(Component)) {
        Parts::<E::Words>::components(at, visit);
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaves<B: Backend>(
        lanes: &mut E::In<B>,
        loaded: Option<&E::In<B>>,
        at: Position,
        visitor: &mut impl LeafVisitor<B>,
    ) {
        super::choices::enum_leaf::<E, B>(lanes, loaded, at, visitor);
    }

    #[inline(always)]
    fn settle(offset: usize, settler: &mut impl Settler) {
        super::choices::settle_enum::<E>(offset, settler);
    }

    #[inline(always)]
    fn broadcast<B: Backend>(&self) -> E::In<B> {
        self.in_lanes()
    }
}

/// What a field must be.
#[diagnostic::on_unimplemented(
    message = "a field of an element cannot be a `{Self}`",
    label = "this cannot be stored in a batch",
    note = "a field is a number, `bool`, vector, matrix, quaternion, transform or shape, a type with `#[derive(Element)]`, or an array or a tuple of these",
    note = "store an `Option` as an enum of your own, a `char` as an integer, and a reference as an index into a table"
)]
pub trait FieldType: Element {}

#[diagnostic::do_not_recommend]
impl<E: Element> FieldType for E {}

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

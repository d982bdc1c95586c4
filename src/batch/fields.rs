//! Views of the fields of the user's own structs.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::component::Position;
use super::element::Anatomy;
use super::span::Span;
use super::view::{Host, Place};
use super::{Arrangement, Batch, Element, Storage, Strided, Strides, View, ViewMut};

/// Views one or more fields of your own structs, with no copy: of a slice, a batch or a view.
///
/// It gives a [`View`] for one field and a tuple for several; with `mut`, each is a [`ViewMut`].
/// The fields must be [`Element`]s, and in a slice the struct can be anything. A field of [`Soa`](super::Soa)
/// or [`Blocked`](super::Blocked) has that storage itself, and one of whole structs is [`Strided`].
/// With `mut` it takes a `ViewMut` by value, as `slice` does.
///
/// ```
/// use alinea::batch::fields;
/// use alinea::{Vec3, fuse};
///
/// struct Body { name: String, position: Vec3, velocity: Vec3 }
///
/// let mut bodies = vec![Body { name: "probe".into(), position: Vec3::X, velocity: Vec3::Y }];
/// let (mut position, velocity) = fields!(mut bodies, Body { position, velocity });
/// fuse!(|mut position, velocity| position += velocity * 2.0)?;
/// assert_eq!(bodies[0].position.y, 2.0);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __fields {
    (mut $records:expr, $Record:path { $($field:tt),+ $(,)? }) => {
        $crate::__fields!(@each AsRecordsMut as_records_mut field_mut, $records, $Record { $($field),+ })
    };
    (@each $Trait:ident $new:ident $view:ident, $records:expr, $Record:path { $($field:tt),+ }) => {{
        // A pattern refuses a union, a packed struct and a field that is named twice.
        let _ = |$Record { $($field: _,)+ .. }: &$Record| { $(let _ = |$Record { $field: _field, .. }: &$Record| ();)+ };
        use $crate::batch::$Trait as _;
        let records = $records.$new();
        ($({
            let offset = ::core::mem::offset_of!($Record, $field);
            let kind = $crate::batch::field_type(|record: &$Record| &raw const record.$field);
            // SAFETY: the offset and the type are those of one field, which no other view has.
            unsafe { records.$view(offset, kind) }
        }),+)
    }};
    ($records:expr, $Record:path { $($field:tt),+ $(,)? }) => {
        $crate::__fields!(@each AsRecords as_records field, $records, $Record { $($field),+ })
    };
}

/// Names the type of a field. Unlike a reference, a raw pointer is never coerced through `Deref`.
pub fn field_type<R, E: Element>(_: fn(&R) -> *const E) -> PhantomData<fn(R) -> E> {
    PhantomData
}

/// The addresses of some structs.
pub trait Locates {
    type Record;
    type Field: Arrangement;

    /// Returns the field that lies `offset` bytes into a whole struct.
    fn locate<E: Element>(&self, offset: usize) -> Span<E, Self::Field>;
}

impl<R> Locates for *mut [R] {
    type Record = R;
    type Field = Strided;

    fn locate<E: Element>(&self, offset: usize) -> Span<E, Strided> {
        let base = self.cast::<u8>().wrapping_add(offset);
        Span::new(base, self.len(), Strides::of_whole::<E>(size_of::<R>()))
    }
}

impl<R: Element, S: Arrangement> Locates for Span<R, S> {
    type Record = R;
    type Field = S::Field;

    fn locate<E: Element>(&self, offset: usize) -> Span<E, S::Field> {
        let (mut before, mut count, mut bytes) = (None, 0, 0);
        R::for_each_component(|c| {
            if (offset..offset + size_of::<E>()).contains(&c.at.offset) {
                before = before.or(Some(c.at.before));
                (count, bytes) = (count + 1, bytes + c.size);
            }
        });
        // Only an `Element` that is written by hand can fail this.
        let is_made_of_components =
            (count, bytes) == (E::COMPONENTS, E::CENSUS.bytes) && E::SCALAR >= R::SCALAR;
        let before = before.filter(|_| is_made_of_components);
        self.field(Position {
            offset,
            before: before.expect("the field is some of the components"),
        })
    }
}

/// Structs in the place `P`, borrowed for `fields!`.
pub struct Records<'a, L, P, const MUTABLE: bool> {
    addresses: L,
    place: P,
    borrow: PhantomData<&'a ()>,
}

impl<'a, L: Locates, P: Place> Records<'a, L, P, false> {
    /// # Safety
    /// Every struct must have a field of type `E` at `offset`.
    pub unsafe fn field<E: Element>(
        &self,
        offset: usize,
        _: PhantomData<fn(L::Record) -> E>,
    ) -> View<'a, E, L::Field, P> {
        // SAFETY: the structs are borrowed for `'a`, and an element has no interior mutability.
        unsafe { View::from_span(self.addresses.locate(offset), self.place) }
    }
}

impl<'a, L: Locates, P: Place> Records<'a, L, P, true> {
    /// # Safety
    /// As for `field`. Also, no field may be viewed twice.
    pub unsafe fn field_mut<E: Element>(
        &self,
        offset: usize,
        _: PhantomData<fn(L::Record) -> E>,
    ) -> ViewMut<'a, E, L::Field, P> {
        // SAFETY: the structs are borrowed mutably for `'a`, and distinct fields share no byte.
        unsafe { ViewMut::from_span(self.addresses.locate(offset), self.place) }
    }
}

/// What `fields!` can read. As a method, it is found through `Vec`, `Box` and references.
#[allow(missing_docs, clippy::wrong_self_convention, reason = "only the macro calls it")]
pub trait AsRecords {
    type Records;

    fn as_records(self) -> Self::Records;
}

/// What `fields!` can write.
#[allow(missing_docs, clippy::wrong_self_convention, reason = "only the macro calls it")]
pub trait AsRecordsMut {
    type Records;

    fn as_records_mut(self) -> Self::Records;
}

impl<'a, R> AsRecords for &'a [R] {
    type Records = Records<'a, *mut [R], Host, false>;

    fn as_records(self) -> Self::Records {
        Records { addresses: (self as *const [R]).cast_mut(), place: Host, borrow: PhantomData }
    }
}

impl<'a, R> AsRecordsMut for &'a mut [R] {
    type Records = Records<'a, *mut [R], Host, true>;

    fn as_records_mut(self) -> Self::Records {
        Records { addresses: self, place: Host, borrow: PhantomData }
    }
}

impl<'a, R: Element, S: Arrangement, P: Place> AsRecords for View<'a, R, S, P> {
    type Records = Records<'a, Span<R, S>, P, false>;

    fn as_records(self) -> Self::Records {
        Records { addresses: self.span(), place: self.place(), borrow: PhantomData }
    }
}

impl<'a, R: Element, S: Arrangement, P: Place> AsRecordsMut for ViewMut<'a, R, S, P> {
    type Records = Records<'a, Span<R, S>, P, true>;

    fn as_records_mut(self) -> Self::Records {
        Records { addresses: self.span(), place: self.place(), borrow: PhantomData }
    }
}

/// Lets `fields!` take a type that has `view` and `view_mut`.
macro_rules! has_fields {
    ([$($generics:tt)*] $Type:ty, in $Place:ty) => {
        impl<'a, $($generics)*> $crate::batch::AsRecords for &'a $Type {
            type Records = <$crate::batch::View<'a, E, S, $Place> as $crate::batch::AsRecords>::Records;

            fn as_records(self) -> Self::Records {
                self.view().as_records()
            }
        }

        impl<'a, $($generics)*> $crate::batch::AsRecordsMut for &'a mut $Type {
            type Records = <$crate::batch::ViewMut<'a, E, S, $Place> as $crate::batch::AsRecordsMut>::Records;

            fn as_records_mut(self) -> Self::Records {
                self.view_mut().as_records_mut()
            }
        }
    };
}
pub(crate) use has_fields;

has_fields!([E: Element, S: Storage] Batch<E, S>, in Host);

impl<'a, R: Element, S: Arrangement, P: Place> AsRecords for &'a ViewMut<'_, R, S, P> {
    type Records = Records<'a, Span<R, S>, P, false>;

    fn as_records(self) -> Self::Records {
        self.view().as_records()
    }
}

//! Views of the fields of a slice of the user's own structs.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::span::Span;
use super::view::Host;
use super::{Element, Strided, Strides, View, ViewMut};

/// Views one or more fields of a slice of your own structs, with no copy.
///
/// It gives a [`View`] for one field and a tuple for several; with `mut`, each is a [`ViewMut`].
/// The struct can be anything, and the fields must be [`Element`]s.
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
        $crate::__fields!(@each new_mut field_mut, &mut $records[..], $Record { $($field),+ })
    };
    (@each $new:ident $view:ident, $records:expr, $Record:path { $($field:tt),+ }) => {{
        // A pattern refuses a union, a packed struct and a field that is named twice.
        let _ = |$Record { $($field: _,)+ .. }: &$Record| { $(let _ = |$Record { $field: _field, .. }: &$Record| ();)+ };
        let records = $crate::batch::Records::<$Record, _>::$new($records);
        ($({
            let offset = ::core::mem::offset_of!($Record, $field);
            let kind = $crate::batch::field_type(|record: &$Record| &raw const record.$field);
            // SAFETY: the offset and the type are those of one field, which no other view has.
            unsafe { records.$view(offset, kind) }
        }),+)
    }};
    ($records:expr, $Record:path { $($field:tt),+ $(,)? }) => {
        $crate::__fields!(@each new field, &$records[..], $Record { $($field),+ })
    };
}

/// A slice of structs, borrowed for `fields!`.
pub struct Records<'a, R, const MUTABLE: bool> {
    slice: *mut [R],
    borrow: PhantomData<&'a [R]>,
}

/// Names the type of a field. Unlike a reference, a raw pointer is never coerced through `Deref`.
pub fn field_type<R, E: Element>(_: fn(&R) -> *const E) -> PhantomData<E> {
    PhantomData
}

impl<R, const MUTABLE: bool> Records<'_, R, MUTABLE> {
    fn span<E: Element>(&self, offset: usize) -> Span<E, Strided> {
        let base = self.slice.cast::<u8>().wrapping_add(offset);
        Span::new(base, self.slice.len(), Strides::of_whole::<E>(size_of::<R>()))
    }
}

#[allow(missing_docs, reason = "only the macro calls these")]
impl<'a, R> Records<'a, R, false> {
    pub fn new(records: &'a [R]) -> Self {
        Self { slice: (records as *const [R]).cast_mut(), borrow: PhantomData }
    }

    /// # Safety
    /// Every `R` must have a field of type `E` at `offset`.
    pub unsafe fn field<E: Element>(
        &self,
        offset: usize,
        _: PhantomData<E>,
    ) -> View<'a, E, Strided> {
        // SAFETY: the slice is borrowed for `'a`, and a `Pod` field has no interior mutability.
        unsafe { View::from_span(self.span(offset), Host) }
    }
}

#[allow(missing_docs, reason = "only the macro calls these")]
impl<'a, R> Records<'a, R, true> {
    pub fn new_mut(records: &'a mut [R]) -> Self {
        Self { slice: records, borrow: PhantomData }
    }

    /// # Safety
    /// As for `field`. Also, no field may be viewed twice.
    pub unsafe fn field_mut<E: Element>(
        &self,
        offset: usize,
        _: PhantomData<E>,
    ) -> ViewMut<'a, E, Strided> {
        // SAFETY: the slice is borrowed mutably for `'a`, and distinct fields share no byte.
        unsafe { ViewMut::from_span(self.span(offset), Host) }
    }
}

//! Indexing at a place that may differ between lanes.

use core::marker::PhantomData;

use super::control::On;
use super::flow::{Flow, Site, Slot};
use super::lift::Lift;
use super::method::Pending;
use super::value::Value;
use crate::batch::{Element, Error, InLanes};
use crate::fuse::Table;
use crate::fuse::table::{Entries, Known, Length, weighted_sum};
use crate::number::{Int, Kind, LaneMask, Lanes, Mask, Number, Primitive, Scalar};
use crate::vector::build_vector;
use crate::{Matrix, Vector};

const UNNAMED: Site = &Error::indexing("the table of `weighted_sum`");

/// One use of an index. `P` is its type before any `as usize`.
#[derive(Clone, Copy)]
pub struct Access<P: Primitive, B: Flow> {
    pub on: On<B>,
    pub index: Lanes<P, B>,
    /// Whether the index is the same in every lane.
    pub is_uniform: bool,
    /// `None` if the index is known to be in range.
    pub site: Option<Site>,
}

impl<P: Primitive, B: Flow> Access<P, B> {
    /// Whether a `u32` holds every index that is not negative.
    const IS_NARROW: bool = size_of::<P>() <= 4 && !matches!(P::KIND, Kind::Float);

    #[inline(always)]
    fn weighted(on: On<B>, index: Lanes<P, B>) -> Self {
        Self { on, index, is_uniform: false, site: Some(UNNAMED) }
    }

    /// Tests for being in range, and fails the call for an executing lane that is not.
    #[inline(always)]
    pub(crate) fn exists(self, len: Length<B>, site: Option<Site>) -> LaneMask<B> {
        let exists = if const { Self::IS_NARROW } {
            let in_range = self.index.cast::<u32>().cmplt(len.narrow);
            if const { matches!(P::KIND, Kind::Signed) } {
                in_range & self.index.cmpge(P::ZERO)
            } else {
                in_range
            }
        } else {
            self.index.cast::<usize>().cmplt(len.whole)
        };
        if let Some(site) = site {
            self.on.fail_with(
                !exists,
                site,
                #[inline(always)]
                |report| {
                    B::detail(report, 0, self.index);
                    B::detail(report, 1, len.whole);
                },
            );
        }
        exists
    }

    /// Returns the same place, for a second use.
    #[inline(always)]
    #[must_use]
    pub fn checked_before(self) -> Self {
        Self { site: None, ..self }
    }

    #[inline(always)]
    fn slot(self, len: usize, memory: Option<B::Memory>) -> Slot<B> {
        self.exists(len.into(), self.site);
        Slot { index: self.index.cast_into(), is_uniform: self.is_uniform, memory }
    }
}

#[diagnostic::on_unimplemented(
    message = "a formula cannot index a `{Self}`, or take it as a table",
    note = "pass a batch or a slice to `fuse!` as `table name`"
)]
pub trait Indexed<B: Flow> {
    type Item;

    fn length(&self) -> Length<B>;
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> Self::Item;

    #[inline(always)]
    fn len(&self) -> Lanes<usize, B> {
        self.length().whole
    }

    #[inline(always)]
    fn is_empty(&self) -> LaneMask<B> {
        self.len().cmpeq(0)
    }

    #[inline(always)]
    fn weighted_items<P: Int, W: Primitive, const K: usize>(
        &self,
        on: On<B>,
        indices: Vector<Lanes<P, B>, K>,
        weights: [Lanes<W, B>; K],
    ) -> Self::Item
    where
        Self::Item: InLanes<B, Scalar = W>,
    {
        weighted_sum(
            weights,
            #[inline(always)]
            |k| self.item_at(Access::weighted(on, indices[k])),
        )
    }

    /// [`WeightedSum`](super::WeightedSum) on lanes.
    #[inline(always)]
    fn weighted_sum<P: Int, W: Primitive, const K: usize>(
        &self,
        indices: Vector<Lanes<P, B>, K>,
        weights: Vector<Lanes<W, B>, K>,
    ) -> Pending<impl FnOnce(On<B>) -> Self::Item>
    where
        Self::Item: InLanes<B, Scalar = W>,
    {
        Pending::new(
            #[inline(always)]
            move |on| self.weighted_items(on, indices, weights.to_array()),
        )
    }
}

pub trait IndexedMut<B: Flow>: Indexed<B> {
    fn replace_item<P: Primitive>(&mut self, access: Access<P, B>, item: Self::Item);
}

impl<R: Entries<B>, B: Flow> Indexed<B> for Table<R, B> {
    type Item = <R::Element as Element>::In<B>;

    #[inline(always)]
    fn length(&self) -> Length<B> {
        self.entries.count()
    }

    #[inline(always)]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> Self::Item {
        // The operand's name says more than that of a parameter.
        let (len, site) = (self.entries.count(), access.site.map(|site| self.site.unwrap_or(site)));
        let known = match (access.is_uniform, site) {
            (false, _) => Known::Nothing,
            (true, Some(_)) => Known::Uniform,
            (true, None) => Known::UniformInRange,
        };
        access.exists(len, site);
        if const { Access::<P, B>::IS_NARROW } {
            self.entries.read(access.index.cast_into::<Lanes<u32, B>>(), known)
        } else {
            self.entries.read(access.index.cast_into::<Lanes<usize, B>>(), known)
        }
    }

    #[inline(always)]
    fn weighted_items<P: Int, W: Primitive, const K: usize>(
        &self,
        on: On<B>,
        indices: Vector<Lanes<P, B>, K>,
        weights: [Lanes<W, B>; K],
    ) -> Self::Item
    where
        Self::Item: InLanes<B, Scalar = W>,
    {
        let exist: Vector<LaneMask<B>, K> =
            build_vector!(|k| Access::weighted(on, indices[k]).exists(self.length(), None));
        on.fail(!exist.all(), self.site.unwrap_or(UNNAMED));
        self.entries.read_weighted(indices, weights)
    }
}

/// `table[start..end]`.
#[derive(Clone, Copy)]
pub struct Part<T, B: Flow> {
    whole: T,
    start: Lanes<usize, B>,
    len: Length<B>,
    has_uniform_start: bool,
}

impl<T: Indexed<B>, B: Flow> Part<T, B> {
    #[inline(always)]
    pub fn new(
        on: On<B>,
        whole: T,
        [start, end]: [Lanes<usize, B>; 2],
        has_uniform_start: bool,
        site: Site,
    ) -> Self {
        let fits = start.cmple(end) & end.cmple(whole.len());
        on.fail(!fits, site);
        Self { whole, start, len: fits.select(end - start, 0).into(), has_uniform_start }
    }
}

impl<T: Indexed<B>, B: Flow> Indexed<B> for Part<T, B> {
    type Item = T::Item;

    #[inline(always)]
    fn length(&self) -> Length<B> {
        self.len
    }

    #[inline(always)]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> T::Item {
        // The whole keeps a stray index in range, and this one must stay alike in every lane.
        access.exists(self.len, access.site);
        let index = self.start + access.index.cast::<usize>();
        let is_uniform = access.is_uniform && self.has_uniform_start;
        self.whole.item_at(Access { on: access.on, index, is_uniform, site: access.site })
    }
}

impl<T: Indexed<B>, B: Flow> Indexed<B> for &T {
    type Item = T::Item;

    #[inline(always)]
    fn length(&self) -> Length<B> {
        T::length(self)
    }

    #[inline(always)]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> T::Item {
        T::item_at(self, access)
    }

    #[inline(always)]
    fn weighted_items<P: Int, W: Primitive, const K: usize>(
        &self,
        on: On<B>,
        indices: Vector<Lanes<P, B>, K>,
        weights: [Lanes<W, B>; K],
    ) -> T::Item
    where
        T::Item: InLanes<B, Scalar = W>,
    {
        T::weighted_items(self, on, indices, weights)
    }
}

/// An array that is assigned at places that differ. A GPU keeps it in local memory, and on the
/// CPU no item may straddle two cache lines.
#[repr(C, align(64))]
pub struct Local<V, const N: usize, B: Flow>([V; N], B::Memory);

impl<V: Value<B>, const N: usize, B: Flow> Local<V, N, B> {
    #[inline(always)]
    pub fn new(_: On<B>, items: [V; N]) -> Self {
        let memory = B::allocate(N, false, |i| items[i]);
        Self(items, memory)
    }
}

macro_rules! arrays {
    ($([$($generics:tt)*] $Type:ty, of $Item:ty, |$this:ident| $items:expr, $items_mut:expr, $memory:expr;)+) => {$(
        impl<B: Flow, const N: usize, $($generics)*> Indexed<B> for $Type {
            type Item = $Item;

            #[inline(always)]
            fn length(&self) -> Length<B> {
                N.into()
            }

            #[inline(always)]
            fn item_at<P: Primitive>(&self, access: Access<P, B>) -> $Item {
                let $this = self;
                B::read(access.slot(N, $memory), N, #[inline(always)] |i| $items[i])
            }
        }

        impl<B: Flow, const N: usize, $($generics)*> IndexedMut<B> for $Type {
            #[inline(always)]
            fn replace_item<P: Primitive>(&mut self, access: Access<P, B>, item: $Item) {
                let $this = self;
                B::write(access.slot(N, $memory), $items_mut, access.on.mask, item);
            }
        }
    )+};
}
arrays! {
    [V: Value<B>] [V; N], of V, |array| array, array, None;
    [V: Value<B>] Local<V, N, B>, of V, |local| local.0, &mut local.0, Some(local.1);
    [T: Scalar + Value<B>] Vector<T, N>, of T, |vector| vector, vector.as_mut_array(), None;
    [T: Scalar<Mask = LaneMask<B>>, const R: usize] Matrix<T, N, R>, of Vector<T, R>,
        |matrix| matrix, matrix.columns_mut(), None;
}

/// A constant array or slice. A GPU has it once for all threads.
pub struct Constant<'a, V, B>(pub(super) &'a [V], pub(super) PhantomData<B>);

impl<V, B> Clone for Constant<'_, V, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V, B> Copy for Constant<'_, V, B> {}

impl<V: Lift, B: Flow> Indexed<B> for Constant<'_, V, B> {
    type Item = V::In<B>;

    #[inline(always)]
    fn length(&self) -> Length<B> {
        self.0.len().into()
    }

    #[inline(always)]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> V::In<B> {
        let (len, memory) =
            (self.0.len(), B::allocate(self.0.len(), true, |i| self.0[i].lifted::<B>()));
        B::read(
            access.slot(len, Some(memory)),
            len,
            #[inline(always)]
            |i| self.0[i].lifted(),
        )
    }
}

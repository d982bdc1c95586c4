//! Indexing at a place that may differ between lanes.

use super::backend::{FormulaBackend, Subscript, Uniformity};
use super::work::Pending;
use crate::batch::view::AnyView;
use crate::batch::{Error, InLanes};
use crate::fuse::On;
use crate::fuse::fault::Site;
use crate::fuse::rows::Addend;
use crate::fuse::table::{Length, weighted_sum};
use crate::number::{Int, Kind, LaneMask, Lanes, Mask, Number, Primitive, Scalar, Value};
use crate::{Matrix, Quaternion, Vector};

pub(super) const UNNAMED: Site = &Error::indexing("the table of `weighted_sum`");

/// One use of an index. `P` is its type before any `as usize`.
#[derive(Clone, Copy)]
pub struct Access<P: Primitive, B: FormulaBackend> {
    pub on: On<B>,
    pub index: Lanes<P, B>,
    pub uniformity: Uniformity,
    /// `None` if the index is known to be in range.
    pub site: Option<Site>,
}

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub(super) fn out_of_range(
        self,
        broken: LaneMask<B>,
        site: Site,
        details: impl FnOnce() -> [Lanes<usize, B>; 2],
    ) {
        self.fail_with(
            broken,
            site,
            #[inline(always)]
            |report| {
                let [index, len] = details();
                B::detail(report, 0, index);
                B::detail(report, 1, len);
            },
        );
    }
}

impl<B: FormulaBackend> Access<usize, B> {
    /// Takes an index that is a method's argument, of which the macros say nothing.
    #[inline(always)]
    pub(super) fn of_method(on: On<B>, index: Lanes<usize, B>, site: Site) -> Self {
        let uniformity =
            if B::shared(index).is_some() { Uniformity::Known } else { Uniformity::Varying };
        Self { on, index, uniformity, site: Some(site) }
    }
}

impl<P: Primitive, B: FormulaBackend> Access<P, B> {
    /// Whether a `u32` holds every index that is not negative.
    pub(super) const IS_NARROW: bool = size_of::<P>() <= 4 && !matches!(P::KIND, Kind::Float);

    #[inline(always)]
    pub(super) fn weighted(on: On<B>, index: Lanes<P, B>) -> Self {
        Self { on, index, uniformity: Uniformity::Varying, site: Some(UNNAMED) }
    }

    /// Returns the index `as usize`. No instruction set casts floats to that, but each has `i32`.
    #[inline(always)]
    pub(super) fn wide(self) -> Lanes<usize, B> {
        if const { matches!(P::KIND, Kind::Float) && size_of::<P>() == 4 }
            && let narrow = self.index.cast::<i32>()
            && B::everywhere(narrow.cmplt(i32::MAX) | !self.on.mask)
        {
            return narrow.max(0).cast::<u32>().cast_into();
        }
        self.index.cast_into()
    }

    /// Tests for being in range, and fails an active lane that is not.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn exists(self, len: Length<B>, site: Option<Site>) -> LaneMask<B> {
        let exists = if const { Self::IS_NARROW } {
            let in_range = self.index.cast::<u32>().cmplt(len.narrow);
            if const { matches!(P::KIND, Kind::Signed) } {
                in_range & self.index.cmpge(P::ZERO)
            } else {
                in_range
            }
        } else {
            self.wide().cmplt(len.whole)
        };
        if let Some(site) = site {
            self.on.fail_with(
                !exists,
                site,
                #[inline(always)]
                |report| {
                    // Widening one lane costs less code than widening all.
                    if const { Self::IS_NARROW } {
                        B::detail(report, 0, self.index);
                    } else {
                        B::detail(report, 0, self.index.cast::<usize>());
                    }
                    B::detail(report, 1, len.whole);
                },
            );
        }
        exists
    }

    /// Fails an active lane that is out of range, of a length that is the same in each.
    #[inline(always)]
    pub(super) fn check(self, len: Length<B>) {
        let is_in_range = self.uniformity.is_uniform()
            && matches!((B::known(self.index), B::known(len.whole)), (Some(index), Some(len)) if index.convert::<usize>() < len);
        if !is_in_range {
            self.exists(len, self.site);
        }
    }

    #[inline(always)]
    pub(super) fn is_known(self) -> bool {
        self.uniformity.is_known() && B::known(self.index).is_some()
    }

    /// Returns an index whose uniformity is known. If it is out of range, that fails and gives 0.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn known(self, len: usize) -> usize {
        let index = self.on.plain(self.index, self.uniformity).convert::<usize>();
        if index < len {
            return index;
        }
        if let Some(site) = self.site {
            self.on.out_of_range(
                LaneMask::TRUE,
                site,
                #[inline(always)]
                || [index.into(), len.into()],
            );
        }
        0
    }

    /// Returns the same place, for a second use.
    #[inline(always)]
    #[must_use]
    pub fn checked_before(self) -> Self {
        Self { site: None, ..self }
    }

    #[inline(always)]
    pub(super) fn subscript(self, len: usize) -> Subscript<B> {
        self.check(len.into());
        Subscript {
            index: self.index.cast_into(),
            mask: self.on.mask,
            is_uniform: self.uniformity.is_uniform(),
            memory: None,
        }
    }

    /// Returns a known index as a plain number, for Rust's own brackets.
    #[inline(always)]
    pub fn within(self, array: &(impl Fixed + ?Sized)) -> usize {
        self.known(array.fixed_len())
    }
}

/// What Rust's own brackets can index.
#[diagnostic::on_unimplemented(message = "a formula cannot borrow or assign an item of a `{Self}`")]
pub trait Fixed {
    fn fixed_len(&self) -> usize;
}

macro_rules! fixed {
    ($([$($generics:tt)*] $Type:ty, |$this:pat_param| $len:expr;)+) => {$(
        impl<$($generics)*> Fixed for $Type {
            #[inline(always)]
            fn fixed_len(&self) -> usize {
                let $this = self;
                $len
            }
        }
    )+};
}
fixed! {
    [V] [V], |slice| slice.len();
    [V, const N: usize] [V; N], |_| N;
    [T: Scalar, const N: usize] Vector<T, N>, |_| N;
    [T: Scalar, const C: usize, const R: usize] Matrix<T, C, R>, |_| C;
    [T: Scalar] Quaternion<T>, |_| 4;
    [F: Fixed + ?Sized] &F, |inner| F::fixed_len(inner);
    [F: Fixed + ?Sized] &mut F, |inner| F::fixed_len(inner);
}

#[diagnostic::on_unimplemented(
    message = "a formula cannot index a `{Self}`, or take it as a table",
    note = "pass a batch or a slice to `fuse!` as `table name`"
)]
pub trait Indexed<B: FormulaBackend> {
    type Item: Copy + 'static;

    /// The uniformity of an item at a known place.
    const CONTENTS: Uniformity = Uniformity::Varying;

    fn length_in_lanes(&self) -> (Length<B>, Uniformity);
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> Self::Item;

    /// Returns whether the lanes have the same items.
    #[inline(always)]
    fn sharing(&self) -> Uniformity {
        Uniformity::Varying
    }

    /// Returns a table's rows and its name, if those lie whole on the host.
    #[inline(always)]
    fn as_any(&self) -> Option<(AnyView<'_>, Option<Site>)> {
        None
    }

    /// Like `item_at`, with one of the terms that the index is a sum of.
    #[inline(always)]
    fn item_at_sum<P: Primitive>(&self, access: Access<P, B>, _: impl Addend<B>) -> Self::Item {
        self.item_at(access)
    }

    /// Fails the active lanes as `item_at` would.
    #[inline(always)]
    fn check_index<P: Primitive>(&self, access: Access<P, B>) {
        access.exists(self.length_in_lanes().0, access.site);
    }

    /// Borrows an item, if that is a variable of its own.
    #[inline(always)]
    fn place_of(&self, _index: usize) -> Option<&Self::Item> {
        None
    }

    /// Returns `array(self[row])[index]`. A table need not read the other items of that array.
    #[inline(always)]
    fn item_in_row<P: Primitive, Q: Primitive, A: Indexed<B, Item: Value<B>> + ?Sized>(
        &self,
        row: Access<P, B>,
        term: impl Addend<B>,
        array: impl Fn(&Self::Item) -> &A,
        index: Access<Q, B>,
    ) -> A::Item {
        array(&self.item_at_sum(row, term)).item_at(index)
    }

    #[inline(always)]
    fn len(&self) -> Lanes<usize, B> {
        self.length_in_lanes().0.whole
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

/// What stands for a `&[E]`: a `for` over it gives references.
pub trait Slice<B: FormulaBackend>: Indexed<B> + Copy {}

pub trait IndexedMut<B: FormulaBackend>: Indexed<B> {
    fn replace_item<P: Primitive>(&mut self, access: Access<P, B>, item: Self::Item);
}

/// `table[start..end]`.
#[derive(Clone, Copy)]
pub struct Part<T, B: FormulaBackend> {
    whole: T,
    start: Lanes<usize, B>,
    len: Length<B>,
    /// Those of the start and the end.
    uniformities: [Uniformity; 2],
}

impl<T: Indexed<B>, B: FormulaBackend> Part<T, B> {
    /// Each bound that is given comes with its uniformity.
    #[inline(always)]
    pub fn new(
        whole: T,
        [start, end]: [Option<(Lanes<usize, B>, Uniformity)>; 2],
        is_inclusive: bool,
        on: On<B>,
        site: Site,
    ) -> Self {
        let (Length { whole: len, .. }, len_uniformity) = whole.length_in_lanes();
        let (start, start_uniformity) = start.unwrap_or((Scalar::ZERO, Uniformity::Known));
        let (mut end, end_uniformity) = end.unwrap_or((len, len_uniformity));
        if is_inclusive {
            end = end.min(usize::MAX - 1) + 1;
        }
        let fits = start.cmple(end) & end.cmple(len);
        on.out_of_range(
            !fits,
            site,
            #[inline(always)]
            || [start.max(end), len],
        );
        let uniformities = [start_uniformity, end_uniformity.and(len_uniformity)];
        Self { whole, start, len: fits.select(end - start, 0).into(), uniformities }
    }
}

impl<T: Indexed<B>, B: FormulaBackend> Indexed<B> for Part<T, B> {
    type Item = T::Item;

    #[inline(always)]
    fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
        // A part of a table is a loop, however short.
        (self.len, self.uniformities[0].and(self.uniformities[1]).and(Uniformity::Uniform))
    }

    #[inline(always)]
    fn sharing(&self) -> Uniformity {
        self.whole.sharing().and(self.length_in_lanes().1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> T::Item {
        // The whole table clamps an index that is out of range. Clamping here could make a uniform one vary.
        access.exists(self.len, access.site);
        let index = self.start + access.wide();
        let uniformity = access.uniformity.and(self.uniformities[0]);
        self.whole.item_at(Access { on: access.on, index, uniformity, site: access.site })
    }
}

impl<T: Indexed<B> + Copy, B: FormulaBackend> Slice<B> for Part<T, B> {}

macro_rules! references {
    ($($Type:ty),+) => {$(
        impl<T: Indexed<B> + ?Sized, B: FormulaBackend> Indexed<B> for $Type {
            type Item = T::Item;

            const CONTENTS: Uniformity = T::CONTENTS;

            #[inline(always)]
            fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
                T::length_in_lanes(self)
            }

            #[cfg_attr(optimized, inline(always))]
            fn item_at<P: Primitive>(&self, access: Access<P, B>) -> T::Item {
                T::item_at(self, access)
            }

            #[inline(always)]
            fn item_at_sum<P: Primitive>(&self, access: Access<P, B>, term: impl Addend<B>) -> T::Item {
                T::item_at_sum(self, access, term)
            }

            #[inline(always)]
            fn check_index<P: Primitive>(&self, access: Access<P, B>) {
                T::check_index(self, access);
            }

            #[inline(always)]
            fn as_any(&self) -> Option<(AnyView<'_>, Option<Site>)> {
                T::as_any(self)
            }

            #[inline(always)]
            fn sharing(&self) -> Uniformity {
                T::sharing(self)
            }

            #[inline(always)]
            fn item_in_row<P: Primitive, Q: Primitive, A: Indexed<B, Item: Value<B>> + ?Sized>(
                &self,
                row: Access<P, B>,
                term: impl Addend<B>,
                array: impl Fn(&T::Item) -> &A,
                index: Access<Q, B>,
            ) -> A::Item {
                T::item_in_row(self, row, term, array, index)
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
    )+};
}
references!(&T, &mut T);

impl<T: Indexed<B> + ?Sized, B: FormulaBackend> Slice<B> for &T {}

macro_rules! arrays {
    ($([$($generics:tt)*] $Type:ty, of $Item:ty, |$this:ident| $items_mut:expr;)+) => {$(
        impl<B: FormulaBackend, $($generics)*> Indexed<B> for $Type {
            type Item = $Item;

            #[inline(always)]
            fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
                (self.fixed_len().into(), Uniformity::Known)
            }

            #[cfg_attr(optimized, inline(always))]
            fn item_at<P: Primitive>(&self, access: Access<P, B>) -> $Item {
                let len = self.fixed_len();
                if access.is_known() && len > 0 {
                    return self[access.known(len)];
                }
                B::read(access.subscript(len), len, #[inline(always)] |i| self[i])
            }

            #[inline(always)]
            fn place_of(&self, index: usize) -> Option<&$Item> {
                if index < self.fixed_len() { Some(&self[index]) } else { None }
            }
        }

        impl<B: FormulaBackend, $($generics)*> IndexedMut<B> for $Type {
            #[cfg_attr(optimized, inline(always))]
            fn replace_item<P: Primitive>(&mut self, access: Access<P, B>, item: $Item) {
                let (len, $this) = (self.fixed_len(), self);
                if access.is_known() && len > 0 {
                    return access.on.assign(&mut $this[access.known(len)], item);
                }
                B::write(access.subscript(len), $items_mut, access.on.mask, item);
            }
        }
    )+};
}
arrays! {
    [V: Value<B> + 'static] [V], of V, |slice| slice;
    [V: Value<B> + 'static, const N: usize] [V; N], of V, |array| array;
    [T: Scalar + Value<B>, const N: usize] Vector<T, N>, of T, |vector| vector.as_mut_array();
    [T: Scalar + Value<B>] Quaternion<T>, of T, |quaternion| quaternion.as_mut();
    [T: Scalar<Mask = LaneMask<B>> + Value<B>, const C: usize, const R: usize] Matrix<T, C, R>,
        of Vector<T, R>, |matrix| matrix.columns_mut();
}

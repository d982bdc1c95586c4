//! Indexing a `table` operand.

use core::convert::identity;

use super::backend::{FormulaBackend, Uniformity};
use super::index::{Access, Indexed, Slice, UNNAMED};
use crate::batch::view::AnyView;
use crate::batch::{Element, InLanes};
use crate::fuse::On;
use crate::fuse::Table;
use crate::fuse::fault::Site;
use crate::fuse::rows::{Addend, ItemOfRow, Rows};
use crate::fuse::table::{Entries, IndexKind, Length};
use crate::number::{Int, Kind, LaneMask, Lanes, Mask, Number, Primitive, Scalar, Value};
use crate::vector::{Vector, build_vector};

/// A term of an index, whatever its type.
pub struct Summand<'v, V>(pub &'v V);

impl<P: Primitive, B: FormulaBackend> Summand<'_, Lanes<P, B>> {
    #[inline(always)]
    pub fn addend(self) -> Lanes<P, B> {
        *self.0
    }
}

pub trait NoAddend {
    #[inline(always)]
    fn addend(&self) {}
}

impl<V> NoAddend for Summand<'_, V> {}

impl<P: Primitive, B: FormulaBackend> Access<P, B> {
    #[inline(always)]
    fn rows<I: Int, A, C>(self, index: Lanes<I, B>, term: A, check: C) -> Rows<I, B, A, C> {
        Rows { mask: self.on.mask, first: self.on.first, index, term, check }
    }
}

impl<R: Entries<B>, B: FormulaBackend> Table<R, B> {
    /// The operand's name says more than that of a parameter.
    #[inline(always)]
    fn named<P: Primitive>(&self, access: Access<P, B>) -> Access<P, B> {
        Access { site: access.site.map(|site| self.site.unwrap_or(site)), ..access }
    }
}

/// Evaluates `$read` with `$index` as the narrowest integers that hold the index of `$access`.
macro_rules! with_integers {
    ($access:ident: $P:ident, |$index:ident| $read:expr) => {
        if const { !Access::<$P, B>::IS_NARROW } {
            let $index = $access.wide();
            $read
        } else if const { matches!($P::KIND, Kind::Signed) } {
            let $index = $access.index.cast::<i32>();
            $read
        } else {
            let $index = $access.index.cast::<u32>();
            $read
        }
    };
}

impl<R: Entries<B>, B: FormulaBackend> Indexed<B> for Table<R, B> {
    type Item = <R::Element as Element>::In<B>;

    #[inline(always)]
    fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
        (self.entries.count(), Uniformity::Uniform)
    }

    #[cfg_attr(optimized, inline(always))]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> Self::Item {
        self.item_at_sum(access, ())
    }

    #[inline(always)]
    fn as_any(&self) -> Option<(AnyView<'_>, Option<Site>)> {
        Some((self.entries.as_any()?, self.site))
    }

    #[inline(always)]
    fn sharing(&self) -> Uniformity {
        Uniformity::Uniform
    }

    #[cfg_attr(optimized, inline(always))]
    fn item_at_sum<P: Primitive>(&self, access: Access<P, B>, term: impl Addend<B>) -> Self::Item {
        let (access, len) = (self.named(access), self.entries.count());
        with_integers!(access: P, |index| if access.uniformity.is_uniform() {
            access.check(len);
            let kind = if access.site.is_some() { IndexKind::Uniform } else { IndexKind::UniformInRange };
            self.entries.read(index, kind)
        } else {
            let check = identity(#[inline(always)] || _ = access.exists(len, access.site));
            self.entries.read_checked(access.rows(index, term, check))
        })
    }

    #[inline(always)]
    fn check_index<P: Primitive>(&self, access: Access<P, B>) {
        self.named(access).check(self.entries.count());
    }

    #[cfg_attr(optimized, inline(always))]
    fn item_in_row<P: Primitive, Q: Primitive, A: Indexed<B, Item: Value<B>> + ?Sized>(
        &self,
        row: Access<P, B>,
        term: impl Addend<B>,
        array: impl Fn(&Self::Item) -> &A,
        index: Access<Q, B>,
    ) -> A::Item {
        let (row, len, mut blank) = (self.named(row), self.entries.count(), InLanes::ZERO);
        // A GPU's compiler finds out for itself what is used.
        if const { !B::RECORDS }
            && let Some(place) = B::shared(index.index).map(Q::convert::<usize>)
            && let items = array(&blank)
            && let (Some(first), Some(_)) = (items.place_of(0), items.place_of(place))
            && let part = ItemOfRow::new(&blank, first, place)
            && let check = identity(
                #[inline(always)]
                || _ = row.exists(len, row.site),
            )
            && let Some(item) = with_integers!(row: P, |index| {
                self.entries.read_item(row.rows(index, term, check), &mut blank, part)
            })
        {
            return item;
        }
        array(&self.item_at_sum(row, term)).item_at(index)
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
        let len = self.entries.count();
        let exist: Vector<LaneMask<B>, K> =
            build_vector!(|k| Access::weighted(on, indices[k]).exists(len, None));
        on.out_of_range(
            !exist.all(),
            self.site.unwrap_or(UNNAMED),
            #[inline(always)]
            || {
                let mut first_outside: Lanes<P, B> = Scalar::ZERO;
                for k in (0..K).rev() {
                    first_outside = exist[k].select(first_outside, indices[k]);
                }
                [first_outside.cast_into(), len.whole]
            },
        );
        self.entries.read_weighted(indices, weights)
    }
}

impl<R: Entries<B>, B: FormulaBackend> Slice<B> for Table<R, B> {}

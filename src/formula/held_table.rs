//! A table as the field of a struct, whose type cannot say how the table is stored.
//!
//! The field is a `&dyn`. A call of it for each row would cost more than the read, so rows that lie whole are read in place.

use core::any::Any;
use core::marker::PhantomData;
use core::ops::Index;

use super::backend::{FormulaBackend, Uniformity};
use super::index::{Access, Indexed, Part};
use crate::batch::InLanes;
use crate::batch::view::AnyView;
use crate::fuse::fault::Site;
use crate::fuse::rows::Addend;
use crate::fuse::table::Length;
use crate::fuse::{On, Table};
use crate::number::{Kind, Lanes, Number, Primitive, Value};

pub mod traits {
    pub use super::OwnBrackets as _;
}

/// `'e` is only there so that each struct with a table uses it. See [`Lend`](super::Lend).
pub trait Rows<'e, V, B: FormulaBackend> {
    fn row_count(&self) -> (Length<B>, Uniformity);
    fn whole_rows(&self) -> Option<(AnyView<'_>, Option<Site>)>;
    fn narrow_row(&self, access: Access<u32, B>) -> V;
    fn wide_row(&self, access: Access<usize, B>) -> V;
}

impl<T: Indexed<B>, B: FormulaBackend> Rows<'_, T::Item, B> for T {
    #[inline(always)]
    fn row_count(&self) -> (Length<B>, Uniformity) {
        self.length_in_lanes()
    }

    #[inline(always)]
    fn whole_rows(&self) -> Option<(AnyView<'_>, Option<Site>)> {
        self.as_any()
    }

    #[inline(always)]
    fn narrow_row(&self, access: Access<u32, B>) -> T::Item {
        row(self, access)
    }

    #[inline(always)]
    fn wide_row(&self, access: Access<usize, B>) -> T::Item {
        row(self, access)
    }
}

/// What stands in a `dyn` is also compiled by itself, and must have the instruction set there too.
#[inline(always)]
fn row<T: Indexed<B>, P: Primitive, B: FormulaBackend>(table: &T, access: Access<P, B>) -> T::Item {
    B::inside(
        #[inline(always)]
        || table.item_at(access),
    )
}

impl<V: InLanes<B>, B: FormulaBackend> Indexed<B> for dyn Rows<'_, V, B> + '_ {
    type Item = V;

    #[inline(always)]
    fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
        self.row_count()
    }

    #[inline(always)]
    fn as_any(&self) -> Option<(AnyView<'_>, Option<Site>)> {
        self.whole_rows()
    }

    #[inline(always)]
    fn item_at<P: Primitive>(&self, access: Access<P, B>) -> V {
        self.item_at_sum(access, ())
    }

    #[inline(always)]
    fn item_at_sum<P: Primitive>(&self, access: Access<P, B>, term: impl Addend<B>) -> V {
        if const { cfg!(optimized) && !B::RECORDS }
            && let Some((view, site)) = self.whole_rows()
            && let Some(entries) = B::entries_of::<V::Plain>(view)
            && let row = (Table { entries, site, back_end: PhantomData }).item_at_sum(access, term)
            && let Some(&row) = (&row as &dyn Any).downcast_ref()
        {
            return row;
        }
        let Access { on, index, uniformity, site } = access;
        if const { matches!(P::KIND, Kind::Unsigned) && size_of::<P>() <= 4 } {
            self.narrow_row(Access { on, index: index.cast_into(), uniformity, site })
        } else {
            self.wide_row(Access { on, index: index.cast_into(), uniformity, site })
        }
    }
}

/// The table in a variant that an enum does not have.
pub struct NoRows<V>(pub PhantomData<V>);

impl<V: Value<B> + 'static, B: FormulaBackend> Indexed<B> for NoRows<V> {
    type Item = V;

    #[inline(always)]
    fn length_in_lanes(&self) -> (Length<B>, Uniformity) {
        (0_usize.into(), Uniformity::Uniform)
    }

    #[inline(always)]
    fn item_at<P: Primitive>(&self, _: Access<P, B>) -> V {
        V::BLANK
    }
}

/// What a constant index is applied to, where syntax does not tell whether that is a table.
pub struct Brackets<'a, T: ?Sized>(pub &'a T);

/// A table that a field or a closure's parameter can be. It has no brackets of Rust's own.
pub trait Unbracketed {}

impl<V, B: FormulaBackend> Unbracketed for dyn Rows<'_, V, B> + '_ {}
impl<T, B: FormulaBackend> Unbracketed for Part<T, B> {}
impl<T: Unbracketed + ?Sized> Unbracketed for &T {}

/// The item that brackets are about to ask for.
pub struct Fetched<V>(V);

impl<V> Index<usize> for Fetched<V> {
    type Output = V;

    #[inline(always)]
    fn index(&self, _: usize) -> &V {
        &self.0
    }
}

impl<T: Unbracketed + ?Sized> Brackets<'_, T> {
    #[inline(always)]
    pub fn before<B: FormulaBackend>(self, index: usize, on: On<B>, site: Site) -> Fetched<T::Item>
    where
        T: Indexed<B>,
    {
        let index: Lanes<usize, B> = index.into();
        Fetched(self.0.item_at(Access {
            on,
            index,
            uniformity: Uniformity::Known,
            site: Some(site),
        }))
    }
}

pub trait OwnBrackets<'a, T: ?Sized> {
    fn before<I, B: FormulaBackend>(self, _: I, _: On<B>, _: Site) -> &'a T;
}

impl<'a, T: ?Sized> OwnBrackets<'a, T> for Brackets<'a, T> {
    #[inline(always)]
    fn before<I, B: FormulaBackend>(self, _: I, _: On<B>, _: Site) -> &'a T {
        self.0
    }
}

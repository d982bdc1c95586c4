//! The methods of iterators and slices that formulas lack. rustc would say only that a cursor is no iterator.

use super::backend::FormulaBackend;
use super::cursor::Cursor;
use super::lookup::Lookups;

pub mod traits {
    pub use super::{OfCursors as _, OfSlices as _};
}

#[diagnostic::on_unimplemented(
    message = "a formula cannot call this method of an iterator or a slice",
    label = "it has no form on lanes",
    note = "write a `for` loop, with a local array if it needs memory; to search, use `partition_point`"
)]
pub trait Supported {}

macro_rules! refused {
    ($($name:ident($($argument:ident)?))+) => {$(
        #[allow(unused_variables)]
        fn $name<R>(&self $(, $argument: impl Sized)?) -> R
        where
            Self: Supported,
        {
            unreachable!("no type meets the bound")
        }
    )+};
}

pub trait OfCursors: Cursor {
    refused!(collect() cycle() flatten() fuse() peekable() unzip() by_ref() next_back() is_sorted());
    refused!(inspect(visit) partition(test) rfind(test) rposition(test) try_for_each(visit));
}

impl<C: Cursor> OfCursors for C {}

pub trait OfSlices<B: FormulaBackend, const IS_ARRAY: bool>: Lookups<B, IS_ARRAY> {
    refused!(sort() sort_unstable() binary_search(item) binary_search_by(order));
    refused!(sort_by(order) sort_unstable_by(order) sort_by_key(key) sort_unstable_by_key(key));
}

impl<T: Lookups<B, IS_ARRAY>, B: FormulaBackend, const IS_ARRAY: bool> OfSlices<B, IS_ARRAY> for T {}

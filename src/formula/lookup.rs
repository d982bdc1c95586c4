//! The methods of slices, on tables and arrays.

use super::backend::{FormulaBackend, Uniformity};
use super::borrowed::Borrowed;
use super::compare::Compare;
use super::control::Caller;
use super::held::Owned;
use super::index::{Access, Indexed, Part, Slice};
use super::maybe::Maybe;
use super::search::Searches;
use super::sequence::{Extent, Items, Position, Sequence, uniformity_of};
use super::work::{Calling, Pending};
use crate::batch::Error;
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::fuse::fault::Site;
use crate::number::{LaneMask, Lanes, Mask, Number, Plan, Primitive, Scalar, Value};

/// No lane that uses this is out of range.
const GUARDED: Site = &Error::indexing("the slice");

type Row<T, B> = Maybe<Borrowed<<T as Indexed<B>>::Item>, B>;

/// Reads an item in those active lanes that have one there.
#[inline(always)]
fn item_where<T: Indexed<B>, P: Primitive, B: FormulaBackend>(
    items: &T,
    on: On<B>,
    exists: LaneMask<B>,
    (index, uniformity): (Lanes<P, B>, Uniformity),
) -> Row<T, B> {
    let access = Access { on: on.within(on.mask & exists), index, uniformity, site: Some(GUARDED) };
    Maybe { value: Borrowed(items.item_at(access)), exists }
}

macro_rules! pending {
    (|$this:ident, $on:ident| $(fn $name:ident($($argument:ident)?) -> $Output:ty = $work:expr;)+) => {$(
        #[inline(always)]
        #[allow(clippy::needless_lifetimes)]
        fn $name<'a>(&'a self $(, $argument: Lanes<usize, B>)?) -> Pending<impl FnOnce(On<B>) -> $Output> {
            let $this = self;
            Pending::new(#[inline(always)] move |$on: On<B>| $work)
        }
    )+};
}

/// `IS_ARRAY` only keeps the impls apart.
pub trait Lookups<B: FormulaBackend, const IS_ARRAY: bool>: Indexed<B> + Sized {
    pending! {
        |items, on|
        fn get(index) -> Row<Self, B> = item_where(items, on, index.cmplt(items.len()), (index, uniformity_of(index)));
        fn first() -> Row<Self, B> = item_where(items, on, !items.is_empty(), (Lanes::<u32, B>::ZERO, Uniformity::Known));
        fn last() -> Row<Self, B> = item_where(items, on, !items.is_empty(), (items.len().max(1) - 1, items.length_in_lanes().1));
        fn windows(size) -> Pieces<&'a Self, B> = Pieces::new(items, on, size, Lanes::ONE, size);
        fn chunks(size) -> Pieces<&'a Self, B> = Pieces::new(items, on, size, size, Lanes::ONE);
        fn chunks_exact(size) -> Pieces<&'a Self, B> = Pieces::new(items, on, size, size, size);
    }

    #[inline(always)]
    fn contains(&self, &wanted: &Self::Item) -> Calling<impl FnOnce(Caller<'_, B>) -> LaneMask<B>>
    where
        Self::Item: Compare<B>,
    {
        Items::new(self).any(
            #[inline(always)]
            move |item: &Self::Item| item.equal(&wanted),
        )
    }

    /// It asks about the items that `std` asks about, so it agrees on an unordered slice too.
    #[inline(always)]
    fn partition_point(
        &self,
        mut is_before: impl FnMut(&Self::Item) -> LaneMask<B>,
    ) -> Calling<impl FnOnce(Caller<'_, B>) -> Lanes<usize, B>> {
        Calling::new(
            #[inline(always)]
            move |Caller { mut on, closures }: Caller<'_, B>| {
                let (mut base, mut size) = (Lanes::<u32, B>::ZERO, self.length_in_lanes().0.narrow);
                on.fail(size.cmpeq(u32::MAX), super::sequence::TOO_LONG);
                let mut looped = on.open_loop(Plan::uncounted(false));
                while on.open_iteration(&mut looped, size.cmpne(0)) {
                    // The last question is about the base itself, which may then be passed.
                    let (half, step) = (size >> 1, (size >> 1).max(1));
                    let middle = (base + half, Uniformity::Varying);
                    closures.set(on.mask);
                    let passes = is_before(&item_where(self, on, LaneMask::TRUE, middle).value);
                    let (next_base, next_size) = (passes.select(base + step, base), size - step);
                    on.assign(&mut base, next_base);
                    on.assign(&mut size, next_size);
                    if !on.close_iteration(&mut looped) {
                        break;
                    }
                }
                base.cast_into()
            },
        )
    }
}

impl<T: Slice<B>, B: FormulaBackend> Lookups<B, false> for T {}
impl<V: Value<B> + 'static, B: FormulaBackend, const N: usize> Lookups<B, true> for [V; N] {}

/// Parts of up to `size` items, which start `step` apart.
#[derive(Clone)]
pub struct Pieces<T, B: FormulaBackend> {
    whole: T,
    size: Lanes<usize, B>,
    step: Lanes<usize, B>,
    extent: Extent<B>,
}

impl<T: Indexed<B>, B: FormulaBackend> Pieces<T, B> {
    /// A piece has at least `least` items.
    #[inline(always)]
    fn new(
        whole: T,
        on: On<B>,
        size: Lanes<usize, B>,
        step: Lanes<usize, B>,
        least: Lanes<usize, B>,
    ) -> Self {
        on.fail(size.cmpeq(0), panicking!("the size of a window or a chunk is 0"));
        let (len, uniformity) = whole.length_in_lanes();
        let last = B::quotient(len.whole - least, step).cast_into();
        let extent = Extent::counted(len.narrow, uniformity.and(uniformity_of(size)));
        let extent = Extent { is_wide: true, ..extent }.ending(least.cmple(len.whole), last);
        Self { whole, size, step, extent }
    }
}

impl<T: Indexed<B> + Copy, B: FormulaBackend> Sequence for Pieces<T, B> {
    type BackEnd = B;
    type Held = Owned<Part<T, B>>;

    #[inline(always)]
    fn extent(&self) -> Extent<B> {
        self.extent
    }

    #[inline(always)]
    fn uniformities_at(&self, _: Uniformity) -> [Uniformity; 2] {
        [Uniformity::Varying; 2]
    }

    #[inline(always)]
    fn at(&mut self, on: On<B>, position: Position<B>) -> Self::Held {
        let start = position.wide.cast::<usize>() * self.step;
        let end = start + self.size.min(self.whole.len() - start);
        let uniformity = position.uniformity.and(uniformity_of(self.size));
        let ends = [Some((start, uniformity)), Some((end, uniformity))];
        Owned(Part::new(self.whole, ends, false, on, GUARDED))
    }
}

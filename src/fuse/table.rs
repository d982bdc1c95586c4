//! Tables that a body gathers from.

use core::marker::PhantomData;

use super::rows::{Addend, Check, ItemOfRow, Rows};
use crate::batch::view::AnyView;
use crate::batch::{Aos, Arrangement, Element, Error, InLanes, Numeric};
use crate::number::{Backend, Int, Lanes, Number, Primitive, Splat, Value, unrolled};
use crate::vector::Vector;

/// What a `table` operand of [`fuse!`](crate::fuse!) is in the body: the [`Entries`] `R`, on the back end `B`.
///
/// A [`formula`](crate::formula) takes it as a slice. Generic code names it so:
///
/// ```
/// use alinea::batch::{Entries, Table};
/// use alinea::fuse;
/// use alinea::number::{Backend, Lanes};
///
/// #[inline(always)]
/// fn next<B: Backend>(table: Table<impl Entries<B, Element = f32>, B>, i: Lanes<u32, B>) -> Lanes<f32, B> {
///     table.gather(i + 1, 0.0)
/// }
///
/// let (heights, mut shifted) = ([1.0_f32, 2.0, 3.0], [0.0_f32; 3]);
/// fuse!(|mut shifted, table heights, index i| shifted = next(heights, i))?;
/// assert_eq!(shifted, [2.0, 3.0, 0.0]);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Table<R, B> {
    pub(crate) entries: R,
    /// What an index out of range gives.
    pub(crate) site: Option<&'static Error>,
    pub(crate) back_end: PhantomData<B>,
}

/// A back end that can gather from tables, wherever they lie.
pub trait TableBackend: Backend {
    /// What it gathers from, for a view that is borrowed for `'a`.
    type Entries<'a, E: Element, S: Arrangement>: Entries<Self, Element = E>;

    /// Returns the entries of a view, if it has `E`s and this back end can read the host's memory.
    #[doc(hidden)]
    #[inline(always)]
    fn entries_of<E: Element>(_: AnyView<'_>) -> Option<Self::Entries<'_, E, Aos>> {
        None
    }
}

/// The elements of a [`Table`], as the back end `B` gathers from them. It serves users only as a bound.
pub trait Entries<B: Backend>: Copy {
    /// What the table holds.
    type Element: Element;

    #[doc(hidden)]
    fn count(self) -> Length<B>;

    #[doc(hidden)]
    #[inline(always)]
    fn as_any(&self) -> Option<AnyView<'_>> {
        None
    }

    /// Gives a meaningless value where `index` is out of range.
    #[doc(hidden)]
    fn read<I: Int>(self, index: Lanes<I, B>, kind: IndexKind) -> Entry<Self, B>;

    /// Like `read`, for an index that may vary and is yet to be checked.
    #[doc(hidden)]
    #[inline(always)]
    fn read_checked<I: Int>(self, rows: Rows<I, B, impl Addend<B>, impl Check>) -> Entry<Self, B> {
        (rows.check)();
        self.read(rows.index, IndexKind::Varying)
    }

    /// The same for one item of each row, if that is faster. `blank` is the row that `item` was found in.
    #[doc(hidden)]
    #[inline(always)]
    fn read_item<I: Int, V: Value<B>>(
        self,
        _: Rows<I, B, impl Addend<B>, impl Check>,
        _blank: &mut Entry<Self, B>,
        _item: ItemOfRow<V>,
    ) -> Option<V> {
        None
    }

    /// Like `read`, for a table of a bundle. A CPU then looks for no copy of it, and computes a uniform
    /// index in scalar registers.
    #[doc(hidden)]
    #[inline(always)]
    fn read_direct(self, index: Lanes<u32, B>, kind: IndexKind) -> Entry<Self, B> {
        self.read(index, kind)
    }

    #[doc(hidden)]
    fn gather<I: Int>(self, index: Lanes<I, B>, otherwise: Entry<Self, B>) -> Entry<Self, B>;

    /// The weighted sum of what `read` gives.
    #[doc(hidden)]
    #[inline(always)]
    fn read_weighted<I: Int, W: Primitive, const K: usize>(
        self,
        indices: Vector<Lanes<I, B>, K>,
        weights: [Lanes<W, B>; K],
    ) -> Entry<Self, B>
    where
        Entry<Self, B>: InLanes<B, Scalar = W>,
    {
        weighted_sum(weights, |k| self.read(indices[k], IndexKind::Varying))
    }

    #[doc(hidden)]
    fn gather_weighted<I: Int, const K: usize>(
        self,
        indices: Vector<Lanes<I, B>, K>,
        weights: [Weight<Self, B>; K],
        otherwise: Entry<Self, B>,
    ) -> Entry<Self, B>
    where
        Self::Element: Numeric,
    {
        weighted_sum(weights, |k| self.gather(indices[k], otherwise))
    }
}

/// A number of items. Most indices are `u32`s, and lanes of `usize` would be slow to narrow each time.
#[derive(Clone, Copy)]
pub struct Length<B: Backend> {
    pub whole: Lanes<usize, B>,
    /// The same, or `u32::MAX` if that is less.
    pub narrow: Lanes<u32, B>,
}

impl<B: Backend> From<usize> for Length<B> {
    #[inline(always)]
    fn from(len: usize) -> Self {
        Self { whole: len.into(), narrow: u32::try_from(len).unwrap_or(u32::MAX).into() }
    }
}

impl<B: Backend> From<Lanes<u32, B>> for Length<B> {
    #[inline(always)]
    fn from(narrow: Lanes<u32, B>) -> Self {
        Self { whole: narrow.cast_into(), narrow }
    }
}

impl<B: Backend> From<Lanes<usize, B>> for Length<B> {
    #[inline(always)]
    fn from(whole: Lanes<usize, B>) -> Self {
        Self { whole, narrow: whole.min(u32::MAX as usize).cast_into() }
    }
}

/// What is known of an index. A uniform one is the same in every lane.
#[derive(Clone, Copy)]
pub enum IndexKind {
    Varying,
    Uniform,
    UniformInRange,
}

type Entry<R, B> = <<R as Entries<B>>::Element as Element>::In<B>;
type Weight<R, B> = Lanes<<<R as Entries<B>>::Element as Element>::Scalar, B>;

impl<R, B> Table<R, B> {
    #[inline(always)]
    pub(crate) fn new(entries: R) -> Self {
        Self { entries, site: None, back_end: PhantomData }
    }
}

impl<R: Entries<B>, B: Backend> Table<R, B> {
    /// Returns the element at `index`, or `otherwise` where that is negative or past the end.
    #[inline(always)]
    #[must_use]
    pub fn gather<I: Int>(
        self,
        index: Lanes<I, B>,
        otherwise: impl Splat<Entry<R, B>>,
    ) -> Entry<R, B> {
        self.entries.gather(index, otherwise.into_lanes())
    }

    /// Returns `gather(indices[0]) * weights[0] + gather(indices[1]) * weights[1] + ..`, added in
    /// that order: a blend of joint matrices, or an interpolation between neighbours.
    ///
    /// It has the bits of that expression, and is faster on a table of whole elements.
    #[inline(always)]
    #[must_use]
    pub fn gather_weighted<I: Int, const K: usize>(
        self,
        indices: Vector<Lanes<I, B>, K>,
        weights: Vector<Weight<R, B>, K>,
        otherwise: impl Splat<Entry<R, B>>,
    ) -> Entry<R, B>
    where
        R::Element: Numeric,
    {
        self.entries.gather_weighted(indices, weights.to_array(), otherwise.into_lanes())
    }
}

/// Returns `term(0) * weights[0] + term(1) * weights[1] + ..`, added in that order.
#[inline(always)]
pub fn weighted_sum<V: InLanes<B, Scalar = W>, W: Primitive, B: Backend, const K: usize>(
    weights: [Lanes<W, B>; K],
    term: impl Fn(usize) -> V,
) -> V {
    #[cfg_attr(optimized, inline(always))]
    fn add<V: InLanes<B, Scalar = W>, W: Primitive, B: Backend>(
        k: usize,
        total: &mut V,
        mut term: V,
        weight: Lanes<W, B>,
    ) {
        unrolled!(for c in 0..V::Plain::COLUMNS * V::Plain::ROWS => {
            *total.component(c) = add_term(k, *total.component(c), *term.component(c), weight);
        });
    }
    let mut total = V::ZERO;
    unrolled!(few k in 0..K => { add(k, &mut total, term(k), weights[k]) });
    total
}

/// Adds the `k`th term of a weighted sum. The first replaces the total, which keeps its -0.
#[inline(always)]
pub fn add_term<T: Number>(k: usize, total: T, term: T, weight: T) -> T {
    if k == 0 { term * weight } else { total + term * weight }
}

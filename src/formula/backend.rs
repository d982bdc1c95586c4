//! What a back end supplies so that a formula can run on it.

use crate::Vector;
use crate::batch::Element;
use crate::fuse::fault::Site;
use crate::fuse::scatter::Adder;
use crate::fuse::{On, TableBackend};
use crate::number::{LaneMask, Lanes, Primitive, Value};

/// What formulas need beyond arithmetic and control flow: failures, arrays, scatter-adds and packets.
pub trait FormulaBackend: TableBackend {
    /// Where an array lies, if not in its own lanes.
    type Memory: Copy;
    /// The details of a failure so far.
    type Report;

    /// The number of elements that a CPU computes together.
    const LANES: usize;

    /// Returns one lane. A back end that records has none.
    fn lane<P: Primitive>(number: &Lanes<P, Self>, lane: usize) -> P;

    /// The reverse of [`lane`](Self::lane).
    fn from_lanes<P: Primitive>(number: impl Fn(usize) -> P) -> Lanes<P, Self>;

    /// Runs `code` with the back end's instructions, whether or not it is inlined.
    fn inside<V>(code: impl FnOnce() -> V) -> V;

    /// Returns the value of a number whose uniformity is [`Uniformity::Known`].
    fn known<P: Primitive>(number: Lanes<P, Self>) -> Option<P>;

    /// Returns a number's value if it is seen to be the same in every lane. That is free for a constant.
    fn shared<P: Primitive>(number: Lanes<P, Self>) -> Option<P>;

    /// Tests whether a mask is seen to hold in every lane, inactive ones too.
    #[inline(always)]
    fn everywhere(_: LaneMask<Self>) -> bool {
        false
    }

    /// Returns `a / b` and `a % b`, for integers and a `b` that is no constant.
    #[inline(always)]
    fn divide<P: Primitive>(a: Lanes<P, Self>, b: Lanes<P, Self>) -> [Lanes<P, Self>; 2] {
        [a / b, a % b]
    }

    #[inline(always)]
    fn quotient<P: Primitive>(a: Lanes<P, Self>, b: Lanes<P, Self>) -> Lanes<P, Self> {
        if const { Self::RECORDS } { a / b } else { Self::divide(a, b)[0] }
    }

    #[inline(always)]
    fn div_euclid<P: Primitive>(a: Lanes<P, Self>, b: Lanes<P, Self>) -> Lanes<P, Self> {
        Vector::<_, 1>::splat(a).div_euclid(b)[0]
    }

    #[inline(always)]
    fn rem_euclid<P: Primitive>(a: Lanes<P, Self>, b: Lanes<P, Self>) -> Lanes<P, Self> {
        Vector::<_, 1>::splat(a).rem_euclid(b)[0]
    }

    /// Sets every lane of the mask if one is set, so that a call on uniform values gives one.
    fn all_or_none(on: On<Self>) -> On<Self>;

    /// Declares that the body may depend on more than its operands, so that no recording of it is reused.
    fn record_each_call();

    /// Fails the elements of the mask.
    fn fail(on: On<Self>, site: Site, details: impl FnOnce(&mut Self::Report));

    /// Adds a number of one argument of a message, or an index or a length.
    fn detail<P: Primitive>(report: &mut Self::Report, argument: u8, number: Lanes<P, Self>);

    fn truth_detail(report: &mut Self::Report, argument: u8, truth: LaneMask<Self>);

    /// Makes an array of `len` items, which is written only here if `is_constant`.
    fn allocate<V: Value<Self>>(
        len: usize,
        is_constant: bool,
        item: impl Fn(usize) -> V,
    ) -> Self::Memory;

    /// Makes an array of `len` items, none of which is read before it is written.
    fn reserve<V: Value<Self>>(len: usize) -> Self::Memory;

    /// Returns `item(index)` in each lane, or what `memory` holds there.
    fn read<V: Value<Self>>(at: Subscript<Self>, len: usize, item: impl Fn(usize) -> V) -> V;

    /// Replaces `items[index]`, or what `memory` holds there, in the lanes of `mask`.
    fn write<V: Value<Self>>(at: Subscript<Self>, items: &mut [V], mask: LaneMask<Self>, value: V);

    /// Records a scatter-add for the lanes of `mask`. An index is at most the length, and that adds nothing.
    fn scatter_add<E: Element>(
        to: Adder<E, Self>,
        mask: LaneMask<Self>,
        index: Lanes<u32, Self>,
        term: E::In<Self>,
    );

    /// Chooses some lanes of `mask`, which has one, whose keys differ by at most `span`.
    fn packet(mask: LaneMask<Self>, keys: Lanes<u32, Self>, span: u32) -> Packet<Self>;
}

/// Whether a value differs between lanes. The compiler sees these as constants.
#[derive(Clone, Copy)]
pub enum Uniformity {
    Varying,
    /// It is the same in every lane, inactive ones too.
    Uniform,
    /// It is computed from constants and the counters of unrolled loops.
    Known,
}

impl Uniformity {
    /// Returns the uniformity of what is computed from both.
    #[inline(always)]
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        if (self as u8) < other as u8 { self } else { other }
    }

    /// Returns the better of two claims about one value.
    #[inline(always)]
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        if (self as u8) < other as u8 { other } else { self }
    }

    #[inline(always)]
    #[must_use]
    pub const fn is_uniform(self) -> bool {
        !matches!(self, Self::Varying)
    }

    #[inline(always)]
    #[must_use]
    pub const fn is_known(self) -> bool {
        matches!(self, Self::Known)
    }
}

/// Coherent lanes, which read the same rows of a table together. On a GPU that is a thread alone.
#[derive(Clone, Copy)]
pub struct Packet<B: FormulaBackend> {
    pub members: LaneMask<B>,
    /// The least and the greatest of their keys, in every lane.
    pub keys: [Lanes<u32, B>; 2],
}

/// Each lane's index into an array.
#[derive(Clone, Copy)]
pub struct Subscript<B: FormulaBackend> {
    /// It may be out of range in a lane that is inactive or has failed.
    pub index: Lanes<u32, B>,
    /// The lanes that use it.
    pub mask: LaneMask<B>,
    /// Whether the index is the same in every lane.
    pub is_uniform: bool,
    pub memory: Option<B::Memory>,
}

//! `as`, and ranges as a count of rounds.

use super::control::On;
use super::flow::Flow;
use crate::batch::error::panicking;
use crate::number::{Int, Kind, LaneMask, Lanes, Mask, Number, Primitive, Scalar, Splat};

/// What `as` converts.
#[diagnostic::on_unimplemented(message = "a formula can cast a number or a `bool`, not a `{Self}`")]
pub trait Numeric<B: Flow>: Copy {
    type Number: Primitive;

    /// The mask only names the back end.
    fn number(self, beside: LaneMask<B>) -> Lanes<Self::Number, B>;

    #[inline(always)]
    fn cast_to<P: Primitive>(self, beside: LaneMask<B>) -> Lanes<P, B> {
        self.number(beside).cast_into()
    }
}

impl<P: Primitive, B: Flow> Numeric<B> for Lanes<P, B> {
    type Number = P;

    #[inline(always)]
    fn number(self, _: LaneMask<B>) -> Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<P: Primitive, B: Flow> Numeric<B> for P {
    type Number = P;

    #[inline(always)]
    fn number(self, _: LaneMask<B>) -> Lanes<P, B> {
        self.into()
    }
}

impl<B: Flow> Numeric<B> for LaneMask<B> {
    type Number = u32;

    #[inline(always)]
    fn number(self, _: Self) -> Lanes<u32, B> {
        self.select(Lanes::ONE, Lanes::ZERO)
    }
}

/// Takes an index. As in plain code, this makes a literal that flows into it a `usize`.
#[inline(always)]
pub fn position<B: Flow>(index: impl Position<B>, _: LaneMask<B>) -> Lanes<usize, B> {
    index.into_lanes()
}

#[diagnostic::on_unimplemented(message = "an index must be a `usize`: write `as usize` after it")]
pub trait Position<B: Flow>: Splat<Lanes<usize, B>> {}

impl<B: Flow> Position<B> for Lanes<usize, B> {}
impl<B: Flow> Position<B> for usize {}

/// Returns the length of a range. A loop takes at most `u32::MAX` rounds, so one that `must_fit`
/// fails the call if it has more.
#[inline(always)]
pub fn rounds<I: Int, B: Flow>(
    on: On<B>,
    [start, end]: [Lanes<I, B>; 2],
    is_inclusive: bool,
    must_fit: bool,
) -> Lanes<u32, B> {
    let most = u32::MAX - u32::from(is_inclusive);
    if must_fit && (size_of::<I>() > 4 || size_of::<I>() == 4 && is_inclusive) {
        let gap = (end.cast::<i64>() - start.cast::<i64>()).cast::<u64>();
        let site = panicking!("a `for` loop has 2^32 rounds or more");
        on.fail(start.cmple(end) & gap.cmpgt(u64::from(most)), site);
    }
    let gap = match const { (size_of::<I>(), I::KIND) } {
        (8, _) => (end - start).cast::<u64>().min(u64::from(most)).cast::<u32>(),
        (4, _) | (_, Kind::Unsigned) => (end - start).cast::<u32>().min(most),
        _ => (end.cast::<i32>() - start.cast::<i32>()).cast::<u32>(),
    };
    start.cmple(end).select(gap + u32::from(is_inclusive), Lanes::ZERO)
}

#[inline(always)]
pub fn nth<I: Int, B: Flow>(start: Lanes<I, B>, round: Lanes<u32, B>) -> Lanes<I, B> {
    start + round.cast_into::<Lanes<I, B>>()
}

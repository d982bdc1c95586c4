//! `start..end` and its kin, on lanes.

use super::backend::{FormulaBackend, Uniformity};
use super::held::Owned;
use super::sequence::{Extent, Position, Sequence};
use crate::fuse::On;
use crate::number::{Int, Kind, LaneMask, Lanes, Mask, Number, Primitive, Scalar};

/// An end, with its uniformity.
type Bound<P, B> = Option<(Lanes<P, B>, Uniformity)>;

#[derive(Clone)]
pub struct Range<P: Primitive, B: FormulaBackend> {
    pub start: Bound<P, B>,
    pub end: Bound<P, B>,
    pub is_inclusive: bool,
    /// Up to this length, a GPU gets a copy of a loop's body for each number, if both ends are known.
    pub most_unrolled: u32,
}

impl<P: Primitive, B: FormulaBackend> Range<P, B> {
    #[inline(always)]
    pub fn contains(&self, &item: &Lanes<P, B>) -> LaneMask<B> {
        let above =
            if let Some((start, _)) = self.start { start.cmple(item) } else { LaneMask::TRUE };
        match self.end {
            Some((end, _)) if self.is_inclusive => above & item.cmple(end),
            Some((end, _)) => above & item.cmplt(end),
            None => above,
        }
    }

    #[inline(always)]
    fn first(&self) -> (Lanes<P, B>, Uniformity) {
        self.start.unwrap_or((Lanes::MIN, Uniformity::Known))
    }
}

impl<I: Int, B: FormulaBackend> Sequence for Range<I, B> {
    type BackEnd = B;
    type Held = Owned<Lanes<I, B>>;

    #[cfg_attr(optimized, inline(always))]
    fn extent(&self) -> Extent<B> {
        let (start, start_uniformity) = self.first();
        let (end, end_uniformity) = self.end.unwrap_or((Lanes::MAX, Uniformity::Known));
        let is_inclusive = self.is_inclusive || self.end.is_none();
        let is_any = if is_inclusive { start.cmple(end) } else { start.cmplt(end) };
        let narrow_gap = match const { (size_of::<I>(), I::KIND) } {
            (..4, Kind::Signed) => (end.cast::<i32>() - start.cast::<i32>()).cast::<u32>(),
            _ => (end - start).cast::<u32>(),
        };
        let gap = if const { size_of::<I>() == 8 } {
            (end - start).cast::<u64>()
        } else {
            narrow_gap.cast::<u64>()
        };
        let (last, uniformity) =
            (gap - u64::from(!is_inclusive), start_uniformity.and(end_uniformity));
        let is_wide = size_of::<I>() == 8 || size_of::<I>() == 4 && is_inclusive;
        let count = is_any.select(narrow_gap + u32::from(is_inclusive), Lanes::ZERO);
        let mut extent = Extent { is_any, last, count, is_wide, uniformity, unrolled: None };
        if is_wide {
            extent = extent.ending(is_any, last);
        }
        if self.most_unrolled > 0 && uniformity.is_known() {
            extent.unrolled = B::known(extent.count).filter(|&count| count <= self.most_unrolled);
        }
        extent
    }

    #[inline(always)]
    fn uniformities_at(&self, position: Uniformity) -> [Uniformity; 2] {
        [position.and(self.first().1); 2]
    }

    #[inline(always)]
    fn at(&mut self, _: On<B>, Position { narrow, wide, .. }: Position<B>) -> Self::Held {
        let offset: Lanes<I, B> =
            if const { size_of::<I>() == 8 } { wide.cast_into() } else { narrow.cast_into() };
        Owned(self.first().0 + offset)
    }
}

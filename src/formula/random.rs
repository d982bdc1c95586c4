//! The methods of `Rng` on lanes. They take the mask, so that only the lanes that draw advance.

use super::backend::FormulaBackend;
use super::lift::In;
use super::range::Range;
use super::work::Pending;
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::number::{Lanes, Number, Primitive};
use crate::random::Rng;
use crate::random::draws::for_each_draw;
use crate::random::range::{EMPTY_RANGE, Interval, is_drawable};

macro_rules! on_lanes {
    ($($(#[$doc:meta])* $name:ident -> $Plain:ty = $draw:ident $(::<$F:ty>)?;)+) => {
        #[doc(hidden)]
        impl<B: FormulaBackend> Rng<Lanes<u64, B>> {$(
            #[inline(always)]
            pub fn $name(&mut self) -> Pending<impl FnOnce(On<B>) -> In<$Plain, B>> {
                Pending::new(#[inline(always)] move |on: On<B>| {
                    let mut all = *self;
                    let drawn = all.$draw$(::<$F>)?();
                    on.assign(&mut self.position, all.position);
                    drawn
                })
            }
        )+}
    };
}
for_each_draw!(on_lanes);

#[doc(hidden)]
impl<B: FormulaBackend> Rng<Lanes<u64, B>> {
    #[inline(always)]
    pub fn range<P: Primitive>(
        &mut self,
        range: Range<P, B>,
    ) -> Pending<impl FnOnce(On<B>) -> Lanes<P, B>> {
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                let interval = Interval {
                    start: if let Some((start, _)) = range.start { start } else { Lanes::MIN },
                    end: if let Some((end, _)) = range.end { end } else { Lanes::MAX },
                    is_inclusive: range.is_inclusive || range.end.is_none(),
                };
                on.fail(!is_drawable(&interval), panicking!(EMPTY_RANGE));
                let mut all = *self;
                let drawn = all.draw_within(&interval);
                on.assign(&mut self.position, all.position);
                drawn
            },
        )
    }
}

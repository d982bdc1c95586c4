//! A loop on the CPU, which runs until its last lane has stopped.

use super::isa::{Isa, any, each_lane};
use super::{LaneMask, Lanes};
use crate::number::{Mask, Number, Plan, unrolled};

/// Within this many iterations a loop notices that an element has failed.
const MOST_UNTESTED: u32 = 1 << 12;

pub struct MaskedLoop<I: Isa> {
    pub(super) iteration: u32,
    /// No lane stops before this iteration, unless it fails.
    pub(super) sure: u32,
    /// The survivors are tested at this iteration and at every later one.
    next_test: u32,
    plan: Plan<I>,
    pub(super) survivors: LaneMask<I>,
}

impl<I: Isa> MaskedLoop<I> {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn open(
        mask: LaneMask<I>,
        plan: Plan<I>,
        failure: impl FnOnce() -> Option<usize>,
    ) -> Self {
        let (survivors, mut sure) = (if plan.is_latched { mask } else { carried(mask) }, 0);
        if let Some(count) = plan.count
            && !plan.has_exit
            && !plan.is_latched
            && any(survivors)
            && (plan.unrolled.is_some() || failure().is_none())
        {
            sure = if plan.is_uniform { count.first() } else { least(mask, count) };
        }
        Self { iteration: 0, sure, next_test: sure.min(MOST_UNTESTED), plan, survivors }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn open_iteration(
        &mut self,
        condition: impl FnOnce() -> LaneMask<I>,
        failure: impl FnOnce() -> Option<usize>,
    ) -> Option<LaneMask<I>> {
        if self.iteration >= self.next_test {
            if let Some(count) = self.plan.count
                && self.plan.is_uniform
                && self.iteration >= count.first()
            {
                return None;
            }
            let mut condition = condition();
            if let Some(count) = self.plan.count
                && !self.plan.is_uniform
            {
                condition &= count.cmpgt(self.iteration);
            }
            // After a failure, meaningless numbers might keep it going for ever. The elements after
            // that one no longer matter, but one before it may yet fail.
            if self.plan.unrolled.is_none()
                && let Some(before) = failure()
            {
                let lanes = (1_u32 << before.min(I::WIDTH)) - 1;
                condition &= LaneMask(I::flags_from_bits(lanes as u16));
            }
            self.survivors =
                if self.plan.is_latched { condition } else { carried(self.survivors & condition) };
            if !any(self.survivors) {
                return None;
            }
            self.next_test = self.sure.min(self.iteration.saturating_add(MOST_UNTESTED));
        }
        Some(self.survivors)
    }

    #[inline(always)]
    pub(super) fn close_iteration(&mut self, mask: LaneMask<I>) {
        self.iteration = self.iteration.wrapping_add(1);
        if self.plan.has_exit {
            self.survivors = carried(mask);
        }
    }
}

#[inline(always)]
fn carried<I: Isa>(mask: LaneMask<I>) -> LaneMask<I> {
    LaneMask(I::kept_whole(mask.0))
}

/// Returns the least number in the lanes of `mask`.
#[cfg_attr(optimized, inline(always))]
pub fn least<I: Isa>(mask: LaneMask<I>, numbers: Lanes<u32, I>) -> u32 {
    let mut numbers = mask.select(numbers, u32::MAX);
    unrolled!(few step in 0..I::WIDTH.ilog2() as usize => {
        let partners = each_lane!(I, u32, |lane| numbers.0[lane ^ 1 << step]);
        numbers = numbers.min_fast(Lanes(partners).into_register());
    });
    numbers.first()
}

//! A formula's control flow on the CPU. Assignments are masked, so all that is left is to skip what
//! no lane needs.

use crate::formula::{Flow, Site, Slot, Value, Variables};
use crate::fuse::fault;
use crate::number::lanes::isa::{Isa, any};
use crate::number::{LaneMask, Lanes, Number};

/// Up to this many items, choosing among all costs less than finding those that are wanted.
const FEW: usize = 4;

/// Visits each index below `len` that a lane of `mask` may have, with the lanes that have it.
#[inline(always)]
fn for_each_index<I: Isa>(
    at: Slot<I>,
    len: usize,
    mask: LaneMask<I>,
    mut visit: impl FnMut(usize, LaneMask<I>),
) {
    if at.is_uniform {
        if (at.index.0[0] as usize) < len {
            visit(at.index.0[0] as usize, mask);
        }
    } else if len <= FEW {
        for index in 0..len {
            visit(index, mask & at.index.cmpeq(index as u32));
        }
    } else {
        let mut waiting = I::flags_to_bits(mask.0);
        while waiting != 0 {
            let index = at.index.0[waiting.trailing_zeros() as usize % I::WIDTH];
            let alike = mask & at.index.cmpeq(index);
            visit(index as usize, alike);
            waiting &= !I::flags_to_bits(alike.0);
        }
    }
}

impl<I: Isa> Flow for I {
    type Arm<Values> = ();
    /// The number of rounds so far.
    type Loop<Values> = u32;
    type Memory = ();

    #[inline(always)]
    fn inside<V>(code: impl FnOnce() -> V) -> V {
        I::enter_inline(code)
    }

    #[inline(always)]
    fn is_surely_full(_: LaneMask<I>) -> bool {
        false
    }

    #[inline(always)]
    fn open_arm<V: Variables<I>>(mask: LaneMask<I>, _: V) -> (Option<LaneMask<I>>, ()) {
        (if any(mask) { Some(mask) } else { None }, ())
    }

    #[inline(always)]
    fn close_arm<V: Variables<I>>((): (), reached: LaneMask<I>, _: V) -> LaneMask<I> {
        reached
    }

    #[inline(always)]
    fn open_loop<V: Variables<I>>(_: V) -> u32 {
        0
    }

    #[inline(always)]
    fn round<Values>(round: &u32) -> Lanes<u32, I> {
        (*round).into()
    }

    #[inline(always)]
    fn open_round<Values>(
        round: &u32,
        mask: LaneMask<I>,
        count: Option<Lanes<u32, I>>,
    ) -> Option<LaneMask<I>> {
        let is_over = match count {
            Some(count) => *round >= count.0[0],
            // Meaningless numbers might keep it going for ever.
            None => fault::is_reported(),
        };
        if !is_over && any(mask) { Some(mask) } else { None }
    }

    #[inline(always)]
    fn close_round<V: Variables<I>>(round: &mut u32, _: V) -> bool {
        *round = round.wrapping_add(1);
        true
    }

    #[inline(always)]
    fn fail(mask: LaneMask<I>, site: Site) {
        if any(mask) {
            fault::report(site);
        }
    }

    #[inline(always)]
    fn allocate<V: Value<I>>(_: usize, _: bool, _: impl Fn(usize) -> V) {}

    #[inline(always)]
    fn read<V: Value<I>>(at: Slot<I>, len: usize, item: impl Fn(usize) -> V) -> V {
        let mut value = V::BLANK;
        for_each_index(
            at,
            len,
            LaneMask(I::ALL),
            #[inline(always)]
            |index, mask| value = V::choose(mask, item(index), value),
        );
        value
    }

    #[inline(always)]
    fn write<V: Value<I>>(at: Slot<I>, items: &mut [V], mask: LaneMask<I>, value: V) {
        for_each_index(
            at,
            items.len(),
            mask,
            #[inline(always)]
            |index, mask| items[index] = V::choose(mask, value, items[index]),
        );
    }
}

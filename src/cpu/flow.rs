//! A formula's control flow on the CPU. Assignments are masked, so all that is left is to skip what
//! no lane needs.

use super::log;
use super::shuffle::Shuffles;
use crate::batch::Element;
use crate::formula::{Flow, Party, Rounds, Site, Slot, Value, Variables};
use crate::fuse::bundle::Rows;
use crate::fuse::fault;
use crate::fuse::scatter::Adder;
use crate::fuse::table::{Entries, Known};
use crate::number::lanes::isa::{Isa, any};
use crate::number::{LaneMask, Lanes, Mask, Number};

/// Up to this many items, choosing among all costs less than finding those that are wanted.
const FEW: usize = 4;

/// A short array is searched in groups of this many items.
const GROUP: usize = 8;

/// Visits each index below `len` that a lane of `mask` may have, with the lanes that have it.
#[inline(always)]
fn for_each_index<I: Shuffles, V>(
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
    } else if len <= 8 * GROUP && size_of::<V>() <= 8 * I::WIDTH {
        // Such as a stack. These choices do not wait for each other, and their number is easy to predict.
        let groups = mask.select(at.index >> GROUP.ilog2(), u32::MAX);
        for group in 0..len.div_ceil(GROUP) {
            if any(groups.cmpeq(group as u32)) {
                let wanted = mask.select(at.index - (GROUP * group) as u32, u32::MAX);
                for place in 0..GROUP.min(len - GROUP * group) {
                    visit(GROUP * group + place, wanted.cmpeq(place as u32));
                }
            }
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

#[inline(always)]
fn least<I: Isa>(mask: LaneMask<I>, numbers: Lanes<u32, I>) -> u32 {
    let (mut numbers, mut half) = (mask.select(numbers, u32::MAX).0, I::WIDTH / 2);
    while half > 0 {
        for lane in 0..half {
            numbers[lane] = numbers[lane].min(numbers[lane + half]);
        }
        half /= 2;
    }
    numbers[0]
}

/// Lanes that have stopped may run on with meaningless numbers, so that no round waits for a selection
/// in the one before. Masks are bits here: the compiler would repack a register in every round.
pub struct Looping<I: Shuffles, Values> {
    round: u32,
    /// No lane stops before this round.
    sure_rounds: u32,
    rounds: Rounds<I>,
    /// The lanes of the last round, and those of them that reached its end.
    entered: u16,
    survivors: u16,
    /// The variables' true values, in the lanes that were not in the last round.
    kept: Values,
}

impl<I: Shuffles> Flow for I {
    type Arm<Values> = ();
    type Loop<Values> = Looping<I, Values>;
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
    fn open_loop<V: Variables<I>>(
        mask: LaneMask<I>,
        rounds: Rounds<I>,
        variables: V,
    ) -> Looping<I, V::Values> {
        let (entered, mut sure_rounds) = (I::flags_to_bits(mask.0), 0);
        if let Some(count) = rounds.count
            && !rounds.has_exit
            && entered != 0
        {
            sure_rounds = if rounds.is_uniform { count.0[0] } else { least(mask, count) };
        }
        Looping {
            round: 0,
            sure_rounds,
            rounds,
            entered,
            survivors: entered,
            kept: variables.get(),
        }
    }

    #[inline(always)]
    fn round<Values>(looped: &Looping<I, Values>) -> Lanes<u32, I> {
        looped.round.into()
    }

    #[inline(always)]
    fn survivors<Values>(looped: &Looping<I, Values>) -> LaneMask<I> {
        LaneMask(I::flags_from_bits(looped.survivors))
    }

    #[inline(always)]
    fn open_round<V: Variables<I>>(
        looped: &mut Looping<I, V::Values>,
        mut condition: LaneMask<I>,
        mut variables: V,
    ) -> Option<LaneMask<I>> {
        if looped.round >= looped.sure_rounds {
            if looped.rounds.runs_on {
                let entered = LaneMask(I::flags_from_bits(looped.entered));
                looped.kept = Value::choose(entered, variables.get(), looped.kept);
            }
            if let Some(count) = looped.rounds.count {
                condition &= count.cmpgt(looped.round);
            }
            looped.survivors &= I::flags_to_bits(condition.0);
            looped.entered = looped.survivors;
            // After a failure, meaningless numbers might keep it going for ever.
            if looped.entered == 0 || fault::is_reported() {
                if looped.rounds.runs_on {
                    variables.set(looped.kept);
                }
                return None;
            }
        }
        Some(Self::survivors(looped))
    }

    #[inline(always)]
    fn close_round<V: Variables<I>>(
        looped: &mut Looping<I, V::Values>,
        mask: LaneMask<I>,
        _: V,
    ) -> bool {
        looped.round = looped.round.wrapping_add(1);
        if looped.rounds.has_exit {
            looped.survivors = I::flags_to_bits(mask.0);
        }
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
        for_each_index::<I, V>(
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
        for_each_index::<I, V>(
            at,
            items.len(),
            mask,
            #[inline(always)]
            |index, mask| items[index] = V::choose(mask, value, items[index]),
        );
    }

    #[inline(always)]
    fn row<E: Element>(rows: Rows<'_, E, I>, index: Lanes<u32, I>, known: Known) -> E::In<I> {
        rows.source.read(index, known)
    }

    #[inline(always)]
    fn add<E: Element>(to: Adder<E, I>, mask: LaneMask<I>, index: Lanes<u32, I>, term: E::In<I>) {
        log::note::<E, I>(to.log, mask.select(index, to.len), term);
    }

    #[inline(always)]
    fn party(mask: LaneMask<I>, keys: Lanes<u32, I>, span: u32) -> Party<I> {
        let first = least(mask, keys);
        let members = mask & (keys - first).cmple(span);
        Party { members, keys: [first.into(), (!least(members, !keys)).into()] }
    }
}

//! Copying the elements at some indices, or under a mask, one at a time.

use crate::batch::{self, Arrangement, Element, Storage, View, ViewMut};

/// Copies the elements whose bit is set to the start of `target`, from `source` or else from itself.
pub fn keep_ones<E: Element>(
    mut target: ViewMut<'_, E, impl Arrangement>,
    source: Option<View<'_, E, impl Arrangement>>,
    words: &[u64],
) {
    let mut kept = 0;
    for (number, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            let index = 64 * number + word.trailing_zeros() as usize;
            let element = source.map_or_else(|| target.get(index), |source| source.get(index));
            target.set(kept, element.expect("a mask is as long as its batch"));
            (kept, word) = (kept + 1, word & (word - 1));
        }
    }
}

/// Sets each element for which `element` gives one. The first has the index `start`.
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
pub fn fill_with<E: Element, S: Arrangement>(
    mut target: ViewMut<'_, E, S>,
    start: usize,
    may_share: bool,
    element: &(impl Fn(usize) -> Option<E> + Sync),
) {
    #[cfg(feature = "rayon")]
    if may_share && target.len() > 1 << 13 && super::pool::threads() > 1 {
        let middle = (target.len() / 2).next_multiple_of(64);
        let (left, right) = target.split_at(middle).expect("the middle is within");
        rayon::join(
            || fill_with(left, start, true, element),
            || fill_with(right, start + middle, true, element),
        );
        return;
    }
    for index in 0..target.len() {
        element(start + index).into_iter().for_each(|element| target.set(index, element));
    }
}

pub fn check_indices<S: Storage>(
    indices: View<'_, u32, S>,
    len: usize,
) -> Result<(), batch::Error> {
    // The greatest is found many at a time.
    match indices.iter().max() {
        Some(greatest) if greatest as usize >= len => {
            let mut indices = indices.iter().map(|index| index as usize).enumerate();
            let (element, index) = indices.find(|&(_, index)| index >= len).expect("one is");
            Err(batch::Error::IndexOutOfRange { table: "source", element, index, len })
        }
        _ => Ok(()),
    }
}

/// Sets each element of `target` to what `make` gives for the element at its index, which is in range.
pub fn take<E: Element, F: Element>(
    target: ViewMut<'_, F, impl Arrangement>,
    source: View<'_, E, impl Arrangement>,
    indices: View<'_, u32, impl Storage>,
    may_share: bool,
    make: impl Fn(E) -> F + Sync,
) {
    let element = |at| source.get(indices.get(at)? as usize).map(&make);
    fill_with(target, 0, may_share, &element);
}
